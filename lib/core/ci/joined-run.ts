import type { DeployJob } from '@/lib/core/audit-log/deploy-job';
import { type Attempt, type Run, type RunStatus, timeOf } from '@/lib/core/audit-log/run';
import { jobRunId } from '@/lib/core/audit-log/run-id';
import type { Seconds } from '@/lib/core/time/time';
import { attemptsOfJob, isBlind, type JoinPlace } from './job-attempts';
import { deployStepOf, outcomeOf } from './outcomes';

/** A recorded end stands, except that the job can still fail after every module has completed. */
function endOf(job: DeployJob, parts: Run[], attempts: Attempt[]): { status: RunStatus; at: Seconds | null } {
  const outcome = outcomeOf(job);
  const recorded = parts.find(({ kind, finishedAt }) => kind === 'deploy' && finishedAt !== null);
  if (recorded?.status === 'failed') return { status: 'failed', at: recorded.finishedAt };
  const fatal = attempts.find(({ status }) => status === 'failed');
  if (fatal) return { status: 'failed', at: fatal.finishedAt };
  return recorded && outcome.status !== 'failed' ? { status: 'completed', at: recorded.finishedAt } : outcome;
}

function extentOf(job: DeployJob, parts: Run[], attempts: Attempt[], place: JoinPlace): Run['extent'] {
  const { status } = outcomeOf(job);
  if (status === 'completed' || attempts.some((attempt) => attempt.status === 'failed')) return undefined;
  if (!deployStepOf(job)) return 'nothing';
  const isWatchedSoFar = status === 'running' && !job.lost && parts.length > 0;
  const hasRecordedEnd = parts.some(({ kind, finishedAt }) => kind === 'deploy' && finishedAt !== null);
  const isBeyondSight = place.seenUntil !== Infinity && isBlind(job, place);
  return isBeyondSight && !isWatchedSoFar && !hasRecordedEnd ? 'unknown' : undefined;
}

/** A successful job that its cluster knows nothing of. It stands in the history, and changes no cell and no failure. */
export function unconfirmedRun(job: DeployJob, place: JoinPlace): Run {
  return { ...joinedRun(job, [], place), status: 'unrecorded', attempts: [], extent: 'unconfirmed' };
}

/** One job, and the runs of the audit log that it wrote, as one run. */
export function joinedRun(job: DeployJob, parts: Run[], place: JoinPlace): Run {
  const [lead] = parts;
  const { actor } = job;
  const recorded = parts.flatMap((part) => part.attempts).map((attempt) => ({ ...attempt, actor }));
  const attempts = attemptsOfJob(job, recorded, place);
  const id = lead?.id ?? jobRunId(place.cluster, job);
  for (const attempt of attempts) attempt.runId = id;
  const { status, at } = endOf(job, parts, attempts);
  const began = lead?.startedAt ?? deployStepOf(job)?.startedAt ?? job.startedAt ?? job.createdAt;
  const startedAt = Math.min(began, ...attempts.map((attempt) => attempt.startedAt));
  const finishedAt = at === null ? null : Math.max(at, startedAt);
  return {
    id,
    cluster: place.cluster,
    kind: 'deploy',
    status,
    inferred: false,
    commit: lead?.commit ?? job.commit,
    branch: lead?.branch ?? job.branch,
    user: lead?.user ?? actor,
    actor,
    startedAt,
    finishedAt,
    lastActivityAt: finishedAt ?? Math.max(startedAt, ...attempts.map(timeOf)),
    writtenAt: lead?.writtenAt,
    attempts,
    ci: job,
    extent: extentOf(job, parts, attempts, place),
  };
}
