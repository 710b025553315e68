import { groupBy } from '@/lib/core/collections/lists';
import { MINUTE, type Seconds } from '@/lib/core/time/time';
import { controllerOf, keyOf, type Pod } from '@/lib/core/workloads/objects';

const RECENT = 30 * MINUTE;
const FEWEST = 3;

export function evictedAt({ readySince, startedAt, containers }: Pod): Seconds {
  return Math.max(readySince ?? startedAt, ...containers.map(({ exit }) => exit?.at ?? 0));
}

/**
 * The lately evicted pods of workloads that haven't got over it: a pod is still not ready, or more were evicted than
 * there are, so that replacements were evicted too. One node's pressure, with all replaced since, is no such thing.
 */
export function repeatedlyEvicted(pods: readonly Pod[], now: Seconds): Set<Pod> {
  const families = groupBy(pods, ({ namespace, owner, name }) =>
    owner ? keyOf(namespace, controllerOf(owner)) : name,
  );
  const evictions = [...families.values()].flatMap((family) => {
    const evicted = family.filter((pod) => pod.reason === 'Evicted' && now - evictedAt(pod) < RECENT);
    const live = family.filter(({ phase, deleting }) => phase !== 'Failed' && !deleting);
    const recovered = live.length >= evicted.length && live.every(({ ready }) => ready);
    return evicted.length >= FEWEST && !recovered ? evicted : [];
  });
  return new Set(evictions);
}
