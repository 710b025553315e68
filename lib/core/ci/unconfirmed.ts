import type { ClusterMemory } from '@/lib/core/audit-log/cluster-memory';
import type { DeployJob } from '@/lib/core/audit-log/deploy-job';
import { DEPLOY, type DeployEvent } from '@/lib/core/audit-log/event';
import { gapsOf, gapsWithin } from '@/lib/core/audit-log/gaps';
import { firstWhere } from '@/lib/core/collections/lists';
import { isKnownCommit, isSameCommit } from '@/lib/core/git/commit';
import { MINUTE, type Seconds } from '@/lib/core/time/time';
import { deployStepOf, outcomeOf } from './outcomes';

/** Wider than joining's tolerance: a record that is too far off to be joined still shows that the job was there. */
const NEARBY = 2 * MINUTE;

export interface ClusterRecords {
  /** Oldest first. */
  events: readonly DeployEvent[];
  memory: ClusterMemory;
  /** When the cluster's audit log was last read whole; endless while it is watched. */
  readAt: Seconds;
}

/** Whether the job succeeded, and its cluster, read whole since, holds no record of it although it would have kept one. */
export function isUnconfirmed(job: DeployJob, { events, memory, readAt }: ClusterRecords): boolean {
  const { status, at: to } = outcomeOf(job);
  const from = deployStepOf(job)?.startedAt;
  if (status !== 'completed' || from === undefined || to === null || readAt < to) return false;
  // The job may be older than the cluster, or than its audit log.
  if ((events[0]?.at ?? -Infinity) > to) return false;
  const meanwhile = events.slice(
    firstWhere(events, ({ at }) => at >= from - NEARBY),
    firstWhere(events, ({ at }) => at > to + NEARBY),
  );
  if (meanwhile.some(({ commit }) => isSameCommit(commit, job.commit) || !isKnownCommit(commit))) return false;
  return gapsWithin(gapsOf(memory, null), { module: DEPLOY, from, to }).length === 0;
}
