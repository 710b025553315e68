import type { DeployHistory } from '@/lib/core/audit-log/deploy-history';
import type { Run } from '@/lib/core/audit-log/run';
import { findRuns, type RunFilter } from '@/lib/core/audit-log/run-filter';

/** The runs that did anything within the span or were still running at its end, newest first. */
export function runsDuring(
  histories: readonly DeployHistory[],
  { from, to, range }: Pick<RunFilter, 'from' | 'to' | 'range'>,
): Run[] {
  const where = ({ extent }: Run): boolean => extent !== 'nothing';
  return findRuns(histories, { from, to, range, where, limit: Infinity }).runs;
}
