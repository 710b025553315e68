import { isBeforeProd } from '@/lib/core/catalogue/cluster';
import type { ClusterState } from '@/lib/core/fleet/fleet';
import type { CommitInfo } from '@/lib/core/git/repo-facts';
import { runPath } from '@/lib/core/pages/links';
import { capitalized, counted, listed } from '@/lib/core/text/words';
import type { PlanStep } from '@/lib/core/workloads/remedy';
import { changesOn, distinctCommits, moduleChange, type Planning, whyAbsent } from './changes';
import { lossOn } from './losses';
import { obstaclesOnPeers } from './obstacles';
import { commitNames, look, restartsListeners, sentences, takenBack } from './steps';
import { type Branch, serves, workflowOn } from './workflows';

/**
 * A full deploy would take away a hotfix, or bring back just what was rolled back: a person must settle that first.
 * On staging people try things, so it is only said there. The modules that are `meant` to lose theirs don't count.
 */
export function holdStep(
  planning: Planning,
  cluster: ClusterState,
  { name, commit }: Branch,
  meant: string[] = [],
): PlanStep | null {
  const { facts } = planning;
  for (const cell of isBeforeProd(cluster.environment) ? [] : cluster.cells) {
    const { module, good, flags, state } = cell;
    if (!good || state === 'removed' || state === 'unknown' || meant.includes(module)) continue;
    const loss = commit ? lossOn(planning, cell, commit) : null;
    const hold = (purpose: string): PlanStep =>
      look(`A deploy of ${name} to ${cluster.id} ${purpose}`, runPath(good.runId));
    if (loss?.state !== 'known' || !commit || !facts) {
      const what = flags.includes('off-main') ? 'hotfix' : flags.includes('rollback') && 'rollback';
      if (what) return hold(`may take away its ${what} of ${module}. Check that first: we can't tell.`);
    } else if (loss.value) {
      const commits = loss.value.commits.map((one) => facts.info(one));
      if (loss.value.kind === 'hotfix')
        return hold(`would take away its hotfix of ${module}. Merge that first, or undo its run.`);
      // A later commit to the module may be the fix.
      const ships = moduleChange(planning, cluster, module, good.commit, commit)?.ships ?? [];
      if (ships.every((one) => commits.includes(one))) {
        return hold(
          `would bring back ${commitNames(commits)}, which ${module} was rolled back from. Revert or fix that on main first.`,
        );
      }
    }
  }
  return null;
}

/** What the workflow's run would do to these clusters that its reader may not expect. */
export function workflowEffects(
  planning: Planning,
  clusters: ClusterState[],
  { commit }: Branch,
  meant: readonly CommitInfo[] = [],
): string {
  if (!commit) return "Without the repository we can't tell what that ships.";
  const blind = clusters.filter(({ cells }) => cells.every(({ state }) => state === 'unknown'));
  const each = clusters.flatMap((cluster) => {
    if (blind.includes(cluster)) return [];
    const where = clusters.length > 1 ? ` on ${cluster.id}` : '';
    const back = cluster.cells.filter((cell) => {
      const loss = cell.flags.includes('rollback') && cell.state !== 'removed' ? lossOn(planning, cell, commit) : null;
      return loss?.state === 'known' && loss.value?.kind === 'rollback';
    });
    const ends =
      back.length > 0 &&
      `That ends the rollback of ${listed(
        back.map(({ module }) => module),
        3,
      )}${where}.`;
    return sentences(takenBack(changesOn(planning, cluster, commit), meant, where), ends) || [];
  });
  return sentences(
    ...each,
    blind.length > 0 &&
      `We can't see what ${listed(
        blind.map(({ id }) => id),
        3,
      )} would gain or lose.`,
  );
}

/** One run of the deploy workflow, for one of its targets. `what` has no full stop. */
export function workflowStep(
  planning: Planning,
  clusters: ClusterState[],
  branch: Branch,
  target: string,
  what: string,
  meant?: readonly CommitInfo[],
  restartAnyway = false,
): PlanStep {
  const workflow = workflowOn(planning, 'deploy', branch);
  const needed = restartAnyway || clusters.some((cluster) => restartsListeners(planning, cluster, branch.commit));
  const restart = needed && workflow.inputs.includes('restart_listeners');
  return {
    purpose: sentences(
      `${what}${restart ? ', and restart the listeners' : ''}.`,
      needed && !restart && "It can't restart ARC's listeners, which then need that by hand.",
      workflowEffects(planning, clusters, branch, meant),
    ),
    line: workflow.line(target, ...(restart ? ['restart_listeners'] : [])),
  };
}

export interface WorkflowOrder {
  /** What the step is for, without a full stop. */
  what: string;
  meant?: { modules: string[]; commits: CommitInfo[] };
  restart?: boolean;
}

/** The deploy workflow for one cluster alone, which is whole, and so also ships whatever else the branch has. */
export function clusterWorkflowSteps(
  planning: Planning,
  cluster: ClusterState,
  branch: Branch,
  { what, meant, restart }: WorkflowOrder,
): PlanStep[] {
  if (!serves(workflowOn(planning, 'deploy', branch), cluster.id)) return [];
  const absent = branch.commit && whyAbsent(planning.facts, cluster.id, branch.commit, true);
  const hold = absent ? look(absent) : holdStep(planning, cluster, branch, meant?.modules);
  if (hold) return [hold];
  const step = workflowStep(planning, [cluster], branch, cluster.id, capitalized(what), meant?.commits, restart);
  const changes = branch.commit ? changesOn(planning, cluster, branch.commit) : [];
  const ships = distinctCommits(changes.flatMap((change) => change.ships)).filter(
    (one) => !meant?.commits.includes(one),
  );
  const also =
    ships.length > 0 && `It ships ${ships.length > 3 ? counted(ships.length, 'commit') : commitNames(ships)}.`;
  const troubled = [
    ...new Set(obstaclesOnPeers(planning, [{ state: cluster, modules: changes }]).map((one) => one.cluster)),
  ];
  const warning =
    also && troubled.length > 0 && `Some of that is in trouble on ${listed(troubled, 2)}: read the plan first.`;
  const href = `/plan?${new URLSearchParams({ cluster: cluster.id }).toString()}`;
  return [{ ...step, purpose: sentences(step.purpose, also, warning), ...(also && { href }) }];
}
