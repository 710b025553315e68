import { isSeen } from '@/lib/core/catalogue/cluster';
import { differs, isTrial, isUnclear, withDrift } from '@/lib/core/fleet/drift';
import type { Cell, ClusterState, Fleet } from '@/lib/core/fleet/fleet';
import type { RepoFacts } from '@/lib/core/git/repo-facts';

interface Tally {
  matching: number;
  differing: Cell[];
  unclear: Cell[];
  /** Git has yet to compare them. */
  pending: Cell[];
  /** Their module has no version on the other side. */
  alone: Cell[];
}

/** How prod's cells stand to staging's. In a fleet that lacks either, it is how all cells stand to their baselines. */
export interface Standing extends Tally {
  isStaged: boolean;
  /** Staging's cells that differ from its baseline, in modules that prod runs. A trial is no split. */
  split: Cell[];
  /** Staging's cells that hold another module because someone is trying a branch. */
  trials: Cell[];
  /** The clusters on either side that can't be read. */
  unread: ClusterState[];
}

/** How the cells of `clusters` stand to the baselines in `reference`. */
function tally(clusters: ClusterState[], reference: ClusterState[]): Tally {
  const [comparable, doubtful] = [new Set<string>(), new Set<string>()];
  for (const { cells } of reference) {
    for (const cell of cells) {
      if (cell.state === 'unknown' ? cell.good : cell.drift === 'unknown') doubtful.add(cell.module);
      else if (cell.drift === 'baseline') comparable.add(cell.module);
    }
  }
  const result: Tally = { matching: 0, differing: [], unclear: [], pending: [], alone: [] };
  for (const { cells } of clusters) {
    for (const cell of cells) {
      if (cell.state === 'removed') continue;
      if (!comparable.has(cell.module)) {
        (doubtful.has(cell.module) ? result.unclear : result.alone).push(cell);
      } else if (isUnclear(cell)) (cell.pending ? result.pending : result.unclear).push(cell);
      else if (!cell.good || differs(cell)) result.differing.push(cell);
      else if (cell.drift !== 'baseline') result.matching++;
    }
  }
  return result;
}

/** Their drift against each other. It is the fleet's own, unless a cluster that is left out gave a baseline. */
function measuredAmong(clusters: ClusterState[], fleet: Fleet, repo: RepoFacts): ClusterState[] {
  const among = new Set(clusters);
  const gaveBaseline = (other: ClusterState): boolean =>
    !among.has(other) && other.cells.some(({ drift }) => drift === 'baseline');
  return fleet.clusters.some(gaveBaseline) ? withDrift(clusters, null, repo) : clusters;
}

const hasCompared = ({ matching, differing, pending }: Tally): boolean =>
  matching + differing.length + pending.length > 0;

/** Where there is nothing to compare, a sentence says why. */
export function againstStaging(fleet: Fleet, repo: RepoFacts): Standing | string {
  const inEnvironment = (name: string): ClusterState[] => fleet.clusters.filter((c) => c.environment === name);
  const seenOf = (clusters: ClusterState[]): ClusterState[] => clusters.filter((cluster) => isSeen(cluster, fleet));
  const unreadOf = (clusters: ClusterState[]): ClusterState[] => clusters.filter((cluster) => !isSeen(cluster, fleet));
  const [staging, prod] = [inEnvironment('staging'), inEnvironment('prod')];

  if (!staging.length || !prod.length) {
    const columns = measuredAmong(seenOf(fleet.clusters), fleet, repo);
    if (columns.length < 2) return 'There is no second readable cluster to compare with.';
    const result = tally(columns, columns);
    if (!hasCompared(result)) return 'No two clusters have a version on record to compare.';
    return { ...result, isStaged: false, alone: [], split: [], trials: [], unread: unreadOf(fleet.clusters) };
  }
  const blind = seenOf(staging).length ? (seenOf(prod).length ? null : 'prod') : 'staging';
  if (blind) return `No ${blind} cluster can be read, so we can't tell whether prod matches staging.`;

  const measured = measuredAmong(seenOf([...staging, ...prod]), fleet, repo);
  const [inStaging, inProd] = [measured.slice(0, seenOf(staging).length), measured.slice(seenOf(staging).length)];
  const result = tally(inProd, inStaging);
  if (!hasCompared(result)) return 'Prod and staging have no version on record to compare.';

  const inUse = new Set<string>();
  for (const { cells } of inProd) for (const { module, state } of cells) if (state !== 'removed') inUse.add(module);
  const within = tally(inStaging, inStaging);
  const doubted = new Set(result.unclear.map(({ module }) => module));
  const counts = (cell: Cell): boolean => cell.good !== null && inUse.has(cell.module) && !isTrial(cell);
  const isOdd = (cell: Cell): boolean =>
    isTrial(cell) && (differs(cell) || (cell.drift === 'baseline' && cell.main?.drift !== 'equivalent'));
  return {
    ...result,
    isStaged: true,
    unclear: [...result.unclear, ...within.unclear.filter((cell) => counts(cell) && !doubted.has(cell.module))],
    pending: [...result.pending, ...within.pending.filter(counts)],
    split: within.differing.filter(counts),
    trials: inStaging.flatMap(({ cells }) => cells.filter(isOdd)),
    unread: unreadOf([...staging, ...prod]),
  };
}
