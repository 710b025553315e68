import { compareText } from '@/lib/core/collections/lists';
import { isKnownCommit } from './commit';

/** For each recorded hash, the longest spelling of its commit. A hash that could be either of two stays as it is. */
export function longestSpellings(hashes: Iterable<string>): Map<string, string> {
  const sorted = [...new Set(hashes)]
    .filter(isKnownCommit)
    .sort((a, b) => compareText(a.toLowerCase(), b.toLowerCase()));
  const lower = sorted.map((hash) => hash.toLowerCase());
  return new Map(
    sorted.map((hash, index) => {
      const short = hash.toLowerCase();
      let longest = short;
      for (let next = index + 1; lower[next]?.startsWith(short); next++) {
        if (!lower[next]?.startsWith(longest)) return [hash, short];
        longest = lower[next] ?? longest;
      }
      return [hash, longest];
    }),
  );
}
