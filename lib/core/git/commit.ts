const HASH = /^[0-9a-f]{4,64}$/i;

/** A fleet's cells ask about the same two commits in a row: the one that runs, and the one that it replaced. */
let lastKnown: string | undefined;
let knownBefore: string | undefined;

/** False for `unknown`, and for anything else that is no hash. */
export function isKnownCommit(commit: string): boolean {
  if (commit === lastKnown || commit === knownBefore) return true;
  if (!HASH.test(commit)) return false;
  knownBefore = lastKnown;
  lastKnown = commit;
  return true;
}

/** Short hashes have no fixed length, so one may be a prefix of the other. `unknown` equals nothing. */
export function isSameCommit(a: string, b: string): boolean {
  if (a === b) return isKnownCommit(a);
  // Nearly all differ at once; the bit makes a letter's case not count.
  if ((a.charCodeAt(0) | 32) !== (b.charCodeAt(0) | 32)) return false;
  const [x, y] = [a.toLowerCase(), b.toLowerCase()];
  return (x.startsWith(y) || y.startsWith(x)) && isKnownCommit(a) && isKnownCommit(b);
}

export function shortCommit(commit: string): string {
  return isKnownCommit(commit) ? commit.slice(0, 7) : commit;
}

/** As people speak of it: by its pull request, if it has one. */
export function commitName({ sha, pullRequest }: { sha: string; pullRequest?: number | null }): string {
  return pullRequest ? `#${pullRequest}` : shortCommit(sha);
}

/** Every way of writing one commit's hash begins with this. */
export const stemOf = (commit: string): string => commit.slice(0, 4).toLowerCase();
