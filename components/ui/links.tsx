import type { ReactNode } from 'react';
import type { LinkSpan } from '@/lib/core/document/rich-text';
import { webAddress } from '@/lib/core/pages/links';
import { Link } from './link';

/** Links side by side. One that leaves the dashboard is marked. */
export function Links({ links = [] }: { links?: LinkSpan[] }): ReactNode {
  if (!links.length) return null;
  return (
    <span className="flex flex-wrap gap-x-3 print:hidden">
      {links.map((link) => (
        <AnyLink key={link.href} link={link} className="link py-0.5" />
      ))}
    </span>
  );
}

export function AnyLink({ link: { href, label }, className }: { link: LinkSpan; className: string }): ReactNode {
  if (href.startsWith('/'))
    return (
      <Link href={href} className={className}>
        {label}
      </Link>
    );
  return (
    <a href={webAddress(href) ?? undefined} rel="noreferrer" className={className}>
      {label} ↗
    </a>
  );
}
