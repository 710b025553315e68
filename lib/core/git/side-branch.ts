import type { Seconds } from '@/lib/core/time/time';
import { isKnownCommit } from './commit';
import type { RepoFacts } from './repo-facts';

/** CI deploys from a detached HEAD, and outside a git clone the branch is as unknown as the commit. */
const NO_SIDE_BRANCH = new Set(['main', 'master', 'detached', 'unknown']);

/** Staging is deployed from GitHub's merge queue, whose commit becomes main's if the pull request passes. */
export function isMergeQueue(branch: string): boolean {
  return branch.startsWith('gh-readonly-queue/');
}

/** Whether a recorded branch is by its name alone not the main one. */
export function isSideBranch(branch: string): boolean {
  return !NO_SIDE_BRANCH.has(branch) && !isMergeQueue(branch);
}

export const UNMERGED_WORDS = 'from the merge queue, not on main';

/**
 * Where a deploy came from, by main as it was `at` that time, else today. The repository's word goes before the branch's name.
 * `unmerged`: from the merge queue, at a commit that main lacks. That is routine.
 */
export function originOf(
  { branch, commit }: { branch: string; commit: string },
  repo: Pick<RepoFacts, 'isOnMain'> | null,
  at: Seconds | null = null,
): 'main' | 'unmerged' | 'off-main' {
  const onMain = repo && isKnownCommit(commit) ? repo.isOnMain(commit, at) : null;
  if (isMergeQueue(branch)) return onMain === false ? 'unmerged' : 'main';
  return (onMain ?? !isSideBranch(branch)) ? 'main' : 'off-main';
}
