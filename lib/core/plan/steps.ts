import { BASE, DEPLOY } from '@/lib/core/audit-log/event';
import { deployerOf } from '@/lib/core/audit-log/run';
import { fitsName, moduleFacts } from '@/lib/core/catalogue/catalogue';
import { isBeforeProd, isDated } from '@/lib/core/catalogue/cluster';
import { ARC_CONTROLLER } from '@/lib/core/catalogue/components';
import { hasEnded } from '@/lib/core/ci/outcomes';
import { OSDC_ROLLOUTS } from '@/lib/core/ci/rollouts';
import { waitingWords } from '@/lib/core/ci/waiting';
import type { ClusterState } from '@/lib/core/fleet/fleet';
import { isKnownCommit, isSameCommit, shortCommit } from '@/lib/core/git/commit';
import type { CommitInfo } from '@/lib/core/git/repo-facts';
import { runPath } from '@/lib/core/pages/links';
import { justCommand } from '@/lib/core/text/shell';
import { capitalized, counted, listed } from '@/lib/core/text/words';
import { formatShortUtc } from '@/lib/core/time/time';
import type { PlanStep } from '@/lib/core/workloads/remedy';
import {
  breaksBond,
  cellOf,
  changesOn,
  changeTo,
  commitOn,
  distinctCommits,
  listAt,
  type ModuleChange,
  moduleChange,
  type Planning,
  whyAbsent,
  withCompanions,
} from './changes';
import { lossOn } from './losses';
import { type Branch, serves, takesLaptop, workflowOn } from './workflows';

// Every command that changes a cluster is built in this folder, and passes five checks before it is offered:
// 1. This reader can run it, on this cluster, today.
// 2. No deploy is under way or waiting there.
// 3. It takes nothing back without saying so.
// 4. Its result raises none of our own findings.
// 5. If it stops halfway the cluster is no worse off, or else it is split, with what to check between the parts.

export const look = (purpose: string, href?: string): PlanStep => ({ purpose, line: null, ...(href && { href }) });

export const sentences = (...some: (string | false | null | undefined)[]): string => some.filter(Boolean).join(' ');

export const hasCommand = (steps: PlanStep[]): boolean => steps.some(({ line }) => line !== null);

export function commitNames(commits: CommitInfo[], most = 3): string {
  return listed(
    commits.map(({ sha, pullRequest }) => (pullRequest ? `#${pullRequest}` : shortCommit(sha))),
    most,
  );
}

/** Ways to one end, the best first. A way with no command is told only where no other has one. */
export function eitherOf(...ways: PlanStep[][]): PlanStep[] {
  const [first, ...others] = ways.filter(hasCommand);
  if (!first) return ways.find(({ length }) => length > 0) ?? [];
  const instead = (step: PlanStep): PlanStep => ({
    ...step,
    purpose: `Or ${step.purpose.replace(/^[A-Z]/, (letter) => letter.toLowerCase())}`,
    instead: true,
  });
  return [...first, ...others.flatMap((way) => way.map((step, n) => (n || step.instead ? step : instead(step))))];
}

/** The deploy that is under way or waiting on a cluster, or that a rollout is bringing to it. */
export function waitStep({ fleet }: Planning, { id, inFlight, waiting }: ClusterState): PlanStep | null {
  const run = inFlight.find(({ state }) => state === 'running')?.run;
  if (run) return look(`Wait: ${deployerOf(run)} is deploying to ${id} now.`, runPath(run.id));
  const [job] = waiting;
  if (job) return look(`Wait: ${job.actor}'s deploy to ${id} is ${waitingWords(job)}.`, job.url);
  const chain = OSDC_ROLLOUTS.map((links) => links.map(([, cluster]) => cluster)).find((ids) => ids.includes(id)) ?? [];
  for (const earlier of chain.slice(0, chain.indexOf(id))) {
    const last = fleet.jobs(earlier)?.findLast(({ kind }) => kind === 'deploy');
    const state = fleet.clusters.find((cluster) => cluster.id === earlier);
    const isDeploying = state?.waiting.length || state?.inFlight.some((one) => one.state === 'running' && one.run.ci);
    if (
      last?.kind === 'deploy' &&
      (isDeploying || last.checks.some((check) => check.status === 'in_progress' && hasEnded(last)))
    ) {
      return look(`Wait: the rollout that is now at ${earlier} may go on to ${id}.`, last.url);
    }
  }
  return null;
}

