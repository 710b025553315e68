import type { ClusterSpec } from '@/lib/core/catalogue/cluster';
import { groupBy } from '@/lib/core/collections/lists';
import { compareEvents, type DeployEvent, moduleOf } from './event';
import { eventSetOf } from './event-set';
import type { ClusterLog } from './fleet-log';
import type { Batch } from './provenance';
import type { Coverage } from './reading';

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

export interface WholeRead {
  events: readonly DeployEvent[];
  coverage: readonly Coverage[];
}

/**
 * What a cluster's source yielded while it led to another cluster, now that a whole read no longer holds it: the
 * records that name that cluster, and all else that came with them. `batches` is asked only if there are some.
 */
export function replacedRecords(
  log: ClusterLog,
  read: WholeRead,
  batches: () => Batch[],
  isConfigured: (name: string) => boolean,
): DeployEvent[] {
  const strays = log.strays.flatMap(({ kind, event }) => (kind === 'wrong-cluster' ? [event] : []));
  if (!strays.length) return [];
  const held = eventSetOf(read.events);
  const agedOut = (event: DeployEvent): boolean =>
    read.coverage.some(({ step, capped, from }) => step === moduleOf(event) && capped && event.at <= from);
  // A real deploy to the wrong cluster stays on record, once the cluster's own have pushed it out of the history.
  const vanished = eventSetOf(strays.filter((event) => !held.find(event) && !agedOut(event)));
  if (!vanished.events.length) return [];
  const companions = batches().flatMap(({ events, readAt }) => {
    if (readAt === null || !events.some((event) => vanished.find(event))) return [];
    const owner = foreignOwner(events, log.described.spec, isConfigured);
    return owner !== null && isConfigured(owner) ? events.filter((event) => !held.find(event)) : [];
  });
  return eventSetOf([...vanished.events, ...companions]).events;
}
