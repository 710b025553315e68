import { z } from 'zod';
import { fleetQuery, switchParam } from '@/lib/core/api/query';
import { isSeen } from '@/lib/core/catalogue/cluster';
import { type CellDisplay, displayOf, legendOf, toneOf } from '@/lib/core/display/cell-display';
import { type FreshnessDisplay, freshnessDisplayOf } from '@/lib/core/display/freshness';
import { type Tone, TONES } from '@/lib/core/document/status-words';
import type { FleetNeeds, Site, Warnings } from '@/lib/core/feature/feature';
import { inBaselineOrder } from '@/lib/core/fleet/drift';
import type { Cell, ClusterState, Fleet } from '@/lib/core/fleet/fleet';
import { counted } from '@/lib/core/text/words';
import { fold, type Folding, type Slot } from './folding';
import { type Grid, type GridRow, standsOut } from './grid';
import type { ParityNeeds, RowVerdict, RowVerdicts } from './parity';

export interface OrderedRows {
  rows: GridRow[];
  /** How many of them, from the top, need a look. */
  needingLook: number;
}

/**
 * The rows that the answer names, others that need a look, then the rest, each in deploy order.
 * In a large fleet nearly every row differs somewhere, so
 * `worstFirst` ranks them by their worst cell.
 */
export function orderRows({ columns, rows }: Grid, worstFirst: boolean, verdicts?: RowVerdicts): OrderedRows {
  const worstOf = ({ cells }: GridRow): number =>
    columns.reduce<number>((worst, column, n) => {
      const cell = cells[n];
      if (!cell || !standsOut(cell, column)) return worst;
      return Math.min(worst, worstFirst ? TONES.indexOf(toneOf(cell)) : 0);
    }, TONES.length);
  const rankOf = (row: GridRow): number => {
    const verdict = verdicts?.get(row.module);
    if (worstFirst)
      return Math.min(worstOf(row), verdict ? TONES.indexOf('differs') - Number(verdict.named) / 2 : Infinity);
    return verdict ? -Number(verdict.named) : worstOf(row);
  };
  const ranked = rows.map((row) => ({ row, rank: rankOf(row) })).sort((a, b) => a.rank - b.rank);
  return { rows: ranked.map(({ row }) => row), needingLook: ranked.filter(({ rank }) => rank < TONES.length).length };
}

export interface MatrixNeeds extends FleetNeeds, ParityNeeds {
  warnings: Warnings;
  site: Site;
  settings: () => { staleAfter: number };
}

export const matrixQuery = z.object({
  environment: z.string().optional(),
  cluster: z.string().optional().describe("Part of a cluster's id."),
  module: z.string().optional(),
  ...fleetQuery.shape,
  differences: switchParam.describe('1 for only the modules that differ or need a look.'),
  removed: switchParam.describe('1 to include the modules that are no longer configured anywhere.'),
  wall: switchParam.describe('1 for a wall screen: of many modules, only those that need a look.'),
  page: z.coerce.number('is no page number').int('is no page number').min(1, 'is no page number').default(1),
});

export type MatrixQuery = z.output<typeof matrixQuery>;

export type MatrixColumn =
  | {
      kind: 'cluster';
      environment: string;
      id: string;
      freshness: FreshnessDisplay;
      reason: string | null;
      baseline: boolean;
    }
  | { kind: 'summary'; environment: string; clusters: number; unseen: number };

export type MatrixCell =
  | ({ kind: 'cell'; runId: string | null; baseline: string | null; isBaseline: boolean } & CellDisplay)
  | { kind: 'summary'; counts: { tone: Tone; count: number }[] };

export type CellOf<Kind> = Extract<MatrixCell, { kind: Kind }>;

/** The table itself. */
export interface MatrixView extends Pick<Folding, 'paging' | 'problemsFirst'> {
  /** The moment that its links keep. Null for that of its page. */
  at: string | null;
  /** What the cells are compared with, where it has their module: a cluster, or main. */
  baseline: string | null;
  columns: MatrixColumn[];
  rows: { module: string; verdict?: RowVerdict; cells: (MatrixCell | null)[] }[];
  /** How many rows, from the top, need a look. */
  needingLook: number;
  /** How many clusters the filters leave. */
  clusterCount: number;
  removed: number;
  /** What a wall screen says of the rows that it has no room for. */
  leftOut: string | null;
  legend: ReturnType<typeof legendOf>;
}

