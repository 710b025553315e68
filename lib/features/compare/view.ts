import { FLAG_WORDS } from '@/lib/core/display/cell-display';
import { readFilters } from '@/lib/core/display/known-names';
import { isDated } from '@/lib/core/fleet/cluster';
import { differs } from '@/lib/core/fleet/drift';
import type { Cell, ClusterState, Fleet } from '@/lib/core/fleet/fleet';
import { MAIN } from '@/lib/core/git/git-ref';
import { progressOf, type RepositoryProgress } from '@/lib/core/git/repository';
import { UNMERGED_WORDS } from '@/lib/core/git/side-branch';
import type { Seconds } from '@/lib/core/time/time';
import { compareQuery } from './api';
import { compareClusters, type CompareNeeds, type ModuleComparison } from './compare-clusters';
import type { ModuleVersion } from './comparison';
import { type Party, wereRead } from './party';

/** The `git log` beside them gives the rest. */
const MOST_LISTED = 30;
const MOST_FILES = 10;

/** A ref's side has a commit and no cell. */
export interface Side {
  commit: string | null;
  cell: (Pick<Cell, 'state' | 'good' | 'latest'> & { marks: string[]; note: string | null }) | null;
}

export interface ComparedModule extends Omit<ModuleComparison, 'from' | 'to'> {
  from: Side | null;
  to: Side | null;
  fileCount: number;
}

export interface ComparedParty extends Omit<Party, 'cluster'> {
  /** Set for a cluster that isn't seen as it is at this moment. */
  unseen: Pick<ClusterState, 'reason' | 'observedAt'> | null;
}

export interface CompareData {
  asOf: Seconds;
  past: boolean;
  /** The clusters, and main. */
  choices: string[];
  repository: RepositoryProgress;
  /** Null with fewer than two clusters. */
  comparison: {
    from: ComparedParty;
    to: ComparedParty;
    mainNote: string | null;
    headline: string;
    detail: string;
    /** The one that the link asked for, then those of which there is more to say than a row holds. */
    open: ComparedModule[];
    rest: ComparedModule[];
  } | null;
}

export function compareView(needs: CompareNeeds, params: URLSearchParams): CompareData {
  const { store, repository } = needs;
  const query = readFilters(store, compareQuery.partial(), params);
  const moment = store.moment(query.at);
  const fleet = moment.fleet();
  const ids = fleet.clusters.map(({ id }) => id);
  const choices = fleet.main && !ids.includes(MAIN) ? [MAIN, ...ids] : ids;
  const frame = { asOf: fleet.asOf, past: fleet.past, choices };
  const toId = query.to ?? usualBaseline(fleet, query.from);
  const fromId = query.from ?? usualFollower(fleet, toId);
  if (!fromId || !toId) return { ...frame, repository: progressOf(repository), comparison: null };

  const { from, to, headline, detail, modules, mainNote } = compareClusters(needs, moment, fromId, toId);
  const party = ({ cluster, ...rest }: Party): ComparedParty => {
    const isUnseen = cluster && (cluster.observedAt === null || isDated(cluster, fleet));
    return { ...rest, unseen: isUnseen ? { reason: cluster.reason, observedAt: cluster.observedAt } : null };
  };
  const wasRead = wereRead(from, to);
  const open = new Set([
    ...modules.filter(({ module }) => module === query.module),
    ...modules.filter(({ agreement, drift }) => agreement === 'differs' && drift !== 'different'),
    ...modules.filter(({ agreement }) => agreement === 'unknown' && wasRead),
  ]);
  const rest = modules
    .filter((one) => !open.has(one))
    .sort((a, b) => Number(b.agreement === 'differs') - Number(a.agreement === 'differs'));
  return {
    ...frame,
    repository: progressOf(repository),
    comparison: {
      from: party(from),
      to: party(to),
      mainNote,
      headline,
      detail,
      open: [...open].map(trimmed),
      rest: rest.map(trimmed),
    },
  };
}

function candidates({ clusters }: Fleet, other: string | undefined): ClusterState[] {
  const others = clusters.filter(({ id }) => id !== other);
  const read = others.filter(({ observedAt }) => observedAt !== null);
  return read.length > 0 ? read : others;
}

/** With no second cluster, there is still main. */
function usualBaseline(fleet: Fleet, from: string | undefined): string | undefined {
  return fleet.clusters.length < 2 && fleet.main ? MAIN : candidates(fleet, from)[0]?.id;
}

/** The question is whether prod matches staging, so a prod cluster that doesn't comes first. */
function usualFollower(fleet: Fleet, to: string | undefined): string | undefined {
  const all = candidates(fleet, to);
  const prod = all.filter(({ environment }) => environment === 'prod');
  const pool = prod.length > 0 ? prod : all;
  return (pool.find(({ cells }) => cells.some(differs)) ?? pool[0])?.id;
}

function sideOf(version: ModuleVersion | null): Side | null {
  if (!version?.cell) return version && { commit: version.commit, cell: null };
  const { state, good, latest, flags, main } = version.cell;
  const marks = flags.filter((flag) => flag !== 'unknown-commit').map((flag) => FLAG_WORDS[flag]);
  return { commit: version.commit, cell: { state, good, latest, marks, note: main?.unmerged ? UNMERGED_WORDS : null } };
}

function trimmed(module: ModuleComparison): ComparedModule {
  return {
    ...module,
    from: sideOf(module.from),
    to: sideOf(module.to),
    commits: module.commits.slice(0, MOST_LISTED),
    extraCommits: module.extraCommits.slice(0, MOST_LISTED),
    files: module.files.slice(0, MOST_FILES),
    fileCount: module.files.length,
  };
}
