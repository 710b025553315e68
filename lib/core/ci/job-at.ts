import type { CiCheck, CiJob, CiProgress, DeployLog } from '@/lib/core/audit-log/deploy-job';
import type { Seconds } from '@/lib/core/time/time';
import { hasFailed } from './outcomes';

const hasBegunBy = ({ startedAt }: CiProgress, time: Seconds): boolean => startedAt !== null && startedAt <= time;
const endsAfter = ({ finishedAt }: CiProgress, time: Seconds): boolean => finishedAt === null || finishedAt > time;

/** Takes back all that tells of an end that came later. */
function openAt({ lost }: CiProgress, time: Seconds): Omit<CiProgress, 'status' | 'startedAt'> {
  return { conclusion: null, finishedAt: null, timedOut: undefined, lost: lost && lost.by <= time ? lost : undefined };
}

/** Null if it hadn't begun. What ended without beginning, such as a rejected test job, shows from its end. */
function progressAt<Part extends CiProgress>(part: Part | null, time: Seconds): Part | null {
  if (!part || !endsAfter(part, time)) return part;
  return hasBegunBy(part, time) ? { ...part, ...openAt(part, time), status: 'in_progress' } : null;
}

function checkAt(check: CiCheck, time: Seconds): CiCheck | null {
  const then = progressAt(check, time);
  return then && then !== check ? { ...then, failedTests: undefined, moreFailedTests: undefined } : then;
}

function logAt(log: DeployLog, time: Seconds): DeployLog {
  const past = (at: Seconds | null): Seconds | null => (at !== null && at <= time ? at : null);
  const steps = log.steps.filter(({ startedAt }) => startedAt <= time);
  return {
    ...log,
    steps: steps.map((step) => ({ ...step, finishedAt: past(step.finishedAt) })),
    completedAt: past(log.completedAt),
    staleListeners: false,
  };
}

function unfinishedAt<Job extends CiJob>(job: Job, time: Seconds): Job {
  const unfinished = { ...job, ...openAt(job, time), failedStep: null };
  if (hasBegunBy(job, time)) return { ...unfinished, status: 'in_progress' };
  // A review has no time, but the job can't have begun without it.
  const reviewed = job.waiting === 'approval' || job.approvedBy.length + job.rejectedBy.length > 0;
  const waiting = reviewed ? { status: 'waiting', waiting: 'approval' } : { status: 'queued', waiting: 'queue' };
  return { ...unfinished, ...waiting, startedAt: null, approvedBy: [], rejectedBy: [] };
}

/** The job as it stood at a past time; null if it didn't exist yet. */
export function jobAt(job: CiJob, time: Seconds): CiJob | null {
  if (job.createdAt > time && !hasBegunBy(job, time)) return null;
  const unfinished = endsAfter(job, time);
  if (job.kind !== 'deploy') {
    if (!unfinished) return job;
    const steps = { runnersStep: progressAt(job.runnersStep, time), nodesStep: progressAt(job.nodesStep, time) };
    return { ...unfinishedAt(job, time), ...steps };
  }
  const checks = job.checks.flatMap((check) => checkAt(check, time) ?? []);
  if (!unfinished) {
    if (!job.checks.some((check) => endsAfter(check, time))) return job;
    const stopped = job.conclusion !== 'success' || checks.some(hasFailed);
    return { ...job, checks, heldBack: stopped ? job.heldBack : [] };
  }
  const deployStep = progressAt(job.deployStep, time);
  return {
    ...unfinishedAt(job, time),
    ...{ deployStep, checks: [], heldBack: [], error: null },
    preflightSkipped: job.preflightSkipped && hasBegunBy(job, time),
    log: deployStep && job.log && logAt(job.log, time),
  };
}
