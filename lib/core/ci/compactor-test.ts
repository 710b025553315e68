import type { CiCheck, CiJob } from '@/lib/core/audit-log/deploy-job';
import { MINUTE, type Seconds } from '@/lib/core/time/time';
import { TIME_LIMITS } from './time-limits';

const COMPACTOR = 'Compactor e2e tests';
const BEFORE_IT = 'Load tests';
/** For clocks that differ, and for a job that GitHub has yet to show us. */
const SLACK = 2 * MINUTE;

function spanOf({ name, conclusion, startedAt, finishedAt }: CiCheck, all: CiCheck[]): [Seconds, Seconds] | null {
  const limit = TIME_LIMITS.get(COMPACTOR) ?? 0;
  if (name === COMPACTOR) return startedAt === null ? null : [startedAt, finishedAt ?? startedAt + limit];
  const isAwaited = !all.some((other) => other.name === COMPACTOR && (other.startedAt ?? other.finishedAt) !== null);
  const isNext = name === BEFORE_IT && conclusion === 'success' && isAwaited;
  return isNext && finishedAt !== null ? [finishedAt, finishedAt + limit] : null;
}

/**
 * Whether staging's compactor test, which sets every `maxRunners` to 0, may have been running at that time, going by
 * one cluster's jobs. False proves nothing for a time for which GitHub wasn't read.
 */
export function compactorTestMayRun(jobs: readonly CiJob[], time: Seconds): boolean {
  return jobs.some(
    (job) =>
      job.kind === 'deploy' &&
      job.checks.some((check) => {
        const span = spanOf(check, job.checks);
        return span !== null && span[0] - SLACK <= time && time <= span[1] + SLACK;
      }),
  );
}
