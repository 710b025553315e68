import { isTrial } from '@/lib/core/fleet/drift';
import { listed } from '@/lib/core/text/words';
import { formatDuration, type Seconds } from '@/lib/core/time/time';
import type { CellPair, ModuleContents } from './comparison';
import type { Party } from './party';

/** All that the page and the terminal say of one module. */
export interface ComparisonWords {
  /** `3 behind`, `same commit` */
  verdict: string;
  explanation: string | null;
  /** Over the commits that wait, those that only `from` has, and the keys. */
  titles: Record<'commits' | 'extraCommits' | 'keys', string>;
  keys: string[];
  tooling: string | null;
}

function verdictOf({ agreement, drift, behind, ahead }: CellPair): string {
  if (agreement === 'apart') return 'not on both';
  if (agreement === 'unknown') return 'unknown';
  if (drift === null) return 'deployed on one side only';
  if (drift === 'same') return 'same commit';
  if (drift === 'equivalent') return 'another commit, same module';
  if (drift === 'different') return 'another commit';
  const counts = [behind > 0 && `${behind} behind`, ahead > 0 && `${ahead} ahead`].filter(Boolean).join(', ');
  return drift === 'diverged' ? `diverged: ${counts}` : counts;
}

function explanationOf({ why, drift, clusters }: CellPair): string | null {
  if (why) return why;
  if (drift === 'same') return 'Both are at the same commit.';
  return drift === 'equivalent'
    ? `None of its files differ between the two commits, and none of its keys for ${listed(clusters, 3)}.`
    : null;
}

export function comparisonWords(module: ModuleContents, from: Party, to: Party, now: Seconds): ComparisonWords {
  const isPreview = from.cluster !== null && to.commit !== null;
  const { clusters, commits, waitingSince, keys, tooling } = module;
  const waited = `${commits.length > 1 ? 'the oldest ' : ''}for ${formatDuration(now - (waitingSince ?? now))}`;
  const isTried = module.to?.cell && isTrial(module.to.cell);
  const onlyThere = `Only ${to.cluster ? 'on' : 'in'} ${to.name}${isTried ? ', which is trying a branch' : ''}`;
  return {
    verdict: verdictOf(module),
    explanation: explanationOf(module),
    titles: {
      commits: from.cluster && !isTried ? `Waiting to be promoted, ${waited}` : onlyThere,
      extraCommits: isPreview ? `A deploy of ${to.name} would undo` : `Only ${from.cluster ? 'on' : 'in'} ${from.name}`,
      keys: from.cluster ? `Keys that would change on ${from.name}` : `Keys that differ for ${clusters[0]}`,
    },
    keys: keys.map(({ key, before, after }) => `${key}: ${before ?? 'not set'} → ${after ?? 'not set'}`),
    tooling: tooling.length ? `Tooling that is no input of this module differs too: ${listed(tooling)}.` : null,
  };
}
