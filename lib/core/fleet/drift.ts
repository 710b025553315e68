import type { Attempt } from '@/lib/core/audit-log/run';
import { inPromotionOrder, isBeforeProd } from '@/lib/core/catalogue/cluster';
import { remember } from '@/lib/core/collections/remember';
import { isKnownCommit, isSameCommit } from '@/lib/core/git/commit';
import { MAIN } from '@/lib/core/git/git-ref';
import type { Drift, RepoFacts } from '@/lib/core/git/repo-facts';
import { isSideBranch, originOf } from '@/lib/core/git/side-branch';
import type { Cell, ClusterState, MainDrift } from './fleet';

type DriftFields = Pick<Cell, 'behind' | 'ahead' | 'why'> & { drift: Drift };

/** The commit that drift is measured by; null with no good version, or when the module was removed. */
function versionOf(cell: Cell): string | null {
  return cell.good && cell.state !== 'removed' ? cell.good.commit : null;
}

const plainly = <Kind extends Drift>(drift: Kind, why: string | null = null): DriftFields & { drift: Kind } => ({
  drift,
  behind: 0,
  ahead: 0,
  why,
});
const [BASELINE, SAME, DIFFERENT] = [plainly('baseline'), plainly('same'), plainly('different')];
const NO_COMMIT = plainly('unknown', 'It was deployed from outside a git clone, so its commit is unknown.');

/** How one version of a cluster's module stands to another. */
export function driftBetween(
  { cluster, module }: Pick<Cell, 'cluster' | 'module'>,
  commit: string,
  other: string,
  repo: RepoFacts | null,
): DriftFields & Pick<MainDrift, 'drift'> {
  if (isSameCommit(commit, other)) return SAME;
  if (!isKnownCommit(commit) || !isKnownCommit(other)) return NO_COMMIT;
  return repo?.drift(cluster, module, commit, other) ?? DIFFERENT;
}

export function againstMain(cluster: string, good: Attempt, tip: string, repo: RepoFacts): MainDrift {
  const { drift, behind, ahead, why } = driftBetween({ cluster, module: good.module }, good.commit, tip, repo);
  return { drift, commits: behind, ahead, why, unmerged: originOf(good, repo) === 'unmerged' };
}

/** What the cells of one module are measured against. */
interface Yardstick {
  baseline: Cell | typeof MAIN | undefined;
  /** The environment of a baseline that is a trial, whose other clusters may take its place. */
  yieldsTo?: string;
  staged: boolean;
}

function compare(cell: Cell, commit: string, { baseline }: Yardstick, repo: RepoFacts | null): DriftFields {
  if (cell === baseline) return BASELINE;
  if (baseline === MAIN) return cell.main ? { ...cell.main, behind: cell.main.commits } : DIFFERENT;
  return baseline?.good ? driftBetween(cell, commit, baseline.good.commit, repo) : NO_COMMIT;
}

function measure(cell: Cell, inProd: boolean, against: Yardstick, repo: RepoFacts | null): Cell {
  const commit = versionOf(cell);
  if (commit === null) return cell;
  const { drift, behind, ahead, why: unclear } = compare(cell, commit, against, repo);
  const baseline = against.baseline === MAIN ? MAIN : (against.baseline?.cluster ?? null);
  const why = cell.state === 'unknown' ? cell.why : unclear;
  const unstaged = inProd && !against.staged;
  const measured = { ...cell, drift, baseline, behind, ahead, why, unstaged };
  const state = repo?.status?.state;
  const awaitsMain = unstaged && (state === 'opening' || cell.main?.drift === 'different');
  const isOpen = drift === 'different' || awaitsMain;
  return isOpen && (state === 'opening' || state === 'ready') ? { ...measured, pending: true } : measured;
}

/** Someone is trying a branch there. CI deploys from a detached HEAD, so git's word counts as well as a name. */
export function isTrial({ state, flags, good, main }: Cell): boolean {
  if (state === 'removed') return false;
  const hasUnmergedChange = main?.drift === 'ahead' || main?.drift === 'diverged';
  return hasUnmergedChange || (flags.includes('off-main') && isSideBranch(good?.branch ?? ''));
}

/** The order in which clusters give a baseline. Before prod, one with a trial is the odd one, and comes last. */
export function inBaselineOrder(clusters: readonly ClusterState[]): ClusterState[] {
  const odd = new Set(clusters.filter(({ environment, cells }) => isBeforeProd(environment) && cells.some(isTrial)));
  return inPromotionOrder([...clusters.filter((cluster) => !odd.has(cluster)), ...odd]);
}

/**
 * Measures each cell against its module's baseline: the first usable one in baseline order, with `first` before all.
 * Where no cluster has that name, `main` is the baseline of every cell.
 */
export function withDrift(clusters: ClusterState[], first: string | null, repo: RepoFacts | null): ClusterState[] {
  const chosen = clusters.filter(({ id }) => id === first);
  const toMain = first === MAIN && chosen.length === 0;
  const yardsticks = new Map<string, Yardstick>();
  const newYardstick = (): Yardstick => ({ baseline: toMain ? MAIN : undefined, staged: false });
  const yardstickOf = ({ module }: Cell): Yardstick => remember(yardsticks, module, newYardstick);
  for (const { id, cells, environment } of [...chosen, ...inBaselineOrder(clusters)]) {
    const beforeProd = isBeforeProd(environment);
    for (const cell of cells) {
      const yardstick = yardstickOf(cell);
      const yields = yardstick.yieldsTo === environment;
      if (yardstick.baseline && !yields && (yardstick.staged || !beforeProd)) continue;
      if (!isKnownCommit(versionOf(cell) ?? '')) continue;
      if (!yardstick.baseline || (yields && !isTrial(cell))) {
        yardstick.baseline = cell;
        yardstick.yieldsTo = id !== first && isTrial(cell) ? environment : undefined;
      }
      yardstick.staged ||= beforeProd;
    }
  }
  return clusters.map((cluster) => {
    const inProd = cluster.environment === 'prod';
    return { ...cluster, cells: cluster.cells.map((cell) => measure(cell, inProd, yardstickOf(cell), repo)) };
  });
}

/** Git has said that its module isn't as main's tip has it. */
export function differsFromMain({ main }: Pick<Cell, 'main'>): boolean {
  return main?.drift === 'behind' || main?.drift === 'ahead' || main?.drift === 'diverged';
}

/** It is known or feared to hold another version of the module than its baseline. */
export function differs({ drift, pending }: Pick<Cell, 'drift' | 'pending'>): boolean {
  if (pending && drift === 'different') return false;
  return drift !== null && drift !== 'baseline' && drift !== 'same' && drift !== 'equivalent';
}

/** We can't tell how it stands to its baseline. */
export function isUnclear({ state, drift, pending }: Cell): boolean {
  return state === 'unknown' || drift === 'unknown' || (pending === true && drift === 'different');
}
