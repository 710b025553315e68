'use client';

import { usePathname } from 'next/navigation';
import type { ReactNode } from 'react';
import { Link } from '@/components/ui/link';
import { useUrlState } from '@/lib/client/use-url-state';
import { withQuery } from '@/lib/core/pages/links';

const VIEWS = [
  ['/', 'Commits'],
  ['/versions', 'Versions'],
] as const;

/** Between the matrix's two views, with the filters that hold in both. */
export function ViewSwitch(): ReactNode {
  const [url, current] = [useUrlState(), usePathname()];
  const query = Object.fromEntries(['environment', 'cluster', 'at'].map((name) => [name, url.get(name)]));
  return (
    <nav aria-label="View" className="flex print:hidden">
      {VIEWS.map(([path, label]) => (
        <Link
          key={path}
          href={withQuery(path, query)}
          aria-current={path === current ? 'page' : undefined}
          className="control text-muted not-first:-ml-px not-first:rounded-l-none not-last:rounded-r-none aria-[current]:bg-subtle aria-[current]:font-semibold aria-[current]:text-ink"
        >
          {label}
        </Link>
      ))}
    </nav>
  );
}
