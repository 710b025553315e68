import { isDated, isSeen } from '@/lib/core/catalogue/cluster';
import type { ClusterState } from '@/lib/core/fleet/fleet';
import type { FleetMoment } from '@/lib/core/fleet/fleet-moment';
import { ciNote, liveNote } from './witness-notes';

const IN_PART = ', as far as we can see';

/** What follows "Nothing needs attention": what that rests on, unless every source was heard on every cluster. */
export function calmBasis(clusters: readonly ClusterState[], moment: FleetMoment): string {
  if (clusters.some((cluster) => !isSeen(cluster, moment) || cluster.fromCi || isDated(cluster, moment)))
    return IN_PART;
  const heardCi = ciNote(moment, 'fleet') === null;
  if (liveNote(clusters, moment) === null) return heardCi ? '' : ', by the audit log and the workloads';
  if (clusters.some(({ id }) => moment.liveSummary(id)?.health.length)) return IN_PART;
  return heardCi ? ', by the audit log and CI' : ', by the audit log alone';
}
