import { EXPORT_PATIENCE_MS, SCRIPT_PATIENCE_MS, whenAnswered } from '@/lib/adapters/git/when-answered';
import { deployerOf, type Run } from '@/lib/core/audit-log/run';
import { sumOf } from '@/lib/core/collections/sum';
import type { StorySection } from '@/lib/core/display/story';
import type { RichText } from '@/lib/core/document/rich-text';
import type { Site } from '@/lib/core/feature/feature';
import type { FleetNeeds } from '@/lib/core/feature/fleet-store';
import type { Cell } from '@/lib/core/fleet/fleet';
import { shortCommit } from '@/lib/core/git/commit';
import { runPath } from '@/lib/core/pages/links';
import type { Exportable, Sheet } from '@/lib/core/report/export-types';
import { laidOut, sheetOf, type Taken, taken } from '@/lib/core/report/exportable';
import { filtersOf } from '@/lib/core/report/filters';
import type { Panel, Picture } from '@/lib/core/report/picture';
import { EMPHASIS, piecesOf } from '@/lib/core/report/pieces';
import { type Block, reportOf, section, sentences } from '@/lib/core/report/report';
import type { Columns } from '@/lib/core/report/sheets';
import { sectionBlocks, sectionPanel } from '@/lib/core/report/story';
import { shippedBy, type ShippedStep } from '@/lib/core/shipped/shipment';
import { commitsCell } from '@/lib/core/shipped/summary';
import { counted, listed } from '@/lib/core/text/words';
import { formatUtc, isoTime } from '@/lib/core/time/time';
import type { CellChange } from './cells';
import { changesQuery, readPeriod, runsIn } from './period';
import type { Move, RunChange } from './run-changes';
import { type ChangesData, changesView } from './view';

const MOST_RUNS_PICTURED = 8;
const MOST_CELLS_PICTURED = 60;
const MOST_ALIKE_NAMED = 12;
const CELL_COLUMNS = ['Cluster', 'Module', 'Before', 'After'];

type Needs = FleetNeeds & { site: Site };

function moveLine({ modules, status, from, to, again }: Move): RichText {
  const before: RichText = again ? [] : [from ? { commit: from } : 'no record', ' → '];
  const outcome: RichText = status === 'completed' ? [] : [' ', { status }];
  return [{ strong: modules.join(', ') }, ': ', ...before, { commit: to }, again ? ' again' : '', ...outcome];
}

function alikeLines({ alike }: RunChange): RichText[] {
  const first = alike.at(-1);
  if (!first) return [];
  const where = listed([...new Set(alike.map(({ cluster }) => cluster))], MOST_ALIKE_NAMED);
  return [[`The same ran ${counted(alike.length, 'time')} before, from `, { time: first.startedAt }, `, on ${where}.`]];
}

function sectionOf(run: RunChange): StorySection {
  const { id, subject, cluster, status, startedAt, user, moves, lines } = run;
  return {
    title: `${subject} on ${cluster}`,
    place: 'detail',
    opening: [{ status, href: runPath(id) }, ' · began ', { time: startedAt }, `, by ${user}`],
    entries: [...moves.map(moveLine), ...lines, ...alikeLines(run)].map((text) => ({ text })),
  };
}

function sideWords(cell: Cell | null): RichText {
  if (!cell?.latest) return ['no record'];
  const { state, latest, good } = cell;
  const lastGood: RichText =
    good && latest.status !== 'completed' ? [', last good ', { code: shortCommit(good.commit) }] : [];
  return [{ code: shortCommit(latest.commit) }, ...(state === 'ok' ? [] : [' ', { strong: state }]), ...lastGood];
}

function cellRow({ cluster, module, before, after }: CellChange): RichText[] {
  return [[cluster], [module], sideWords(before), sideWords(after)];
}

const leftOut = (total: number, shown: number): string[] =>
  shown < total ? [`These are the first ${shown} of ${total}.`] : [];

