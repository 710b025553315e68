import { goodBefore, lengthOf, type Step, stepsOf, usualDuration } from '@/lib/core/audit-log/progress';
import type { Attempt } from '@/lib/core/audit-log/run';
import { statusWord } from '@/lib/core/display/status-words';
import type { RunScene } from '@/lib/core/display/story';
import { isOverdue } from '@/lib/core/fleet/overdue';
import { formatDuration, type Seconds } from '@/lib/core/time/time';

export interface WaterfallStep {
  module: string;
  status: Step['status'] | 'overdue';
  words: string;
  startedAt: Seconds | null;
  took: string;
  usually: string;
  /** The last good commit when the run got here, or would have; and the one that it deployed. */
  before: string | null;
  commit: string | null;
  /** From 0 at the run's start to 1 at its end. */
  bar: { from: number; to: number } | null;
}

export interface Waterfall {
  title: string;
  /** How to read it, or why it is empty. */
  note: string;
  /** Above the bars: `Over 14m2s`. */
  over: string;
  steps: WaterfallStep[];
}

const duration = (seconds: number | null): string => (seconds === null ? '' : formatDuration(seconds));

export function waterfallOf({ run, history, moment }: RunScene): Waterfall {
  const endOf = (attempt: Attempt): Seconds => attempt.startedAt + (lengthOf(attempt, history) ?? 0);
  const length = Math.max(1, Math.max(run.lastActivityAt, ...run.attempts.map(endOf)) - run.startedAt);
  const place = (time: Seconds): number => Math.max(0, time - run.startedAt) / length;
  const steps = stepsOf(run, moment.modules(run.cluster)).map(({ module, attempt, ...step }): WaterfallStep => {
    const status = isOverdue(attempt, history) ? 'overdue' : step.status;
    const [took, usually] = [attempt && lengthOf(attempt, history), attempt && usualDuration(history, attempt)];
    const finishLost = status === 'completed' && attempt?.finishedAt === null;
    return {
      module,
      status,
      words: `${statusWord(status)}${finishLost ? ' (finish not recorded)' : ''}${attempt?.source === 'ci' ? ' (from CI)' : ''}`,
      startedAt: attempt?.startedAt ?? null,
      took: duration(took),
      usually: duration(usually),
      before: goodBefore(history, attempt ?? { module, runId: run.id, startedAt: run.startedAt })?.commit ?? null,
      commit: attempt?.commit ?? null,
      bar: attempt && { from: place(attempt.startedAt), to: place(endOf(attempt)) },
    };
  });
  const note = steps.length
    ? '“Usually” is the median of the last ten that completed there.'
    : run.extent === 'nothing'
      ? 'No step has begun.'
      : run.extent === 'unknown'
        ? "Only the job's log can tell its steps, and we don't have it."
        : "The cluster holds no record of this run's steps.";
  return { title: 'Steps', note, over: `Over ${formatDuration(length)}`, steps };
}
