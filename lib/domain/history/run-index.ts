import { timeOf, type Attempt, type Run } from '@/lib/domain/run';
import { firstWhere } from '@/lib/domain/sorted';
import type { Seconds } from '@/lib/domain/time';

const startOf = (run: Run): Seconds => run.startedAt;

/** One cluster's runs and attempts in time order, before the clock has had its say. */
export class RunIndex {
  /** By their start, as are the next two. */
  runs: Run[] = [];
  fullDeploys: Run[] = [];
  /** Those that have no end on record. */
  openRuns: Run[] = [];
  /** Per module, by finish, or start if there is none. */
  attempts = new Map<string, Attempt[]>();

  /** Adds runs that are all later than those that it holds. */
  append(runs: readonly Run[]): void {
    for (const run of runs) {
      this.runs.push(run);
      if (run.kind === 'deploy') this.fullDeploys.push(run);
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
    for (const attempt of attempts) {
      const list = this.attempts.get(attempt.module);
      if (list) list.push(attempt);
      else this.attempts.set(attempt.module, [attempt]);
    }
  }

  /** Drops all from `time` on, which must lie between two episodes. */
  truncate(time: Seconds): void {
    const cut = <T>(list: T[], at: (item: T) => Seconds): void => {
      list.length = firstWhere(list, (item) => at(item) >= time);
    };
    for (const runs of [this.runs, this.fullDeploys, this.openRuns]) cut(runs, startOf);
    for (const [module, attempts] of this.attempts) {
      cut(attempts, timeOf);
      if (!attempts.length) this.attempts.delete(module);
    }
  }

  copy(): RunIndex {
    const copy = new RunIndex();
    copy.runs = this.runs.slice();
    copy.fullDeploys = this.fullDeploys.slice();
    copy.openRuns = this.openRuns.slice();
    for (const [module, attempts] of this.attempts) copy.attempts.set(module, attempts.slice());
    return copy;
  }
}
