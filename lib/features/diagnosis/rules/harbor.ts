import { groupBy } from '@/lib/core/collections/lists';
import { listed } from '@/lib/core/text/words';
import { type Cause, cause } from '@/lib/core/workloads/diagnosis';
import type { Named } from '@/lib/core/workloads/objects';
import { sawAll, type WorkloadSnapshot } from '@/lib/core/workloads/snapshot';
import { HARBOR_NAMESPACE, type Target } from '@/lib/core/workloads/target';
import { podFindings } from './pod-causes';
import type { Surroundings } from './symptoms';

/** Without any one of these, Harbor serves no image. Its portal, jobs and scanner don't matter to a pull. */
function partOf({ namespace, name }: Named): string | null {
  const part = /^harbor-(?:core|registry|nginx|database|redis)(?=-|$)/.exec(name)?.[0];
  return namespace === HARBOR_NAMESPACE && part ? part : null;
}

/** Harbor's namespace was read whole, and it isn't there. */
export function isHarborMissing(snapshot: WorkloadSnapshot): boolean {
  return (
    sawAll(snapshot, 'deployments.apps', HARBOR_NAMESPACE) && ![...snapshot.workloads, ...snapshot.pods].some(partOf)
  );
}

export function harborCause(snapshot: WorkloadSnapshot, target: Target, around: Surroundings): Cause | null {
  const workloads = snapshot.workloads.filter(partOf);
  const pods = snapshot.pods.filter((pod) => partOf(pod) && !pod.deleting);
  const down = new Map<string, string>();
  for (const [part, group] of groupBy(pods, (pod) => partOf(pod) ?? '')) {
    if (!group.some(({ ready }) => ready)) down.set(part, `${part} has no pod that is ready.`);
  }
  for (const workload of workloads) {
    const part = partOf(workload) ?? '';
    if (workload.available > 0) down.delete(part);
    else down.set(part, `${workload.name} has 0 of ${workload.desired} pods available.`);
  }
  if (down.size === 0) return null;

  const { causes } = podFindings(pods, snapshot, around);
  const why = target.facts.needsHarbor ? `${target.module} needs it` : 'images are pulled through it';
  return cause({
    kind: 'harbor-down',
    object: 'Harbor',
    namespace: HARBOR_NAMESPACE,
    summary: `Harbor is down (${listed([...down.keys()])}), and ${why}.`,
    count: down.size,
    evidence: [...down.values(), ...causes.slice(0, 3).map(({ summary }) => summary)],
    advice: 'Harbor is part of base. Bring it back first, then deploy again.',
    example: causes[0]?.example ?? null,
  });
}
