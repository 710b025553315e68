import clsx from 'clsx';
import { usePathname } from 'next/navigation';
import type { ReactNode } from 'react';
import { Link } from '@/components/ui/link';

const PAGES = [
  ['/', 'Matrix'],
  ['/timeline', 'Timeline'],
  ['/failures', 'Failures'],
  ['/changes', 'Changes'],
  ['/compare', 'Compare'],
  ['/rollout', 'Rollout'],
  ['/insights', 'Insights'],
] as const;

export function Navigation({ openFailures }: { openFailures: number }): ReactNode {
  const path = usePathname();
  return (
    <nav aria-label="Pages" className="flex flex-wrap gap-x-5 max-lg:order-last max-lg:w-full">
      {PAGES.map(([href, label]) => (
        <Link
          key={href}
          href={href}
          aria-current={path === href ? 'page' : undefined}
          className={clsx(
            'flex h-8 sm:h-10 items-center gap-1.5 border-b-2 pt-0.5 -outline-offset-2 lg:h-12',
            path === href ? 'border-ink font-medium' : 'border-transparent text-muted hover:text-ink',
          )}
        >
          {label}
          {href === '/failures' && openFailures > 0 && (
            <span className="relative min-w-5 rounded-full bg-fail px-1.5 text-center text-xs/5 font-semibold text-card">
              {openFailures}
              <span className="sr-only"> open</span>
            </span>
          )}
        </Link>
      ))}
    </nav>
  );
}
