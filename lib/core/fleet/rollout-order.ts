import { type ClusterSpec, inPromotionOrder } from '@/lib/core/catalogue/cluster';
import { OSDC_ROLLOUTS } from '@/lib/core/ci/rollouts';

const USUAL_ORDER = OSDC_ROLLOUTS.flat().map(([, cluster]) => cluster);

/** By environment, and within one as `order` has them; the clusters that it leaves out follow. */
export function inRolloutOrder<Cluster extends { environment: string; spec: ClusterSpec }>(
  clusters: readonly Cluster[],
  order: readonly string[] = USUAL_ORDER,
): Cluster[] {
  const places = new Map(order.map((name, place) => [name, place]));
  const placeOf = ({ spec }: Cluster): number =>
    Math.min(...[spec.id, ...spec.aliases].map((name) => places.get(name) ?? order.length));
  return inPromotionOrder(clusters.toSorted((a, b) => placeOf(a) - placeOf(b)));
}
