import { EXPORT_PATIENCE_MS, whenAnswered } from '@/lib/adapters/git/when-answered';
import { requireBaseline } from '@/lib/core/api/query';
import { timeOf } from '@/lib/core/audit-log/run';
import { readFilters } from '@/lib/core/display/known-names';
import type { Cell, ClusterState, Fleet } from '@/lib/core/fleet/fleet';
import { runPath } from '@/lib/core/pages/links';
import type { Exportable, Sheet } from '@/lib/core/report/export-types';
import { addressing, laidOut, sheetOf, taken, type Taken } from '@/lib/core/report/exportable';
import { filtersOf } from '@/lib/core/report/filters';
import { type Columns, timeCell } from '@/lib/core/report/sheets';
import { unseenOf } from '@/lib/core/report/unseen';
import { isoTime, type Seconds } from '@/lib/core/time/time';
import { gridOf } from './grid';
import { matrixPicture } from './picture';
import { matrixReport } from './report';
import { type MatrixNeeds, matrixQuery, type MatrixView, matrixView } from './view';

function matrixColumns(asOf: Seconds, url: (path: string) => string): Columns<{ cluster: ClusterState; cell: Cell }> {
  return {
    as_of: () => isoTime(asOf),
    cluster: ({ cluster }) => cluster.id,
    environment: ({ cluster }) => cluster.environment,
    access: ({ cluster }) => cluster.access,
    observed_at: ({ cluster }) => timeCell(cluster.observedAt),
    module: ({ cell }) => cell.module,
    state: ({ cell }) => cell.state,
    drift: ({ cell }) => cell.drift,
    baseline: ({ cell }) => cell.baseline,
    flags: ({ cell }) => cell.flags.join(' '),
    good_commit: ({ cell }) => cell.good?.commit,
    good_branch: ({ cell }) => cell.good?.branch,
    good_user: ({ cell }) => cell.good?.user,
    good_at: ({ cell }) => timeCell(cell.good && timeOf(cell.good)),
    latest_status: ({ cell }) => cell.latest?.status,
    latest_commit: ({ cell }) => cell.latest?.commit,
    latest_branch: ({ cell }) => cell.latest?.branch,
    latest_user: ({ cell }) => cell.latest?.user,
    latest_at: ({ cell }) => timeCell(cell.latest && timeOf(cell.latest)),
    link: ({ cell }) => cell.latest && url(runPath(cell.latest.runId)),
    main_drift: ({ cell }) => cell.main?.drift,
    main_commits: ({ cell }) => cell.main?.commits,
  };
}

/** A line per cell, however the page folds them. */
async function matrixSheet({ store, repository, site }: MatrixNeeds, params: URLSearchParams): Promise<Sheet> {
  const query = readFilters(store, matrixQuery, params, { clusterByPart: true });
  if (query.baseline) requireBaseline(store.moment(query.at), repository, query.baseline);
  const ask = (): Fleet => store.moment(query.at).fleet(query.baseline);
  const { asOf, past, clusters } = await whenAnswered(repository, ask, EXPORT_PATIENCE_MS);
  const { columns, rows } = gridOf(clusters, query);
  const batches = rows.map(({ cells }) =>
    columns.flatMap((cluster, n) => (cells[n] ? [{ cluster, cell: cells[n] }] : [])),
  );
  return sheetOf(asOf, matrixColumns(asOf, addressing(site, { asOf, past })), batches);
}

export async function takeMatrix(needs: MatrixNeeds, params: URLSearchParams): Promise<Taken<MatrixView>> {
  const view = await whenAnswered(needs.repository, () => matrixView(needs, params), EXPORT_PATIENCE_MS);
  const { words, query } = filtersOf('matrix', params);
  // The headline speaks of the whole fleet, whatever the filters leave.
  const fleet = needs.store.moment(view.past ? view.asOf : null).fleet();
  const unseen = unseenOf(fleet.clusters, fleet);
  const own = { title: 'Matrix', heading: view.headline, lead: view.parity, filters: words, unseen };
  return taken(needs.site, view, { ...own, path: '/', query });
}

export function matrixExport(needs: MatrixNeeds): Exportable {
  return {
    name: 'matrix',
    path: 'matrix',
    parameters: matrixQuery,
    take: laidOut((params) => takeMatrix(needs, params), matrixPicture, matrixReport),
    sheet: { parameters: matrixQuery, take: (params) => matrixSheet(needs, params) },
  };
}
