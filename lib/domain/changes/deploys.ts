import type { Span } from '@/lib/domain/cluster-memory';
import type { HistoryView } from '@/lib/domain/history/history-view';
import { timeOf, type Attempt, type Run } from '@/lib/domain/run';
import { newestFirst } from '@/lib/domain/run-filter';
import { firstWhere } from '@/lib/domain/sorted';
import { DAY } from '@/lib/domain/time';

/** No recorded duration is longer. */
const LONGEST_RUN = 7 * DAY;

/** The runs that did anything within the span or were still running at its end, newest first. */
export function runsDuring(histories: readonly HistoryView[], { from, to }: Span): Run[] {
  return histories
    .flatMap((history) => {
      const { runs } = history.index;
      return runs
        .slice(firstWhere(runs, ({ startedAt }) => startedAt >= from - LONGEST_RUN))
        .map((run) => history.settle(run))
        .filter((run) => run.startedAt <= to && (run.lastActivityAt >= from || run.status === 'running'));
    })
    .sort(newestFirst);
}

/** The last good version before an attempt; null if there is no record of one. */
export function goodBefore(history: HistoryView, attempt: Attempt): Attempt | null {
  const attempts = history.recorded(attempt.module);
  const isIt = ({ runId, startedAt }: Attempt): boolean => runId === attempt.runId && startedAt === attempt.startedAt;
  const place = firstWhere(attempts, (other) => timeOf(other) > timeOf(attempt));
  let passed = false;
  for (let index = place - 1; index >= 0; index--) {
    const other = attempts[index] as Attempt;
    if (passed && other.status === 'completed') return other;
    passed ||= isIt(other);
  }
  return null;
}
