import { isDated } from '@/lib/core/catalogue/cluster';
import { groupBy } from '@/lib/core/collections/lists';
import { freshnessDisplayOf } from './freshness';
import type { ClusterState, Fleet } from '@/lib/core/fleet/fleet';
import { FleetMoment } from '@/lib/core/fleet/fleet-moment';
import { counted, listed } from '@/lib/core/text/words';
import { formatUtc } from '@/lib/core/time/time';

const MOST_NAMED = 12;

/** The clusters that aren't seen as they are at this moment, a sentence for each way of not being seen. */
export function unseenOf(clusters: readonly ClusterState[], moment: Pick<Fleet, 'asOf' | 'past'>): string[] {
  const causeOf = (cluster: ClusterState): string => {
    const { tone, word } = freshnessDisplayOf(cluster, moment);
    if (cluster.fromCi === 'all') return "From CI, so deploys by hand can't be seen";
    return tone === 'current' ? '' : tone === 'dated' ? 'Out of date' : `Can't be read (${word})`;
  };
  const nameOf = (cluster: ClusterState): string =>
    isDated(cluster, moment) ? `${cluster.id} (last seen ${formatUtc(cluster.observedAt ?? 0)})` : cluster.id;
  return [...groupBy(clusters, causeOf)]
    .filter(([cause]) => cause)
    .map(([cause, group]) => {
      const count = group.length > MOST_NAMED ? `, ${counted(group.length, 'cluster')}` : '';
      return `${cause}${count}: ${listed(group.map(nameOf), MOST_NAMED)}.`;
    });
}

/** The same for the clusters that a filter leaves. */
export function unseenAmong(moment: FleetMoment, filter: { environment?: string; cluster?: string }): string[] {
  const ids = new Set(moment.matching(filter).map(({ memory }) => memory.spec.id));
  return unseenOf(
    moment.fleet().clusters.filter(({ id }) => ids.has(id)),
    moment,
  );
}