function columnOf(slot: Slot, grid: Grid, fleet: Fleet, first: string | null): MatrixColumn {
  if ('environment' in slot) {
    const unseen = slot.clusters.filter((n) => !isSeen(grid.columns[n] as ClusterState, fleet)).length;
    return { kind: 'summary', environment: slot.environment, clusters: slot.clusters.length, unseen };
  }
  const cluster = grid.columns[slot.cluster] as ClusterState;
  const { id, environment, reason } = cluster;
  return {
    kind: 'cluster',
    environment,
    id,
    freshness: freshnessDisplayOf(cluster, fleet),
    reason,
    baseline: id === first,
  };
}

function cellOf(slot: Slot, cells: (Cell | null)[], grid: Grid, fleet: Fleet): MatrixCell | null {
  if ('cluster' in slot) {
    const cell = cells[slot.cluster];
    if (!cell) return null;
    const runId = cell.state === 'unknown' ? null : (cell.latest?.runId ?? null);
    const isBaseline = cell.drift === 'baseline';
    return { kind: 'cell', runId, baseline: cell.baseline, isBaseline, ...displayOf(cell, fleet.asOf) };
  }
  const counts = new Map<Tone, number>();
  for (const n of slot.clusters) {
    const cell = cells[n];
    if (!cell) continue;
    // A summary has no room to date a cluster that we have lost, so it must not count as matching.
    const tone = toneOf(cell);
    const counted = tone === 'ok' && !isSeen(grid.columns[n] as ClusterState, fleet) ? 'unknown' : tone;
    counts.set(counted, (counts.get(counted) ?? 0) + 1);
  }
  const present = TONES.filter((tone) => counts.has(tone)).map((tone) => ({ tone, count: counts.get(tone) ?? 0 }));
  return present.length ? { kind: 'summary', counts: present } : null;
}

/** The first cluster that can give a baseline. */
export function defaultBaselineOf({ clusters }: Fleet): string | null {
  return inBaselineOrder(clusters).find(({ cells }) => cells.some(({ good }) => good))?.id ?? null;
}

/** A wall shows every row of a small fleet up to `all`, and otherwise at most `troubled`, so that it reads from afar. */
const WALL_ROWS = { all: 24, troubled: 12 };

function leftOutWords(modules: number, troubled: number): string | null {
  const calm = modules - troubled;
  const parts = [
    troubled > 0 && `${counted(troubled, 'more module needs', 'more modules need')} a look.`,
    calm > 0 && `No problem seen in ${counted(calm, 'other module')}.`,
  ];
  return parts.filter(Boolean).join(' ') || null;
}

export function matrixView(
  fleet: Fleet,
  grid: Grid,
  query: Partial<MatrixQuery>,
  staleAfter: number,
  verdicts?: RowVerdicts,
): MatrixView {
  const unfolded = !query.wall && Boolean(query.environment ?? query.cluster);
  const { slots, ...folding } = fold(grid.columns, { page: 1, ...query, unfolded });
  const { rows: all, needingLook } = orderRows(grid, folding.problemsFirst, verdicts);
  const isCut = query.wall && !query.module && (folding.problemsFirst || all.length > WALL_ROWS.all);
  const rows = isCut ? all.slice(0, Math.min(needingLook, WALL_ROWS.troubled)) : all;
  const first = query.baseline ?? defaultBaselineOf(fleet);
  const firstIsShown = slots.some((slot) => 'cluster' in slot && grid.columns[slot.cluster]?.id === first);
  return {
    at: null,
    baseline: first,
    columns: slots.map((slot) => columnOf(slot, grid, fleet, first)),
    needingLook,
    rows: rows.map(({ module, cells }) => ({
      module,
      verdict: verdicts?.get(module),
      cells: slots.map((slot) => cellOf(slot, cells, grid, fleet)),
    })),
    ...folding,
    clusterCount: grid.columns.length,
    removed: query.wall ? 0 : grid.removed,
    leftOut: isCut ? leftOutWords(all.length - rows.length, needingLook - rows.length) : null,
    legend: legendOf(
      rows.flatMap(({ cells }) => cells),
      staleAfter,
      firstIsShown ? null : first,
    ),
  };
}
