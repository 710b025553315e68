import { BASE } from '@/lib/core/audit-log/event';
import type { Run } from '@/lib/core/audit-log/run';
import { isBeforeProd } from '@/lib/core/catalogue/cluster';
import { groupBy } from '@/lib/core/collections/lists';
import type { ClusterState } from '@/lib/core/fleet/fleet';
import { inRolloutOrder } from '@/lib/core/fleet/rollout-order';
import { shortCommit } from '@/lib/core/git/commit';
import { type CommitNode, divergence } from '@/lib/core/git/commit-graph';
import { clustersIn, listsCluster } from '@/lib/core/git/config-keys';
import { IMPACT } from '@/lib/core/git/forge';
import type { CommitNote } from '@/lib/core/git/git-source';
import type { CommitInfo } from '@/lib/core/git/repo-facts';
import { runPath, withQuery } from '@/lib/core/pages/links';
import { listed, spelled } from '@/lib/core/text/words';
import type { PlanStep } from '@/lib/core/workloads/remedy';
import {
  changesOn,
  distinctCommits,
  listAt,
  type ModuleChange,
  NOT_ANSWERED,
  type Planning,
  whyAbsent,
} from './changes';
import { withCompanions } from './companions';
import { fullDeploySteps, moduleSteps } from './laptop-steps';
import { type Obstacle, obstaclesOn, obstaclesOnPeers, obstaclesOnStaging, rankOf } from './obstacles';
import { removalSteps, stayingStep } from './removal';
import { commitNames, datedSteps, hasCommand, look, waitStep } from './steps';
import { holdStep, workflowStep } from './workflow-steps';
import { type Branch, serves, takesLaptop, workflowOn } from './workflows';

export interface ClusterPlan {
  state: ClusterState;
  modules: ModuleChange[];
}

/** What a deploy would do, and how to do it. */
export interface Plan {
  /** In the order of the rollout. */
  clusters: ClusterPlan[];
  /** What the authors of the commits that would ship said. */
  notes: (CommitNote & { commit: CommitInfo })[];
  /** Worst first. */
  obstacles: Obstacle[];
  steps: PlanStep[];
  /** Git has yet to answer, so there are no steps. */
  pending: boolean;
}

export interface PlanRequest {
  /** As a sentence names it: `main`, `#968`, a branch or a hash. */
  name: string;
  /** Null where the repository can't tell. */
  commit: CommitNode | null;
  /** The pushed branch whose tip it is. */
  branch: string | null;
  clusters: ClusterState[];
  /** Only these, and those that must go with them. */
  modules?: string[];
}

export const shipsOf = (clusters: ClusterPlan[]): CommitInfo[] =>
  distinctCommits(clusters.flatMap(({ modules }) => modules.flatMap(({ ships }) => ships)));

export const undoesOf = (clusters: ClusterPlan[]): CommitInfo[] =>
  distinctCommits(clusters.flatMap(({ modules }) => modules.flatMap(({ undoes }) => undoes)));

export function notesOf({ facts }: Planning, commits: CommitInfo[]): Plan['notes'] {
  return commits.flatMap((commit) => (facts?.graph.get(commit.sha)?.notes ?? []).map((note) => ({ ...note, commit })));
}

export const awaitsGit = (clusters: ClusterPlan[]): boolean =>
  clusters.some(({ modules }) => modules.some(({ why }) => why === NOT_ANSWERED));

/** Where no cluster is called prod, it is those that come after staging. */
export function prodOf(clusters: ClusterState[]): ClusterState[] {
  const prod = clusters.filter(({ environment }) => environment === 'prod');
  return prod.length ? prod : clusters.filter(({ environment }) => !isBeforeProd(environment));
}

export interface Landing {
  cluster: string;
  modules: string[];
  /** The commit adds the cluster, which has yet to be built. */
  isNew: boolean;
}

/** Where a commit that main lacks would land once merged: each cluster with the modules that its own commits change. */
export function landingOf({ facts, fleet }: Planning, tip: CommitNode): Landing[] {
  const main = fleet.main && facts?.graph.get(fleet.main.sha);
  if (!facts || !main) return [];
  const differences = divergence(main, tip).onlyTo.flatMap(({ sha, parents }) => {
    const change = parents.length === 1 ? facts.change(sha) : null;
    return change?.state === 'known' ? change.value.differences : [];
  });
  const added = differences.flatMap(({ config }) => {
    if (!config || 'problem' in config) return [];
    const ids = clustersIn(config.after).filter((id) => !listsCluster(config.before, facts.namesOf(id)));
    return ids.map((id) => ({ cluster: id, modules: listAt({ facts }, id, tip.sha) ?? [], isNew: true }));
  });
  const changed = fleet.clusters.flatMap(({ id, cells }) => {
    if (added.some(({ cluster }) => cluster === id)) return [];
    const names = facts.namesOf(id);
    const inUse = cells.filter(({ state }) => state !== 'removed').map(({ module }) => module);
    const modules = differences.flatMap((difference) => [
      ...inUse.filter((module) => facts.inputs.names(difference, module, names).length > 0),
      ...facts.inputs.switches(difference, names).map(({ module }) => module),
    ]);
    return modules.length ? { cluster: id, modules: [...new Set(modules)], isNew: false } : [];
  });
  return [...added.filter(({ modules }) => modules.length > 0), ...changed];
}

