import type { ClusterState } from '@/lib/core/fleet/fleet';
import type { LiveFinding, LiveFindingOf } from '@/lib/core/live-state/live-finding';
import { justCommand } from '@/lib/core/text/shell';
import type { Remedy } from '@/lib/core/workloads/remedy';

export interface Advice {
  advice: string;
  /** None where no step is safe. */
  remedy?: Remedy;
}

function undoing({ module, undo, fields }: LiveFindingOf<'changed-by-hand'>, cluster: ClusterState): Advice {
  const isDeployed = cluster.cells.some((cell) => cell.module === module && cell.state !== 'removed');
  if (!module || !undo || !isDeployed) return { advice: 'No deploy puts that back.' };
  if (undo === 'reinstall') {
    return {
      advice:
        'Put it back by hand: even a forced deploy leaves an edit to a runner set, and uninstalling one takes its runners offline until its last job ends.',
    };
  }
  const added = fields.length > 0 ? ' A field that was added has to be taken out by hand.' : '';
  const how =
    undo === 'deploy' ? 'The next deploy puts back what it declares.' : 'Only a forced deploy is sure to put it back.';
  return { advice: how + added, remedy: { kind: 'redeploy', module, force: undo === 'forced-deploy' } };
}

export function adviceOn(finding: LiveFinding, cluster: ClusterState): Advice {
  switch (finding.kind) {
    case 'drained':
      return finding.by === 'patch'
        ? {
            advice:
              (finding.leftByTest ? "The compactor's test does that, and hasn't put it back. " : '') +
              `${finding.only ? 'Jobs for those runners wait' : 'It takes no jobs'}, and a deploy doesn't undo a drain.`,
            remedy: { kind: 'resume' },
          }
        : {
            advice: 'It takes no jobs. A deploy set that: take `pause_runners` out of clusters.yaml, and deploy again.',
          };
    case 'changed-by-hand':
      return undoing(finding, cluster);
    case 'left-behind':
      return {
        advice: 'Remove what is left, unless it is the clusters file that is out of date.',
        remedy: finding.module ? { kind: 'remove', module: finding.module } : undefined,
      };
    case 'stale-listeners':
      return {
        advice: finding.controllerEdited
          ? "The controller's image was changed by hand."
          : "A deploy doesn't restart listeners unless asked.",
        remedy: { kind: 'restart-listeners', force: finding.controllerEdited },
      };
    case 'unhealthy': {
      const check = justCommand('heal-arc-check', cluster.id);
      // Whether to heal, to go back or to deploy again depends on the cause, which only a diagnosis sees.
      const look =
        finding.runners === 'no-listener' && check ? `\`${check}\` checks the listeners, and changes nothing. ` : '';
      return { advice: `${look}Its diagnosis says what to do.` };
    }
    case 'version-skew':
      return { advice: '' };
  }
}
