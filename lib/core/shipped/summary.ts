import { groupBy } from '@/lib/core/collections/lists';
import { commitItem } from '@/lib/core/document/commit-item';
import type { Item } from '@/lib/core/document/document';
import { type RichText, withCommands } from '@/lib/core/document/rich-text';
import { shortCommit } from '@/lib/core/git/commit';
import { editLine } from '@/lib/core/git/edit-words';
import type { CommitInfo } from '@/lib/core/git/repo-facts';
import type { Repository } from '@/lib/core/git/repository';
import { counted, listed, spelled } from '@/lib/core/text/words';
import { isChange, isUnchanged, isUncompared, recedes, type ShippedStep } from './shipment';

const MOST_COMMITS = 15;
const MOST_KEYS = 8;
const MOST_SUBJECTS = 5;
const MOST_UNCHANGED = 14;
const LONGEST_VALUE = 60;

const modulesOf = (steps: readonly ShippedStep[]): string[] => [...new Set(steps.map(({ module }) => module))];

const rolledBack = (steps: readonly ShippedStep[]): string[] =>
  modulesOf(steps.filter(({ rollback, status }) => rollback && status === 'completed'));

/** Each thing once, with the modules that it belongs to. */
function gathered<Item>(
  steps: readonly ShippedStep[],
  itemsOf: (step: ShippedStep) => Item[],
  keyOf: (item: Item) => string = (item) => JSON.stringify(item),
): { item: Item; modules: string[] }[] {
  const all = steps.flatMap((step) => itemsOf(step).map((item) => ({ item, step })));
  return [...groupBy(all, ({ item }) => keyOf(item)).values()].map((alike) => ({
    item: alike[0].item,
    modules: modulesOf(alike.map(({ step }) => step)),
  }));
}

/** Newest first; those that were undone come last. */
export function shippedCommits(
  steps: readonly ShippedStep[],
): { info: CommitInfo; undone: boolean; modules: string[] }[] {
  return (['commits', 'undone'] as const).flatMap((side) =>
    gathered(
      steps,
      (step) => step[side],
      ({ sha }) => sha,
    )
      .map(({ item: info, modules }) => ({ info, undone: side === 'undone', modules }))
      .sort((a, b) => b.info.committedAt - a.info.committedAt),
  );
}

function valueOf(json: string | null): RichText[number] {
  if (json === null) return 'not set';
  const text = json.replace(/^"([^"\\]+)"$/, '$1');
  return { code: text.length > LONGEST_VALUE ? `${text.slice(0, LONGEST_VALUE)}…` : text };
}

function valuesOf({ keys, image }: ShippedStep): RichText[] {
  return [
    ...keys.map(({ key, before, after }) => [{ code: key }, ': ', valueOf(before), ' → ', valueOf(after)]),
    ...(image ? [['Runner image: ', { code: image.before }, ' → ', { code: image.after }]] : []),
  ];
}

/** `It changed **arc and keda**, with 3 commits.` */
export function shippedSentence(steps: readonly ShippedStep[], subject = 'It'): RichText {
  const changed = steps.filter(isChange);
  const done = modulesOf(changed.filter(({ status }) => status === 'completed'));
  const tried = modulesOf(changed).filter((module) => !done.includes(module));
  const unclear = modulesOf(steps.filter(isUncompared));
  const which = unclear.length > 3 ? spelled(unclear.length, 'module') : listed(unclear);
  const doubt = unclear.length ? `We can't tell what changed in ${which}.` : '';
  const back = rolledBack(steps);
  const ending = [back.length > 0 && `${subject} rolled back ${listed(back, 4)}.`, doubt].filter(Boolean).join(' ');
  if (!changed.length) return [ending || `${subject} changed no module.`];
  const commits = shippedCommits(changed);
  const undone = commits.filter((commit) => commit.undone).length;
  const added = commits.length - undone;
  return [
    subject,
    ...(done.length ? [' changed ', { strong: listed(done, 6) }] : []),
    ...(tried.length ? [done.length ? ' and' : '', ' set out to change ', { strong: listed(tried, 3) }] : []),
    added ? `, with ${spelled(added, 'commit')}` : '',
    undone ? `, undoing ${spelled(undone, 'commit')}` : '',
    ending ? `. ${ending}` : '.',
  ];
}