function clusterPlan(planning: Planning, state: ClusterState, { commit, modules: asked }: PlanRequest): ClusterPlan {
  const all = commit ? changesOn(planning, state, commit.sha) : [];
  if (!asked || !commit) return { state, modules: all };
  const going = withCompanions(planning, state, new Map(asked.map((module) => [module, commit.sha])));
  return { state, modules: all.filter(({ module }) => going.has(module)) };
}

/** The fewest and narrowest runs of the workflow that reach every cluster that is `due`, and none but those that are `free`. */
function workflowRuns(
  planning: Planning,
  branch: Branch,
  name: string,
  free: ClusterState[],
  due: ClusterState[],
): PlanStep[] {
  const left = new Map(free.map((cluster) => [cluster.id, cluster]));
  const { targets } = workflowOn(planning, 'deploy', branch);
  const runs = targets.flatMap(([target, ids]) => {
    const clusters = free.filter(({ id }) => ids.includes(id) && left.has(id));
    const needed = clusters.filter((cluster) => due.includes(cluster));
    const isTooWide = targets.some(
      ([, fewer]) => fewer.length < ids.length && needed.every(({ id }) => fewer.includes(id)),
    );
    if (clusters.length < ids.length || needed.length === 0 || isTooWide) return [];
    for (const id of ids) left.delete(id);
    return { target, clusters, place: free.findIndex((cluster) => clusters.includes(cluster)) };
  });
  // GitHub keeps one run of the workflow waiting, and drops it for the next.
  return runs
    .sort((a, b) => a.place - b.place)
    .map(({ target, clusters }, n) => {
      const where = clusters.length > 3 ? spelled(clusters.length, 'cluster') : listed(clusters.map(({ id }) => id));
      const what = `${n ? 'Once that has passed, deploy' : 'Deploy'} ${name} to ${where}`;
      return workflowStep(planning, clusters, branch, target, what);
    });
}

function laptopSteps(planning: Planning, { state, modules }: ClusterPlan, request: PlanRequest): PlanStep[] {
  const { name, commit, modules: asked } = request;
  if (!takesLaptop(state) || !commit) {
    const why = !commit
      ? 'that needs the repository'
      : asked
        ? 'no workflow deploys one module, and we have no access to it'
        : `no workflow takes ${name} there, and we have no access to it`;
    return [look(`We have no step for ${state.id}: ${why}.`, asked && withQuery('/plan', { cluster: state.id }))];
  }
  if (!asked)
    return fullDeploySteps(planning, state, commit.sha, `From a laptop, deploy ${name} to ${state.id}`, modules);
  const deployed = modules.filter(({ change }) => change !== 'dropped');
  return moduleSteps(planning, state, {
    targets: new Map(deployed.map(({ module }) => [module, commit.sha])),
    words: (module) => `From a laptop, deploy ${module} at ${name} to ${state.id}`,
  });
}

const isSilent = ({ state }: { state: string }): boolean => state === 'stale';

function silentStep({ id }: ClusterState, run: Run): PlanStep {
  return look(
    `Make sure that the silent deploy on ${id} has ended, and left no helm release pending.`,
    runPath(run.id),
  );
}

function deploySteps(planning: Planning, clusters: ClusterPlan[], request: PlanRequest): PlanStep[] {
  const { name, commit, modules: asked } = request;
  const isMain = !commit || commit.sha === planning.fleet.main?.sha;
  const branch = { name: request.branch ?? name, commit: commit?.sha ?? null };
  const workflow = request.branch === null ? null : workflowOn(planning, 'deploy', branch);
  const stops = new Map(
    clusters.map(({ state, modules }) => {
      const absent = commit && whyAbsent(planning.facts, state.id, commit.sha, true);
      const others =
        asked && state.cells.map(({ module }) => module).filter((one) => !modules.some(({ module }) => module === one));
      // Whoever asks for an older commit means to take things back, and is told what.
      const hold = isMain || !commit.onMain ? holdStep(planning, state, branch, others) : null;
      return [state, absent ? look(absent) : (waitStep(planning, state) ?? hold)];
    }),
  );
  const due = clusters.filter(({ modules }) => !commit || modules.length > 0);
  const ready = due.filter(({ state }) => !stops.get(state));
  // The workflow deploys a whole cluster, so it serves for some modules only where no other would change.
  const byWorkflow = clusters.filter(
    ({ state, modules }) =>
      workflow &&
      serves(workflow, state.id) &&
      !stops.get(state) &&
      (!asked || (commit && changesOn(planning, state, commit.sha).length === modules.length)),
  );
  const states = (some: ClusterPlan[]): ClusterState[] => some.map(({ state }) => state);
  const onlyDrops = ({ modules }: ClusterPlan): boolean =>
    !!commit && modules.every(({ change }) => change === 'dropped');
  const deploying = ready.filter((one) => !onlyDrops(one));
  const cleanUp = ({ state, modules }: ClusterPlan): PlanStep[] => {
    const dropped = modules.filter(({ change }) => change === 'dropped').map(({ module }) => module);
    if (dropped.length === 0) return [];
    // Only main says what a cluster is to be without, and only a whole deploy readies it for that.
    return isMain && !asked ? removalSteps(planning, state, dropped, branch.commit) : [stayingStep(state, dropped)];
  };
  return [
    ...due.flatMap(({ state }) => stops.get(state) ?? []),
    ...states(ready).flatMap((state) => datedSteps(planning, state)),
    ...states(ready).flatMap((state) =>
      state.inFlight
        .filter(isSilent)
        .slice(0, 1)
        .map(({ run }) => silentStep(state, run)),
    ),
    ...deploying.flatMap(({ state, modules }) =>
      modules.some(({ module, change }) => module === BASE && change === 'new')
        ? look(
            `${state.id} has no deploy on record. If it is new, someone must first bootstrap it and give it its secrets.`,
          )
        : [],
    ),
    ...(workflow ? workflowRuns(planning, branch, name, states(byWorkflow), states(deploying)) : []),
    ...deploying.flatMap((one) => (byWorkflow.includes(one) ? [] : laptopSteps(planning, one, request))),
    ...ready.flatMap(cleanUp),
  ];
}

