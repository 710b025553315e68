import { formatAge, formatUtc, type Seconds } from '@/lib/core/time/time';
import { type Answer, known, PENDING, unknown } from './answer';
import { shortCommit } from './commit';
import type { CommitNode } from './commit-graph';
import type { CommitInfo } from './repo-facts';
import type { Repository } from './repository';

/** Stands for the main branch, whatever that is called. */
export const MAIN = 'main';

export type GitRef =
  | { kind: 'main' }
  | { kind: 'hash'; hash: string }
  | { kind: 'pull-request'; number: number }
  /** It names something whose commit we can't have, such as another repository's pull request. */
  | { kind: 'refused'; name: string; why: string };

export function refName(ref: GitRef): string {
  if (ref.kind === 'refused') return ref.name;
  return ref.kind === 'main' ? MAIN : ref.kind === 'hash' ? ref.hash : `#${ref.number}`;
}

/** `at` is for a moment in the past, when main was elsewhere. */
export function resolveRef({ facts, status }: Repository, ref: GitRef, at: Seconds | null): Answer<CommitNode> {
  if (ref.kind === 'refused') return unknown(ref.why);
  if (status.state === 'opening') return PENDING;
  if (!facts) {
    const need = ref.kind === 'hash' ? '' : `Only the repository knows the commit of ${refName(ref)}. `;
    return unknown(`${need}${status.note}`);
  }
  if (ref.kind === 'hash') return facts.commit(ref.hash);
  if (ref.kind === 'main') {
    const tip = facts.main(at);
    if (tip) return known(tip);
    const isTooEarly = at !== null && facts.main(null) !== null;
    return unknown(isTooEarly ? `The clone's main has no commit from before ${formatUtc(at)}.` : (status.note ?? ''));
  }
  const [merged] = facts.graph
    .ofPullRequest(ref.number)
    .toSorted((a, b) => Number(b.onMain) - Number(a.onMain) || b.time - a.time);
  // A mirror also holds the pull requests that are still open.
  const head = merged?.onMain ? undefined : facts.reader.refs.pullRequests?.get(ref.number);
  if (head) return facts.commit(head);
  if (merged) return known(merged);
  return unknown(
    `No commit in the clone names pull request #${ref.number}. Run \`git fetch\` in the clone, or ask by its commit's hash.`,
  );
}

/** We never fetch, so whatever rests on main says how old it is. */
export function mainNote({ sha, committedAt }: CommitInfo, { asOf, past }: { asOf: Seconds; past: boolean }): string {
  const tip = `${shortCommit(sha)}, committed ${formatUtc(committedAt)} (${formatAge(committedAt, asOf)} ${past ? 'before' : 'ago'})`;
  return past
    ? `Main was then at ${tip}.`
    : `The clone's main is ${tip}. We never fetch: \`git fetch\` there brings what is newer.`;
}
