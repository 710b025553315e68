import { BASE } from '@/lib/core/audit-log/event';
import type { Run } from '@/lib/core/audit-log/run';
import { MODULE_LABEL } from '@/lib/core/catalogue/catalogue';
import { isBeforeProd } from '@/lib/core/catalogue/cluster';
import { groupBy } from '@/lib/core/collections/lists';
import { isMergeQueue, isSideBranch } from '@/lib/core/git/side-branch';
import { nameOf } from '@/lib/core/live-state/objects';
import { resourceOf } from './lists';
import {
  type Candidate,
  isBeingDeployed,
  type Placed,
  unknownRunnerModules,
  type WatchedCluster,
} from './watched-cluster';

/**
 * The commit that adds a module is deployed before it reaches our clusters file. A full deploy runs exactly what its
 * commit lists, so the module belongs until a later one completes without it.
 */
function isListedAheadOfMain({ cluster, history }: WatchedCluster, module: string): boolean {
  const ranIt = ({ attempts }: Run): boolean => attempts.some((attempt) => attempt.module === module);
  const deploy = history.fullDeploys.findLast((run) => ranIt(run) || run.status === 'completed');
  const attempt = history.latest(module);
  if (attempt && isMergeQueue(attempt.branch) && attempt.startedAt > (deploy?.lastActivityAt ?? 0)) return true;
  if (!deploy || !ranIt(deploy)) return false;
  // The merge queue's deploys to staging may be recorded as `detached`.
  return (
    isMergeQueue(deploy.branch) ||
    isSideBranch(deploy.branch) ||
    (isBeforeProd(cluster.environment) && deploy.branch === 'detached')
  );
}

export function leftBehind(watched: WatchedCluster): Candidate[] {
  const { modules } = watched.cluster.spec;
  if (!modules) return [];
  const releasesTell = unknownRunnerModules(watched).length === 0;
  const isLeft = ({ object, module, claimed }: Placed): boolean =>
    module !== BASE &&
    !modules.includes(module) &&
    (object.labels.has(MODULE_LABEL) || (object.kind === 'AutoscalingRunnerSet' && claimed && releasesTell));
  const byModule = [...groupBy(watched.placed.filter(isLeft), ({ module }) => module)];
  return byModule
    .filter(([module]) => !isListedAheadOfMain(watched, module))
    .map(([module, left]) => ({
      subject: module,
      finding: {
        kind: 'left-behind',
        module,
        objects: left.map(({ object }) => nameOf(object)),
        since: null,
        restsOn: [...new Set(left.flatMap(({ object }) => resourceOf(object)))],
      },
      // A deploy that is under way may list it.
      tentative: isBeingDeployed(watched, module) || watched.cluster.inFlight.some(({ state }) => state === 'running'),
    }));
}
