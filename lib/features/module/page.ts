import { z } from 'zod';
import { cursorOf, runsQuery } from '@/lib/core/api/query';
import { baselineSentence } from '@/lib/core/display/baseline-sentence';
import { troubleOf } from '@/lib/core/display/cell-display';
import { cellTable } from '@/lib/core/display/cell-table';
import { filterOptions } from '@/lib/core/display/filter-options';
import { foldsOf } from '@/lib/core/display/run-folds';
import { attemptRow } from '@/lib/core/display/run-row';
import { runTable } from '@/lib/core/display/run-table';
import { unseenOf } from '@/lib/core/display/unseen';
import { section } from '@/lib/core/document/document';
import { definePage, type Page } from '@/lib/core/document/page';
import { notFound } from '@/lib/core/errors/errors';
import type { FleetNeeds } from '@/lib/core/feature/feature';
import type { Cell } from '@/lib/core/fleet/fleet';
import { withQuery } from '@/lib/core/pages/links';
import { didYouMean } from '@/lib/core/text/alike';
import { listed, spelled } from '@/lib/core/text/words';
import type { FleetVersions } from '@/lib/core/versions/fleet-versions';

const RUNS_PER_PAGE = 40;

/** Worst first. */
const NEWS = [
  ['failed', 'failed on'],
  ['broken', 'is broken on'],
  ['degraded', 'is degraded on'],
  ['stale', 'is stale on'],
  ['running', 'is being deployed to'],
] as const;

/** The one sentence on top of a module's page. */
function moduleHeading(module: string, cells: Cell[]): string {
  const where = (holds: (cell: Cell) => boolean): string | null => {
    const ids = cells.filter(holds).map(({ cluster }) => cluster);
    return ids.length > 1 ? spelled(ids.length, 'cluster') : (ids[0] ?? null);
  };
  const news = NEWS.flatMap(([kind, verb]) => {
    const places = where((cell) => cell.state === kind || troubleOf(cell) === kind);
    return places ? `${verb} ${places}` : [];
  });
  if (news.length) return `${module} ${listed(news)}.`;
  const completed = where(({ state }) => state === 'ok');
  if (completed) return `${module} last completed on ${completed}.`;
  if (cells.every(({ state }) => state === 'removed')) return `${module} is no longer configured here.`;
  return `No deploy of ${module} is on record here.`;
}

export function modulePage({ store, repository, versions }: FleetNeeds & { versions: FleetVersions }): Page {
  return definePage({
    name: 'module',
    path: '/modules/{name}',
    summary: 'Where one module runs, at which version, and its history',
    query: runsQuery.pick({ environment: true, cursor: true, at: true }).extend({ name: z.string() }),
    document({ name, environment, cursor }, { moment }) {
      const everywhere = moment
        .fleet()
        .clusters.flatMap((cluster) =>
          cluster.cells.flatMap((cell) => (cell.module === name ? { cluster, cell } : [])),
        );
      const { modules } = filterOptions(store.moment());
      if (!everywhere.length && !modules.includes(name))
        throw notFound(`There is no module named ${name}.${didYouMean(name, modules)}`);
      const placed = everywhere.filter(({ cluster }) => !environment || cluster.environment === environment);
      const cells = placed.map(({ cell }) => cell);
      const { runs, next } = moment.runs({ module: name, environment, limit: RUNS_PER_PAGE, after: cursor });
      const rows = runs
        .flatMap((run) =>
          run.attempts.filter(({ module }) => module === name).map((one) => attemptRow(run, one, moment, repository)),
        )
        .sort((a, b) => b.startedAt - a.startedAt);
      const timeline = {
        href: withQuery('/timeline', { module: name, environment }),
        label: 'On the timeline, with any gaps',
      };
      return {
        title: `Module ${name}`,
        heading: moduleHeading(name, cells),
        lead: [baselineSentence(cells, 'cluster', versions, moment)],
        blocks: [
          section('Where it runs', {
            ...cellTable('Cluster', placed, moment, repository),
            empty: 'It is not part of any cluster here.',
          }),
          section(
            { title: 'Its history everywhere', aside: [timeline] },
            runTable(rows, { folds: foldsOf(rows), empty: `No deploy of ${name} is on record here.` }),
          ),
        ],
        next: cursorOf(next),
        unseen: unseenOf(
          placed.map(({ cluster }) => cluster),
          moment,
        ),
      };
    },
  });
}
