import { type Attempt, type Run, timeOf } from '@/lib/core/audit-log/run';
import type { RunIndex } from '@/lib/core/audit-log/run-index';
import { lostEndOf } from './outcomes';

const NO_JOB = "No CI job that we have read deployed it, and deploys by hand can't be seen.";
const NO_LOG = "A CI job failed here since, and without its whole log we can't tell what it changed.";
const NO_END = "A CI job may have deployed here since, and we can't read how it ended.";

function isBlind({ status, extent, ci }: Run): boolean {
  return extent === 'unknown' && (status === 'failed' || lostEndOf(ci) !== null);
}

/** Why CI leaves a cell unknown, where the cluster itself can't say. */
export function whyUncertain(index: RunIndex, latest: Attempt | null, wasRead: boolean): string | null {
  const blind = index.fullDeploys.findLast(isBlind);
  const isSettled = latest?.status === 'completed' && latest.runId === blind?.id;
  if (blind && !isSettled && (!latest || timeOf(latest) <= blind.lastActivityAt)) {
    return blind.status === 'failed' ? NO_LOG : NO_END;
  }
  return wasRead || latest ? null : NO_JOB;
}