/** Of the clusters that aren't deployed to. The obstacles name them all. */
const MOST_OTHERS = 3;

function seeFirst(obstacles: Obstacle[]): PlanStep[] {
  return [...groupBy(obstacles, ({ cluster }) => cluster)].map(([cluster, [worst]]) =>
    look(`See first what is wrong on ${cluster}.`, worst.href),
  );
}

function stepsOf(planning: Planning, plan: Omit<Plan, 'steps'>, request: PlanRequest): PlanStep[] {
  const { name, commit } = request;
  const isUnmerged = commit !== null && planning.facts?.isOnMain(commit) === false;
  const merge = isUnmerged ? [look(`Merge ${name}. The plan of main then has the steps.`, '/promotion')] : [];
  // A branch that lags behind would take back what has been deployed since it began.
  if (isUnmerged && undoesOf(plan.clusters).length > 0) return merge;
  // A pull request with no branch here may be a stranger's, so only whoever names one cluster is told how to try it.
  if (isUnmerged && request.branch === null && plan.clusters.length > 1) return merge;
  const isOnTarget = ({ cluster }: Obstacle): boolean => plan.clusters.some(({ state }) => state.id === cluster);
  const failures = seeFirst(plan.obstacles.filter((one) => (one.kind === 'failure' || one.broken) && isOnTarget(one)));
  const deploys = deploySteps(planning, plan.clusters, request);
  if (!hasCommand(deploys)) return [...merge, ...failures, ...deploys];

  const noted = distinctCommits(plan.notes.filter(({ heading }) => heading !== IMPACT).map((note) => note.commit));
  const all = [
    ...seeFirst(plan.obstacles.filter((obstacle) => !isOnTarget(obstacle))).slice(0, MOST_OTHERS),
    ...failures,
    ...(noted.length ? [look(`Read the notes of ${commitNames(noted)}, and do what they ask.`)] : []),
    ...deploys,
  ];
  if (!isUnmerged) return all;
  return [...merge, { ...look(`Or deploy ${shortCommit(commit.sha)} unmerged, as a hotfix:`), instead: true }, ...all];
}

/** If this commit were deployed to these clusters, what would happen? */
export function planOf(planning: Planning, request: PlanRequest): Plan {
  const { fleet, settings } = planning;
  const targets = inRolloutOrder(request.clusters, settings.rolloutOrder);
  const clusters = targets.map((state) => clusterPlan(planning, state, request));
  const shipping = new Set(
    clusters.flatMap(({ modules }) => modules.flatMap(({ module, ships }) => (ships.length ? module : []))),
  );
  const staging = fleet.clusters.filter((cluster) => cluster.environment === 'staging' && !targets.includes(cluster));
  const ref = { name: request.name, commit: request.commit?.sha ?? null };
  const concerns =
    ({ modules }: ClusterPlan) =>
    (module: string) =>
      !request.modules || [BASE, ...request.modules].includes(module) || modules.some((one) => one.module === module);
  const obstacles = [
    ...clusters.flatMap((one) => obstaclesOn(planning, one.state, ref, concerns(one))),
    ...staging.flatMap((cluster) => obstaclesOnStaging(cluster, shipping)),
    ...obstaclesOnPeers(planning, clusters),
  ].sort((a, b) => rankOf(a) - rankOf(b));
  const plan = { clusters, obstacles, notes: notesOf(planning, shipsOf(clusters)), pending: awaitsGit(clusters) };
  return { ...plan, steps: plan.pending || fleet.past ? [] : stepsOf(planning, plan, request) };
}
