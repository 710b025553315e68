import { z } from 'zod';
import { fleetQuery, requireBaseline, switchParam } from '@/lib/core/api/query';
import { type AcknowledgedNote, acknowledgedNotes } from '@/lib/core/display/acknowledged-notes';
import { type AttentionCard, attentionCards } from '@/lib/core/display/attention-cards';
import { type CellDisplay, displayOf, legendOf, type Tone, toneOf, TONES } from '@/lib/core/display/cell-display';
import { ciNote } from '@/lib/core/display/ci-note';
import { type FreshnessDisplay, freshnessDisplayOf, freshnessSummary, isSeen } from '@/lib/core/display/freshness';
import { readFilters } from '@/lib/core/display/known-names';
import { liveNote } from '@/lib/core/display/live-note';
import type { Site } from '@/lib/core/feature/feature';
import type { FleetNeeds } from '@/lib/core/feature/fleet-store';
import type { Warnings } from '@/lib/core/feature/warnings';
import type { Cell, ClusterState, Fleet } from '@/lib/core/fleet/fleet';
import { MAIN } from '@/lib/core/git/git-ref';
import type { RichText } from '@/lib/core/document/rich-text';
import type { Seconds } from '@/lib/core/time/time';
import { fold, type Folding, type Slot } from './folding';
import { type Grid, gridOf, moduleOrder } from './grid';
import { attentionHeadline } from './headline';
import { parityHeadline, type ParityNeeds } from './parity';
import { orderRows } from './row-order';

export interface MatrixNeeds extends FleetNeeds, ParityNeeds {
  warnings: Warnings;
  site: Site;
  settings: () => { staleAfter: number };
}

const MOST_CARDS = 24;

export const matrixQuery = fleetQuery.extend({
  environment: z.string().optional(),
  cluster: z.string().optional().describe("Part of a cluster's id."),
  module: z.string().optional(),
  differences: switchParam.describe('1 for only the modules that differ or need a look.'),
  removed: switchParam.describe('1 to include the modules that are no longer configured anywhere.'),
  page: z.coerce.number('is no page number').int('is no page number').min(1, 'is no page number').default(1),
});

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

export interface MatrixView extends Pick<Folding, 'paging' | 'problemsFirst'> {
  asOf: Seconds;
  past: boolean;
  headline: string;
  parity: RichText;
  freshness: string;
  /** Why drift can't say more than `differs`. */
  repositoryNote: string | null;
  ciNote: string | null;
  liveNote: string | null;
  cards: AttentionCard[];
  moreCards: number;
  acknowledged: AcknowledgedNote[];
  /** What the cells are compared with, where it has their module: a cluster, or main. */
  baseline: string | null;
  columns: MatrixColumn[];
  rows: { module: string; cells: (MatrixCell | null)[] }[];
  /** How many rows, from the top, need a look. */
  needingLook: number;
  /** How many clusters the filters leave. */
  clusterCount: number;
  removed: number;
  legend: ReturnType<typeof legendOf>;
  options: { environments: string[]; modules: string[]; clusters: string[]; defaultBaseline: string | null };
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

export function matrixView(needs: MatrixNeeds, params: URLSearchParams): MatrixView {
  const { store, repository, settings } = needs;
  const query = readFilters(store, matrixQuery, params, { clusterByPart: true });
  const moment = store.moment(query.at);
  const chosen = query.baseline && requireBaseline(moment, repository, query.baseline);
  const fleet = moment.fleet(chosen);
  const grid = gridOf(fleet.clusters, query);
  const { slots, ...folding } = fold(grid.columns, { ...query, unfolded: Boolean(query.environment ?? query.cluster) });
  const { rows, needingLook } = orderRows(grid, folding.problemsFirst);
  const defaultBaseline = fleet.clusters.find(({ cells }) => cells.some(({ good }) => good))?.id ?? null;
  const first = chosen || defaultBaseline;
  const firstIsShown = slots.some((slot) => 'cluster' in slot && grid.columns[slot.cluster]?.id === first);
  const narrowed = query.environment ?? query.cluster ?? query.module;
  const cards = attentionCards(fleet.clusters, moment, repository);
  const unexplained = fleet.clusters.some(({ cells }) =>
    cells.some(({ drift, flags }) => drift === 'different' || (drift === 'unknown' && !flags.length)),
  );
  return {
    asOf: fleet.asOf,
    past: fleet.past,
    headline: attentionHeadline(moment, fleet),
    parity: parityHeadline(moment, needs),
    freshness: `${narrowed ? 'Whole fleet: ' : ''}${freshnessSummary(fleet)}`,
    liveNote: liveNote(grid.columns, moment),
    ciNote: ciNote(moment, 'fleet'),
    repositoryNote: unexplained ? repository.status.note : null,
    cards: cards.slice(0, MOST_CARDS),
    acknowledged: acknowledgedNotes(fleet.clusters, moment),
    moreCards: Math.max(0, cards.length - MOST_CARDS),
    baseline: first,
    columns: slots.map((slot) => columnOf(slot, grid, fleet, first)),
    needingLook,
    rows: rows.map(({ module, cells }) => ({ module, cells: slots.map((s) => cellOf(s, cells, grid, fleet)) })),
    ...folding,
    clusterCount: grid.columns.length,
    removed: grid.removed,
    legend: legendOf(grid.columns, settings().staleAfter, firstIsShown ? null : first),
    options: {
      environments: [...new Set(fleet.clusters.map(({ environment }) => environment))],
      modules: grid.columns.length === fleet.clusters.length ? grid.modules : moduleOrder(fleet.clusters),
      clusters: [
        ...(fleet.main && !moment.cluster(MAIN) ? [MAIN] : []),
        ...fleet.clusters.filter(({ observedAt }) => observedAt !== null).map(({ id }) => id),
      ],
      defaultBaseline,
    },
  };
}
