import { sumOf } from '@/lib/core/collections/lists';
import type { Reading } from './reading';

/** Of records that can't be read, so many are named, and the rest counted. */
export const MOST_NAMED = 20;

const REST = /^and (\d+) more$/;

/** A short list, however many there are. */
export function problemsIn(readings: readonly Pick<Reading, 'problems' | 'skipped'>[]): string[] {
  const named = readings
    .flatMap(({ problems }) => problems)
    .sort()
    .slice(0, MOST_NAMED);
  const rest = sumOf(readings, ({ skipped }) => skipped) - named.length;
  return rest > 0 ? [...named, `and ${rest} more`] : named;
}

/** How many such a list stands for. */
export function countProblems(problems: readonly string[]): number {
  return sumOf(problems, (problem) => Number(REST.exec(problem)?.[1] ?? 1));
}