function changesPicture({ view, snapshot }: Taken<ChangesData>): Picture {
  const [runs, cells] = [
    view.runs?.slice(0, MOST_RUNS_PICTURED) ?? [],
    view.cells?.slice(0, MOST_CELLS_PICTURED) ?? [],
  ];
  const table: Panel = {
    kind: 'table',
    columns: CELL_COLUMNS.map((text) => ({ head: { line: [{ text, strong: true }] }, grow: 1 })),
    rows: cells.map((change) => ({
      cells: cellRow(change).map((phrase) => ({
        line: piecesOf(phrase),
        fill: EMPHASIS[change.after?.state ?? '']?.fill,
      })),
    })),
  };
  return {
    snapshot,
    aside: `From ${formatUtc(view.from)}`,
    panels: [
      ...(view.unrecorded ? [sectionPanel(view.unrecorded)] : []),
      ...(cells.length ? [table] : runs.map((run) => sectionPanel(sectionOf(run)))),
    ],
    legend: [[{ text: 'Each module is held against its last good version before.' }]],
    notes: [...leftOut(view.total, sumOf(runs, ({ alike }) => alike.length + 1) + cells.length), ...view.redeployed],
  };
}

/** An incident doc reads from the first event to the last. */
function changesReport({ view, snapshot, url }: Taken<ChangesData>): Block[] {
  const [runs, cells] = [view.runs ?? [], view.cells ?? []];
  return reportOf(snapshot, [
    ...(view.unrecorded ? sectionBlocks(view.unrecorded, url) : []),
    ...runs.toReversed().flatMap((run) => sectionBlocks(sectionOf(run), url)),
    ...section('Cells that differ', ...(cells.length ? [{ columns: CELL_COLUMNS, rows: cells.map(cellRow) }] : [])),
    ...sentences([...leftOut(view.total, view.shown), ...view.redeployed]),
  ]);
}

async function takeChanges(needs: Needs, params: URLSearchParams): Promise<Taken<ChangesData>> {
  const view = await whenAnswered(needs.repository, () => changesView(needs, params), EXPORT_PATIENCE_MS);
  const { words, query } = filtersOf('changes', params);
  const filters = [...words, `from ${formatUtc(view.from)}`];
  const own = {
    title: 'Changes',
    heading: view.heading,
    lead: view.lead,
    filters,
    unseen: view.gaps.concat(view.liveNote ?? []),
  };
  return taken(needs.site, view, { ...own, path: '/changes', query });
}

const STEP_COLUMNS: Columns<{ run: Run; step: ShippedStep }> = {
  run_started_at: ({ run }) => isoTime(run.startedAt),
  cluster: ({ run }) => run.cluster,
  module: ({ step }) => step.module,
  status: ({ step }) => step.status,
  change: ({ step }) => step.change,
  from: ({ step }) => step.from,
  to: ({ step }) => step.to,
  commits: ({ step }) => commitsCell([step]),
  keys: ({ step }) => step.keys.map(({ key }) => key).join(' '),
  new_runner_image: ({ step }) => step.image?.after,
  user: ({ run }) => deployerOf(run),
  run_id: ({ run }) => run.id,
};

const RUNS_PER_BATCH = 250;

/** A row for each step of each run in the period. */
function changesSheet({ store, repository }: Needs, params: URLSearchParams): Sheet {
  const period = readPeriod(store, params);
  const [moment, runs] = [store.moment(period.at), runsIn(store, period)];
  const rowsOf = (run: Run): { run: Run; step: ShippedStep }[] =>
    shippedBy(run, moment, repository).map((step) => ({ run, step }));
  async function* batches(): AsyncGenerator<ReturnType<typeof rowsOf>> {
    for (let at = 0; at < runs.length; at += RUNS_PER_BATCH) {
      yield await whenAnswered(
        repository,
        () => runs.slice(at, at + RUNS_PER_BATCH).flatMap(rowsOf),
        SCRIPT_PATIENCE_MS,
      );
    }
  }
  return sheetOf(period.to, STEP_COLUMNS, batches());
}

export function changesExport(needs: Needs): Exportable {
  return {
    name: 'changes',
    path: 'changes',
    parameters: changesQuery,
    take: laidOut((params) => takeChanges(needs, params), changesPicture, changesReport),
    sheet: { parameters: changesQuery, take: (params) => changesSheet(needs, params) },
  };
}
