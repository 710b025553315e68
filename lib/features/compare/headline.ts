import type { Drift } from '@/lib/core/git/repo-facts';
import type { ModuleChange } from '@/lib/core/plan/changes';
import { capitalized, listed, spelled } from '@/lib/core/text/words';
import type { Agreement, ModuleContents } from './comparison';
import type { Party } from './party';

/** The answer in one sentence, and what qualifies it. `versions` names those that differ between two clusters, and `changes` are the plan of deploying a commit. */
export function comparisonHeadline(
  from: Party,
  to: Party,
  pairs: readonly ModuleContents[],
  versions: string,
  changes: ModuleChange[],
): { headline: string; detail: string } {
  const lost = [from, to].find(({ missing }) => missing !== null);
  if (lost) return { headline: `We can't compare with ${lost.name}.`, detail: lost.missing ?? '' };
  const sought = [from, to].find(({ cluster, commit }) => !cluster && !commit);
  if (sought) return { headline: `Looking for ${sought.name} in the repository…`, detail: '' };
  const unread = [...new Set([from, to].filter(({ cluster }) => cluster?.observedAt === null).map(({ id }) => id))];
  if (unread.length > 0) {
    const headline = `${from.name} can't be compared with ${to.name}.`;
    return { headline, detail: `${listed(unread)} ${unread.length > 1 ? 'have' : 'has'} never been read.` };
  }
  const having = (wanted: Agreement): ModuleContents[] => pairs.filter(({ agreement }) => agreement === wanted);
  const names = (some: ModuleContents[]): string =>
    listed(
      some.map(({ module }) => module),
      5,
    );
  const [differing, doubted, matching] = [having('differs'), having('unknown'), having('matches')];
  const all = (wanted: Drift): boolean => differing.every(({ drift }) => drift === wanted);
  const doubt =
    doubted.length > 0 ? `${capitalized(spelled(doubted.length, 'module'))} can't be compared: ${names(doubted)}.` : '';

  if (differing.length === 0) {
    if (matching.length === 0) return { headline: `${from.name} can't be compared with ${to.name}.`, detail: doubt };
    const nothing = `Nothing is waiting to be promoted in the ${spelled(matching.length, 'module')} that they share.`;
    const detail = doubt || nothing;
    if (versions)
      return { headline: `${from.name} runs other versions than ${to.name}.`, detail: `${versions} ${detail}` };
    const shared = having('apart').length > 0 ? ' in the modules that both have' : '';
    const scope = doubted.length > 0 ? ' wherever we can tell' : shared;
    return { headline: `${from.name} matches ${to.name}${scope}.`, detail };
  }
  const relation = all('behind')
    ? 'is behind'
    : all('ahead')
      ? 'is ahead of'
      : all('different')
        ? 'runs other commits than'
        : 'differs from';
  const rest = matching.length > 0 ? `${capitalized(spelled(matching.length, 'other matches', 'others match'))}.` : '';
  const losing = changes.filter(({ undoes }) => undoes.length > 0);
  const [undone, shipped] = (['undoes', 'ships'] as const).map(
    (side) => new Set(changes.flatMap((one) => one[side])).size,
  );
  const ships = shipped ? `, and ship ${spelled(shipped, 'commit')}` : '';
  return {
    headline: undone
      ? `Deploying ${to.name} to ${from.name} would undo ${spelled(undone, 'commit')} in ${spelled(losing.length, 'module')}${ships}.`
      : `${from.name} ${relation} ${to.name} in ${spelled(differing.length, 'module')}.`,
    detail: [`It differs in ${names(differing)}.`, rest, doubt, versions].filter(Boolean).join(' '),
  };
}
