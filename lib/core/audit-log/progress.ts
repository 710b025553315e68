import type { DeployHistory } from './deploy-history';
import { BASE } from './event';
import { type Attempt, type AttemptStatus, isInFlight, modulesNotReached, type Run } from './run';

export interface Step {
  module: string;
  /** `waiting` may yet run, `not-reached` won't, and `no-record` was passed with no trace. */
  status: AttemptStatus | 'waiting' | 'not-reached' | 'no-record';
  attempt: Attempt | null;
}

/** A run's attempts, and for a full deploy that hasn't completed, the other steps of its plan. */
export function stepsOf(run: Run, modules: readonly string[] | null): Step[] {
  const steps: Step[] = run.attempts.map((attempt) => ({ module: attempt.module, status: attempt.status, attempt }));
  if (run.kind !== 'deploy' || run.status === 'completed' || run.extent) return steps;
  const plan = [...new Set([BASE, ...(modules ?? [])])];
  const ahead = new Set(modulesNotReached(run, modules));
  plan.forEach((module, place) => {
    if (steps.some((step) => step.module === module)) return;
    const status = !ahead.has(module) ? 'no-record' : run.status === 'running' ? 'waiting' : 'not-reached';
    const later = steps.findIndex((step) => plan.indexOf(step.module) > place);
    steps.splice(later < 0 ? steps.length : later, 0, { module, status, attempt: null });
  });
  return steps;
}

function median(values: readonly number[]): number | null {
  const sorted = values.toSorted((a, b) => a - b);
  const [low, high] = [sorted[(sorted.length - 1) >> 1], sorted[sorted.length >> 1]];
  return low === undefined || high === undefined ? null : (low + high) / 2;
}

const USUAL_SAMPLE = 10;

/** The median of the module's last completed attempts on this cluster before this one. */
export function usualDuration(history: DeployHistory, { module, startedAt }: Attempt): number | null {
  const durations = history
    .recorded(module)
    .flatMap((earlier) =>
      earlier.status === 'completed' && earlier.startedAt < startedAt ? (earlier.durationSeconds ?? []) : [],
    );
  return median(durations.slice(-USUAL_SAMPLE));
}

/**
 * The last good version before an attempt, in the order of the module's history: a deploy that overlaps it counts only
 * if it finished first. For a step that was never tried, the last one to finish before its run began.
 */
export function goodBefore(
  history: DeployHistory,
  attempt: Pick<Attempt, 'module' | 'startedAt' | 'runId'>,
): Attempt | null {
  return history.lastBefore(attempt, ({ status }) => status === 'completed') ?? null;
}

/** How long it took, or has taken up to when we last saw the cluster. Null when its end is unknown. */
export function lengthOf(span: Run | Attempt, { clock }: DeployHistory): number | null {
  if ('durationSeconds' in span && span.finishedAt !== null) return span.durationSeconds;
  // A lone finish with no duration stands in for its own start.
  if (span.finishedAt === span.startedAt && 'attempts' in span) return span.attempts[0]?.durationSeconds ?? null;
  if (span.finishedAt !== null) return span.finishedAt - span.startedAt;
  const seenUntil = Math.max(clock.seenUntil, span.actor === undefined ? -Infinity : clock.jobsSeenUntil);
  return span.status === 'running' ? Math.max(0, seenUntil - span.startedAt) : null;
}

/** A release that a killed deploy left pending refuses every upgrade, and only a look at helm's records shows one. */
export const BEFORE_DEPLOYING_AGAIN = 'Make sure that it has ended, and left no helm release pending.';

/** What ends a stale run's warning. */
export function whatClears(run: Run, step: string): string | null {
  if (!isInFlight(run.status)) return null;
  const inStep = run.attempts.at(-1)?.finishedAt === null;
  return `${BEFORE_DEPLOYING_AGAIN} Then ${inStep ? `deploying ${step} again` : 'the next full deploy'} clears it.`;
}
