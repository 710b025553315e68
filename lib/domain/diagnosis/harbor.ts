import { groupBy } from '@/lib/domain/sorted';
import { listed } from '@/lib/domain/words';
import { type Cause, cause } from './diagnosis';
import { type Look, type Named, sawAll } from './look';
import { podFindings } from './pod-causes';
import { PULL_FAILURES, type Surroundings } from './symptoms';
import { HARBOR_NAMESPACE, type Target } from './target';

/** Without any one of these, Harbor serves no image. Its portal, jobs and scanner don't matter to a pull. */
function partOf({ namespace, name }: Named): string | null {
  const part = /^harbor-(?:core|registry|nginx|database|redis)(?=-|$)/.exec(name)?.[0];
  return namespace === HARBOR_NAMESPACE && part ? part : null;
}

/** Every pull goes through Harbor's cache, so a failed pull makes it a suspect for any module. */
export function dependsOnHarbor({ facts }: Target, look: Look): boolean {
  if (facts.needsHarbor) return true;
  if (facts.namespaces.includes(HARBOR_NAMESPACE)) return false;
  return look.pods.some(({ containers }) =>
    containers.some(({ waiting }) => PULL_FAILURES.includes(waiting?.reason ?? '')),
  );
}

/** Harbor's namespace was read whole, and it isn't there. */
export function isHarborMissing(look: Look): boolean {
  return sawAll(look, 'deployments.apps', HARBOR_NAMESPACE) && ![...look.workloads, ...look.pods].some(partOf);
}

export function harborCause(look: Look, target: Target, around: Surroundings): Cause | null {
  const workloads = look.workloads.filter(partOf);
  const pods = look.pods.filter((pod) => partOf(pod) && !pod.deleting);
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

  const { causes } = podFindings(pods, look, around);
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
