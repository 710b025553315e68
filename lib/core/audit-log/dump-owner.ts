import type { ClusterSpec } from '@/lib/core/catalogue/cluster';
import { groupBy } from '@/lib/core/collections/lists';
import { compareEvents, type DeployEvent } from './event';

/**
 * The name of the other cluster that a dump was taken from; null if it is `spec`'s own. A cluster's dump may hold
 * a neighbour's stray records, or be mostly under a former name, so one foreign name decides nothing.
 */
export function foreignOwner(
  events: readonly DeployEvent[],
  spec: ClusterSpec,
  isConfigured: (name: string) => boolean,
): string | null {
  const named = events.filter(({ cluster }) => cluster);
  // Only a module's records are always written to the cluster that they name.
  const ofModules = named.filter(({ scope }) => scope === 'module');
  const evidence = (ofModules.length ? ofModules : named).sort(compareEvents);
  const ownerOf = ({ cluster }: DeployEvent): string => (spec.aliases.includes(cluster) ? spec.id : cluster);
  const [commonest] = [...groupBy(evidence, ownerOf)].sort((a, b) => b[1].length - a[1].length)[0] ?? [];
  const newest = evidence.at(-1);
  if (commonest === undefined || !newest || commonest === spec.id) return null;
  return ownerOf(newest) === spec.id && !isConfigured(commonest) ? null : commonest;
}
