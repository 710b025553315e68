import { gapNotes, gapSentences } from '@/lib/core/audit-log/gaps';
import { deployerOf, timeOf } from '@/lib/core/audit-log/run';
import { groupBy } from '@/lib/core/collections/lists';
import { clusterLink, moduleLink } from '@/lib/core/display/run-table';
import { unrecordedTable } from '@/lib/core/display/unrecorded-table';
import { liveNote } from '@/lib/core/display/witness-notes';
import { type Document, field, type Row, section, type Table } from '@/lib/core/document/document';
import { definePage, type Page } from '@/lib/core/document/page';
import type { RichText } from '@/lib/core/document/rich-text';
import type { FleetNeeds } from '@/lib/core/feature/feature';
import type { Cell } from '@/lib/core/fleet/fleet';
import { namedWithBaselines } from '@/lib/core/fleet/named-clusters';
import { byHandSentence } from '@/lib/core/fleet/unrecorded';
import { runPath, withQuery } from '@/lib/core/pages/links';
import { shippedBy } from '@/lib/core/shipped/shipment';
import { shippedSentence } from '@/lib/core/shipped/summary';
import { capitalized, numberWord, spelled } from '@/lib/core/text/words';
import { formatDuration, formatShortUtc, formatUtc, HOUR, isoTime } from '@/lib/core/time/time';
import type { CellChange } from './cells';
import { deployRows, stepsSheet } from './deploys';
import { cellsChangedIn, changesQuery, type Period, periodEnd, periodOf, runsIn, unrecordedChanges } from './period';

const MOST_RUNS = 200;
const MOST_CELLS = 500;
const MOST_UNRECORDED = 40;
const MOST_GAPS = 8;
const NOTHING = 'Nothing to show. Look further back, or clear the filters.';
const LOOK_BACK = Object.entries({
  1: '1 hour',
  3: '3 hours',
  12: '12 hours',
  24: '1 day',
  72: '3 days',
  168: '1 week',
}).map(([value, label]) => ({ value, label }));

/** One way of looking at a period. */
interface Answer extends Pick<Document, 'heading' | 'filters' | 'shortcuts' | 'notes'> {
  lead: RichText;
  title: string;
  table: Table;
}

const clustersOf = (items: { cluster: string }[]): string =>
  spelled(new Set(items.map(({ cluster }) => cluster)).size, 'cluster');

function lookBack({ store, repository }: FleetNeeds, period: Period): Answer {
  const { moment, from, to } = period;
  const runs = runsIn(period);
  const length = to - from;
  const stretch = length === HOUR ? 'hour' : length % HOUR ? formatDuration(length) : spelled(length / HOUR, 'hour');
  const when = moment.past ? `in the ${stretch} before ${formatShortUtc(to, store.now())}` : `in the last ${stretch}`;
  const shipments = runs.slice(0, MOST_RUNS).map((run) => ({ run, steps: shippedBy(run, moment, repository) }));
  const subject = runs.length > MOST_RUNS ? `The newest ${MOST_RUNS}` : runs.length > 1 ? 'They' : 'It';
  const failed = runs.filter(({ status }) => status === 'failed').length;
  const heading = runs.length
    ? `${capitalized(spelled(runs.length, 'deploy'))} ran on ${clustersOf(runs)} ${when}.`
    : `No deploy is on record ${when}.`;
  return {
    heading: failed ? `${heading} ${runs.length > 1 ? capitalized(numberWord(failed)) : 'It'} failed.` : heading,
    lead: runs.length
      ? [
          ...shippedSentence(
            shipments.flatMap(({ steps }) => steps),
            subject,
          ),
          ' ',
        ]
      : [],
    title: 'Deploys, newest first',
    table: { kind: 'table', columns: ['Run', 'Changes'], rows: deployRows(shipments, repository), empty: NOTHING },
    notes: [
      runs.length > MOST_RUNS &&
        `These are the first ${MOST_RUNS} of ${runs.length}. Choose a shorter time, an environment or a cluster to see the rest.`,
    ],
    filters: { from: { control: 'hidden' } },
    shortcuts: [{ label: 'Compare two moments', change: { from: isoTime(from), hours: null } }],
  };
}

function sideOf(cell: Cell | null): RichText {
  if (!cell?.latest) return [{ muted: 'no record' }];
  const { state, latest, good, flags } = cell;
  return [
    { commit: latest.commit },
    ...(state === 'ok' ? [] : [' ', { status: state }]),
    ...(good && latest.status !== 'completed' ? [{ muted: ' last good ' }, { commit: good.commit }] : []),
    ...(state === 'ok' && flags.includes('rollback') ? [' ', { chip: 'rollback' }] : []),
  ];
}

