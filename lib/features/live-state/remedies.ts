import { ARC_CONTROLLER } from '@/lib/core/catalogue/components';
import { atCommit, deployStepCommand } from '@/lib/core/fleet/deploy-command';
import type { ClusterState } from '@/lib/core/fleet/fleet';
import type { Sign, SignOf } from '@/lib/core/live-state/sign';
import { justCommand } from '@/lib/core/text/just';
import { shellCommand } from '@/lib/core/text/shell';
import { RUNNERS_NAMESPACE } from '@/lib/core/workloads/arc';

export interface Remedy {
  advice: string;
  /** They change the cluster. Null where a name isn't safe to hand to `just`. */
  recipes: (string | null)[];
}

/** At the commit that the module runs, so that putting it right ships nothing new. */
function redeploy({ id, cells }: ClusterState, module: string, force: boolean, before = ''): string | null {
  const command = deployStepCommand(id, module, { force });
  const line = command && before + command;
  return atCommit(cells.find((cell) => cell.module === module)?.good?.commit ?? '', line) ?? line;
}

function undoing({ module, release, undo, fields }: SignOf<'changed-by-hand'>, cluster: ClusterState): Remedy {
  const isDeployed = cluster.cells.some((cell) => cell.module === module && cell.state !== 'removed');
  if (!module || !undo || !isDeployed) return { advice: 'No deploy puts that back.', recipes: [] };
  if (undo === 'reinstall') {
    const connect = justCommand('kubeconfig', cluster.id);
    const uninstall = release && shellCommand('helm', '-n', RUNNERS_NAMESPACE, 'uninstall', '--wait', '--', release);
    return {
      advice: 'Even a forced deploy leaves an edit to a runner set. Installing it anew stops its new jobs meanwhile.',
      recipes: [connect && uninstall && redeploy(cluster, module, false, `${connect} && ${uninstall} && `)],
    };
  }
  const added = fields.length > 0 ? ' A field that was added has to be taken out by hand.' : '';
  const how =
    undo === 'deploy' ? 'The next deploy puts back what it declares.' : 'Only a forced deploy is sure to put it back.';
  return { advice: how + added, recipes: [redeploy(cluster, module, undo === 'forced-deploy')] };
}

export function remedyFor(sign: Sign, cluster: ClusterState): Remedy {
  const { id } = cluster;
  switch (sign.kind) {
    case 'drained':
      return sign.by === 'patch'
        ? {
            advice:
              (sign.leftByTest ? "The compactor's test does that, and hasn't put it back. " : '') +
              `${sign.only ? 'Jobs for those runners wait' : 'It takes no jobs'}, and a deploy doesn't undo a drain.`,
            recipes: [justCommand('resume-runners', id)],
          }
        : {
            advice: 'It takes no jobs. A deploy set that: take `pause_runners` out of clusters.yaml, and deploy again.',
            recipes: sign.modules.map((module) => redeploy(cluster, module, false)),
          };
    case 'changed-by-hand':
      return undoing(sign, cluster);
    case 'left-behind':
      return {
        advice: 'Remove what is left, unless it is the clusters file that is out of date.',
        recipes: [justCommand('remove-module', id, sign.module ?? '')],
      };
    case 'stale-listeners':
      return {
        advice: sign.controllerEdited
          ? "The controller's image was changed by hand."
          : "A deploy doesn't restart listeners unless asked.",
        recipes: [redeploy(cluster, ARC_CONTROLLER, sign.controllerEdited, 'ARC_RESTART_LISTENERS=yes ')],
      };
    case 'unhealthy': {
      const check = justCommand('heal-arc-check', id);
      return sign.runners === 'no-listener' && check
        ? { advice: `\`${check}\` checks the listeners, and changes nothing.`, recipes: [justCommand('heal-arc', id)] }
        : {
            advice: 'See its diagnosis before deploying again.',
            recipes: [sign.module && redeploy(cluster, sign.module, true)],
          };
    }
    case 'version-skew':
      return { advice: '', recipes: [] };
  }
}
