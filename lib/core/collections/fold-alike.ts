import { type Group, groupBy } from './sorted';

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
