import { type Attempt, countsAsDeploy, timeOf } from '@/lib/core/audit-log/run';
import type { RunFilter } from '@/lib/core/audit-log/run-filter';
import { type ClusterRuns, clusterRuns } from '@/lib/core/fleet/cluster-runs';
import type { FleetMoment } from '@/lib/core/fleet/fleet-moment';
import type { KnownCluster } from '@/lib/core/fleet/known-cluster';
import { hasDuration, lagsOf, recoveriesOf, type Wait } from '@/lib/core/fleet/samples';
import type { TimelineQuery } from './query';

/** The runs behind a bar of the insights. A wait falls into the week of its own moment, not of its run's start. */
export function countedFilter(moment: FleetMoment, query: TimelineQuery): Pick<RunFilter, 'from' | 'to' | 'where'> {
  const { counted, module, from = -Infinity, to = Infinity } = query;
  const runsOf = (waits: Wait[]): Pick<RunFilter, 'from' | 'to' | 'where'> => {
    const ids = new Set(waits.flatMap(({ at, runId }) => (at <= Math.min(to, moment.asOf) ? runId : [])));
    return { from: undefined, to, where: ({ id }) => ids.has(id) };
  };
  const clusters = (known: KnownCluster[]): ClusterRuns[] => known.map((one) => clusterRuns(moment, one));
  const isTimed = (attempt: Attempt): boolean =>
    attempt.module === (module ?? attempt.module) && hasDuration(attempt) && timeOf(attempt) >= from;
  switch (counted) {
    case 'deploys':
      return { from, to, where: (run) => countsAsDeploy(run) && run.startedAt >= from };
    case 'recovery':
      return runsOf(clusters(moment.matching(query)).flatMap((cluster) => recoveriesOf(cluster, from).waits));
    case 'lag':
      return runsOf(lagsOf(clusters(moment.known), from).waits);
    case 'duration':
      return { from: undefined, to, where: ({ attempts }) => attempts.some(isTimed) };
    case undefined:
      return {};
  }
}
