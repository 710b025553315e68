import { DEPLOY } from '@/lib/core/audit-log/event';
import type { Run } from '@/lib/core/audit-log/run';
import { isLost } from '@/lib/core/catalogue/cluster';
import { compareText } from '@/lib/core/collections/lists';
import { toneOf } from '@/lib/core/display/cell-display';
import type { Cell, ClusterState, Fleet } from '@/lib/core/fleet/fleet';
import { type ClusterFilter, clustersLike } from '@/lib/core/fleet/named-clusters';

export interface GridFilter extends ClusterFilter {
  module?: string;
  differences?: boolean;
  /** The modules that differ whatever their cells show, as in a component's version. */
  differing?: Pick<ReadonlySet<string>, 'has'>;
  /** Also the modules that no cluster is configured with any more. */
  removed?: boolean;
}

export interface GridRow {
  module: string;
  /** One per column; null where the module is not part of the cluster. */
  cells: (Cell | null)[];
}

export interface Grid {
  columns: ClusterState[];
  rows: GridRow[];
  /** All that the columns have, whether or not the filters leave their rows. */
  modules: string[];
  /** How many modules are configured nowhere any more. */
  removed: number;
}

/** After its family (`arc-runners-h100` after `arc-runners`), else after what comes before it where it is first met. */
function placeOf(module: string, previous: string | null, order: readonly string[]): number {
  const [parent] = order.filter((other) => module.startsWith(`${other}-`)).sort((a, b) => b.length - a.length);
  const isKin = (other: string): boolean => other === parent || (other.startsWith(`${parent}-`) && other < module);
  return (parent ? order.findLastIndex(isKin) : order.indexOf(previous ?? '')) + 1;
}

/** Every cluster's deploy order, merged. */
export function moduleOrder(clusters: readonly ClusterState[]): string[] {
  const order: string[] = [];
  const placed = new Set<string>();
  const removed = new Set<string>();
  for (const { cells } of clusters) {
    const isFirst = !order.length;
    let previous: string | null = null;
    for (const { module, state } of cells) {
      if (state === 'removed') {
        removed.add(module);
        continue;
      }
      if (!placed.has(module)) {
        order.splice(isFirst ? order.length : placeOf(module, previous, order), 0, module);
        placed.add(module);
      }
      previous = module;
    }
  }
  return [...order, ...[...removed].filter((module) => !placed.has(module)).sort(compareText)];
}

/** Blank means "not part of this cluster", which we can't say of one with no list that was never read. */
function cellIfUntold({ spec, observedAt, cells: [base] }: ClusterState, module: string): Cell | null {
  return base && spec.modules === null && observedAt === null ? { ...base, module, good: null, latest: null } : null;
}

export function standsOut(cell: Cell | null, { observedAt }: ClusterState): boolean {
  const tone = cell && toneOf(cell);
  // A cluster that was never read would keep every row.
  return tone === 'unknown' ? observedAt !== null : tone !== null && tone !== 'ok' && tone !== 'removed';
}

/** Modules by clusters, as the filters leave them. */
export function gridOf(clusters: readonly ClusterState[], filter: GridFilter): Grid {
  const columns = clustersLike(clusters, filter);
  const byModule = new Map(
    moduleOrder(columns).map((module) => [module, columns.map((column) => cellIfUntold(column, module))]),
  );
  columns.forEach(({ cells }, column) => {
    for (const cell of cells) (byModule.get(cell.module) ?? [])[column] = cell;
  });
  const all = [...byModule].map(([module, cells]) => ({ module, cells }));
  const isRemoved = ({ cells }: GridRow): boolean => cells.every((cell) => !cell || cell.state === 'removed');
  const rows = all
    .filter((row) => (filter.module ? row.module === filter.module : filter.removed || !isRemoved(row)))
    .filter(
      ({ module, cells }) =>
        !filter.differences ||
        filter.differing?.has(module) ||
        columns.some((column, n) => standsOut(cells[n] ?? null, column)),
    );
  return {
    columns,
    rows,
    modules: [...byModule.keys()],
    removed: filter.module || filter.differences ? 0 : all.filter(isRemoved).length,
  };
}

/** The clusters that the filters leave, with only the problems that may concern the module. */
export function narrowed(fleet: Fleet, filter: GridFilter): Fleet {
  const { module } = filter;
  const clusters = clustersLike(fleet.clusters, filter).map((cluster) => {
    if (!module) return cluster;
    const latest = cluster.cells.find((cell) => cell.module === module)?.latest;
    const concerns = ({ run, step }: { run: Run; step: string }): boolean =>
      step === module || (run.id === latest?.runId && latest.status !== 'completed');
    return {
      ...cluster,
      failures: cluster.failures.filter(
        (one) => concerns(one) || one.step === DEPLOY || one.notReached.includes(module),
      ),
      inFlight: cluster.inFlight.filter((one) => concerns(one) || one.run.kind === 'deploy'),
      findings: cluster.findings.filter(({ modules }) => !modules.length || modules.includes(module)),
    };
  });
  return { ...fleet, clusters };
}

/** Lower for a cluster that needs a look sooner. */
export function urgencyOf(cluster: ClusterState): number {
  const troubles = [
    () => cluster.failures.length > 0,
    () => cluster.findings.some(({ urgent }) => urgent),
    () => cluster.inFlight.some(({ state }) => state === 'stale'),
    () => isLost(cluster.access),
    () => cluster.inFlight.length > 0,
    () => cluster.cells.some((cell) => standsOut(cell, cluster)),
  ];
  const worst = troubles.findIndex((holds) => holds());
  return worst < 0 ? Infinity : worst;
}
