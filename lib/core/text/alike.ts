import { listed } from './words';

/** How many letters must be added, dropped, changed or swapped to make one text of the other. */
function distance(a: string, b: string): number {
  const rows = [Array.from({ length: b.length + 1 }, (_, j) => j)];
  const at = (i: number, j: number): number => rows[i]?.[j] ?? Infinity;
  for (let i = 1; i <= a.length; i++) {
    const row = (rows[i] = [i]);
    for (let j = 1; j <= b.length; j++) {
      const swapped = a[i - 1] === b[j - 2] && a[i - 2] === b[j - 1] ? at(i - 2, j - 2) + 1 : Infinity;
      row[j] = Math.min(at(i - 1, j) + 1, at(i, j - 1) + 1, at(i - 1, j - 1) + Number(a[i - 1] !== b[j - 1]), swapped);
    }
  }
  return at(a.length, b.length);
}

const LONGEST = 100;

/** The names that someone who wrote `sought` may have meant, likeliest first. */
export function alike(sought: string, names: readonly string[]): string[] {
  const text = sought.toLowerCase().slice(0, LONGEST);
  const words = text.split(/[^a-z0-9]+/).filter(Boolean);
  return names
    .flatMap((name) => {
      const lower = name.toLowerCase().slice(0, LONGEST);
      const edits = distance(text, lower);
      const related = text.includes(lower) || (words.length > 0 && words.every((word) => lower.includes(word)));
      return related || edits <= Math.ceil(text.length / 4) ? [{ name, edits }] : [];
    })
    .sort((a, b) => a.edits - b.edits)
    .map(({ name }) => name);
}

/** ` Did you mean prod?`, or nothing. */
export function didYouMean(sought: string, names: readonly string[]): string {
  const [likeliest] = alike(sought, names);
  return likeliest === undefined ? '' : ` Did you mean ${likeliest}?`;
}

const MOST_SUGGESTIONS = 8;

export interface NoSuchName {
  heading: string;
  why: string;
  /** The likeliest names, or else the first few that there are. */
  suggestions: string[];
}

/** What to tell someone who asked for a cluster, a module or the like that isn't among `names`. */
export function noSuchName(kind: string, sought: string, names: readonly string[]): NoSuchName {
  const near = alike(sought, names);
  const choices = names.length
    ? `Those that we know: ${listed([...names], MOST_SUGGESTIONS)}.`
    : 'We know of none so far.';
  return {
    heading: `There is no ${kind} named ${sought.slice(0, 80)}.`,
    why: near.length ? `Did you mean ${near[0]}?` : choices,
    suggestions: (near.length ? near : names).slice(0, MOST_SUGGESTIONS),
  };
}
