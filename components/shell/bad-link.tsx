'use client';

import type { ReactNode } from 'react';
import { FilterBar, TextFilter } from '@/components/ui/filters';
import { Link } from '@/components/ui/link';
import { PageHeader } from '@/components/ui/page-header';
import { TimeFilter } from '@/components/ui/time-filter';
import { useUrlState } from '@/lib/client/use-url-state';
import { capitalized } from '@/lib/core/text/words';
import type { LinkProblem } from '@/lib/features/pages/link-check';

/** What is wrong with the link, and its filters, so that it can be put right here. With `sides`, none is a time. */
export function BadLink({ problem, sides }: { problem: LinkProblem; sides?: boolean }): ReactNode {
  const url = useUrlState();
  const names = [...new Set(url.params.keys())].filter((name) => !['at', 'from', 'to'].includes(name));
  const ends = ['from', 'to'].filter(url.get);
  return (
    <>
      <PageHeader title={problem.heading} heading={problem.heading}>
        {problem.why}
      </PageHeader>
      <ul aria-label="Try instead" className="flex flex-wrap gap-2">
        {problem.suggestions.map(({ label, change }) => (
          <li key={label}>
            <Link href={url.hrefWith(change)} className="control font-medium text-link">
              {label}
            </Link>
          </li>
        ))}
        <li>
          <Link href={url.path} className="control">
            Open this page without its filters
          </Link>
        </li>
      </ul>
      <FilterBar>
        {[...names, ...(sides ? ends : [])].map((name) => (
          <TextFilter key={name} name={name} label={capitalized(name)} />
        ))}
        {!sides && ends.length > 0 && (
          <>
            <TimeFilter name="from" label="From" none="" />
            <TimeFilter name={ends.includes('to') ? 'to' : 'at'} label="To" none="Now" />
          </>
        )}
      </FilterBar>
    </>
  );
}
