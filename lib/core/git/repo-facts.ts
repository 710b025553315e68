import type { Seconds } from '@/lib/core/time/time';

export type Drift = 'baseline' | 'same' | 'different' | 'equivalent' | 'behind' | 'ahead' | 'diverged' | 'unknown';

export interface CommitInfo {
  sha: string;
  subject: string;
  author: string;
  committedAt: Seconds;
  pullRequest: number | null;
  /** What its message says after `**Risk:**`. */
  risk: string | null;
  /** Pages on the forge; null when it isn't known. */
  links: { commit: string; checks: string; pullRequest: string | null } | null;
}

export interface ModuleDrift {
  drift: Exclude<Drift, 'baseline' | 'different'>;
  /** Commits that change the module's inputs: the baseline's that the cell lacks, and the other way round. */
  behind: number;
  ahead: number;
  /** Why it is `unknown`. */
  why: string | null;
}

/**
 * What is known of the repository so far. It never waits: null means "not known, or not yet", and asking
 * starts the search. Commits are hashes as recorded.
 */
export interface RepoFacts {
  /** While it is `opening` or `ready`, a drift of null is still to come. */
  readonly status?: { state: 'none' | 'ready' | 'broken' | 'opening' };
  drift(cluster: string, module: string, commit: string, baselineCommit: string): ModuleDrift | null;
  /** Whether `older` is a proper ancestor of `newer`. */
  isAncestor(older: string, newer: string): boolean | null;
  /** Whether the clusters file at that commit lists the module for the cluster. */
  isListed(cluster: string, module: string, commit: string): boolean | null;
  /** With a time, whether main had reached it by then. */
  isOnMain(commit: string, at?: Seconds | null): boolean | null;
  /** Main's tip in the clone; with a time, its newest commit by then. */
  main(at: Seconds | null): CommitInfo | null;
  describe(commit: string): CommitInfo | null;
}
