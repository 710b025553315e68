import { ARC_CONTROLLER } from '@/lib/core/catalogue/components';
import { compactorTestMayRun } from '@/lib/core/ci/compactor-test';
import { TIME_LIMITS } from '@/lib/core/ci/time-limits';
import { drainOf, staleListenersOf } from '@/lib/core/live-state/arc-findings';
import { handEditsOf, isByTestClient, toolOf } from '@/lib/core/live-state/hand-edits';
import type { LiveFinding } from '@/lib/core/live-state/live-finding';
import { MINUTE, type Seconds } from '@/lib/core/time/time';
import { lastWriteTo } from '@/lib/core/workloads/objects';
import { LISTENERS, RUNNER_SETS } from './lists';
import {
  type Candidate,
  isAwaited,
  isBeingDeployed,
  isRunnerModule,
  sawAllOf,
  type WatchedCluster,
} from './watched-cluster';

/** CI stops the compactor's test after this long. */
const LONGEST_COMPACTOR_TEST = TIME_LIMITS.get('Compactor e2e tests') ?? 0;
/** A drain patches one set after another, so for this long a partial one may be on its way to being whole. */
const BETWEEN_PATCHES = MINUTE;

/**
 * Staging's compactor test puts every set at 0 as it begins, and back as it ends. Where GitHub shows the job that
 * made the patch, it also shows its end. Otherwise, as with a test run from a laptop, the job's time limit decides.
 */
function mayTestBeRunning({ jobs, now }: WatchedCluster, patchedAt: Seconds): boolean {
  if (now - patchedAt >= LONGEST_COMPACTOR_TEST) return false;
  return !compactorTestMayRun(jobs, patchedAt) || compactorTestMayRun(jobs, now);
}

export function drained(watched: WatchedCluster): Candidate[] {
  const { runnerSets } = watched.objects;
  const drain = sawAllOf(watched, [RUNNER_SETS]) && drainOf(runnerSets);
  if (!drain) return [];
  const [patch] = drain.patches;
  const isPartial = drain.drained.length < drain.total;
  const isByTest = !!patch && drain.patches.every((each) => isByTestClient(each, watched.cluster));
  const owners = watched.placed.filter(({ object }) => object.kind === 'AutoscalingRunnerSet');
  const finding: LiveFinding = {
    kind: 'drained',
    module: null,
    sets: drain.total,
    ...(isPartial && { only: drain.drained }),
    ...(patch ? { by: 'patch', tool: toolOf(patch) } : { by: 'deploy' }),
    ...(isByTest && { leftByTest: true }),
    modules: [...new Set(owners.map(({ module }) => module))].sort(),
    since: patch ? patch.at : Math.max(...runnerSets.map((set) => lastWriteTo(set) ?? 0)) || null,
    restsOn: [RUNNER_SETS],
  };
  // A first deploy may begin with the sets that are always at 0.
  const tentative = patch
    ? (isByTest && mayTestBeRunning(watched, patch.at ?? 0)) ||
      (isPartial && watched.now - (patch.at ?? 0) < BETWEEN_PATCHES)
    : watched.history.modules.some((module) => isRunnerModule(module) && isBeingDeployed(watched, module));
  return [{ subject: '', finding, tentative }];
}

export function staleListeners(watched: WatchedCluster): Candidate[] {
  const found = staleListenersOf(watched.objects);
  if (!found) return [];
  const { controller, image, stale } = found;
  const finding: LiveFinding = {
    kind: 'stale-listeners',
    module: ARC_CONTROLLER,
    stale: stale.length,
    images: [...new Set(stale.map((listener) => listener.image))].sort(),
    controllerImage: image,
    controllerEdited: handEditsOf(controller, watched.cluster).some(({ specFields }) =>
      specFields.some((at) => at.endsWith('.image')),
    ),
    since: lastWriteTo(controller),
    restsOn: ['deployments.apps', LISTENERS],
  };
  // An upgrade of the runner sets makes their listeners anew too.
  return [
    { subject: '', finding, tentative: isAwaited(watched, (each) => each === ARC_CONTROLLER || isRunnerModule(each)) },
  ];
}
