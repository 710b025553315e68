import { cursorOf, readQuery } from '@/lib/core/api/query';
import { foldsOf } from '@/lib/core/display/run-folds';
import type { RunFold } from '@/lib/core/display/run-row';
import type { FleetNeeds } from '@/lib/core/feature/fleet-store';
import type { FleetMoment } from '@/lib/core/fleet/fleet-moment';
import { DAY, formatUtc, isoTime, type Seconds, WEEK } from '@/lib/core/time/time';
import { type TimelineQuery, timelineQuery } from './query';
import { type TimelineView, timelineView } from './view';

/** These look for particular runs, however old. */
const SEARCHES = ['module', 'user', 'commit', 'branch', 'status', 'counted', 'cursor'] as const;
const AUDITED_BY_DEFAULT = 31 * DAY;

export interface TimelinePageView extends TimelineView {
  /** What the page made of its link, as the API and the exports take it. */
  shown: Record<string, string>;
  /** What stands for From when the link has none. */
  defaultFrom: string;
  folds: RunFold[];
  /** Ranges that one click gives. */
  shortcuts: { label: string; from: string; to: string | null }[];
}

export const opensOnDefault = (query: TimelineQuery): boolean =>
  query.from === undefined && !SEARCHES.some((name) => query[name]);

/** The last week, or where that has no run the week up to the newest, from the first day that has one. */
function defaultFrom(moment: FleetMoment, query: TimelineQuery): Seconds {
  const end = Math.min(query.to ?? Infinity, moment.asOf);
  if (query.exception) return end - AUDITED_BY_DEFAULT;
  const [newest] = moment.runs({ ...query, limit: 1 }).runs;
  const from = (newest && newest.startedAt < end - WEEK ? newest.startedAt : end) - WEEK;
  const { runs, next } = moment.runs({ ...query, from, range: 'began' });
  const oldest = next ? undefined : runs.at(-1);
  return oldest ? Math.max(from, Math.floor(oldest.startedAt / DAY) * DAY) : from;
}

function monthOf(time: Seconds, back: number): TimelinePageView['shortcuts'][number] {
  const date = new Date(time * 1000);
  const day = (month: number, number: number): string =>
    isoTime(Date.UTC(date.getUTCFullYear(), date.getUTCMonth() - back + month, number) / 1000).slice(0, 10);
  const label = new Date(day(0, 1)).toLocaleString('en-US', { month: 'long', timeZone: 'UTC' });
  return { label, from: day(0, 1), to: day(1, 0) };
}

function shortcutsOf(moment: FleetMoment, query: TimelineQuery): TimelinePageView['shortcuts'] {
  const since = (label: string, time: Seconds): TimelinePageView['shortcuts'][number] => ({
    label,
    from: isoTime(time),
    to: null,
  });
  const { asOf } = moment;
  const firsts = moment
    .matching(query)
    .map(({ memory }) => moment.history(memory.spec.id)?.index.runs[0]?.startedAt ?? asOf);
  const recent = query.exception
    ? [monthOf(asOf, 0), monthOf(asOf, 1)]
    : [since('Last day', asOf - DAY), since('Last week', asOf - WEEK)];
  return [...recent, since('All time', Math.min(asOf, ...firsts))];
}

/** Where its link names no start, the page opens on the last week. */
export function timelinePageView(needs: FleetNeeds, params: URLSearchParams): TimelinePageView {
  const query = readQuery(timelineQuery, params);
  const moment = needs.store.moment(query.at);
  const byDefault = opensOnDefault(query);
  const from = byDefault ? defaultFrom(moment, query) : query.from;
  const shown: Record<string, string> =
    byDefault && from !== undefined ? { from: isoTime(from), range: query.range ?? 'began' } : {};
  const view = timelineView(needs, new URLSearchParams({ ...Object.fromEntries(params), ...shown }));
  // The default is where the page opens, not a limit: "Older runs" leads on past it.
  const last = byDefault && !query.exception ? view.rows.at(-1) : undefined;
  const hasOlder = last && moment.runs({ ...query, after: last, limit: 1 }).runs.length > 0;
  return {
    ...view,
    next: hasOlder ? cursorOf(last) : view.next,
    shown,
    defaultFrom: byDefault && from !== undefined ? formatUtc(from).slice(0, 16) : 'The beginning',
    // An audit, or the runs behind a figure, must show each.
    folds: (query.exception ?? query.counted) ? [] : foldsOf(view.rows),
    shortcuts: shortcutsOf(moment, query),
  };
}
