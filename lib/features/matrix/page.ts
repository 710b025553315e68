import { z } from 'zod';
import { readQuery, requireBaseline, switchParam } from '@/lib/core/api/query';
import { timeOf } from '@/lib/core/audit-log/run';
import { freshnessSummary } from '@/lib/core/display/freshness';
import { problemsBlock } from '@/lib/core/display/problems-block';
import { unseenOf } from '@/lib/core/display/unseen';
import { ciNote, liveNote } from '@/lib/core/display/witness-notes';
import { type Block, underLead } from '@/lib/core/document/document';
import { definePage, type Page } from '@/lib/core/document/page';
import { type Columns, sheetOf, timeCell } from '@/lib/core/document/sheet';
import { badRequest } from '@/lib/core/errors/errors';
import type { Cell, ClusterState } from '@/lib/core/fleet/fleet';
import { FleetMoment } from '@/lib/core/fleet/fleet-moment';
import { namedAlone, namedWithBaselines, orAllForCards } from '@/lib/core/fleet/named-clusters';
import { MAIN } from '@/lib/core/git/git-ref';
import { runPath } from '@/lib/core/pages/links';
import { terminalText } from '@/lib/core/text/outside-text';
import { formatUtc, isoTime, type Seconds } from '@/lib/core/time/time';
import { checkFailures } from './check';
import { type GridFilter, gridOf, moduleOrder, narrowed } from './grid';
import { attentionHeadline, cellHeadline } from './headline';
import { matrixBlock } from './paper';
import { parityOf } from './parity';
import { defaultBaselineOf, type MatrixNeeds, type MatrixQuery, matrixQuery, matrixView } from './view';

const MOST_CARDS = 24;

const checkFlags = z.object({
  check: switchParam.describe('Exit with 1 on any problem above the matrix, or an unreadable source.'),
  strict: switchParam.describe('With --check, also on a degraded cell.'),
});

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

/** The table alone, for another page. Its rows are in deploy order, so that two moments can be held side by side. */
export function matrixExcerpt({ store, settings }: MatrixNeeds, at: Seconds | null, scope: GridFilter): Block {
  const fleet = store.moment(at).fleet();
  const grid = gridOf(fleet.clusters, { environment: scope.environment, cluster: scope.cluster });
  const view = matrixView(fleet, grid, scope, settings().staleAfter);
  const rows = view.rows.toSorted((a, b) => grid.modules.indexOf(a.module) - grid.modules.indexOf(b.module));
  return matrixBlock({ ...view, rows, needingLook: 0, removed: 0, at: at === null ? null : isoTime(at) });
}

export function matrixPage(needs: MatrixNeeds): Page {
  const { repository, settings } = needs;
  const baselineOf = ({ baseline }: MatrixQuery, moment: FleetMoment): string | undefined =>
    baseline && requireBaseline(moment, repository, baseline);
  return definePage({
    name: 'matrix',
    path: '/',
    summary: 'What runs where, what needs attention, and whether prod matches staging',
    query: matrixQuery,
    filters: {
      cluster: { control: 'text', words: 'clusters named like {}' },
      baseline: { label: 'Baseline', control: 'select' },
      differences: { label: 'Only differences', control: 'toggle', words: 'only differences' },
      removed: { words: 'with modules that are no longer configured' },
      page: { words: null },
    },
    command: {
      name: 'status',
      json: '/api/v1/fleet',
      fixed: { removed: '1', wall: '0' },
      flags: checkFlags,
      needs(query, moment) {
        const ids = namedWithBaselines(query, moment);
        return query.module && namedAlone(query, moment)?.length === 1 ? ids : orAllForCards(query, moment, ids);
      },
      outcome(query, moment, flags) {
        const { check, strict } = readQuery(checkFlags, flags);
        if (strict && !check) throw badRequest('--strict widens --check. Give both.');
        const causes = check ? checkFailures(moment, needs, strict, query) : [];
        return causes.length
          ? { exitCode: 1, complaint: terminalText(['The check failed:', ...causes.map((cause) => `  ${cause}`)]) }
          : {};
      },
    },
    document(query, { moment, command }) {
      const baseline = baselineOf(query, moment);
      const whole = moment.fleet(baseline);
      const fleet = command ? narrowed(whole, query) : whole;
      const { clusters } = fleet;
      // A command for one cluster or module may have left the others unread.
      const parity = command && (query.cluster ?? query.module) ? null : parityOf(moment, needs);
      const grid = gridOf(clusters, { ...query, differing: parity?.verdicts });
      const view = matrixView(whole, grid, { ...query, baseline }, settings().staleAfter, parity?.verdicts);
      const unexplained = clusters.some(({ cells }) =>
        cells.some(({ drift, flags }) => drift === 'different' || (drift === 'unknown' && !flags.length)),
      );
      const [heading, first] = [attentionHeadline(moment, fleet), defaultBaselineOf(fleet)];
      const one = command ? cellHeadline(grid, query) : null;
      const problems = problemsBlock(clusters, moment, repository);
      // One cell's answer only names the problems around it.
      const cards = one ? problems.cards.map((card) => ({ ...card, lines: [], todo: [] })) : problems.cards;
      const baselines = [
        ...(fleet.main && !moment.cluster(MAIN) ? [MAIN] : []),
        ...clusters.flatMap(({ id, observedAt }) => (observedAt === null || id === first ? [] : id)),
      ];
      return {
        title: 'Matrix',
        tab: fleet.past ? `Matrix at ${formatUtc(fleet.asOf)}` : `Matrix: ${heading}`,
        heading: one ?? heading,
        lead: parity?.answer,
        leadMark: parity?.mark,
        aside: `${!command && (query.environment ?? query.cluster ?? query.module) ? 'Whole fleet: ' : ''}${freshnessSummary(fleet)}`,
        blocks: [
          ...underLead(parity?.remark),
          { ...problems, cards, most: MOST_CARDS, banner: true },
          matrixBlock(view, command && query.differences ? view.rows.length : undefined),
        ],
        notes: query.wall
          ? []
          : [unexplained && repository.status.note, liveNote(grid.columns, moment), ciNote(moment, 'fleet')],
        // A page's heading speaks of the whole fleet, whatever the filters leave.
        unseen: unseenOf(clusters, fleet),
        filters: {
          cluster: view.problemsFirst || query.cluster ? {} : { control: 'hidden' },
          module: { options: grid.columns.length === clusters.length ? grid.modules : moduleOrder(clusters) },
          baseline: { options: baselines, none: first ?? 'None' },
        },
      };
    },
    sheet(query, { moment, url }) {
      const differing = query.differences ? parityOf(moment, needs).verdicts : undefined;
      const { columns, rows } = gridOf(moment.fleet(baselineOf(query, moment)).clusters, { ...query, differing });
      const batches = rows.map(({ cells }) =>
        columns.flatMap((cluster, n) => (cells[n] ? [{ cluster, cell: cells[n] }] : [])),
      );
      return sheetOf(matrixColumns(moment.asOf, url), batches);
    },
  });
}
