import type { CiJob, CiProgress, LostEnd } from '@/lib/core/audit-log/deploy-job';
import { remember } from '@/lib/core/collections/remember';
import { DAY, MINUTE, type Seconds } from '@/lib/core/time/time';
import { hasEnded } from './outcomes';
import { LONGEST_JOB } from './time-limits';

/** GitHub ends a workflow run after this, its waiting included. */
const LONGEST_RUN = 35 * DAY;
/** GitHub takes a while to stop a job that is past its limit. */
const TIME_TO_STOP = 5 * MINUTE;

export interface JobClock {
  asOf: Seconds;
  /** When the jobs were last known to be current. */
  readAt: Seconds;
  staleAfter: number;
}

function lostByNow(part: CiProgress, createdAt: Seconds, { asOf, readAt, staleAfter }: JobClock): LostEnd | null {
  if (hasEnded(part) || part.lost) return null;
  const by = part.startedAt === null ? createdAt + LONGEST_RUN : part.startedAt + LONGEST_JOB + TIME_TO_STOP;
  if (readAt > by) return { why: 'overdue', by };
  const isOutOfSight = part.startedAt !== null && asOf > readAt + staleAfter;
  return isOutOfSight || asOf > by ? { why: 'unread', by } : null;
}

/** The same job always gives the same object, so that what was derived from it stays cached. */
const marked = new WeakMap<CiJob, Map<string, CiJob>>();

/** Marks the job, and each of its tests, as lost once time alone says that it can't be believed to be under way. */
export function withLostEnds(job: CiJob, clock: JobClock): CiJob {
  const checks = job.kind === 'deploy' ? job.checks : [];
  if (hasEnded(job) && checks.every(hasEnded)) return job;
  const ends = [job, ...checks].map((part) => lostByNow(part, job.createdAt, clock));
  if (!ends.some(Boolean)) return job;
  const mark = <Part extends CiProgress>(part: Part, lost?: LostEnd | null): Part => (lost ? { ...part, lost } : part);
  const versions = remember(marked, job, () => new Map<string, CiJob>());
  return remember(versions, ends.map((end) => end?.why).join(), () => ({
    ...mark(job, ends[0]),
    ...(checks.length > 0 && { checks: checks.map((check, n) => mark(check, ends[n + 1])) }),
  }));
}
