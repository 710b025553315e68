import type { RunnerImage } from '@/lib/core/audit-log/reading';
import { type Attempt, timeOf } from '@/lib/core/audit-log/run';
import { componentsOf, hasLock } from '@/lib/core/catalogue/components';
import { type Answer, known, unknown } from '@/lib/core/git/answer';
import { isSameCommit } from '@/lib/core/git/commit';
import type { GitFacts } from '@/lib/core/git/git-facts';
import { MINUTE } from '@/lib/core/time/time';

/** Two machines' clocks are involved. */
const CLOCK_SLACK = 5 * MINUTE;

/**
 * The runner image that a deploy got. The lock is keyed by the newest commit that touches OSDC, which in CI's
 * shallow checkout is the deployed commit itself.
 */
export function lockedImage(attempt: Attempt, lock: readonly RunnerImage[], facts: GitFacts | null): Answer<string> {
  const end = timeOf(attempt);
  // An entry that was resolved later belongs to a later deploy, after this one's had left the lock.
  const entries = lock.filter(({ tag, resolvedAt }) => tag && (resolvedAt ?? 0) <= end + CLOCK_SLACK);
  const entryOf = (sha: string): RunnerImage | undefined => entries.find(({ commit }) => isSameCommit(commit, sha));
  const none = unknown("The cluster's image lock has no entry for this deploy.");
  const own = entryOf(attempt.commit);
  if (own || !entries.length) return own ? known(own.tag) : none;

  const key = facts?.lastInFolder(attempt.commit);
  if (key?.state === 'pending') return key;
  const during = entries.filter(({ resolvedAt }) => resolvedAt && attempt.startedAt <= resolvedAt && resolvedAt <= end);
  const entry = key?.state === 'known' ? entryOf(key.value.sha) : during.length === 1 ? during[0] : undefined;
  return entry ? known(entry.tag) : none;
}

/** The images of two deploys of one module, where they are known and differ. */
export function imageChange(
  [before, after]: [Attempt, Attempt],
  lock: readonly RunnerImage[],
  facts: GitFacts | null,
): { before: string; after: string } | null {
  if (!componentsOf(after.module, []).some(hasLock)) return null;
  const [was, is] = [lockedImage(before, lock, facts), lockedImage(after, lock, facts)];
  const differs = was.state === 'known' && is.state === 'known' && was.value !== is.value;
  return differs ? { before: was.value, after: is.value } : null;
}

/** How many entries the lock holds before it drops the oldest. */
export const LOCK_SIZE = 20;
const MOST_KEPT = 200;

/** The lock with the entries that it has dropped, which a cell or a past moment may still need. Newest first. */
export function withDroppedImages(lock: RunnerImage[], kept: readonly RunnerImage[]): RunnerImage[] {
  const others = kept.filter(
    (old) => !lock.some((one) => one.commit === old.commit && one.resolvedAt === old.resolvedAt),
  );
  // One with room that shares no entry was reset, or what we kept was another cluster's.
  if (lock.length < LOCK_SIZE && others.length === kept.length) return lock;
  return [...lock, ...others].sort((a, b) => (b.resolvedAt ?? 0) - (a.resolvedAt ?? 0)).slice(0, MOST_KEPT);
}
