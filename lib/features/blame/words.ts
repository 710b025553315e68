import { groupBy } from '@/lib/core/collections/lists';
import { commitName } from '@/lib/core/git/commit';
import { isWithheld } from '@/lib/core/git/value-edits';
import { capitalized, listed, numberWord, spelled } from '@/lib/core/text/words';
import type { Blame } from './blame';
import type { Change } from './changes';

const clustersIn = (items: readonly { cluster: string }[]): string[] => [
  ...new Set(items.map(({ cluster }) => cluster)),
];

/** Where the subject is one setting, what the clusters have. */
function valueSentence(text: string, { now, subject }: Blame): string | null {
  const read = now.filter(({ why }) => why === null);
  const [first] = read;
  if (!first?.key || subject.kind !== 'key' || now.some(({ file, key }) => file !== first.file || key !== first.key)) {
    return null;
  }
  const { size } = groupBy(read, ({ value }) => value);
  const { length } = clustersIn(read);
  const where = spelled(length, 'cluster') + (length < clustersIn(now).length ? ' that we can check' : '');
  if (size === 1 && isWithheld(first.value)) return null;
  if (size > 1) return `${text} has ${numberWord(size)} values on the ${where}.`;
  return `${text} is ${first.value ?? 'not set'} on ${length > 2 ? 'all' : 'the'} ${where}.`;
}

function lastChangeSentence(changes: Change[]): string {
  const [last] = changes;
  if (!last) return '';
  const arrivals = changes.filter(({ step }) => step === last.step).flatMap(({ clusters }) => clusters);
  const having = (...states: string[]): string[] => clustersIn(arrivals.filter(({ state }) => states.includes(state)));
  const [missing, doubted] = [having('not-yet', 'partly'), having('unknown')];
  const start = `The last change, ${commitName(last.commit)},`;
  const doubt = doubted.length > 0 ? ` We can't tell for ${listed(doubted, 3)}.` : '';
  if (arrivals.length === 0) return `${start} concerns none of today's clusters.`;
  if (missing.length > 0) return `${start} has yet to reach ${listed(missing, 3)}.${doubt}`;
  if (doubted.length === clustersIn(arrivals).length) return `${start} can't be traced to any cluster.`;
  return `${start} is on every cluster that ${doubt ? 'we can check' : 'it concerns'}.${doubt}`;
}

export function blameHeadline(text: string, blame: Blame): { headline: string; detail: string } {
  const { subject, changes } = blame;
  const commits = spelled(new Set(changes.map(({ step }) => step)).size, 'commit');
  const what = subject.kind === 'value' ? `the settings that have been ${text}` : text;
  const count = capitalized(`${commits} on main changed ${what}.`);
  const value = valueSentence(text, blame);
  return { headline: value ?? count, detail: [value && count, lastChangeSentence(changes)].filter(Boolean).join(' ') };
}
