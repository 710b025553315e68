import { gapsWithin } from '@/lib/core/audit-log/gaps';
import { knownNames } from '@/lib/core/display/known-names';
import { type Block, field, paragraph, section, type Table } from '@/lib/core/document/document';
import { definePage, type Page, type Sheet } from '@/lib/core/document/page';
import { type RichText, spansListed } from '@/lib/core/document/rich-text';
import { type Columns, sheetOf } from '@/lib/core/document/sheet';
import type { FleetStore } from '@/lib/core/feature/feature';
import { FleetMoment } from '@/lib/core/fleet/fleet-moment';
import { runPath } from '@/lib/core/pages/links';
import { capitalized, formatRate, spelled } from '@/lib/core/text/words';
import { formatDuration, isoTime } from '@/lib/core/time/time';
import { environmentOf, EVERY_ENVIRONMENT, insightsQuery } from './api';
import { type BarPoint, type Chart, chartsOf } from './charts';
import { findInsights } from './find-insights';
import { DEFAULT_WEEKS, type Insights } from './insights';

export function insightsHeadline(
  { from, deploys, recovery, lag }: Insights,
  environment: string | null,
): { heading: string; lead: RichText } {
  const scope = `${environment ? ` to ${environment}` : ''} since ${isoTime(from).slice(0, 10)}`;
  const total = deploys.completed + deploys.failed + deploys.unfinished;
  if (total === 0)
    return { heading: `No deploy${scope} is on record.`, lead: ['Choose a longer period, or another environment.'] };
  const finished = (deploys.completed + deploys.failed).toLocaleString('en-US');
  const among = deploys.unfinished ? ` of the ${finished} that finished` : '';
  const failed = deploys.failureRate
    ? `${deploys.failed.toLocaleString('en-US')}${among} failed (${formatRate(deploys.failureRate)})`
    : deploys.completed
      ? `none${among} failed`
      : 'none finished';
  const detail = [
    recovery.median !== null && `A failed step typically succeeds again after ${formatDuration(recovery.median)}.`,
    lag.median !== null && `A commit typically takes ${formatDuration(lag.median)} from staging to prod.`,
  ];
  return {
    heading: `${capitalized(spelled(total, 'deploy'))}${scope}, and ${failed}.`,
    lead: [detail.filter(Boolean).join(' ')],
  };
}

const totalOf = ({ values }: BarPoint): number => values.reduce<number>((sum, value) => sum + (value ?? 0), 0);

function chartSection({ title, definition, sampleSize, nothing, columns, longest = [], ...bars }: Chart): Block {
  const most = Math.max(...bars.points.map(totalOf)) || 1;
  const rows = bars.points.map((point, n) => ({
    // A picture that has too little room keeps the newest weeks, or the slowest modules.
    rank: bars.sideways ? n : -n,
    fields: [
      field([{ href: point.href, label: point.label }]),
      ...point.cells.map((cell) => field(cell)),
      { lines: [], bar: totalOf(point) ? { from: 0, to: totalOf(point) / most } : undefined },
    ],
  }));
  const table: Table = {
    kind: 'table',
    label: `${title}, as a table`,
    columns: [...columns, ''],
    rows,
    wide: columns.length,
  };
  const waits = longest.map(({ took, name, runId }) => ({ href: runPath(runId), label: `${took} ${name}` }));
  return section(
    { title, aside: [sampleSize], width: bars.sideways ? undefined : 'half' },
    paragraph(definition, 'quiet'),
    nothing
      ? paragraph(nothing)
      : { kind: 'custom', name: 'chart', data: { title, table, ...bars }, onPaper: () => [table] },
    waits.length > 0 && paragraph(['Longest: ', ...spansListed(waits)], 'quiet'),
  );
}

/** What the figures leave out. */
function caveatsOf(moment: FleetMoment, insights: Insights, environment: string | undefined): string[] {
  const dropped = gapsWithin(moment.gaps({ environment }), insights).filter(({ kind }) => kind === 'dropped');
  const unread = moment
    .matching({ environment })
    .filter(({ memory, retired }) => !retired && memory.observedAt === null).length;
  const incomplete = new Set(dropped.map(({ cluster }) => cluster)).size;
  const caveats = [
    unread && `The audit log of ${spelled(unread, 'cluster')} has never been read.`,
    incomplete &&
      `${capitalized(spelled(incomplete, 'cluster'))} dropped records before we saw them, so counts may be low.`,
  ];
  return caveats.flatMap((caveat) => caveat || []);
}

/** A row for each week. */
function insightsSheet({ deploys, recovery, lag }: Insights): Sheet {
  const rows = deploys.weeks.map((week, n) => ({ ...week, recovery: recovery.weeks[n], lag: lag.weeks[n] }));
  const columns: Columns<(typeof rows)[number]> = {
    week: ({ week }) => isoTime(week),
    completed: ({ completed }) => completed,
    failed: ({ failed }) => failed,
    unfinished: ({ unfinished }) => unfinished,
    failure_rate: ({ failureRate }) => failureRate,
    recoveries: ({ recovery }) => recovery?.samples,
    median_recovery_seconds: ({ recovery }) => recovery?.median,
    arrivals_in_prod: ({ lag }) => lag?.samples,
    median_lag_seconds: ({ lag }) => lag?.median,
  };
  return sheetOf(columns, [rows]);
}

export function insightsPage(store: FleetStore): Page {
  return definePage({
    name: 'insights',
    path: '/insights',
    summary: 'How often deploys fail, and how long they and their repair take',
    query: insightsQuery,
    command: { logOnly: true },
    filters: {
      environment: { takesAll: true },
      period: {
        label: 'Period',
        control: 'select',
        options: [4, 26, 52].map((weeks) => ({ value: `${weeks}w`, label: `${weeks} weeks` })),
        none: `${DEFAULT_WEEKS} weeks`,
      },
    },
    document(query, { moment }) {
      const choices = [...knownNames(moment, 'environment'), EVERY_ENVIRONMENT];
      // The page opens on prod, since staging's experiments would drown its figures.
      const usual = choices.includes('prod') ? 'prod' : EVERY_ENVIRONMENT;
      const chosen = query.environment ?? usual;
      const environment = environmentOf(chosen);
      const insights = findInsights(store, moment, { ...query, environment });
      return {
        title: 'Insights',
        ...insightsHeadline(insights, environment ?? null),
        blocks: chartsOf({ ...insights, past: moment.past, environment: environment ?? null }).map(chartSection),
        notes: ['Weeks begin on Monday, UTC; the last is still under way.'],
        unseen: caveatsOf(moment, insights, environment),
        pinned: { environment: chosen },
        filters: { environment: { none: usual, options: choices.filter((choice) => choice !== usual) } },
      };
    },
    sheet: (query, { moment }) =>
      insightsSheet(findInsights(store, moment, { ...query, environment: environmentOf(query.environment) })),
  });
}
