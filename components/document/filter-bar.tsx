import { clsx } from 'clsx';
import { type ReactNode, useState } from 'react';
import { Share } from '@/components/export/share';
import { ClearFilters, FilterBar, SelectFilter, TextFilter, ToggleFilter } from '@/components/ui/filters';
import { AnyLink } from '@/components/ui/links';
import { TimeFilter } from '@/components/ui/time-filter';
import { useUrlState } from '@/lib/client/use-url-state';
import type { ShownPage } from '@/lib/core/document/page';

/** More than these would fill a phone's screen, so there only those in force show until the rest are asked for. */
const MOST_ON_A_PHONE = 5;

function Control({
  filter: { name, label, control, options = [], none },
}: {
  filter: ShownPage['filters'][number];
}): ReactNode {
  if (control === 'select') return <SelectFilter name={name} label={label} options={options} none={none} />;
  if (control === 'text') return <TextFilter name={name} label={label} placeholder={none} />;
  if (control === 'time') return <TimeFilter name={name} label={label} none={none ?? ''} />;
  return <ToggleFilter name={name} label={label} />;
}

interface Props {
  page: ShownPage;
  /** The page's own controls, before the filters and beside the Share menu. */
  start: ReactNode;
  tools: ReactNode;
}

export function PageFilters({ page, start, tools }: Props): ReactNode {
  const url = useUrlState();
  const controls = page.filters.filter(({ control }) => control !== 'hidden');
  const [isOpen, setOpen] = useState(false);
  const folds = controls.length > MOST_ON_A_PHONE;
  return (
    <div
      className={clsx(
        folds && !isOpen && 'max-sm:[&_:is([data-active=false],form:has([data-active=false]))]:hidden',
        // Rows of links would push the answer off a phone's first screen.
        !controls.length && (page.links?.length ?? 0) > 2 && 'max-sm:order-last',
      )}
    >
      <FilterBar
        end={
          <>
            {tools}
            <Share page={page} />
          </>
        }
      >
        {start}
        {folds && (
          <button
            type="button"
            aria-expanded={isOpen}
            className="control sm:hidden print:hidden"
            onClick={() => setOpen(!isOpen)}
          >
            {isOpen ? 'Fewer filters' : 'Filters…'}
          </button>
        )}
        {controls.map((filter) => (
          <Control key={filter.name} filter={filter} />
        ))}
        {page.shortcuts?.map(({ label, change }) => (
          <button key={label} type="button" className="control print:hidden" onClick={() => url.set(change)}>
            {label}
          </button>
        ))}
        {page.links?.map((link) => (
          <AnyLink key={link.label} link={link} className="control print:hidden" />
        ))}
        <ClearFilters names={page.filters.flatMap(({ name }) => (name === 'cursor' ? [] : name))} />
      </FilterBar>
    </div>
  );
}
