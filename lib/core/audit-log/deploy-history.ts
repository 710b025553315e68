import { firstWhere } from '@/lib/core/collections/lists';
import { MINUTE, type Seconds } from '@/lib/core/time/time';
import { SCOPE_TOLERANCE } from './attempts';
import { BASE, DEPLOY } from './event';
import { type Attempt, type Run, type RunStatus, timeOf, writtenTime } from './run';
import { parseRunId, type RunIdParts } from './run-id';
import type { RunIndex } from './run-index';
import { START_TOLERANCE } from './tries';

/** How long an inferred deploy counts as running after a completed step. */
const NEXT_STEP_WAIT = 5 * MINUTE;
const NONE: readonly Attempt[] = [];

export interface Clock {
  /** The last moment at which we could see the cluster: silence is counted up to here. */
  seenUntil: Seconds;
  /** The same for CI. Up to here, a job that is in progress is a sign of life. */
  jobsSeenUntil: Seconds;
  staleAfter: number;
}

/** One cluster's history at one moment: here, what has no finish becomes running, stale or abandoned. */
export class DeployHistory {
  constructor(
    readonly index: RunIndex,
    readonly clock: Clock,
  ) {}

  get modules(): string[] {
    return [...this.index.attempts.keys()];
  }

  /** Oldest first. */
  attempts(module: string): Attempt[] {
    return this.recorded(module).map((attempt) => this.settleAttempt(attempt));
  }

  /** In the order of writing, and cheap: whatever has no finish still reads `running`. */
  recorded(module: string): readonly Attempt[] {
    return this.asWritten(module, this.index.attempts.get(module) ?? NONE);
  }

  /** The newest of a module's attempts that passes the test and stands before this one, which may never have been made. */
  lastBefore(
    { module, startedAt, runId }: Pick<Attempt, 'module' | 'startedAt' | 'runId'>,
    test: (attempt: Attempt) => boolean,
  ): Attempt | undefined {
    const attempts = this.recorded(module);
    // They stand in the order of their ends, so it is found soon after its start, unless a clock was wrong.
    let place = this.index.misdated.has(module) ? 0 : firstWhere(attempts, (other) => timeOf(other) >= startedAt);
    while (place < attempts.length && (attempts[place]?.runId !== runId || attempts[place]?.startedAt !== startedAt))
      place++;
    if (place === attempts.length) return attempts.findLast((other) => writtenTime(other) <= startedAt && test(other));
    for (let attempt; (attempt = attempts[--place]);) if (test(attempt)) return attempt;
    return undefined;
  }

  /** The full deploys, as `recorded` gives attempts. */
  get fullDeploys(): readonly Run[] {
    return this.asWritten(DEPLOY, this.index.fullDeploys);
  }

  latest(module: string): Attempt | null {
    const attempt = this.recorded(module).at(-1);
    return attempt ? this.settleAttempt(attempt) : null;
  }

  good(module: string): Attempt | null {
    return this.recorded(module).findLast(({ status }) => status === 'completed') ?? null;
  }

  run(id: string): Run | null {
    const isOfJob = ({ ci }: Run): boolean => ci !== null && id.endsWith(`Z_${ci.id}`);
    const run = this.index.runs.findLast((candidate) => candidate.id === id) ?? this.index.runs.findLast(isOfJob);
    return run ? this.settle(run) : null;
  }

  /** By any id that was ever shown for it. */
  runByAnyId(id: string): Run | null {
    const parts = parseRunId(id);
    return parts && (this.run(id) ?? this.runNear(parts));
  }

  /** The run that an id once named: late records can move a start, or draw an attempt into a full deploy. */
  private runNear({ what, startedAt }: RunIdParts): Run | null {
    const attempts = this.recorded(what === DEPLOY ? BASE : what);
    const candidates = [
      ...attempts.map((attempt) => ({ id: attempt.runId, span: attempt })),
      ...(what === DEPLOY ? this.index.fullDeploys.map((run) => ({ id: run.id, span: run })) : []),
    ];
    const reach = what === DEPLOY || what === BASE ? START_TOLERANCE : SCOPE_TOLERANCE + START_TOLERANCE;
    const [nearest] = candidates
      .map(({ id, span }) => ({ id, moved: span.startedAt - startedAt }))
      .filter(({ moved }) => Math.abs(moved) <= reach)
      // The module scope's start comes after the cmd scope's.
      .map(({ id, moved }) => ({ id, apart: moved < -START_TOLERANCE ? reach - moved : Math.abs(moved) }))
      .sort((a, b) => a.apart - b.apart);
    // A finish with no duration stood in for its own start, and an inferred deploy begins a little after the real one.
    const isInferred = ({ span }: (typeof candidates)[number]): boolean =>
      'inferred' in span && span.inferred && span.startedAt > startedAt && span.startedAt <= startedAt + NEXT_STEP_WAIT;
    const found =
      nearest ?? candidates.find(({ span }) => span.finishedAt === startedAt) ?? candidates.find(isInferred);
    return found ? this.run(found.id) : null;
  }

  settle(run: Run): Run {
    if (run.status !== 'running' && !run.attempts.some(({ status }) => status === 'running')) return run;
    const attempts = run.attempts.map((attempt) => this.settleAttempt(attempt));
    return { ...run, attempts, status: run.status === 'running' ? this.openStatus(run, attempts.at(-1)) : run.status };
  }

  private asWritten<Span extends Attempt | Run>(step: string, spans: readonly Span[]): readonly Span[] {
    const { misdated } = this.index;
    return misdated.size > 0 && misdated.has(step) ? spans.toSorted((a, b) => writtenTime(a) - writtenTime(b)) : spans;
  }

  private openStatus(run: Run, last: Attempt | undefined): RunStatus {
    const lastSign = run.writtenAt ?? run.lastActivityAt;
    if (run.ci && !run.ci.lost) return this.liveness(lastSign, run);
    if (last && (run.kind !== 'deploy' || run.inferred)) {
      if (last.status !== 'completed') return last.status;
      return this.silenceSince(lastSign) > NEXT_STEP_WAIT ? 'unrecorded' : 'running';
    }
    if (last?.status === 'abandoned' || this.fullDeploys.at(-1) !== run) return 'abandoned';
    return this.liveness(lastSign, run);
  }

  private settleAttempt(attempt: Attempt): Attempt {
    if (attempt.status !== 'running') return attempt;
    const status =
      this.recorded(attempt.module).at(-1) === attempt ? this.liveness(writtenTime(attempt), attempt) : 'abandoned';
    return status === 'running' ? attempt : { ...attempt, status };
  }

  private liveness(lastRecord: Seconds, span: Run | Attempt): 'running' | 'stale' {
    const run = 'id' in span ? span : span.actor && this.index.openRuns.find(({ id }) => id === span.runId);
    const { ci, extent } = run || {};
    // Either nothing runs any more, or no witness could tell us that it does.
    if (ci?.lost && (extent === 'unknown' || ['run-ended', 'deleted'].includes(ci.lost.why))) return 'stale';
    const lastSign = ci && ci.lost?.why !== 'overdue' ? Math.max(lastRecord, this.clock.jobsSeenUntil) : lastRecord;
    return this.silenceSince(lastSign) > this.clock.staleAfter ? 'stale' : 'running';
  }

  private silenceSince(time: Seconds): number {
    return this.clock.seenUntil - time;
  }
}
