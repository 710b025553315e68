import { STATUS_MEANINGS } from '@/lib/core/document/status-words';
import type { Cell } from '@/lib/core/fleet/fleet';
import { MAIN } from '@/lib/core/git/git-ref';
import type { CommitInfo, Drift, RepoFacts } from '@/lib/core/git/repo-facts';
import { UNMERGED_WORDS } from '@/lib/core/git/side-branch';
import { counted } from '@/lib/core/text/words';
import type { Seconds } from '@/lib/core/time/time';
import { type CellDisplay, displayOf, marksOf } from './cell-display';

/** A cell, where there is room for more than the matrix shows. */
export interface CellView extends Cell {
  display: CellDisplay;
  /** How its last good version compares with the baseline's. */
  comparison: { words: string; calm: boolean } | null;
  /** The one sentence that explains the cell. */
  explanation: string;
}

const CALM_WORDS: Partial<Record<Drift, string>> = {
  baseline: "this module's baseline",
  same: 'same commit',
  equivalent: '≈ same module',
};

const HEALTH_SENTENCES = {
  healthy: 'Its workloads are up.',
  degraded: 'Part of it has been unavailable for ten minutes or more.',
  broken: 'Part of it has nothing available.',
  unknown: null,
};

const changes = (count: number): string => counted(count, 'change');

/** How the last good version compares with its baseline; null where there is nothing to say. */
function driftSentence({ drift, baseline, behind, ahead, pending }: Cell): string | null {
  const sentences = {
    baseline: 'The baseline: the other clusters are compared with this one.',
    same: `The same commit as on ${baseline}.`,
    equivalent: `Another commit than on ${baseline}, and the very same module.`,
    different: `Another commit than on ${baseline}. ${pending ? 'Git is comparing them.' : 'It may still hold the same module.'}`,
    behind: `It lacks ${changes(behind)} to this module that ${baseline} has.`,
    ahead: `It has ${changes(ahead)} to this module that ${baseline} lacks.`,
    diverged: `It has ${changes(ahead)} to this module that ${baseline} lacks, and lacks ${behind} that it has.`,
    unknown: null,
  };
  return drift && sentences[drift];
}

function mainSentence({ main, baseline, unstaged, why }: Cell): string | null {
  if (!main || baseline === MAIN) return null;
  const { drift, commits, ahead } = main;
  const sentences = {
    same: "It is at main's tip.",
    equivalent: 'It is as main has it.',
    different: null,
    behind: `It is ${changes(commits)} behind main.`,
    ahead: `It is ${changes(ahead)} ahead of main.`,
    diverged: `It lacks ${changes(commits)} of main's, and has ${ahead} that main lacks.`,
    unknown: why === null ? main.why : null,
  };
  return [unstaged && 'This module has no staging.', sentences[drift]].filter(Boolean).join(' ');
}

export function cellView(cell: Cell, asOf: Seconds): CellView {
  const { drift, state } = cell;
  const explanation = [
    cell.why ?? driftSentence(cell) ?? STATUS_MEANINGS[state],
    state !== 'unknown' && mainSentence(cell),
    HEALTH_SENTENCES[cell.health],
    cell.main?.unmerged && `Its commit is ${UNMERGED_WORDS}.`,
  ]
    .filter(Boolean)
    .join(' ');
  const [marks, calmWord] = [marksOf(cell), drift && CALM_WORDS[drift]];
  const words = [...marks, drift === 'different' ? 'another commit' : calmWord].filter(Boolean).join(' · ');
  const comparison = { words, calm: Boolean(calmWord) && !marks.length };
  return {
    ...cell,
    display: displayOf(cell, asOf),
    comparison: drift && state !== 'unknown' ? comparison : null,
    explanation,
  };
}

/** By the hash as recorded. */
export type CommitInfos = Record<string, CommitInfo | undefined>;

/** What the repository has said so far of these commits. */
export function describeAll(repo: RepoFacts, deployed: ({ commit: string } | null)[]): CommitInfos {
  const hashes = new Set(deployed.flatMap((one) => one?.commit ?? []));
  const infos = [...hashes].map((hash) => [hash, repo.describe(hash)] as const);
  return Object.fromEntries(infos.filter((entry): entry is [string, CommitInfo] => entry[1] !== null));
}
