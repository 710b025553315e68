import type { DeployHistory } from '@/lib/core/audit-log/deploy-history';
import type { Attempt } from '@/lib/core/audit-log/run';
import { replacedBy } from '@/lib/core/fleet/cells';
import type { Cell } from '@/lib/core/fleet/fleet';
import { type Answer, known, unknown } from '@/lib/core/git/answer';
import { isSameCommit } from '@/lib/core/git/commit';
import { isHeld } from '@/lib/core/git/fix-presence';
import { tracerOf } from '@/lib/core/git/fix-tracer';
import type { GitFacts } from '@/lib/core/git/git-facts';
import type { Commit } from '@/lib/core/git/git-source';
import { lostHotfixes } from '@/lib/core/git/lost-hotfixes';
import type { Planning } from './changes';

/** What someone put on a cluster on purpose, and a deploy would take away. */
export interface Loss {
  kind: 'hotfix' | 'rollback';
  /** The hotfix's commits, or those that the rollback took out and the deploy would bring back. */
  commits: Commit[];
}

/** A commit that main has reverted stays out. */
function returningCommits(
  facts: GitFacts,
  history: DeployHistory,
  cell: Cell,
  good: Attempt,
  commit: string,
): Answer<Commit[]> {
  const replaced = replacedBy(good, history);
  const undone = replaced && facts.commitsBetween(cell.cluster, cell.module, good.commit, replaced.commit);
  if (undone?.state !== 'known') return undone ?? known([]);
  const returning: Commit[] = [];
  for (const one of undone.value.lacking) {
    const tracer = tracerOf(facts, one.sha);
    const presence = tracer.state === 'known' ? tracer.value.presence(cell.cluster, cell.module, commit) : tracer;
    if (presence.state !== 'known') return presence;
    if (isHeld(presence.value)) returning.push(one);
  }
  return known(returning);
}

/** Of a deploy of `commit` over the cell; null if nothing is lost. */
export function lossOn(
  { facts, fleet }: Pick<Planning, 'facts' | 'fleet'>,
  cell: Cell,
  commit: string,
): Answer<Loss | null> {
  const [{ good, flags }, history] = [cell, fleet.history(cell.cluster)];
  if (!good || !history || isSameCommit(good.commit, commit)) return known(null);
  if (!facts) return unknown('It needs the repository.');
  const isRollback = flags.includes('rollback');
  // What a full deploy from main left is no hotfix: deploying an older commit over it is a rollback, and meant.
  const isHotfix = flags.includes('off-main') || (!isRollback && history.run(good.runId)?.kind !== 'deploy');
  const lost = isHotfix ? lostHotfixes(facts, cell, good.commit, commit) : known([]);
  if (lost.state !== 'known') return lost;
  if (lost.value.length) return known({ kind: 'hotfix', commits: lost.value });
  const returning = isRollback ? returningCommits(facts, history, cell, good, commit) : known([]);
  if (returning.state !== 'known') return returning;
  return known(returning.value.length ? { kind: 'rollback', commits: returning.value } : null);
}