/** The commits and the changed keys, each once. What was merely deployed again recedes into the last line. */
export function shippedItems(steps: readonly ShippedStep[], repository: Repository): Item[] {
  const within = (modules: string[]): RichText => (steps.length > 1 ? [{ muted: ` · in ${listed(modules, 4)}` }] : []);
  const quietly = (muted: string): Item => ({ text: [{ muted }] });
  const cut = (entries: Item[], most: number, noun: string): Item[] =>
    entries.length > most
      ? [...entries.slice(0, most), quietly(`And ${counted(entries.length - most, noun)}.`)]
      : entries;
  const commits = shippedCommits(steps).map(({ info, undone, modules }) => ({
    text: [...(undone ? [{ strong: 'Undid' }, ' '] : []), ...commitItem(info.sha, info).text, ...within(modules)],
    note: editLine(repository, { sha: info.sha, modules, undone }),
  }));
  const values = gathered(steps, valuesOf).map(({ item, modules }) => ({ text: [...item, ...within(modules)] }));
  const doubts = gathered(steps, ({ why }) => (why ? [why] : [])).map(({ item, modules }) => ({
    text: [...withCommands(item), ...(modules.length < steps.length ? within(modules) : [])],
  }));
  const again = modulesOf(steps.filter(recedes));
  const unchanged = again.length > MOST_UNCHANGED ? counted(again.length, 'module') : again.join(', ');
  const back = steps.filter(({ rollback }) => rollback);
  const same = back.every(isUnchanged) ? ', with nothing changed between the two commits' : '';
  return [
    ...(back.length ? [{ text: [{ strong: 'A rollback' }, ` of ${listed(modulesOf(back), 4)}${same}.`] }] : []),
    ...cut(commits, MOST_COMMITS, 'more commit'),
    ...cut(values, MOST_KEYS, 'more key'),
    ...doubts,
    ...(again.length ? [quietly(`Deployed again, unchanged: ${unchanged}.`)] : []),
  ];
}

function firstOf(texts: string[], most: number): string {
  return [...texts.slice(0, most), ...(texts.length > most ? [`and ${texts.length - most} more`] : [])].join('; ');
}

export interface ShippedLine {
  /** Those that it changed; empty if none. */
  modules: string;
  /** Its commits' subjects, and a changed image. */
  about: string;
}

/** For a list of runs, or an alert. Null when nothing could be compared that would tell. */
export function shippedLine(steps: readonly ShippedStep[]): ShippedLine | null {
  const changed = steps.filter(isChange);
  const unclear = steps.filter(isUncompared).length;
  const about = rolledBack(steps).length ? 'a rollback that changed no module' : 'no module changed';
  if (!changed.length) return steps.length && !unclear ? { modules: '', about } : null;
  const subjects = [
    // The image comes first, since no commit names it and a long line is cut.
    ...new Set(changed.flatMap(({ image }) => (image ? `runner image ${image.after}` : []))),
    ...shippedCommits(changed).map(({ info, undone }) => `${undone ? 'undid ' : ''}${info.subject}`),
  ];
  return {
    modules: `${listed(modulesOf(changed), 4)}${unclear ? ` (${unclear} not compared)` : ''}`,
    about: firstOf(subjects, MOST_SUBJECTS),
  };
}

/** For a spreadsheet, whose cells hold some 32,000 characters. */
export function commitsCell(steps: readonly ShippedStep[]): string {
  const commits = shippedCommits(steps).map(
    ({ info, undone }) => `${undone ? 'undid ' : ''}${shortCommit(info.sha)} ${info.subject}`,
  );
  return firstOf(commits, 100);
}
