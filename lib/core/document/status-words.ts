import type { Step } from '@/lib/core/audit-log/progress';
import type { RunStatus } from '@/lib/core/audit-log/run';
import type { CellState } from '@/lib/core/fleet/fleet';

export type StepStatus = RunStatus | Step['status'] | 'overdue';
export type AnyStatus = StepStatus | CellState;

export const STATUS_MEANINGS: Record<AnyStatus, string> = {
  ok: 'Its latest deploy completed. That does not prove it healthy.',
  completed: 'It ran to its end. That does not prove it healthy.',
  failed: 'It ended with an error, and may be partly applied.',
  running: 'It has begun, and has not finished yet.',
  overdue: 'It is still running, and for far longer than it usually does.',
  stale: 'It has begun, and has been silent for too long. It may have been killed.',
  abandoned: 'It never recorded a finish, and the same thing was run again later.',
  unrecorded: 'The cluster recorded neither its start nor its finish.',
  never: 'It is configured, and the cluster holds no record of it.',
  removed: 'It has records, and is no longer configured.',
  unknown: "We can't tell.",
  waiting: 'The deploy has yet to get here.',
  'not-reached': 'The deploy ended before it got here.',
  'no-record': 'The deploy went past it, and left no record of it.',
};

const WORDS: Partial<Record<AnyStatus, string>> = {
  ok: 'completed',
  never: 'never deployed',
  waiting: 'to come',
  'not-reached': 'never reached',
  'no-record': 'no record',
};

/** The word that pages and exports use. */
export function statusWord(status: AnyStatus): string {
  return WORDS[status] ?? status;
}

const GLYPHS = {
  completed: 'ok',
  overdue: 'stale',
  unrecorded: 'unknown',
  'no-record': 'unknown',
  waiting: 'never',
  'not-reached': 'never',
} as const;

/** The shape that pages and pictures draw. */
export function glyphOf(status: AnyStatus): Exclude<AnyStatus, keyof typeof GLYPHS> {
  return status in GLYPHS ? GLYPHS[status as keyof typeof GLYPHS] : (status as ReturnType<typeof glyphOf>);
}

/** How a cell reads at a glance, in the order of how much it needs a look. */
export const TONES = [
  'failed',
  'broken',
  'stale',
  'degraded',
  'running',
  'differs',
  'never',
  'unknown',
  'ok',
  'removed',
] as const;

export type Tone = (typeof TONES)[number];
