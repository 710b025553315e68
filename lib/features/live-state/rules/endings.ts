import { presenceOf } from '@/lib/core/fleet/finding-rule';
import { isArcController } from '@/lib/core/live-state/arc-signs';
import { nameOf } from '@/lib/core/live-state/objects';
import type { Sign } from '@/lib/core/live-state/sign';
import type { Seconds } from '@/lib/core/time/time';
import { mayBeDeploy } from './changed-by-hand';
import type { ModuleHealth } from './health';
import type { Fate } from './reconcile';
import { sawAllOf, type Scene } from './scene';

/** The cluster has the kind, and gave us all of its objects. */
export function wasRead({ listings }: Scene, resource: string): boolean {
  return listings.every((listing) => listing.resource !== resource || !listing.gap);
}

export function isConfigured({ cluster }: Scene, module: string): boolean {
  return cluster.cells.some((cell) => cell.module === module && cell.state !== 'removed');
}

/** Whether the objects that a finding was about are there, and show that all is right again. */
function isSeenRight(sign: Sign, scene: Scene, healths: readonly ModuleHealth[]): boolean {
  const { objects, placed, cluster } = scene;
  const own = placed.flatMap(({ object, module }) => (module === sign.module ? object : []));
  switch (sign.kind) {
    case 'drained': {
      const names = objects.runnerSets.map(({ name }) => name);
      return (
        objects.runnerSets.some(({ maxRunners }) => maxRunners !== 0) &&
        (sign.only ?? []).every((name) => names.includes(name))
      );
    }
    case 'unhealthy': {
      const health = healths.find(({ module }) => module === sign.module)?.health;
      // A workload that was scaled to nothing has not been seen to work.
      const atWork = own.filter((object) => !('desired' in object) || object.desired > 0).map(nameOf);
      return (health === 'healthy' || health === 'degraded') && sign.workloads.every((name) => atWork.includes(name));
    }
    case 'changed-by-hand':
      return own.some((object) => [nameOf(object), `release/${object.release ?? object.name}`].includes(sign.object));
    case 'stale-listeners':
      return objects.workloads.some(isArcController) && objects.listeners.length > 0;
    case 'left-behind':
      return cluster.spec.modules !== null && !objects.leaving.some((object) => sign.objects.includes(nameOf(object)));
    case 'version-skew':
      return presenceOf(cluster, sign.kind) === 'absent';
  }
}

/** The modules were taken out of the configuration, or a later deploy went without the objects. */
function isGoneOnPurpose(sign: Sign, lastSeenAt: Seconds, scene: Scene, healths: readonly ModuleHealth[]): boolean {
  if (sign.kind === 'left-behind' || sign.kind === 'version-skew') return false;
  const modules = (sign.kind === 'drained' ? sign.modules : [sign.module ?? '']).filter((each) =>
    isConfigured(scene, each),
  );
  // A deploy that skipped helm puts nothing back, so it counts only where the rest of the module is seen at work.
  const isSettled = (module: string): boolean =>
    (scene.history.good(module)?.startedAt ?? 0) > lastSeenAt &&
    (sign.kind === 'changed-by-hand' || healths.some((each) => each.module === module && each.health === 'healthy'));
  return modules.length === 0 || modules.some(isSettled);
}

/** What became of an open finding that no rule finds any more. A deletion or a refused list doesn't end it. */
export function fateOf(sign: Sign, lastSeenAt: Seconds, scene: Scene, healths: readonly ModuleHealth[]): Fate {
  if (!sawAllOf(scene, sign.restsOn)) return 'not-seen';
  const { module, since } = sign;
  const isOnlyDated = sign.kind === 'changed-by-hand' && sign.fields.length === 0;
  if (isOnlyDated && module && since && mayBeDeploy(scene, module, since)) return 'explained';
  return isSeenRight(sign, scene, healths) || isGoneOnPurpose(sign, lastSeenAt, scene, healths) ? 'absent' : 'not-seen';
}
