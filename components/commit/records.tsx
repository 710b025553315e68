import type { ReactNode } from 'react';
import { Link } from '@/components/ui/link';
import { ClusterName } from '@/components/ui/names';
import { Empty, Section, Table } from '@/components/ui/section';
import { ShowAll } from '@/components/ui/show-all';
import { Status } from '@/components/ui/status';
import { Time, TimeAndAge } from '@/components/ui/time';
import { shortCommit } from '@/lib/core/git/commit';
import { runPath, withQuery } from '@/lib/core/pages/links';
import { isoTime } from '@/lib/core/time/time';
import type { CommitData } from '@/lib/features/commit/view';

/** Where the very commit is the last good version. */
export function Running({ data: { running, dated, unlisted, asOf } }: { data: CommitData }): ReactNode {
  return (
    <Section title="Where this very commit is running" flush>
      {running.length === 0 ? (
        <Empty>It is not the last good version of any module.</Empty>
      ) : (
        <Table label="Clusters that run the commit" columns={['Cluster', 'Modules', 'Since']} flowing>
          {running.map(({ cluster, modules, first }) => {
            const seen = dated.find((one) => one.cluster === cluster);
            return (
              <tr key={cluster}>
                <th scope="row" className="whitespace-nowrap">
                  <ClusterName id={cluster} />
                  {seen && (
                    <div className="text-xs font-normal text-warn">
                      as of <Time at={seen.observedAt} now={asOf} />
                    </div>
                  )}
                </th>
                <td>{modules}</td>
                <td data-label="since">
                  <Link href={runPath(first.runId)} className="name">
                    <TimeAndAge at={first.since} now={asOf} />
                    {first.orEarlier && ' or earlier'}
                  </Link>
                </td>
              </tr>
            );
          })}
        </Table>
      )}
      <ShowAll shown={running.length} more={unlisted.running} />
    </Section>
  );
}

export function Deploys({ data: { commit, runs, hasMoreRuns, asOf, past } }: { data: CommitData }): ReactNode {
  const timeline = (
    <Link
      href={withQuery('/timeline', { commit: shortCommit(commit), at: past ? isoTime(asOf) : null })}
      className="link"
    >
      {hasMoreRuns ? 'All of them on the timeline' : 'On the timeline'}
    </Link>
  );
  return (
    <Section title={hasMoreRuns ? 'Its newest deploys' : 'Its deploys'} aside={timeline} flush>
      <Table label="Deploys of the commit" columns={['Cluster', 'Status', 'Started', 'What', 'By']} flowing>
        {runs.map(({ id, cluster, subject, status, user, startedAt }) => (
          <tr key={id} className="whitespace-nowrap">
            <th scope="row">
              <ClusterName id={cluster} />
            </th>
            <td>
              <Status status={status} />
            </td>
            <td>
              <Link href={runPath(id)} className="name">
                <Time at={startedAt} now={asOf} />
              </Link>
            </td>
            <td>{subject}</td>
            <td className="text-muted">{user}</td>
          </tr>
        ))}
      </Table>
    </Section>
  );
}
