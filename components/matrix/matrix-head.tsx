import clsx from 'clsx';
import type { ReactNode } from 'react';
import { Link } from '@/components/ui/link';
import { useUrlState } from '@/lib/client/use-url-state';
import { groupBy } from '@/lib/core/collections/lists';
import type { FreshnessDisplay } from '@/lib/core/display/freshness';
import { clusterPath } from '@/lib/core/pages/links';
import { counted } from '@/lib/core/text/words';
import type { MatrixColumn } from '@/lib/features/matrix/view';

const DOTS = { current: 'bg-ok', dated: 'border-2 border-warn', lost: 'border-2 border-warn', unread: 'hidden' };

/** How well we see a cluster, and since when not. */
export function FreshnessLabel({
  freshness: { word, note, tone },
  suffix,
}: {
  freshness: FreshnessDisplay;
  suffix?: string;
}): ReactNode {
  return (
    <span className={tone === 'lost' || tone === 'dated' ? 'font-medium text-warn' : 'text-muted'}>
      <span aria-hidden className={clsx('mr-1 size-2 rounded-full', DOTS[tone], tone !== 'unread' && 'inline-block')} />
      {word}
      {suffix}
      {note && <span className="block text-[0.6875rem]/3.5 tracking-tight">{note}</span>}
    </span>
  );
}

export function opensGroup(columns: MatrixColumn[], n: number): boolean {
  return columns[n]?.environment !== columns[n - 1]?.environment;
}

function ColumnTitle({ column }: { column: MatrixColumn }): ReactNode {
  const url = useUrlState();
  if (column.kind === 'summary') {
    return (
      <>
        <Link href={url.hrefWith({ environment: column.environment })} className="link font-semibold">
          All {counted(column.clusters, 'cluster')} ▸
        </Link>
        <div className="font-normal text-muted">{column.unseen ? `${column.unseen} can't be read` : 'all read'}</div>
      </>
    );
  }
  return (
    <>
      <Link href={clusterPath(column.id)} className="font-semibold tracking-tight wrap-anywhere hover:underline">
        {column.id}
      </Link>
      <div title={column.reason ?? undefined} className="font-normal">
        <FreshnessLabel freshness={column.freshness} suffix={column.baseline ? ' · baseline' : ''} />
      </div>
    </>
  );
}

export function MatrixHead({ columns }: { columns: MatrixColumn[] }): ReactNode {
  return (
    <thead>
      <tr>
        <th scope="col" rowSpan={2} className="matrix-corner">
          Module
        </th>
        {[...groupBy(columns, ({ environment }) => environment)].map(([environment, { length }]) => (
          <th key={environment} scope="colgroup" colSpan={length} className="matrix-group opens-group">
            <span>{environment}</span>
          </th>
        ))}
      </tr>
      <tr>
        {columns.map((column, n) => (
          <th
            key={column.kind === 'cluster' ? column.id : `all ${column.environment}`}
            scope="col"
            data-group={column.environment}
            className={clsx('matrix-column', opensGroup(columns, n) && 'opens-group')}
          >
            <ColumnTitle column={column} />
          </th>
        ))}
      </tr>
    </thead>
  );
}
