import { isKnownCommit, isSameCommit } from './commit';
import type { Cell, ClusterState } from './fleet';
import type { RepoFacts } from './repo-facts';

type DriftFields = Pick<Cell, 'drift' | 'behind' | 'ahead' | 'why'>;

/** The commit that drift is measured by; null with no good version, or when the module was removed. */
function versionOf(cell: Cell): string | null {
  return cell.good && cell.state !== 'removed' ? cell.good.commit : null;
}

function compare(cell: Cell, commit: string, baseline: Cell | undefined, repo: RepoFacts | null): DriftFields {
  const plain = { behind: 0, ahead: 0, why: null };
  if (cell === baseline) return { drift: 'baseline', ...plain };
  if (!baseline?.good || !isKnownCommit(commit)) {
    return { drift: 'unknown', ...plain, why: 'It was deployed from outside a git clone, so its commit is unknown.' };
  }
  if (isSameCommit(commit, baseline.good.commit)) return { drift: 'same', ...plain };
  return repo?.drift(cell.cluster, cell.module, commit, baseline.good.commit) ?? { drift: 'different', ...plain };
}

/** Measures each cell against its module's baseline: the leftmost usable column, with `first` before all. */
export function withDrift(clusters: ClusterState[], first: string | null, repo: RepoFacts | null): ClusterState[] {
  const baselines = new Map<string, Cell>();
  for (const { cells } of [...clusters.filter(({ id }) => id === first), ...clusters]) {
    for (const cell of cells) {
      if (!baselines.has(cell.module) && isKnownCommit(versionOf(cell) ?? '')) baselines.set(cell.module, cell);
    }
  }
  const measured = (cell: Cell): Cell => {
    const commit = versionOf(cell);
    if (commit === null) return cell;
    const baseline = baselines.get(cell.module);
    const { drift, behind, ahead, why } = compare(cell, commit, baseline, repo);
    return { ...cell, drift, baseline: baseline?.cluster ?? null, behind, ahead, why: cell.why ?? why };
  };
  return clusters.map((cluster) => ({ ...cluster, cells: cluster.cells.map(measured) }));
}

/** It is known or feared to hold another version of the module than its baseline. */
export function differs({ drift }: Pick<Cell, 'drift'>): boolean {
  return drift !== null && drift !== 'baseline' && drift !== 'same' && drift !== 'equivalent';
}