function cellRow({ cluster, module, before, after }: CellChange): Row {
  const run = after?.latest;
  return {
    mark: after?.state === 'failed' ? 'failed' : undefined,
    fields: [
      field([moduleLink(module), { muted: ' on ' }, clusterLink(cluster)]),
      field(sideOf(before)),
      field(sideOf(after)),
      field(run && [{ time: timeOf(run), href: runPath(run.runId) }, { muted: ` by ${deployerOf(run)}` }]),
    ],
  };
}

function comparison({ store, repository }: FleetNeeds, period: Period): Answer {
  const { moment, from, to } = period;
  const all = cellsChangedIn(period, store.moment(from), repository);
  const isAgain = ({ redeployed, after }: CellChange): boolean => redeployed && !after?.flags.includes('rollback');
  const [again, cells] = [all.filter(isAgain), all.filter((cell) => !isAgain(cell))];
  const when = `between ${formatShortUtc(from, store.now())} and ${moment.past ? formatShortUtc(to, store.now()) : 'now'}`;
  const unchanged = [...groupBy(again, ({ cluster }) => cluster)].map(([cluster, alike]): Row => {
    const muted = `Deployed again on ${cluster}, unchanged: ${alike.map(({ module }) => module).join(', ')}.`;
    return { fields: [field([{ muted }])], rank: 3 };
  });
  const rows = [...cells.map(cellRow), ...unchanged];
  const hours = String(Math.min(8760, Math.ceil((to - from) / HOUR)) || 1);
  return {
    heading: cells.length
      ? `${capitalized(spelled(cells.length, 'cell'))} on ${clustersOf(cells)} changed ${when}.`
      : `By the records, no cell differs ${when}.`,
    lead: again.length
      ? [`${capitalized(spelled(again.length, 'other was', 'others were'))} merely deployed again. `]
      : [],
    title: 'Cells that differ',
    table: {
      kind: 'table',
      columns: ['Cell', 'Before', 'After', 'Latest run'],
      rows,
      most: MOST_CELLS,
      empty: NOTHING,
    },
    filters: { hours: { control: 'hidden' }, at: { label: 'To' } },
    shortcuts: [{ label: 'Deploys before a moment', change: { from: null, hours: hours === '6' ? null : hours } }],
  };
}

export function changesPage(needs: FleetNeeds): Page {
  return definePage({
    name: 'changes',
    path: '/changes',
    summary: 'What changed before a moment, or between two',
    query: changesQuery,
    command: {
      // A changed cell tells its drift at both ends of the period.
      needs(query, moment) {
        const ends = [needs.store.moment(periodOf(query, moment).from), moment];
        return query.cluster ? ends.flatMap((end) => namedWithBaselines(query, end) ?? []) : null;
      },
    },
    filters: {
      hours: { label: 'Look back', control: 'select', options: LOOK_BACK, none: '6 hours', words: null },
      from: { none: '', words: null },
      at: { label: 'Before', control: 'time', none: 'Now', words: null },
      to: { control: 'hidden', words: null },
    },
    timeOf: periodEnd,
    document(query, { moment }) {
      const period = periodOf(query, moment);
      const { from, to, clusters } = period;
      const { title, table, ...answer } = (query.from === undefined ? lookBack : comparison)(needs, period);
      const unrecorded = unrecordedChanges(period);
      const gaps = gapSentences(gapNotes(period.gaps, to), MOST_GAPS);
      const matrix = { href: withQuery('/', { at: isoTime(from) }), label: 'The matrix as it stood before' };
      const chosen = new Set(clusters);
      return {
        ...answer,
        title: 'What changed',
        heading: answer.heading + byHandSentence(unrecorded, from),
        lead: [
          ...answer.lead,
          `From ${formatUtc(from)} to ${formatUtc(to)}.`,
          gaps.length > 0 ? ' History has gaps, so more may have changed.' : '',
        ],
        blocks: [
          section('What no deploy recorded', { ...unrecordedTable(unrecorded, from), most: MOST_UNRECORDED }),
          section({ title, aside: [matrix] }, table),
        ],
        unseen: [
          ...gaps,
          liveNote(
            moment.fleet().clusters.filter(({ id }) => chosen.has(id)),
            moment,
          ),
        ].flatMap((note) => note ?? []),
      };
    },
    sheet: (query, { moment }) => stepsSheet(runsIn(periodOf(query, moment)), moment, needs.repository),
  });
}
