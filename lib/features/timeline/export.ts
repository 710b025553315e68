import { EXPORT_PATIENCE_MS, whenAnswered } from '@/lib/adapters/git/when-answered';
import { readQuery } from '@/lib/core/api/query';
import { RUN_STATUSES } from '@/lib/core/audit-log/run';
import { topByRank } from '@/lib/core/collections/top-by-rank';
import { aboutRun, type RunRow } from '@/lib/core/display/run-row';
import { glyphOf } from '@/lib/core/display/status-words';
import type { Site } from '@/lib/core/feature/feature';
import type { FleetNeeds } from '@/lib/core/feature/fleet-store';
import { followUpWords } from '@/lib/core/fleet/follow-up';
import { shortCommit } from '@/lib/core/git/commit';
import { isSideBranch } from '@/lib/core/git/side-branch';
import { runPath } from '@/lib/core/pages/links';
import { type Taken, taken } from '@/lib/core/report/exportable';
import { filtersOf } from '@/lib/core/report/filters';
import type { Panel, Picture, TableRow, TextPiece } from '@/lib/core/report/picture';
import { EMPHASIS, statusPieces } from '@/lib/core/report/pieces';
import { type Block, listOf, reportOf, section, sentences, type Text } from '@/lib/core/report/report';
import { unseenOf } from '@/lib/core/report/unseen';
import { plainText } from '@/lib/core/document/rich-text';
import { counted } from '@/lib/core/text/words';
import { tickLabel, ticksBetween } from '@/lib/core/time/ticks';
import { formatDuration, formatUtc, isoTime, type Seconds } from '@/lib/core/time/time';
import { opensOnDefault } from './page-view';
import { type TimelineQuery, timelineQuery } from './query';
import { type TimelineRow, type TimelineView, timelineView } from './view';

const MOST_ROWS = 30;
const MOST_GAPS = 8;
const MOST_TICKS = 11;
const COLUMNS = ['Began (UTC)', 'Cluster', 'Run', 'Status', 'Took', 'By', 'Commit'];

const began = ({ startedAt }: RunRow): string => formatUtc(startedAt).replace(' UTC', '');
const took = ({ length }: RunRow): string => (length === null ? '–' : formatDuration(length));
const followUpWord = ({ followUp }: RunRow): string => (followUp ? ` · ${followUpWords(followUp)}` : '');
const branchWords = ({ branch }: RunRow): string => (isSideBranch(branch) ? ` from ${branch}` : '');
const dropped = ({ gaps }: TimelineView): TimelineView['gaps'] => gaps.filter(({ kind }) => kind === 'dropped');

function notesOf({ next }: TimelineView, moreGaps: number): string[] {
  return [
    ...(next ? ['There are older runs. The CSV has them all.'] : []),
    ...(moreGaps ? [`History has ${counted(moreGaps, 'more gap')}.`] : []),
  ];
}

function chartOf({ rows, lanes, gaps, chart: { from, to } }: TimelineView): Panel {
  const place = (time: Seconds): number => Math.min(1, Math.max(0, (time - from) / (to - from)));
  const troubleLast = rows.toSorted((a, b) => Number(a.status !== 'completed') - Number(b.status !== 'completed'));
  return {
    kind: 'lanes',
    ticks: ticksBetween(from, to, MOST_TICKS).map((time) => ({ at: place(time), label: tickLabel(time, to - from) })),
    lanes: lanes.map((label) => ({
      label,
      bars: troubleLast
        .filter(({ cluster }) => cluster === label)
        .map(({ bar, status }) => ({
          from: place(bar.from),
          to: place(bar.to),
          ink: (bar.runsOn ? undefined : EMPHASIS[status]?.ink) ?? 'done',
          glyph: status === 'completed' || bar.runsOn ? null : glyphOf(status),
          runsOn: bar.runsOn,
        })),
      gaps: gaps
        .filter(({ cluster }) => cluster === label)
        .map((gap) => ({ from: place(gap.from ?? from), to: place(gap.to) })),
    })),
  };
}

function pictureRow(row: TimelineRow): TableRow {
  const muted = (text: string): TextPiece => ({ text, ink: 'muted' });
  const lines: TextPiece[][] = [
    [{ text: began(row), mono: true }],
    [{ text: row.cluster }],
    [{ text: row.subject, strong: true }, muted(row.detail ? ` ${row.detail}` : '')],
    [...statusPieces(row.status), muted(followUpWord(row))],
    [muted(took(row))],
    [{ text: row.user }],
    [
      { text: shortCommit(row.commit), mono: true },
      { text: branchWords(row), ink: 'diff' },
      muted(` ${plainText(aboutRun(row))}`),
    ],
  ];
  const exceptions = row.exceptions.map((text): TextPiece[] => [{ text, ink: 'diff' }]);
  const fill = row.followUp?.kind === 'open' ? 'fail-fill' : undefined;
  return { cells: lines.map((line, n) => ({ line, fill, notes: COLUMNS[n] === 'Run' ? exceptions : [] })) };
}

