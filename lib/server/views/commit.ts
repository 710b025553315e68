import { isDated } from '@/lib/domain/fleet-moment';
import { type CommitTrace, traceHeadline } from '@/lib/domain/repo/commit-trace';
import { type Run, subjectOf } from '@/lib/domain/run';
import type { Seconds } from '@/lib/domain/time';
import { readQuery } from '@/lib/server/api/query';
import { commitQuery } from '@/lib/server/repo/schemas';
import { traceCommit } from '@/lib/server/repo/trace-commit';
import type { View } from './live-view';

export interface CommitData extends Omit<CommitTrace, 'runs'> {
  asOf: Seconds;
  past: boolean;
  headline: string;
  detail: string;
  /** The clusters whose records are from an earlier moment. */
  dated: { cluster: string; observedAt: Seconds }[];
  runs: (Pick<Run, 'id' | 'cluster' | 'status' | 'user' | 'branch' | 'startedAt'> & { subject: string })[];
}

export const commitView: View<CommitData> = {
  name: 'commit',
  answer(dashboard, params) {
    const { commit, at } = readQuery(commitQuery, params);
    const moment = dashboard.moment(at);
    const trace = traceCommit(dashboard.repository, moment, commit);
    return {
      ...trace,
      ...traceHeadline(trace),
      asOf: moment.asOf,
      past: moment.past,
      dated: moment
        .fleet()
        .clusters.filter((cluster) => isDated(cluster, moment))
        .map(({ id, observedAt }) => ({ cluster: id, observedAt: observedAt ?? 0 })),
      runs: trace.runs.map((run) => {
        const { id, cluster, status, user, branch, startedAt } = run;
        return { id, cluster, status, user, branch, startedAt, subject: subjectOf(run) };
      }),
    };
  },
};
