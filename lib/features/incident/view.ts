import { gapNotes, gapSentences, gapsWithin } from '@/lib/core/audit-log/gaps';
import { isFailure } from '@/lib/core/audit-log/run';
import { ciNote } from '@/lib/core/display/ci-note';
import { filterOptions, type FilterOptions } from '@/lib/core/display/filter-options';
import type { StoryTable } from '@/lib/core/display/story-table';
import type { FleetNeeds } from '@/lib/core/feature/fleet-store';
import { byHandSentence, unrecordedIn } from '@/lib/core/fleet/unrecorded';
import { RUN_COLUMNS } from '@/lib/core/report/page-tables';
import type { RichText } from '@/lib/core/document/rich-text';
import { counted } from '@/lib/core/text/words';
import { DAY, formatUtc, isoTime, type Seconds } from '@/lib/core/time/time';
import { deployedRows, mostTelling, shippedRows } from './deployed';
import { endOf, failedTests, FAILURE_COLUMNS, failureRow, type KeptDiagnosis } from './failures';
import { incidentHeading, incidentLead } from './headline';
import { notWatchedNote, UNRECORDED_COLUMNS, unrecordedRow } from './unrecorded';
import { type IncidentWindow, readWindow } from './window';

/** Each is compared with what ran before it. */
const MOST_RUNS = 600;
const MOST_ROWS = 60;
const MOST_GAPS = 6;

/** `Matrix` is whatever the matrix's own page lays out. */
export interface IncidentNeeds<Matrix> extends FleetNeeds {
  keptDiagnosis: KeptDiagnosis;
  matrixAt: (at: Seconds | null, scope: IncidentWindow['scope']) => Matrix;
}

export interface IncidentView<Matrix> {
  asOf: Seconds;
  past: boolean;
  /** The window as it was taken, for a link that must show the same. */
  window: { from: string; to: string };
  heading: string;
  lead: RichText;
  tables: StoryTable[];
  matrices: { title: string; matrix: Matrix }[];
  /** What is left out, or can't be told. */
  notes: string[];
  options: Pick<FilterOptions, 'environments' | 'clusters'>;
}

/** Of too many, the last. */
function tableOf(title: string, columns: string[], rows: StoryTable['rows']): StoryTable {
  return { title, columns, rows: rows.slice(-MOST_ROWS) };
}

export function incidentView<Matrix>(needs: IncidentNeeds<Matrix>, params: URLSearchParams): IncidentView<Matrix> {
  const { store, repository } = needs;
  const window = readWindow(store, params);
  const { from, to, moment, scope, clusters } = window;
  const runs = moment.runs({ ...scope, from, to, range: window.range, limit: Infinity }).runs.toReversed();
  const deploys = runs.filter(({ extent }) => extent !== 'nothing');
  // Tests may fail in the window although their deploy ended before it.
  const tested = moment
    .runs({ ...scope, from: from - DAY, to, limit: Infinity })
    .runs.filter((run) => failedTests(run).length > 0 && from <= endOf(run) && endOf(run) <= to);
  const unfinished = runs.filter((run) => !['completed', 'running'].includes(run.status) && endOf(run) <= to);
  const troubled = [...unfinished, ...tested].sort((a, b) => endOf(a) - endOf(b));
  const failures = troubled
    .slice(-4 * MOST_ROWS)
    .map((run) => failureRow(run, moment, needs.keptDiagnosis))
    .filter((row) => row !== null);
  const unrecorded = unrecordedIn(moment, clusters, window);
  const unrecordedRows = (byHand: boolean): StoryTable['rows'] =>
    unrecorded.filter((one) => one.byHand === byHand).map((one) => unrecordedRow(one, window));
  const told = mostTelling(deploys, MOST_RUNS, (run) => run);
  const deployed = deployedRows(told, window, needs, MOST_ROWS);
  const whole: [string, string[], StoryTable['rows']][] = [
    ['What failed, and why', FAILURE_COLUMNS, failures],
    ['What changed by hand', UNRECORDED_COLUMNS, unrecordedRows(true)],
    ['What else was wrong in the clusters', UNRECORDED_COLUMNS, unrecordedRows(false)],
    ['What was deployed', RUN_COLUMNS, deployed.rows],
    ['What that shipped', ['Commit', 'Modules', 'Where'], shippedRows(told, window, needs)],
  ];
  const tables = whole.map((parts) => tableOf(...parts));

  const end = to === moment.asOf && !moment.past ? null : to;
  const ends = [store.moment(from), store.moment(end)];
  const unwatched = clusters.filter((id) =>
    ends.some((each) => !each.reading(id)?.checked.includes('changed-by-hand')),
  );
  const gaps = gapSentences(gapNotes(gapsWithin(moment.gaps(scope), window), to));
  const isCut = deploys.length > told.length || deployed.isCut || whole.some(([, , all]) => all.length > MOST_ROWS);
  const counts = {
    deploys,
    failed: deploys.filter((run) => isFailure(run) && endOf(run) <= to),
    testsFailed: [...new Set(tested.map(({ cluster }) => cluster))],
  };
  const { environments, clusters: names } = filterOptions(moment);
  return {
    asOf: moment.asOf,
    past: moment.past,
    window: { from: isoTime(from), to: isoTime(to) },
    heading: incidentHeading(counts) + byHandSentence(unrecorded, from),
    lead: incidentLead(window, counts, gaps.length > 0),
    tables: tables.filter((table) => table.rows.length > 0),
    matrices: [
      { title: `The matrix before, at ${formatUtc(from)}`, matrix: needs.matrixAt(from, scope) },
      { title: `The matrix after, at ${formatUtc(to)}`, matrix: needs.matrixAt(end, scope) },
    ],
    notes: [
      isCut &&
        `The tables stop at ${MOST_ROWS} rows and ${MOST_RUNS} deploys. Choose a shorter window, an environment or a cluster for the rest.`,
      notWatchedNote(unwatched, clusters),
      deploys.length > 0 &&
        !repository.facts &&
        `What the deploys shipped can't be told. ${repository.status.note ?? ''}`,
      repository.busy && "Git hasn't answered yet, so more may have been shipped.",
      ciNote(moment, 'runs'),
      ...gaps.slice(0, MOST_GAPS),
      gaps.length > MOST_GAPS && `History has ${counted(gaps.length - MOST_GAPS, 'more gap')}.`,
    ].flatMap((note) => note || []),
    options: { environments, clusters: names },
  };
}
