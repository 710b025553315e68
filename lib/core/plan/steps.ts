import { deployerOf } from '@/lib/core/audit-log/run';
import { isDated } from '@/lib/core/catalogue/cluster';
import { ARC_CONTROLLER } from '@/lib/core/catalogue/components';
import { hasEnded } from '@/lib/core/ci/outcomes';
import { OSDC_ROLLOUTS } from '@/lib/core/ci/rollouts';
import { waitingWords } from '@/lib/core/ci/waiting';
import type { ClusterState } from '@/lib/core/fleet/fleet';
import { shortCommit } from '@/lib/core/git/commit';
import type { CommitInfo } from '@/lib/core/git/repo-facts';
import { runPath } from '@/lib/core/pages/links';
import { listed } from '@/lib/core/text/words';
import { formatShortUtc } from '@/lib/core/time/time';
import type { PlanStep } from '@/lib/core/workloads/remedy';
import { cellOf, distinctCommits, type ModuleChange, type Planning } from './changes';
import { breaksBond } from './companions';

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
  // A module that leaves the list keeps running, so no deploy takes anything back there.
  const deployed = changes.filter(({ change }) => change !== 'dropped');
  const losing = deployed.filter(({ undoes }) => undoes.some((commit) => !meant.includes(commit)));
  const older = deployed
    .flatMap(({ versions }) => versions)
    .find(({ isLocked, from, to }) => isLocked && to.localeCompare(from, 'en', { numeric: true }) < 0);
  const commits = distinctCommits(losing.flatMap(({ undoes }) => undoes)).filter((commit) => !meant.includes(commit));
  const names = (some: ModuleChange[]): string =>
    listed(
      some.map(({ module }) => module),
      3,
    );
  const unknown = changes.filter(({ change }) => change === 'unknown');
  return sentences(
    commits.length > 0 && `That takes back ${commitNames(commits)} in ${names(losing)}${where}.`,
    older && `${older.label} goes back to ${older.to}${where}.`,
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
