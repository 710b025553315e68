import { ARC_CONTROLLER } from '@/lib/core/catalogue/components';
import type { ClusterState } from '@/lib/core/fleet/fleet';
import { justCommand, shellCommand } from '@/lib/core/text/shell';
import type { PlanStep, Remedy } from '@/lib/core/workloads/remedy';
import { cellOf, changesOn, type Planning, type PlanSources } from './changes';
import { type ModuleOrder, moduleSteps } from './laptop-steps';
import { leftBehindSteps, runnerWays } from './removal';
import { checked, eitherOf, look } from './steps';
import { clusterWorkflowSteps } from './workflow-steps';
import { mainBranch, takesLaptop } from './workflows';

/**
 * Deploys modules at a commit that the cluster already runs. The workflow deploys all of main and can't force helm, so
 * it is offered where that comes to the same, or where it is the only way.
 */
function again(planning: Planning, cluster: ClusterState, order: ModuleOrder): PlanStep[] {
  const main = mainBranch(planning);
  const isSame = !order.force?.length && main.commit !== null && changesOn(planning, cluster, main.commit).length === 0;
  const what = `Deploy main to ${cluster.id}`;
  const byWorkflow =
    isSame || !takesLaptop(cluster)
      ? clusterWorkflowSteps(planning, cluster, main, { what, restart: order.restart })
      : [];
  return eitherOf(byWorkflow, moduleSteps(planning, cluster, order));
}

/** A command that only a laptop can run. */
function byHand(cluster: ClusterState, purpose: string, line: string | null): PlanStep[] {
  if (!takesLaptop(cluster)) return [look(`${purpose} That is for someone with access to ${cluster.id}.`)];
  return line ? [{ purpose, line }] : [];
}

function releaseSteps(cluster: ClusterState, remedy: Extract<Remedy, { kind: 'free-release' }>): PlanStep[] {
  const { context, namespace, release, revision, uninstall } = remedy;
  const words = uninstall ? ['uninstall', release] : ['rollback', release, ...(revision ? [String(revision)] : [])];
  const purpose = uninstall
    ? `First uninstall the release ${release}, with all that it has made.`
    : `First roll the release ${release} back${revision ? ` to revision ${revision}` : ''}.`;
  return byHand(cluster, purpose, shellCommand('helm', '--kube-context', context, '-n', namespace, ...words));
}

function stepsOfRemedy(planning: Planning, cluster: ClusterState, remedy: Remedy): PlanStep[] {
  const at = (module: string): string => cellOf(cluster, module)?.good?.commit ?? '';
  const words = (module: string, hash: string): string => `Deploy ${module} again at ${hash}`;
  switch (remedy.kind) {
    case 'resume': {
      const ways = eitherOf(...runnerWays(planning, cluster, 'undrain', 'Resume the runners.'));
      return remedy.href ? [look('Find out why it was drained.', remedy.href), ...ways] : ways;
    }
    case 'heal-listeners': {
      const purpose = 'If the check finds drift, register the runner sets and make their listeners anew.';
      return byHand(cluster, purpose, justCommand('heal-arc', cluster.id));
    }
    case 'restart-listeners': {
      const targets = new Map([[ARC_CONTROLLER, at(ARC_CONTROLLER)]]);
      return again(planning, cluster, { targets, words, restart: true, force: remedy.force ? [ARC_CONTROLLER] : [] });
    }
    case 'redeploy': {
      const { module, force } = remedy;
      return again(planning, cluster, {
        targets: new Map([[module, at(module)]]),
        words,
        force: force ? [module] : [],
      });
    }
    case 'match-charts': {
      // What runs otherwise than it was deployed takes force, on both sides.
      const modules = [...(remedy.force ? [ARC_CONTROLLER] : []), ...remedy.modules];
      return again(planning, cluster, {
        targets: new Map(modules.map((module) => [module, at(ARC_CONTROLLER)])),
        words: (module, hash) => `Deploy ${module} at the controller's commit, ${hash}`,
        force: remedy.force ? modules : [],
      });
    }
    case 'free-release':
      return releaseSteps(cluster, remedy);
    case 'unlock-state': {
      const line = justCommand('force-unlock', cluster.id, remedy.module, remedy.lock);
      return byHand(cluster, 'First unlock the state, if its holder is dead.', line);
    }
    case 'remove':
      return [];
  }
}

/** The steps of these remedies, as yet unchecked against what is under way. Removals are planned as one. */
export function remedySteps(planning: Planning, cluster: ClusterState, remedies: readonly Remedy[]): PlanStep[] {
  const distinct = [...new Map(remedies.map((remedy) => [JSON.stringify(remedy), remedy])).values()];
  const left = distinct.flatMap((remedy) => (remedy.kind === 'remove' ? remedy.module : []));
  return [
    ...distinct.flatMap((remedy) => stepsOfRemedy(planning, cluster, remedy)),
    ...(left.length ? leftBehindSteps(planning, cluster, left) : []),
  ];
}

/** Gives each finding of the fleet the steps of its remedies. */
export function withSteps({ repository, settings }: PlanSources, fleet: Planning['fleet']): ClusterState[] {
  const planning = { fleet, facts: repository.facts, settings: settings() };
  const { past, clusters } = fleet;
  return clusters.map((cluster) => {
    if (past || !cluster.findings.some(({ remedies }) => remedies?.length)) return cluster;
    const findings = cluster.findings.map((finding) => {
      const steps = checked(planning, cluster, remedySteps(planning, cluster, finding.remedies ?? []));
      return { ...finding, steps, recipes: steps.flatMap(({ line }) => line ?? []) };
    });
    return { ...cluster, findings };
  });
}
