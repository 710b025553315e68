import { cursorOf } from '@/lib/core/api/query';
import { type GapNote, gapNotes, gapSentences, gapsWithin } from '@/lib/core/audit-log/gaps';
import { type DrainNote, drainNotes } from '@/lib/core/display/drain-notes';
import { foldsOf } from '@/lib/core/display/run-folds';
import { runRow } from '@/lib/core/display/run-row';
import { runTable } from '@/lib/core/display/run-table';
import { unseenAmong } from '@/lib/core/display/unseen';
import { ciNote } from '@/lib/core/display/witness-notes';
import { blocksOf, type Document, field, paragraph, type Row } from '@/lib/core/document/document';
import { definePage, type Page } from '@/lib/core/document/page';
import { EXCEPTION_KINDS, EXCEPTION_WORDS } from '@/lib/core/exceptions/exception-kinds';
import { auditOf } from '@/lib/core/exceptions/exceptions';
import { FleetMoment } from '@/lib/core/fleet/fleet-moment';
import { namedWithStaging } from '@/lib/core/fleet/named-clusters';
import type { Repository } from '@/lib/core/git/repository';
import { capitalized, counted, spelled } from '@/lib/core/text/words';
import { formatUtc, HOUR, isoTime, type Seconds } from '@/lib/core/time/time';
import { chartOf, lanesBlock } from './chart';
import { timelineHeading } from './headline';
import { timelineQuery, type TimelineQuery } from './query';
import { defaultFrom, shortcutsOf } from './ranges';
import { selectRuns } from './select-runs';
import { timelineSheet } from './sheet';

const MOST_GAPS = 30;
const MOST_UNREAD_NOTES = 4;

const FILTERS: Page['filters'] = {
  exception: {
    label: 'Audit',
    control: 'select',
    none: 'Off',
    words: 'exceptions in prod: {}',
    options: [
      { value: 'any', label: 'any exception' },
      ...EXCEPTION_KINDS.map((value) => ({ value, label: EXCEPTION_WORDS[value] })),
    ],
  },
  counted: { label: 'Counted in Insights', none: 'Any run', words: 'as Insights counts {}' },
};

/** What may be missing from the list, where no row of it says so. */
function doubtsOf(gaps: GapNote[]): string[] {
  const unread = gapSentences(gaps.slice(0, MOST_GAPS).filter(({ kind }) => kind === 'unwatched'));
  const untold = Math.max(0, gaps.length - MOST_GAPS) + Math.max(0, unread.length - MOST_UNREAD_NOTES);
  const rest = untold ? [`History has ${counted(untold, 'more gap')}; choose a cluster to see its own.`] : [];
  return [...unread.slice(0, MOST_UNREAD_NOTES), ...rest];
}

function remarksOf(gaps: GapNote[], drains: DrainNote[]): { at: Seconds; row: Row }[] {
  const dropped = gaps.filter(({ kind }) => kind === 'dropped');
  return [
    ...drains.map(({ at, text, url }) => ({
      at,
      row: { fields: [field([`${text} `, { href: url, label: 'Open job' }])] },
    })),
    // A gap stands just below the run that the record begins with again, whose two scopes lie seconds apart.
    ...dropped.map(({ to, text }) => ({ at: to - 30, row: { mark: 'unknown' as const, fields: [field(text)] } })),
  ];
}

function timelineDocument(repository: Repository, asked: TimelineQuery, moment: FleetMoment): Document {
  const opening = defaultFrom(moment, asked);
  const query: TimelineQuery =
    opening === undefined ? asked : { ...asked, from: opening, range: asked.range ?? 'began' };
  const selection = selectRuns(moment, repository, query);
  const { runs, next, audit } = selection;
  const [latest, oldest] = [Math.max(moment.asOf, runs[0]?.startedAt ?? 0), runs.at(-1)];
  const to = query.cursor?.startedAt ?? Math.min(query.to ?? latest, latest);
  const from = Math.min(
    (next ? oldest?.startedAt : (query.from ?? audit?.since ?? oldest?.startedAt)) ?? to - HOUR,
    to,
  );
  const window = { module: query.module, from: next ? from : query.from, to };
  const scope = { ...query, environment: query.environment ?? (audit ? 'prod' : undefined) };
  const gaps = gapNotes(gapsWithin(moment.gaps(scope), window), moment.asOf);
  const shown = runs.map((run) => ({ run, row: runRow(run, moment, repository) }));
  const chart = chartOf(moment, shown, scope, { from, to }, gaps.slice(0, MOST_GAPS));
  const rows = shown.map(({ run, row }) => ({
    ...row,
    chips: auditOf(run, moment, repository).exceptions.map(({ text }) => text),
  }));

  const period = `from ${formatUtc(from).slice(0, 16)} to ${formatUtc(to).slice(0, 16)} UTC.`;
  const clusters = spelled(new Set(runs.map(({ cluster }) => cluster)).size, 'cluster');
  const told = runs.length && !audit ? `On ${clusters}, ${period}` : (audit ?? query.from) ? capitalized(period) : '';
  // An audit, or the runs behind a figure, must show each run and nothing else.
  const isExact = Boolean(audit ?? query.counted);
  // The default is where the page opens, not a limit: "Older runs" leads on past it.
  const leadsOn =
    opening !== undefined && !audit && oldest && moment.runs({ ...asked, after: oldest, limit: 1 }).runs.length;
  const { environment, cluster, module, status, commit, branch, exception, range } = asked;
  const bounds = { from: asked.from ? isoTime(asked.from) : undefined, to: asked.to ? isoTime(asked.to) : undefined };
  const doubts = audit?.notChecked.length ? audit.notChecked : doubtsOf(gaps);
  return {
    title: 'Timeline',
    heading: timelineHeading(selection, query),
    lead: told ? [told, gaps.length ? ' History is incomplete.' : ''] : [],
    blocks: blocksOf(
      runs.length > 0 && { kind: 'custom', name: 'chart', data: chart, onPaper: () => [lanesBlock(chart)] },
      paragraph(
        doubts.flatMap((doubt, n) => (n ? [' ', doubt] : doubt)),
        'caveat',
      ),
      runTable(rows, {
        filters: { environment, cluster, module, status, commit, branch, exception, range, ...bounds },
        folds: isExact ? [] : foldsOf(rows),
        remarks: remarksOf(chart.gaps, isExact ? [] : drainNotes(moment, { ...query, ...window })),
        empty: 'No run fits. Widen the time, or clear the filters.',
      }),
    ),
    next: cursorOf(leadsOn ? oldest : next),
    notes: [!audit && ciNote(moment, 'runs')],
    unseen: unseenAmong(moment, scope),
    shortcuts: shortcutsOf(moment, asked),
    pinned: opening === undefined ? {} : { from: isoTime(opening), range: query.range ?? '' },
    filters: {
      counted: { control: query.counted ? 'select' : 'hidden' },
      from: opening === undefined ? {} : { none: formatUtc(opening).slice(0, 16) },
    },
  };
}

export function timelinePage(repository: Repository): Page {
  return definePage({
    name: 'timeline',
    path: '/timeline',
    summary: 'Who deployed what, where and when, newest first',
    query: timelineQuery,
    command: { name: 'history', json: '/api/v1/runs', logOnly: true, needs: namedWithStaging },
    filters: FILTERS,
    document: (query, { moment }) => timelineDocument(repository, query, moment),
    sheet: (query, context) => timelineSheet(repository, query, context),
  });
}
