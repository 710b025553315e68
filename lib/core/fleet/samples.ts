import { DEPLOY } from '@/lib/core/audit-log/event';
import { type Attempt, attemptInQuestion, type Run, timeOf } from '@/lib/core/audit-log/run';
import { firstWhere } from '@/lib/core/collections/lists';
import type { ClusterRuns } from './cluster-runs';
import { longestSpellings } from '@/lib/core/git/deployed-commits';
import type { Seconds } from '@/lib/core/time/time';

/** One measured wait, and the run that shows it. */
export interface Wait {
  /** The moment by which it falls into a week. */
  at: Seconds;
  seconds: number;
  cluster: string;
  /** A step, or a commit. */
  what: string;
  runId: string;
}

interface Outcome {
  status: string;
  at: Seconds;
  runId: string;
}

/** From a step's failure to its next success on that cluster. Further failures in between belong to the same wait. */
export function recoveriesOf({ id, index }: ClusterRuns, from: Seconds): { waits: Wait[]; open: number } {
  const waits: Wait[] = [];
  let open = 0;
  const follow = <T>(what: string, items: readonly T[], outcomeOf: (item: T) => Outcome): void => {
    let start = firstWhere(items, (item) => outcomeOf(item).at >= from);
    while (start > 0 && outcomeOf(items[start - 1] as T).status !== 'completed') start--;
    let failure: Outcome | null = null;
    for (const item of items.slice(start)) {
      const outcome = outcomeOf(item);
      if (outcome.status === 'failed') failure ??= outcome;
      if (outcome.status !== 'completed' || !failure) continue;
      const { at, runId } = failure;
      if (at >= from) waits.push({ at, seconds: outcome.at - at, cluster: id, what, runId });
      failure = null;
    }
    if (failure && failure.at >= from) open++;
  };
  for (const [module, attempts] of index.attempts) {
    follow(module, attempts, (attempt) => ({ status: attempt.status, at: timeOf(attempt), runId: attempt.runId }));
  }
  // A full deploy's failure is its inner step's, if it has one to blame.
  const wholes = index.fullDeploys.filter((run) => run.status !== 'failed' || !attemptInQuestion(run));
  follow(DEPLOY, wholes, (run) => ({ status: run.status, at: timeOf(run), runId: run.id }));
  return { waits, open };
}

/** From a commit's first completed run on any staging cluster to its first on each prod cluster. */
export function lagsOf(clusters: readonly ClusterRuns[], from: Seconds): { waits: Wait[]; unstaged: number } {
  const spellings = longestSpellings(clusters.flatMap(({ byCommit }) => [...byCommit.keys()]));
  const firstGood = (some: readonly ClusterRuns[]): Map<string, Run> => {
    const firsts = new Map<string, Run>();
    for (const { byCommit } of some) {
      for (const [hash, runs] of byCommit) {
        const [commit, run] = [spellings.get(hash), runs.find(({ status }) => status === 'completed')];
        const before = commit && firsts.get(commit);
        if (commit && run && (!before || timeOf(run) < timeOf(before))) firsts.set(commit, run);
      }
    }
    return firsts;
  };
  const staged = firstGood(clusters.filter(({ environment }) => environment === 'staging'));
  const waits: Wait[] = [];
  let unstaged = 0;
  for (const cluster of clusters.filter(({ environment }) => environment === 'prod')) {
    for (const [commit, run] of firstGood([cluster])) {
      const [at, onStaging] = [timeOf(run), staged.get(commit)];
      if (at < from) continue;
      if (!onStaging || timeOf(onStaging) > at) unstaged++;
      else waits.push({ at, seconds: at - timeOf(onStaging), cluster: cluster.id, what: commit, runId: run.id });
    }
  }
  return { waits, unstaged };
}

export function hasDuration<One extends Attempt>(attempt: One): attempt is One & { durationSeconds: number } {
  return attempt.status === 'completed' && attempt.durationSeconds !== null;
}

/** Per module, how long its completed attempts took. */
export function durationsOf(clusters: readonly ClusterRuns[], from: Seconds): Map<string, number[]> {
  const durations = new Map<string, number[]>();
  for (const { index } of clusters) {
    for (const [module, attempts] of index.attempts) {
      const seconds = durations.get(module) ?? [];
      for (const attempt of attempts.slice(firstWhere(attempts, (one) => timeOf(one) >= from))) {
        if (hasDuration(attempt)) seconds.push(attempt.durationSeconds);
      }
      if (seconds.length > 0) durations.set(module, seconds);
    }
  }
  return durations;
}
