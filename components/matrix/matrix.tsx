'use client';

import type { ReactNode } from 'react';
import { Glyph } from '@/components/ui/glyph';
import { Link } from '@/components/ui/link';
import { useUrlState } from '@/lib/client/use-url-state';
import { counted } from '@/lib/core/text/words';
import type { MatrixView } from '@/lib/features/matrix/view';
import { MatrixTable } from './matrix-table';

function Footer({ view: { removed, paging, problemsFirst, clusterCount, leftOut } }: { view: MatrixView }): ReactNode {
  const url = useUrlState();
  const showing = url.get('removed') === '1';
  if (!removed && !problemsFirst && !leftOut) return null;
  const pageLink = (page: number, label: string): ReactNode => (
    <Link href={url.hrefWith({ page: page > 1 ? String(page) : null })} scroll={false} className="link">
      {label}
    </Link>
  );
  return (
    <div className="flex flex-wrap gap-x-4 border-t px-3 py-2 text-xs text-muted">
      {leftOut}
      {removed > 0 && (
        <Link href={url.hrefWith({ removed: showing ? null : '1' })} scroll={false} className="hover:text-ink">
          {showing ? '▴ Hide' : '▸ Show'} {counted(removed, 'module that is', 'modules that are')} no longer configured
        </Link>
      )}
      {problemsFirst && (
        <span className="ml-auto flex gap-4">
          {counted(clusterCount, 'cluster')}, problems first{paging && `: page ${paging.page} of ${paging.pages}`}
          {paging && paging.page > 1 && pageLink(paging.page - 1, 'Previous clusters')}
          {paging && paging.page < paging.pages && pageLink(paging.page + 1, 'Next clusters')}
        </span>
      )}
    </div>
  );
}

function Legend({ legend }: Pick<MatrixView, 'legend'>): ReactNode {
  return (
    <ul aria-label="Legend" className="-mt-1 flex flex-wrap gap-x-3.5 gap-y-1 text-xs text-muted">
      {legend.map(({ tone, text }) => (
        <li key={tone} className="flex items-center gap-1.5">
          {tone === 'equivalent' && <span className="text-sm/4">≈</span>}
          {tone === 'unknown' && <span className="hatched h-3.5 w-5 rounded-xs border border-line-strong" />}
          {tone !== 'equivalent' && tone !== 'unknown' && tone !== 'blank' && <Glyph name={tone} />}
          {text}
        </li>
      ))}
      <li>6h: its age</li>
    </ul>
  );
}

export function Matrix({ data: view }: { data: MatrixView }): ReactNode {
  return (
    <>
      <div className="card">
        <MatrixTable view={view} />
        <Footer view={view} />
      </div>
      <Legend legend={view.legend} />
    </>
  );
}
