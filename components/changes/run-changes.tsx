import { Fragment, type ReactNode } from 'react';
import { Line } from '@/components/ui/story-line';
import { Link } from '@/components/ui/link';
import { ClusterName, Commit, ModuleName } from '@/components/ui/names';
import { Status } from '@/components/ui/status';
import { Time } from '@/components/ui/time';
import { runPath } from '@/lib/core/pages/links';
import { counted } from '@/lib/core/text/words';
import type { Seconds } from '@/lib/core/time/time';
import type { Move, RunChange } from '@/lib/features/changes/run-changes';

export function RunChanges({ runs, now }: { runs: RunChange[]; now: Seconds }): ReactNode {
  return (
    <ol className="divide-y text-sm">
      {runs.map((run) => (
        <li key={run.id} className="grid break-inside-avoid gap-x-6 gap-y-2 px-4 py-2.5 lg:grid-cols-[24rem_1fr]">
          <div className="flex min-w-0 flex-col gap-0.5">
            <p className="wrap-anywhere">
              <Link href={runPath(run.id)} className="name font-semibold">
                {run.subject}
              </Link>{' '}
              on <ClusterName id={run.cluster} />
            </p>
            <p className="flex flex-wrap items-center gap-x-2 wrap-anywhere text-muted">
              <Status status={run.status} />
              <span>
                began <Time at={run.startedAt} now={now} />, by {run.user}
              </span>
            </p>
            {run.alike.length > 0 && <Alike runs={run.alike} now={now} />}
          </div>
          <div className="flex min-w-0 flex-col gap-1">
            {run.moves.map((move, index) => (
              <MoveLine key={index} move={move} />
            ))}
            {run.lines.map((line, index) => (
              <p key={index} className="wrap-anywhere">
                <Line line={line} now={now} />
              </p>
            ))}
          </div>
        </li>
      ))}
    </ol>
  );
}

function Alike({ runs, now }: { runs: RunChange['alike']; now: Seconds }): ReactNode {
  return (
    <details>
      <summary className="link">The same, in {counted(runs.length, 'earlier run')}</summary>
      <ul className="mt-1 flex flex-col gap-0.5">
        {runs.map(({ id, cluster, startedAt }) => (
          <li key={id} className="text-muted">
            <Link href={runPath(id)} className="name text-ink">
              {cluster}
            </Link>{' '}
            <Time at={startedAt} now={now} />
          </li>
        ))}
      </ul>
    </details>
  );
}

function MoveLine({ move: { modules, status, from, to, again } }: { move: Move }): ReactNode {
  return (
    <div className="grid items-baseline gap-x-4 sm:grid-cols-[10.5rem_1fr]">
      <p className="whitespace-nowrap">
        {!again && <span className="text-muted">{from ? <Commit commit={from} copy={false} /> : 'no record'} → </span>}
        <Commit commit={to} copy={false} />
        {again && <span className="text-muted"> again</span>}
      </p>
      <p className="font-semibold wrap-anywhere">
        {modules.map((module, index) => (
          <Fragment key={index}>
            {index > 0 && ', '}
            <span className="inline-block">
              <ModuleName name={module} />
            </span>
          </Fragment>
        ))}
        {status !== 'completed' && (
          <span className="ml-2 inline-flex align-bottom">
            <Status status={status} />
          </span>
        )}
      </p>
    </div>
  );
}
