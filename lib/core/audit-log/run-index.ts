import { firstWhere } from '@/lib/core/collections/lists';
import { stemOf } from '@/lib/core/git/commit';
import type { Seconds } from '@/lib/core/time/time';
import { DEPLOY } from './event';
import { type Attempt, type Run, timeOf } from './run';

const runsBefore = (runs: Run[], time: Seconds): number => firstWhere(runs, (run) => run.startedAt >= time);
const attemptsBefore = (attempts: Attempt[], time: Seconds): number =>
  firstWhere(attempts, (one) => timeOf(one) >= time);

/** One cluster's runs and attempts in time order. None has been called stale yet, which takes a clock. */
export class RunIndex {
  /** By their start, as are the next two. */
  runs: Run[] = [];
  fullDeploys: Run[] = [];
  /** Those that have no end on record. */
  openRuns: Run[] = [];
  /** Per module, by finish, or start if there is none. */
  attempts = new Map<string, Attempt[]>();

  /** The steps whose order of writing may differ from that of their times. */
  misdated = new Set<string>();

  /** By a hash's first digits. It may be too early, and is never too late. */
  private firstTries = new Map<string, Seconds>();

  /** Spares a search of the attempts: the commit was not tried here before this time. */
  notTriedBefore(commit: string): Seconds {
    return this.misdated.size ? -Infinity : (this.firstTries.get(stemOf(commit)) ?? Infinity);
  }

  /** Adds runs that are all later than those that it holds. */
  append(runs: readonly Run[]): void {
    for (const run of runs) {
      this.runs.push(run);
      if (run.kind === 'deploy') this.fullDeploys.push(run);
      if (run.kind === 'deploy' && run.writtenAt !== undefined) this.misdated.add(DEPLOY);
      if (run.status === 'running') this.openRuns.push(run);
    }
    const attempts = runs.length === 1 ? [...(runs[0]?.attempts ?? [])] : runs.flatMap((run) => run.attempts);
    // In one second, what has no finish began after the other had ended.
    attempts.sort(
      (a, b) =>
        timeOf(a) - timeOf(b) ||
        Number(a.finishedAt === null) - Number(b.finishedAt === null) ||
        a.startedAt - b.startedAt,
    );
    let commit = '';
    for (const attempt of attempts) {
      if (attempt.commit !== commit) {
        commit = attempt.commit;
        this.firstTries.set(stemOf(commit), Math.min(timeOf(attempt), this.notTriedBefore(commit)));
      }
      if (attempt.writtenAt !== undefined) this.misdated.add(attempt.module);
      const list = this.attempts.get(attempt.module);
      if (list) list.push(attempt);
      else this.attempts.set(attempt.module, [attempt]);
    }
  }

  /** Drops all from `time` on, which must lie between two episodes. */
  truncate(time: Seconds): void {
    for (const runs of [this.runs, this.fullDeploys, this.openRuns]) runs.length = runsBefore(runs, time);
    for (const [module, attempts] of this.attempts) {
      attempts.length = attemptsBefore(attempts, time);
      if (!attempts.length) this.attempts.delete(module);
    }
  }

  /** The same, as a copy. */
  before(time: Seconds): RunIndex {
    const copy = new RunIndex();
    copy.firstTries = this.firstTries;
    copy.misdated = new Set(this.misdated);
    for (const list of ['runs', 'fullDeploys', 'openRuns'] as const) {
      copy[list] = this[list].slice(0, runsBefore(this[list], time));
    }
    for (const [module, attempts] of this.attempts) {
      const count = attemptsBefore(attempts, time);
      if (count) copy.attempts.set(module, attempts.slice(0, count));
    }
    return copy;
  }
}