/** Where our last sight of a cluster is old, a deploy may be under way that we know nothing of. */
export function datedSteps({ fleet }: Planning, cluster: ClusterState): PlanStep[] {
  if (cluster.observedAt === null || !isDated(cluster, fleet)) return [];
  const seen = formatShortUtc(cluster.observedAt, fleet.asOf);
  return [look(`Check that no deploy to ${cluster.id} has begun since ${seen}, when we last saw it.`)];
}

/** The last check of any steps for one cluster. The past has no commands, since none of them could be run as it was. */
export function checked(planning: Planning, cluster: ClusterState, steps: PlanStep[]): PlanStep[] {
  const { fleet } = planning;
  if (!hasCommand(steps)) return steps;
  if (fleet.past) return [];
  const wait = waitStep(planning, cluster);
  return wait ? [wait] : [...datedSteps(planning, cluster), ...steps];
}

/** Says what else these changes take back, beside the commits that are `meant`, and where that can't be told. */
export function takenBack(changes: ModuleChange[], meant: readonly CommitInfo[] = [], where = ''): string {
  const losing = changes.filter(({ undoes }) => undoes.some((commit) => !meant.includes(commit)));
  const commits = distinctCommits(losing.flatMap(({ undoes }) => undoes)).filter((commit) => !meant.includes(commit));
  const names = (some: ModuleChange[]): string =>
    listed(
      some.map(({ module }) => module),
      3,
    );
  const unknown = changes.filter(({ change }) => change === 'unknown');
  return sentences(
    commits.length > 0 && `That takes back ${commitNames(commits)} in ${names(losing)}${where}.`,
    unknown.length > 0 &&
      `We can't tell what that changes${unknown.length > 3 ? '' : ` in ${names(unknown)}`}${where}.`,
  );
}

/** ARC's deploy deletes only listeners that are stale, so where git can't tell, it does no harm to ask for it. */
export function restartsListeners(planning: Planning, cluster: ClusterState, commit: string | null): boolean {
  const { good, latest } = cellOf(cluster, ARC_CONTROLLER) ?? {};
  const isStale = cluster.findings.some(({ kind }) => kind === 'stale-listeners');
  const moves = (from: string): boolean =>
    !commit || breaksBond(planning, cluster, ARC_CONTROLLER, [from, commit]) !== false;
  return isStale || [good, latest].some((attempt) => attempt && moves(attempt.commit));
}

/** A recipe deploys whatever is checked out, so there is none without a commit. */
export function atCommit(commit: string, line: string | null): string | null {
  return line && isKnownCommit(commit) ? `git checkout ${commit} && ${line}` : null;
}

/** With `force`, helm upgrades even where OSDC sees no difference from the last manifest, failed or not. */
function deployLine(cluster: string, step: string, commit: string, force: boolean, restart: boolean): string | null {
  const line =
    step === DEPLOY
      ? justCommand('deploy', cluster)
      : step === BASE
        ? justCommand('deploy-base', cluster)
        : justCommand('deploy-module', cluster, step, ...(force ? ['force'] : []));
  const before = sentences(restart && 'ARC_RESTART_LISTENERS=yes', force && step === BASE && 'HELM_FORCE_UPGRADE=1');
  return atCommit(commit, line && sentences(before, line));
}

export function hasChart({ settings }: Planning, module: string): boolean {
  return module === BASE || moduleFacts(module, settings.modules).helm.length > 0;
}

