import clsx from 'clsx';
import type { ReactNode } from 'react';
import { Subject } from '@/components/ui/commit-list';
import { ClusterName, Commit } from '@/components/ui/names';
import { Time } from '@/components/ui/time';
import { useUrlState } from '@/lib/client/use-url-state';
import { counted } from '@/lib/core/text/words';
import type { RolloutData } from '@/lib/features/rollout/view';
import { ClusterCell, FoldedCell } from './rollout-cell';

export function RolloutTable({ data: { columns, rows, marks, asOf, featured } }: { data: RolloutData }): ReactNode {
  const url = useUrlState();
  return (
    <div
      role="group"
      aria-label="Commits by cluster"
      tabIndex={0}
      className="card relative overflow-x-auto -outline-offset-2"
    >
      <table className="data-table">
        <thead>
          <tr>
            <th scope="col" className="sticky left-0 z-10 align-bottom whitespace-normal!">
              Commit and first deploy; times in UTC
            </th>
            {columns.map(({ environment, cluster, size }, index) => (
              <th key={cluster ?? environment} scope="col" className="border-l px-2! align-bottom whitespace-normal!">
                {environment !== columns[index - 1]?.environment && (
                  <span className="block tracking-wide uppercase">{environment}</span>
                )}
                <span className="text-ink">{cluster ? <ClusterName id={cluster} /> : counted(size, 'cluster')}</span>
              </th>
            ))}
          </tr>
        </thead>
        <tbody>
          {rows.map(({ commit, origin, info, firstDeployedAt, cells }) => (
            <tr key={commit} aria-current={commit === featured || undefined}>
              <th
                scope="row"
                className={clsx(
                  'sticky left-0 z-10 w-80 min-w-32 align-top font-normal! sm:min-w-64',
                  commit === featured ? 'bg-hover shadow-[inset_3px_0_var(--color-ink)]' : 'bg-card',
                )}
              >
                <span className="flex flex-wrap items-center gap-x-1">
                  <span className="font-semibold">
                    <Commit commit={commit} info={info} />
                  </span>
                  <Time at={firstDeployedAt} now={asOf} className="text-xs text-muted" />
                </span>
                {info && (
                  <span className="line-clamp-2 wrap-anywhere">
                    <Subject info={info} /> <span className="text-muted">· {info.author}</span>
                  </span>
                )}
                {origin && (
                  <span
                    className={clsx(
                      'block text-xs wrap-anywhere',
                      origin.calm ? 'text-muted' : 'font-medium text-diff',
                    )}
                  >
                    {origin.words}
                  </span>
                )}
              </th>
              {cells.map((groups, index) => {
                const stop = columns[index]?.cluster ? groups[0]?.stops[0] : undefined;
                return stop ? (
                  <ClusterCell key={index} stop={stop} marks={marks} now={asOf} />
                ) : (
                  <FoldedCell key={index} groups={groups} marks={marks} href={url.hrefWith({ commit })} />
                );
              })}
            </tr>
          ))}
        </tbody>
      </table>
    </div>
  );
}
