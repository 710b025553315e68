import { BASE } from '@/lib/core/audit-log/event';
import { groupBy } from '@/lib/core/collections/lists';
import { driftBetween } from '@/lib/core/fleet/drift';
import type { Cell, ClusterState } from '@/lib/core/fleet/fleet';
import { isKnownCommit } from '@/lib/core/git/commit';
import { type KeyChange, listedModules } from '@/lib/core/git/config-keys';
import type { CommitInfo, Drift } from '@/lib/core/git/repo-facts';
import type { Repository } from '@/lib/core/git/repository';
import type { Seconds } from '@/lib/core/time/time';
import type { Party } from './party';

/** `apart`: there is nothing to compare, since it is part of only one cluster, or deployed on neither. */
export type Agreement = 'differs' | 'unknown' | 'matches' | 'apart';

/** What one side has of a module: a cluster's cell and its last good commit, or a ref's commit alone. */
export interface ModuleVersion {
  commit: string | null;
  cell: Cell | null;
}

export interface CellPair {
  module: string;
  /** Whose keys count: one cluster's, or between two refs, those of all for which it differs. */
  clusters: string[];
  from: ModuleVersion | null;
  to: ModuleVersion | null;
  /** Of `from`, with `to` as the baseline. */
  drift: Drift | null;
  behind: number;
  ahead: number;
  agreement: Agreement;
  why: string | null;
}

/** What lies between the two versions. */
export interface ModuleContents extends CellPair {
  /** Those that change the module's inputs, newest first: `to` has them and `from` lacks them. */
  commits: CommitInfo[];
  /** The other way round. */
  extraCommits: CommitInfo[];
  /** When the oldest of `commits` was committed. */
  waitingSince: Seconds | null;
  files: string[];
  /** As they resolve for the first of `clusters`: at the commit of `from`, and at that of `to`. */
  keys: KeyChange[];
  /** Changed scripts that every deploy uses; no drift. */
  tooling: string[];
  command: string | null;
}

/** A ref has the modules that its clusters file gives the cluster on the other side. */
function versionsOf({ cluster, commit }: Party, host: ClusterState, { facts }: Repository): Map<string, ModuleVersion> {
  const inUse = (cluster ?? host).cells.filter(({ state }) => state !== 'removed');
  if (!commit) return new Map(inUse.map((cell) => [cell.module, { commit: cell.good?.commit ?? null, cell }]));
  const config = facts?.config(commit.sha);
  const listed = facts && config?.state === 'known' ? listedModules(config.value, facts.namesOf(host.id)) : null;
  const modules = listed ? [BASE, ...listed] : inUse.map(({ module }) => module);
  return new Map(modules.map((module) => [module, { commit: commit.sha, cell: null }]));
}

function pairsFor(host: ClusterState, from: Party, to: Party, repository: Repository): CellPair[] {
  const [ours, theirs] = [versionsOf(from, host, repository), versionsOf(to, host, repository)];
  return [...new Set([...ours.keys(), ...theirs.keys()])].map((module) => {
    const [a, b] = [ours.get(module) ?? null, theirs.get(module) ?? null];
    const measured =
      a?.commit && b?.commit ? driftBetween({ cluster: host.id, module }, a.commit, b.commit, repository) : null;
    const { drift = null, behind = 0, ahead = 0 } = measured ?? {};
    const pair = (agreement: Agreement, why: string | null): CellPair => {
      return { module, clusters: [host.id], from: a, to: b, drift, behind, ahead, agreement, why };
    };
    if (!a || !b) {
      const [{ name, cluster }, other] = a ? [to, from] : [from, to];
      if (!cluster) return pair('apart', `${name} doesn't list it for ${host.id}, so its deploy leaves it as it is.`);
      if (cluster.observedAt === null && (other.commit || !cluster.spec.modules)) {
        return pair('unknown', `${name} has never been read.`);
      }
      if (other.commit) return pair('differs', `${other.name} lists it for ${name}, which doesn't have it.`);
      return pair('apart', `It isn't part of ${name}.`);
    }
    const doubted = [a.cell, b.cell].find((cell) => cell?.state === 'unknown');
    if (doubted) return pair('unknown', `${doubted.cluster}: ${doubted.why}`);
    if (!a.commit && !b.commit) return pair('apart', 'Neither has a good deploy of it on record.');
    if (!measured) return pair('differs', `${a.commit ? to.name : from.name} has no good deploy of it on record.`);
    if (drift === 'unknown') {
      const isTheirs = !isKnownCommit(b.commit ?? '');
      return pair('unknown', isTheirs ? `${to.name}: ${measured.why}` : measured.why);
    }
    return pair(drift === 'same' || drift === 'equivalent' ? 'matches' : 'differs', null);
  });
}

const WORST_FIRST: Agreement[] = ['differs', 'unknown', 'apart', 'matches'];

/** Two sides' modules, by the same rule as the matrix's drift. Two refs are compared for every cluster of `fleet`. */
export function pairCells(from: Party, to: Party, fleet: readonly ClusterState[], repository: Repository): CellPair[] {
  const host = from.cluster ?? to.cluster;
  if (host) return pairsFor(host, from, to, repository);
  const rank = ({ agreement }: CellPair): number => WORST_FIRST.indexOf(agreement);
  const all = fleet.flatMap((cluster) => pairsFor(cluster, from, to, repository));
  return [...groupBy(all, ({ module }) => module).values()].map((pairs) => {
    const [worst] = pairs.sort((a, b) => rank(a) - rank(b));
    return { ...worst, clusters: pairs.filter((one) => rank(one) === rank(worst)).flatMap(({ clusters }) => clusters) };
  });
}