export function timelinePicture({ view, snapshot }: Taken<TimelineView>): Picture {
  const rows = topByRank(view.rows, MOST_ROWS, ({ status }) => Number(status === 'completed'));
  const gaps = dropped(view).slice(0, MOST_GAPS);
  const lines = [
    ...rows.map((row) => ({ at: row.startedAt, row: pictureRow(row) })),
    // Just below the run that the record begins with again, as on the page.
    ...gaps.map(({ to, text }) => ({ at: to - 30, row: { band: [{ text, ink: 'ink' as const }], hatched: true } })),
  ];
  const table: Panel = {
    kind: 'table',
    columns: COLUMNS.map((text) => ({ head: { line: [{ text, strong: true }] }, grow: 1 })),
    rows: lines.sort((a, b) => b.at - a.at).map(({ row }) => row),
  };
  const listed = `The list has ${rows.length} of these ${counted(view.rows.length, 'run')}: first those that didn't complete, then the newest.`;
  return {
    snapshot,
    aside: 'All times are UTC',
    panels: [...(rows.length ? [chartOf(view)] : []), ...(lines.length ? [table] : [])],
    legend: [
      ...RUN_STATUSES.map((status) => [
        { glyph: glyphOf(status) },
        { text: status === 'completed' ? 'completed: a plain bar in the chart' : status },
      ]),
      [{ glyph: 'hatched' }, { text: 'history incomplete' }],
      ...(view.rows.some(({ bar }) => bar.runsOn) ? [[{ text: 'a pointed bar: the run went on past the chart' }]] : []),
    ],
    notes: [
      ...view.notChecked,
      ...(rows.length < view.rows.length ? [listed] : []),
      ...(view.moreLanes ? [`The chart leaves out ${counted(view.moreLanes, 'cluster')}.`] : []),
      ...notesOf(view, view.moreGaps + dropped(view).length - gaps.length),
    ],
  };
}

function reportRow(row: TimelineRow, url: (path: string) => string): Text[] {
  const { status, info, subject, detail } = row;
  const hash = { code: shortCommit(row.commit) };
  return [
    [began(row)],
    [row.cluster],
    [
      { href: url(runPath(row.id)), label: subject },
      detail ? ` ${detail}` : '',
      ...row.exceptions.flatMap((strong) => [' · ', { strong }]),
    ],
    [status === 'completed' ? status : { strong: status }, followUpWord(row)],
    [took(row)],
    [row.user],
    [info?.links ? { href: info.links.commit, label: hash } : hash, branchWords(row), ' ', ...aboutRun(row)],
  ];
}

/** An incident doc reads from the first event to the last. */
export function timelineReport({ view, snapshot, url }: Taken<TimelineView>): Block[] {
  const rows = view.rows.toReversed().map((row) => reportRow(row, url));
  // The report has no hatching for the summary to point at.
  const lead = snapshot.lead.map((part) =>
    typeof part === 'string' ? part.replace(/ where it is hatched/, '') : part,
  );
  return reportOf({ ...snapshot, lead }, [
    ...section('Runs, oldest first', ...(rows.length ? [{ columns: COLUMNS, rows }] : [])),
    ...sentences(notesOf(view, view.moreGaps)),
    ...section("What couldn't be checked", ...listOf(view.notChecked.map((text) => [text]))),
    ...section(
      'Drains',
      ...listOf(view.drains.toReversed().map(({ text, url: href }) => [`${text} `, { href, label: 'Job' }])),
    ),
    ...section('Gaps in the history', ...listOf(dropped(view).map(({ text }) => [text]))),
  ]);
}

/** The page would open on its last week, so the link to it names where the export's runs begin. */
function pinnedStart(query: TimelineQuery, { rows, chart }: TimelineView): Record<string, string> {
  return opensOnDefault(query) && rows.length ? { from: isoTime(chart.from), range: 'began' } : {};
}

export async function takeTimeline(
  needs: FleetNeeds & { site: Site },
  params: URLSearchParams,
): Promise<Taken<TimelineView>> {
  const view = await whenAnswered(needs.repository, () => timelineView(needs, params), EXPORT_PATIENCE_MS);
  const moment = needs.store.moment(view.past ? view.asOf : null);
  const asked = readQuery(timelineQuery, params);
  const end: Record<string, string> = asked.to === undefined ? {} : { to: isoTime(asked.to) };
  const { words, query } = filtersOf('timeline', new URLSearchParams({ ...Object.fromEntries(params), ...end }));
  const ids = new Set(moment.matching(asked).map(({ memory }) => memory.spec.id));
  const clusters = moment.fleet().clusters.filter(({ id }) => ids.has(id));
  const lead = view.summary ? [view.summary] : [];
  const own = { title: 'Timeline', heading: view.heading, lead, filters: words, unseen: unseenOf(clusters, moment) };
  return taken(needs.site, view, { ...own, path: '/timeline', query: { ...query, ...pinnedStart(asked, view) } });
}
