import clsx from 'clsx';
import { Fragment, type ReactNode } from 'react';
import { Link } from '@/components/ui/link';
import { ClusterName, Commit, ModuleName } from '@/components/ui/names';
import { Table } from '@/components/ui/section';
import { Status } from '@/components/ui/status';
import { Time } from '@/components/ui/time';
import { deployerOf, timeOf } from '@/lib/core/audit-log/run';
import { groupBy } from '@/lib/core/collections/sorted';
import type { Cell } from '@/lib/core/fleet/fleet';
import { runPath } from '@/lib/core/pages/links';
import type { Seconds } from '@/lib/core/time/time';
import type { CellChange } from '@/lib/features/changes/cells';

export function CellChanges({ cells, now }: { cells: CellChange[]; now: Seconds }): ReactNode {
  return (
    <Table label="Cells that differ" columns={['Module', 'Before', 'After', 'Latest run']} flowing>
      {[...groupBy(cells, ({ cluster }) => cluster)].map(([cluster, changes]) => (
        <Fragment key={cluster}>
          <tr className="bg-subtle">
            <td colSpan={4} className="font-semibold">
              <ClusterName id={cluster} />
            </td>
          </tr>
          {changes.map((change) => (
            <Row key={change.module} change={change} now={now} />
          ))}
        </Fragment>
      ))}
    </Table>
  );
}

function Row({ change: { cluster, module, before, after }, now }: { change: CellChange; now: Seconds }): ReactNode {
  return (
    <tr className={clsx('whitespace-nowrap', after?.state === 'failed' && 'bg-fail-fill')}>
      <th scope="row" className="sm:pl-6">
        <ModuleName name={module} />
        <span className="sr-only"> on {cluster}</span>
      </th>
      <Side cell={before} label="from" />
      <Side cell={after} label="to" />
      <td>
        {after?.latest && (
          <>
            <Link href={runPath(after.latest.runId)} className="name">
              <Time at={timeOf(after.latest)} now={now} />
            </Link>
            <span className="text-muted"> by {deployerOf(after.latest)}</span>
          </>
        )}
      </td>
    </tr>
  );
}

function Side({ cell, label }: { cell: Cell | null; label: string }): ReactNode {
  if (!cell?.latest)
    return (
      <td data-label={label} className="text-muted">
        no record
      </td>
    );
  const { state, latest, good } = cell;
  return (
    <td data-label={label}>
      <span className="inline-flex items-center gap-2">
        <Commit commit={latest.commit} copy={false} />
        {state !== 'ok' && <Status status={state} />}
        {good && latest.status !== 'completed' && (
          <span className="text-muted">
            last good <Commit commit={good.commit} copy={false} />
          </span>
        )}
      </span>
    </td>
  );
}