/** Why one module must not be deployed alone at a commit. */
function whyUnsafe(
  planning: Planning,
  cluster: ClusterState,
  module: string,
  targets: Map<string, string>,
): string | null {
  const commit = targets.get(module) ?? '';
  const list = listAt(planning, cluster.id, commit);
  const hash = shortCommit(commit);
  if (list && module !== BASE && !list.includes(module)) return `${hash} doesn't list ${module} for ${cluster.id}.`;
  const lacking = list?.find(
    (other) =>
      moduleFacts(other, planning.settings.modules).neededBy.some((name) => fitsName(name, module)) &&
      !targets.has(other) &&
      (!cellOf(cluster, other)?.good || cellOf(cluster, other)?.state === 'removed'),
  );
  const isSame = isSameCommit(cellOf(cluster, module)?.good?.commit ?? '', commit);
  if (lacking && !isSame) return `At ${hash}, ${module} needs ${lacking}, which ${cluster.id} doesn't run.`;
  return whyAbsent(planning.facts, cluster.id, commit, true);
}

export interface ModuleOrder {
  /** Each module with the commit to give it. */
  targets: ReadonlyMap<string, string>;
  /** What the step is for, without a full stop: `Retry keda at d746ff3`. */
  words(module: string, hash: string): string;
  /** The modules whose chart is upgraded even where it seems unchanged. */
  force?: readonly string[];
  restart?: boolean;
  /** The commits that the order is meant to take back. */
  meant?: readonly CommitInfo[];
  /** A full deploy follows, which brings along whatever must go with these modules. */
  alone?: boolean;
}

/** From a laptop, a step for each module and for each that must go with it. */
export function moduleSteps(planning: Planning, cluster: ClusterState, order: ModuleOrder): PlanStep[] {
  if (!takesLaptop(cluster)) return [];
  const targets = order.alone ? new Map(order.targets) : withCompanions(planning, cluster, order.targets);
  const modules = [...targets.keys()];
  const refusal = modules.map((module) => whyUnsafe(planning, cluster, module, targets)).find(Boolean);
  if (refusal) return [look(`No step from a laptop is safe. ${refusal}`)];
  const steps = [...targets].map(([module, commit], n): PlanStep => {
    const hash = shortCommit(commit);
    const change = commitOn(cluster, module) === null ? null : changeTo(planning, cluster, module, commit);
    const restart = module === ARC_CONTROLLER && (order.restart || restartsListeners(planning, cluster, commit));
    const force = (order.force?.includes(module) ?? false) && hasChart(planning, module);
    const what = order.targets.has(module)
      ? order.words(module, hash)
      : `Deploy ${module} at ${hash} too, since it must go with ${listed([...order.targets.keys()], 2)}`;
    const { goesWith } = moduleFacts(module, planning.settings.modules);
    const followers = modules.slice(n + 1).filter((other) => goesWith.some((name) => fitsName(name, other)));
    return {
      purpose: sentences(
        `${what}${restart ? ', and restart the listeners' : ''}.`,
        change && takenBack([change], order.meant),
        followers.length > 0 && `Check that it is ready, and go straight on: ${listed(followers, 2)} must follow.`,
      ),
      line: deployLine(cluster.id, module, commit, force, restart),
    };
  });
  return steps.every(({ line }) => line) ? steps : [];
}

/** A full deploy from a laptop. `what` has no full stop. */
export function fullDeploySteps(
  planning: Planning,
  cluster: ClusterState,
  commit: string,
  what: string,
  changes = changesOn(planning, cluster, commit),
): PlanStep[] {
  const restart = restartsListeners(planning, cluster, commit);
  const line = takesLaptop(cluster) && deployLine(cluster.id, DEPLOY, commit, false, restart);
  if (!line) return [];
  const absent = whyAbsent(planning.facts, cluster.id, commit, true);
  if (absent) return [look(`No step from a laptop is safe. ${absent}`)];
  return [{ purpose: sentences(`${what}${restart ? ', and restart the listeners' : ''}.`, takenBack(changes)), line }];
}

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
  const href = `/plan?${new URLSearchParams({ cluster: cluster.id }).toString()}`;
  return [{ ...step, purpose: sentences(step.purpose, also), ...(also && { href }) }];
}
