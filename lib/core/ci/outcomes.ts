import type { CiCheck, CiJob, CiProgress, DeployJob, LostEnd } from '@/lib/core/audit-log/deploy-job';
import type { Seconds } from '@/lib/core/time/time';

export function hasEnded({ status }: CiProgress): boolean {
  return status === 'completed';
}

export function hasTimedOut({ conclusion, timedOut }: CiProgress): boolean {
  return timedOut === true || conclusion === 'timed_out';
}

/** It ran and did not pass. A test that someone cancelled proves nothing either way. */
export function hasFailed(progress: CiProgress): boolean {
  return progress.conclusion === 'failure' || hasTimedOut(progress);
}

/** Each test job's last try. */
export function latestChecks({ checks }: Pick<DeployJob, 'checks'>): CiCheck[] {
  return [...new Map(checks.map((check) => [check.name, check])).values()];
}

/**
 * The step `Deploy CLUSTER`, once it has begun. Where GitHub lists no steps for a job that has ended, as for old
 * ones, the job stands in for it. So does a lost job, which may have deployed since we last saw its steps.
 */
export function deployStepOf(job: DeployJob): (CiProgress & { startedAt: Seconds }) | null {
  const step = job.deployStep ?? ((hasEnded(job) || job.lost) && job.failedStep === null ? job : null);
  if (!step || step.startedAt === null) return null;
  // A runner that is lost leaves its step open.
  const ending = hasEnded(job) && !hasEnded(step) ? job : step;
  const { status, conclusion } = ending;
  return { status, conclusion, startedAt: step.startedAt, finishedAt: ending.finishedAt };
}

/** How the deploy went, by CI's word alone. */
export function outcomeOf(job: DeployJob): { status: 'running' | 'completed' | 'failed'; at: Seconds | null } {
  const step = deployStepOf(job) ?? job;
  if (!hasEnded(step)) return { status: 'running', at: null };
  const at = step.finishedAt ?? job.finishedAt ?? step.startedAt ?? job.createdAt;
  return { status: step.conclusion === 'success' ? 'completed' : 'failed', at };
}

/** When the deploy was over, or must have been; null while it goes on. */
export function overBy(job: DeployJob): Seconds | null {
  return outcomeOf(job).at ?? job.lost?.by ?? null;
}

/** Why we never learnt how the deploy ended; null if we did, or still may. */
export function lostEndOf(job: DeployJob | null): LostEnd | null {
  return job?.lost && outcomeOf(job).status === 'running' ? job.lost : null;
}

/** Whether any job was deploying after `time`. One in progress is known to have been so up to `readAt`. */
export function deployedSince(jobs: readonly CiJob[], time: Seconds, readAt: Seconds): boolean {
  if (time >= readAt) return false;
  return jobs.some((job) => job.kind === 'deploy' && deployStepOf(job) && (overBy(job) ?? readAt) > time);
}
