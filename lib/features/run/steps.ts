import { goodBefore, lengthOf, stepsOf, usualDuration } from '@/lib/core/audit-log/progress';
import type { Attempt } from '@/lib/core/audit-log/run';
import { groupBy } from '@/lib/core/collections/lists';
import type { RunContext } from '@/lib/core/display/run-context';
import { moduleLink } from '@/lib/core/display/run-table';
import { field, type Row, section, type Section } from '@/lib/core/document/document';
import { glyphOf, statusWord } from '@/lib/core/document/status-words';
import { isOverdue } from '@/lib/core/fleet/overdue';
import { formatDuration, isoTime, type Seconds } from '@/lib/core/time/time';

const duration = (seconds: number | null): string | null => (seconds === null ? null : formatDuration(seconds));

/** Each step in order, with a bar for when it ran. */
export function stepsSection({ run, history, moment }: RunContext): Section {
  const endOf = (attempt: Attempt): Seconds => attempt.startedAt + (lengthOf(attempt, history) ?? 0);
  const length = Math.max(1, Math.max(run.lastActivityAt, ...run.attempts.map(endOf)) - run.startedAt);
  const place = (time: Seconds): number => Math.max(0, time - run.startedAt) / length;
  const steps = stepsOf(run, moment.modules(run.cluster));
  const rows = steps.map(({ module, attempt, ...step }): Row => {
    const status = isOverdue(attempt, history) ? 'overdue' : step.status;
    const finishLost = status === 'completed' && attempt?.finishedAt === null;
    const words = `${statusWord(status)}${finishLost ? ' (finish not recorded)' : ''}${attempt?.source === 'ci' ? ' (from CI)' : ''}`;
    const usually = duration(attempt && usualDuration(history, attempt));
    const before = goodBefore(history, attempt ?? { module, runId: run.id, startedAt: run.startedAt });
    return {
      mark: glyphOf(status),
      fields: [
        field([moduleLink(module)]),
        field([{ status, words }]),
        field(attempt && isoTime(attempt.startedAt).slice(11, 19)),
        field(attempt && [duration(lengthOf(attempt, history)) ?? '', { muted: usually ? ` usually ${usually}` : '' }]),
        field(before && [{ muted: 'was ' }, { commit: before.commit }]),
        { lines: [], bar: attempt ? { from: place(attempt.startedAt), to: place(endOf(attempt)) } : undefined },
      ],
    };
  });
  const tally = [...groupBy(steps, ({ status }) => status)].map(([one, alike]) => `${alike.length} ${statusWord(one)}`);
  const columns = ['Step', 'Status', 'Began (UTC)', 'Took', 'Good before', `Over ${formatDuration(length)}`];
  return section(
    { title: 'Steps', aside: steps.length > 1 ? [tally.join(', ')] : undefined },
    { kind: 'table', columns, rows, wide: columns.length - 1 },
  );
}
