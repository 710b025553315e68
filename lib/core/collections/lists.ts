/** The index of the first item that `isPast` holds for, in a list where it holds from some point on. */
export function firstWhere<T>(items: readonly T[], isPast: (item: T) => boolean): number {
  let [low, high] = [0, items.length];
  while (low < high) {
    const middle = (low + high) >>> 1;
    if (isPast(items[middle] as T)) high = middle;
    else low = middle + 1;
  }
  return low;
}

export type Group<T> = [T, ...T[]];

export function groupBy<T, Key>(items: Iterable<T>, keyOf: (item: T) => Key): Map<Key, Group<T>> {
  const groups = new Map<Key, Group<T>>();
  for (const item of items) {
    const key = keyOf(item);
    const group = groups.get(key);
    if (group) group.push(item);
    else groups.set(key, [item]);
  }
  return groups;
}

export function compareText(a: string, b: string): number {
  return a < b ? -1 : a > b ? 1 : 0;
}

export function sumOf<T>(items: readonly T[], measure: (item: T) => number): number {
  return items.reduce((sum, item) => sum + measure(item), 0);
}

/** The very same items, in the same order. */
export function isSameList(a: readonly unknown[], b: readonly unknown[]): boolean {
  return a === b || (a.length === b.length && a.every((item, n) => item === b[n]));
}

/** At most `most` items, in their own order. Those of the lowest rank are kept, and among equals the earlier. */
export function topByRank<Item>(items: readonly Item[], most: number, rank: (item: Item) => number): Item[] {
  const kept = new Set(items.toSorted((a, b) => rank(a) - rank(b)).slice(0, most));
  return items.filter((item) => kept.has(item));
}

/** Fewer are as quick to read one by one. */
const FEWEST_FOLDED = 4;

/** Many items with one key become a group, in the place of the first. Any other, and a null key's, stands alone. */
export function foldAlike<Item>(items: readonly Item[], keyOf: (item: Item) => string | null): Group<Item>[] {
  const keys = new Map(items.map((item) => [item, keyOf(item)]));
  const groups = groupBy(items, (item) => keys.get(item));
  return items.flatMap((item): Group<Item>[] => {
    const key = keys.get(item);
    const group = key === null ? undefined : groups.get(key);
    if (!group || group.length < FEWEST_FOLDED) return [[item]];
    return group[0] === item ? [group] : [];
  });
}
