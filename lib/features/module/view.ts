import { cursorOf, readQuery, runsQuery } from '@/lib/core/api/query';
import { TONES } from '@/lib/core/display/cell-display';
import { cellView, type CellView, type CommitInfos, describeAll } from '@/lib/core/display/cell-view';
import { filterOptions } from '@/lib/core/display/filter-options';
import { type FreshnessDisplay, freshnessDisplayOf } from '@/lib/core/display/freshness';
import { foldsOf } from '@/lib/core/display/run-folds';
import { attemptRow, type RunFold, type RunRow } from '@/lib/core/display/run-row';
import { versionsSentence } from '@/lib/core/display/versions-sentence';
import { notFound } from '@/lib/core/errors/request-error';
import type { FleetNeeds } from '@/lib/core/feature/fleet-store';
import type { Seconds } from '@/lib/core/time/time';
import { moduleHeading } from './heading';

const MOST_CLUSTERS = 30;
const RUNS_PER_PAGE = 40;

export interface ModuleView {
  asOf: Seconds;
  past: boolean;
  name: string;
  heading: string;
  summary: string;
  /** In column order, or problems first where there are too many to list. */
  cells: (CellView & { freshness: FreshnessDisplay })[];
  moreClusters: number;
  commits: CommitInfos;
  rows: RunRow[];
  folds: RunFold[];
  next: string | null;
  environments: string[];
}

export function moduleView({ store, repository }: FleetNeeds, params: URLSearchParams): ModuleView {
  const name = params.get('name') ?? '';
  const { at, cursor, environment } = readQuery(runsQuery, params);
  const moment = store.moment(at);
  const { asOf, past } = moment;
  const everywhere = moment.fleet().clusters.flatMap((cluster) => {
    const cell = cluster.cells.find(({ module }) => module === name);
    return cell ? [{ cluster, cell }] : [];
  });
  const { environments, modules } = filterOptions(store.moment());
  if (!everywhere.length && !modules.includes(name)) throw notFound(`There is no module named ${name}.`);
  const cells = everywhere
    .filter(({ cluster }) => !environment || cluster.environment === environment)
    .map(({ cluster, cell }) => ({ ...cellView(cell, asOf), freshness: freshnessDisplayOf(cluster, moment) }));
  if (cells.length > MOST_CLUSTERS) cells.sort((a, b) => TONES.indexOf(a.display.tone) - TONES.indexOf(b.display.tone));
  const shown = cells.slice(0, MOST_CLUSTERS);
  const { runs, next } = moment.runs({ module: name, environment, limit: RUNS_PER_PAGE, after: cursor });
  const rows = runs
    .flatMap((run) =>
      run.attempts.filter(({ module }) => module === name).map((one) => attemptRow(run, one, moment, repository)),
    )
    .sort((a, b) => b.startedAt - a.startedAt);
  return {
    ...{ asOf, past, name, environments },
    heading: moduleHeading(name, cells),
    summary: versionsSentence(cells, 'cluster'),
    cells: shown,
    moreClusters: cells.length - shown.length,
    commits: describeAll(
      repository,
      shown.flatMap(({ good, latest }) => [good, latest]),
    ),
    rows,
    folds: foldsOf(rows),
    next: cursorOf(next),
  };
}
