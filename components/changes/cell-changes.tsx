import type { ReactNode } from 'react';
import { Link } from '@/components/ui/link';
import { ClusterName, Commit, ModuleName } from '@/components/ui/names';
import { Table } from '@/components/ui/section';
import { Status } from '@/components/ui/status';
import { Time } from '@/components/ui/time';
import type { CellChange } from '@/lib/domain/changes/cells';
import type { Cell } from '@/lib/domain/fleet';
import { runPath } from '@/lib/domain/links';
import { timeOf } from '@/lib/domain/run';
import type { Seconds } from '@/lib/domain/time';

export function CellChanges({ cells, now }: { cells: CellChange[]; now: Seconds }): ReactNode {
  return (
    <Table label="Cells that differ" columns={['Cluster', 'Module', 'Before', 'After', 'Latest run']}>
      {cells.map(({ cluster, module, before, after }) => (
        <tr key={`${cluster} ${module}`} className="whitespace-nowrap">
          <td>
            <ClusterName id={cluster} />
          </td>
          <th scope="row">
            <ModuleName name={module} />
          </th>
          <Side cell={before} />
          <Side cell={after} />
          <td>
            {after?.latest && (
              <>
                <Link href={runPath(after.latest.runId)} className="name">
                  <Time at={timeOf(after.latest)} now={now} />
                </Link>
                <span className="text-muted"> by {after.latest.user}</span>
              </>
            )}
          </td>
        </tr>
      ))}
    </Table>
  );
}

function Side({ cell }: { cell: Cell | null }): ReactNode {
  if (!cell?.latest) return <td className="text-muted">no record</td>;
  const { state, latest, good } = cell;
  return (
    <td>
      <span className="flex items-center gap-2">
        <Commit commit={latest.commit} copy={false} />
        <Status status={state} />
        {good && latest.status !== 'completed' && (
          <span className="text-muted">
            last good <Commit commit={good.commit} copy={false} />
          </span>
        )}
      </span>
    </td>
  );
}
