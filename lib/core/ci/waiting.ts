import type { CiJob } from '@/lib/core/audit-log/deploy-job';
import type { Seconds } from '@/lib/core/time/time';

/** A job that hasn't begun. */
export interface WaitingJob {
  /** Null for the deploy itself; else the tests that follow it. */
  check: string | null;
  commit: string;
  branch: string;
  actor: string;
  /** Who may approve it. */
  reviewers: string[];
  reason: 'approval' | 'queue';
  since: Seconds;
  url: string;
}

/** Deploys that wait, and tests that wait for a reviewer: those hold up the rest of their rollout too. */
export function waitingOf(jobs: readonly CiJob[]): WaitingJob[] {
  return jobs.flatMap((job): WaitingJob[] => {
    if (job.kind !== 'deploy') return [];
    const { commit, branch, actor, reviewers = [], waiting, createdAt, url } = job;
    const shared = { commit, branch, actor, reviewers };
    if (waiting && !job.lost) return [{ ...shared, check: null, reason: waiting, since: createdAt, url }];
    const since = job.finishedAt ?? createdAt;
    return job.checks
      .filter(({ status, lost }) => status === 'waiting' && !lost)
      .map((check) => ({ ...shared, check: check.name, reason: 'approval', since, url: check.url }));
  });
}

export function waitingWords({ reason }: Pick<WaitingJob, 'reason'>): string {
  return reason === 'approval' ? 'waiting for approval' : 'queued';
}
