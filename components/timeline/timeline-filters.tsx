import clsx from 'clsx';
import { type ReactNode, useState } from 'react';
import { Share } from '@/components/export/share';
import { ClearFilters, FilterBar, SelectFilter, TextFilter } from '@/components/ui/filters';
import { TimeFilter } from '@/components/ui/time-filter';
import { useUrlState } from '@/lib/client/use-url-state';
import { RUN_STATUSES } from '@/lib/core/audit-log/run';
import { EXCEPTION_KINDS, EXCEPTION_WORDS } from '@/lib/core/audit/exception-kinds';
import type { TimelinePageView } from '@/lib/features/timeline/page-view';

export const FILTERS = [
  'environment',
  'cluster',
  'module',
  'status',
  'user',
  'commit',
  'branch',
  'exception',
  'counted',
  'from',
  'to',
];

const EXCEPTIONS = [
  { value: 'any', label: 'any exception' },
  ...EXCEPTION_KINDS.map((value) => ({ value, label: EXCEPTION_WORDS[value] })),
];

export function TimelineFilters({ view }: { view: TimelinePageView }): ReactNode {
  const url = useUrlState();
  const { options, asOf, shown, shortcuts } = view;
  // On a phone they would fill the screen, so only those in force show until the rest are asked for.
  const [isOpen, setOpen] = useState(false);
  return (
    <div
      className={clsx(
        'flex gap-2 max-sm:flex-wrap max-sm:items-center max-sm:*:contents sm:flex-col',
        !isOpen && 'max-sm:[&_:is([data-active=false],form:has([data-active=false]))]:hidden',
      )}
    >
      <FilterBar>
        <button
          type="button"
          aria-expanded={isOpen}
          className="control sm:hidden print:hidden"
          onClick={() => setOpen(!isOpen)}
        >
          {isOpen ? 'Fewer filters' : 'Filters…'}
        </button>
        <SelectFilter name="environment" label="Environment" options={options.environments} />
        <SelectFilter name="cluster" label="Cluster" options={options.clusters} />
        <SelectFilter name="module" label="Module" options={options.modules} />
        <SelectFilter name="status" label="Status" options={RUN_STATUSES} />
        <TextFilter name="user" label="User" />
        <TextFilter name="commit" label="Commit" />
        <TextFilter name="branch" label="Branch" />
        <SelectFilter name="exception" label="Audit" options={EXCEPTIONS} none="Off" />
        {url.get('counted') && <SelectFilter name="counted" label="Counted in Insights" options={[]} none="Any run" />}
      </FilterBar>
      <FilterBar end={<Share subject="timeline" asOf={asOf} shown={shown} />}>
        <TimeFilter name="from" label="From" none={view.defaultFrom} />
        <TimeFilter name="to" label="To" none="Now" />
        {shortcuts.map(({ label, from, to }) => (
          <button
            key={label}
            type="button"
            className="control print:hidden"
            onClick={() => url.set({ from, to, range: null })}
          >
            {label}
          </button>
        ))}
        <ClearFilters names={[...FILTERS, 'range']} />
      </FilterBar>
    </div>
  );
}
