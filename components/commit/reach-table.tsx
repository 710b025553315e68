import clsx from 'clsx';
import type { ReactNode } from 'react';
import { Glyph } from '@/components/ui/glyph';
import { Link } from '@/components/ui/link';
import { ClusterName, Commit } from '@/components/ui/names';
import { Message } from '@/components/ui/phrase-text';
import { Section, Table } from '@/components/ui/section';
import { ShowAll } from '@/components/ui/show-all';
import { Status } from '@/components/ui/status';
import { Legend } from '@/components/ui/table-legend';
import { Time } from '@/components/ui/time';
import { runPath } from '@/lib/core/pages/links';
import type { Seconds } from '@/lib/core/time/time';
import type { Reach, ReachCell } from '@/lib/features/commit/commit-trace';
import type { CommitData } from '@/lib/features/commit/view';

type Marks = CommitData['marks'];

function Verdict({ cell, marks, now }: { cell: ReachCell; marks: Marks; now: Seconds }): ReactNode {
  const { verdict, missing, since, orEarlier, commit, runId, attempt, why } = cell;
  const { glyph, word } = marks[verdict];
  return (
    <td className={missing ? 'bg-diff-fill' : verdict === 'unknown' ? 'hatched' : undefined}>
      <div className="flex flex-wrap items-center gap-x-2 max-sm:min-w-32">
        <span className={clsx('flex items-center gap-1.5 whitespace-nowrap', missing && 'font-semibold text-diff')}>
          <Glyph name={glyph} />
          {word}
        </span>
        {since !== null && runId ? (
          <Link href={runPath(runId)} className="name text-muted sm:whitespace-nowrap">
            since <Time at={since} now={now} />
            {orEarlier && ' or earlier'}
          </Link>
        ) : (
          verdict !== 'unknown' && (
            <span className="whitespace-nowrap text-muted">
              {commit ? (
                <>
                  at <Commit commit={commit} copy={false} />
                </>
              ) : (
                'no good deploy on record'
              )}
            </span>
          )
        )}
        {attempt && (
          <Link href={runPath(attempt.runId)} className="flex items-center gap-1.5 whitespace-nowrap hover:underline">
            <span className="text-muted">a deploy {missing ? 'with' : 'without'} it:</span>
            <Status status={attempt.status} />
          </Link>
        )}
        {why && (
          <span className="min-w-28 flex-1 text-muted">
            <Message text={why} />
          </span>
        )}
      </div>
    </td>
  );
}

export function ReachTable({
  reach,
  dated,
  unlisted,
  marks,
  now,
}: {
  reach: Reach;
  dated: CommitData['dated'];
  unlisted: number;
  marks: Marks;
  now: Seconds;
}): ReactNode {
  const { modules, clusters } = reach;
  const verdicts = new Set(clusters.flatMap(({ cells }) => cells.map(({ verdict }) => verdict)));
  const seenAt = new Map(dated.map(({ cluster, observedAt }) => [cluster, observedAt]));
  return (
    <>
      <Section
        title="Which clusters have its change"
        aside="Per module that it changes. Blank: it changes nothing there"
        flush
      >
        <Table label="Clusters and the modules that the commit changes" columns={['Cluster', ...modules]}>
          {clusters.map(({ cluster, cells }) => (
            <tr key={cluster}>
              <th scope="row" className="sticky left-0 w-px bg-card whitespace-nowrap sm:pr-8!">
                <ClusterName id={cluster} />
                {seenAt.has(cluster) && (
                  <div className="text-xs font-normal text-warn">
                    as of <Time at={seenAt.get(cluster) ?? 0} now={now} />
                  </div>
                )}
              </th>
              {modules.map((module) => {
                const cell = cells.find((one) => one.module === module);
                return cell ? <Verdict key={module} cell={cell} marks={marks} now={now} /> : <td key={module} />;
              })}
            </tr>
          ))}
        </Table>
        <ShowAll shown={clusters.length} more={unlisted} />
      </Section>
      <Legend marks={[...verdicts].map((verdict) => marks[verdict])} />
    </>
  );
}
