import type { Seconds } from '@/lib/core/time/time';

export const MATCH_KINDS = ['run', 'cluster', 'module', 'user', 'branch', 'version', 'commit', 'setting'] as const;
export type MatchKind = (typeof MATCH_KINDS)[number];

export interface Match {
  kind: MatchKind;
  name: string;
  path: string;
  detail: string | null;
  /** Null for what has no record. */
  lastDeployAt: Seconds | null;
  rank: number;
}

export const [EXACT, PREFIX, INSIDE] = [0, 1, 2];
export const MOST_PER_KIND = 8;
/** A shorter text would be found in most commits and settings. */
export const LEAST_LETTERS = 3;

/** How well a name matches; null when it doesn't. */
export function rankerFor(text: string): (name: string) => number | null {
  const words = text.split(/\s+/);
  return (name) => {
    const lower = name.toLowerCase();
    if (lower === text) return EXACT;
    return lower.startsWith(text) ? PREFIX : words.every((word) => lower.includes(word)) ? INSIDE : null;
  };
}
