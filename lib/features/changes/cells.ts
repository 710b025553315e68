import type { Attempt } from '@/lib/core/audit-log/run';
import type { Cell } from '@/lib/core/fleet/fleet';
import { isSameCommit } from '@/lib/core/git/commit';

export interface CellChange {
  cluster: string;
  module: string;
  /** Null: no record at that moment. */
  before: Cell | null;
  after: Cell | null;
  /** It was good and is good, and holds the same module under another commit. */
  redeployed: boolean;
}

/** One cluster's cells whose state or version differs. Deploying the same commit again is no difference. */
export function changedCells(before: readonly Cell[], after: readonly Cell[]): Omit<CellChange, 'redeployed'>[] {
  // Without a record, `never` and `unknown` differ in what we know, not in what was deployed.
  const recorded = (cells: readonly Cell[]): Map<string, Cell> =>
    new Map(cells.filter(({ latest }) => latest).map((cell) => [cell.module, cell]));
  const [earlier, later] = [recorded(before), recorded(after)];
  return [...new Map([...later, ...earlier]).values()]
    .map(({ cluster, module }) => ({
      cluster,
      module,
      before: earlier.get(module) ?? null,
      after: later.get(module) ?? null,
    }))
    .filter(({ before, after }) => !before || !after || !isSameCell(before, after));
}

function isSameCell(a: Cell, b: Cell): boolean {
  return a.state === b.state && isSameVersion(a.good, b.good) && isSameVersion(a.latest, b.latest);
}

/** An unknown commit is the same only as that very deploy. */
function isSameVersion(a: Attempt | null, b: Attempt | null): boolean {
  if (!a || !b) return a === b;
  return isSameCommit(a.commit, b.commit) || (a.commit === b.commit && a.startedAt === b.startedAt);
}
