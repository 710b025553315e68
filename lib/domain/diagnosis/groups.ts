import type { Tally } from './diagnosis';

export type Group<T> = [T, ...T[]];

export function groupBy<T>(items: Iterable<T>, keyOf: (item: T) => string): Map<string, Group<T>> {
  const groups = new Map<string, Group<T>>();
  for (const item of items) {
    const key = keyOf(item);
    const group = groups.get(key);
    if (group) group.push(item);
    else groups.set(key, [item]);
  }
  return groups;
}

export function greatest<T>(group: Group<T>, measure: (item: T) => number): T {
  return group.reduce((best, item) => (measure(item) > measure(best) ? item : best));
}

export function sumOf<T>(items: readonly T[], measure: (item: T) => number): number {
  return items.reduce((sum, item) => sum + measure(item), 0);
}

/** Adds up equal `what`s, largest first. */
export function tallied(tallies: readonly Tally[]): Tally[] {
  return [...groupBy(tallies, ({ what }) => what)]
    .map(([what, group]) => ({ what, count: sumOf(group, ({ count }) => count) }))
    .sort((a, b) => b.count - a.count);
}
