import { diffArrays } from 'diff';
import { type CommitGraph, type CommitNode, descendsFrom } from './commit-graph';
import { withoutPullRequest } from './forge';

/**
 * `same-change`: not the commit itself, but the same contents, as after a cherry-pick or from a merge queue.
 * `not-needed`: an older version that has those contents already, as when the commit reverts a later change.
 */
export type FixPresence = 'holds' | 'same-change' | 'not-needed' | 'reverted' | 'lacks';

/** `edited`: the change arrived, and a later commit changed its lines or keys, so it may no longer hold. */
export type FixVerdict = FixPresence | 'edited';

export interface Evidence {
  /** The module's inputs that the fix changed. */
  touched: readonly string[];
  /** The inputs in which the deployed version differs from the fix, and from what was there before the fix. */
  sinceFix: readonly string[];
  sinceParent: readonly string[];
  /** The deployed version descends from the fix. */
  descends: boolean;
  /** The fix descends from the deployed version. */
  precedes: () => boolean;
  /** It descends from a commit with the fix's subject and contents. */
  descendsFromTwin: boolean;
  revertedBySubject: boolean;
}

export function isHeld(verdict: string): boolean {
  return verdict === 'holds' || verdict === 'same-change';
}

export function isMissing(verdict: string): boolean {
  return verdict === 'lacks' || verdict === 'reverted';
}

export function isUntouched(touched: readonly string[], changed: readonly string[]): boolean {
  return !touched.some((name) => changed.includes(name));
}

/** Contents go before ancestry: a commit in the history may have been undone, and one that isn't may have been copied. */
export function fixPresenceOf(evidence: Evidence): FixPresence {
  const { touched, descends } = evidence;
  const held = descends ? 'holds' : 'same-change';
  if (isUntouched(touched, evidence.sinceFix)) return !descends && evidence.precedes() ? 'not-needed' : held;
  if (!descends && !evidence.descendsFromTwin) return 'lacks';
  return evidence.revertedBySubject || isUntouched(touched, evidence.sinceParent) ? 'reverted' : held;
}

/** A longer diff would hold up the pages, so such a file counts as edited. */
const MOST_EDITS = 1000;

/** Where `other` departs from `lines`: the places of the lines that it lacks, and `place line` for each that it adds. */
function departures(lines: string[], other: string[]): { lacks: Set<number>; adds: Set<string> } | null {
  const parts = diffArrays(lines, other, { maxEditLength: MOST_EDITS });
  if (!parts) return null;
  const [lacks, adds] = [new Set<number>(), new Set<string>()];
  let place = 0;
  for (const { value, added, removed } of parts) {
    for (const line of value) {
      if (added) adds.add(`${place} ${line}`);
      else if (removed) lacks.add(place++);
      else place++;
    }
  }
  return { lacks, adds };
}

/** Whether `later` still has each line that a fix wrote, and has none that it removed back in its place. */
export function keepsChange(before: string, fixed: string, later: string): boolean {
  const linesOf = (text: string): string[] => text.split(/\r?\n/).filter((line) => line.trim());
  const [made, since] = [departures(linesOf(fixed), linesOf(before)), departures(linesOf(fixed), linesOf(later))];
  if (!made || !since) return false;
  return (
    ![...made.lacks].some((place) => since.lacks.has(place)) && ![...made.adds].some((line) => since.adds.has(line))
  );
}

/** How many `Revert "…"` stand around `subject`, with a `Reapply "…"` as two; null if it is about another commit. */
function revertDepth(candidate: string, subject: string): number | null {
  if (withoutPullRequest(candidate) === withoutPullRequest(subject)) return 0;
  const [, verb, inner] = /^(Revert|Reapply) "(.*)"$/.exec(withoutPullRequest(candidate)) ?? [];
  const depth = inner === undefined ? null : revertDepth(inner, subject);
  return depth === null ? null : depth + (verb === 'Revert' ? 1 : 2);
}

/** A test for versions whose last word on `fix` is a revert. It still works when the files have changed further. */
export function revertedBySubject(graph: CommitGraph, fix: CommitNode): (version: CommitNode) => boolean {
  const followsFix = descendsFrom(fix);
  const words = graph
    .revertsAndReapplies()
    .map((commit) => ({ commit, depth: revertDepth(commit.subject, fix.subject) ?? 0 }))
    .filter(({ commit, depth }) => depth > 0 && followsFix(commit))
    .sort((a, b) => b.commit.generation - a.commit.generation)
    .map(({ commit, depth }) => ({ reaches: descendsFrom(commit), undoes: depth % 2 === 1 }));
  return (version) => words.find(({ reaches }) => reaches(version))?.undoes ?? false;
}
