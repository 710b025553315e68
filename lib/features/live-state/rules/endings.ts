import { presenceOf } from '@/lib/core/fleet/finding-rule';
import { isArcController } from '@/lib/core/live-state/arc-findings';
import type { LiveFinding } from '@/lib/core/live-state/live-finding';
import { nameOf } from '@/lib/core/live-state/objects';
import type { Seconds } from '@/lib/core/time/time';
import { mayBeDeploy } from './changed-by-hand';
import type { ModuleHealth } from './health';
import type { Fate } from './reconcile';
import { sawAllOf, type WatchedCluster } from './watched-cluster';

/** The cluster has the kind, and gave us all of its objects. */
export function wasRead({ listings }: WatchedCluster, resource: string): boolean {
  return listings.every((listing) => listing.resource !== resource || !listing.gap);
}

export function isConfigured({ cluster }: WatchedCluster, module: string): boolean {
  return cluster.cells.some((cell) => cell.module === module && cell.state !== 'removed');
}

/** Whether the objects that a finding was about are there, and show that all is right again. */
function isSeenRight(finding: LiveFinding, watched: WatchedCluster, healths: readonly ModuleHealth[]): boolean {
  const { objects, placed, cluster } = watched;
  const own = placed.flatMap(({ object, module }) => (module === finding.module ? object : []));
  switch (finding.kind) {
    case 'drained': {
      const names = objects.runnerSets.map(({ name }) => name);
      return (
        objects.runnerSets.some(({ maxRunners }) => maxRunners !== 0) &&
        (finding.only ?? []).every((name) => names.includes(name))
      );
    }
    case 'unhealthy': {
      const health = healths.find(({ module }) => module === finding.module)?.health;
      // A workload that was scaled to nothing has not been seen to work.
      const atWork = own.filter((object) => !('desired' in object) || object.desired > 0).map(nameOf);
      return (
        (health === 'healthy' || health === 'degraded') && finding.workloads.every((name) => atWork.includes(name))
      );
    }
    case 'changed-by-hand':
      return own.some((object) =>
        [nameOf(object), `release/${object.release ?? object.name}`].includes(finding.object),
      );
    case 'stale-listeners':
      return objects.workloads.some(isArcController) && objects.listeners.length > 0;
    case 'left-behind':
      return (
        cluster.spec.modules !== null && !objects.leaving.some((object) => finding.objects.includes(nameOf(object)))
      );
    case 'version-skew':
      return presenceOf(cluster, finding.kind) === 'absent';
  }
}

/** The modules were taken out of the configuration, or a later deploy went without the objects. */
function isGoneOnPurpose(
  finding: LiveFinding,
  lastSeenAt: Seconds,
  watched: WatchedCluster,
  healths: readonly ModuleHealth[],
): boolean {
  if (finding.kind === 'left-behind' || finding.kind === 'version-skew') return false;
  const modules = (finding.kind === 'drained' ? finding.modules : [finding.module ?? '']).filter((each) =>
    isConfigured(watched, each),
  );
  // A deploy that skipped helm puts nothing back, so it counts only where the rest of the module is seen at work.
  const isSettled = (module: string): boolean =>
    (watched.history.good(module)?.startedAt ?? 0) > lastSeenAt &&
    (finding.kind === 'changed-by-hand' || healths.some((each) => each.module === module && each.health === 'healthy'));
  return modules.length === 0 || modules.some(isSettled);
}

/** What became of an open finding that no rule finds any more. A deletion or a refused list doesn't end it. */
export function fateOf(
  finding: LiveFinding,
  lastSeenAt: Seconds,
  watched: WatchedCluster,
  healths: readonly ModuleHealth[],
): Fate {
  if (!sawAllOf(watched, finding.restsOn)) return 'not-seen';
  const { module, since } = finding;
  const isOnlyDated = finding.kind === 'changed-by-hand' && finding.fields.length === 0;
  if (isOnlyDated && module && since && mayBeDeploy(watched, module, since)) return 'explained';
  return isSeenRight(finding, watched, healths) || isGoneOnPurpose(finding, lastSeenAt, watched, healths)
    ? 'absent'
    : 'not-seen';
}
