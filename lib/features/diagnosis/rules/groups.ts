import { type Group, groupBy, sumOf } from '@/lib/core/collections/lists';
import type { Tally } from '@/lib/core/workloads/diagnosis';

export function greatest<T>(group: Group<T>, measure: (item: T) => number): T {
  return group.reduce((best, item) => (measure(item) > measure(best) ? item : best));
}

/** The later in the list, of two at one time. */
export function newestOf<T extends { at: number }>(items: readonly T[]): T | null {
  return items.reduce<T | null>((newest, item) => (newest && newest.at > item.at ? newest : item), null);
}

/** Adds up equal `what`s, largest first. */
export function tallied(tallies: readonly Tally[]): Tally[] {
  return [...groupBy(tallies, ({ what }) => what)]
    .map(([what, group]) => ({ what, count: sumOf(group, ({ count }) => count) }))
    .sort((a, b) => b.count - a.count);
}
