import type { Document } from '@/lib/core/document/document';
import { FleetMoment } from '@/lib/core/fleet/fleet-moment';
import { DAY, isoTime, type Seconds, WEEK } from '@/lib/core/time/time';
import type { TimelineQuery } from './query';

/** These look for particular runs, however old. */
const SEARCHES = ['module', 'user', 'commit', 'branch', 'status', 'counted', 'cursor'] as const;
const AUDITED_BY_DEFAULT = 31 * DAY;

type Shortcuts = NonNullable<Document['shortcuts']>;

/**
 * Where the page opens when its link names no start and looks for nothing in particular: the last week, or where that
 * has no run the week up to the newest, from the first day that has one.
 */
export function defaultFrom(moment: FleetMoment, query: TimelineQuery): Seconds | undefined {
  if (query.from !== undefined || SEARCHES.some((name) => query[name])) return undefined;
  const end = Math.min(query.to ?? Infinity, moment.asOf);
  if (query.exception) return end - AUDITED_BY_DEFAULT;
  const [newest] = moment.runs({ ...query, limit: 1 }).runs;
  const from = (newest && newest.startedAt < end - WEEK ? newest.startedAt : end) - WEEK;
  const { runs, next } = moment.runs({ ...query, from, range: 'began' });
  const oldest = next ? undefined : runs.at(-1);
  return oldest ? Math.max(from, Math.floor(oldest.startedAt / DAY) * DAY) : from;
}

function monthOf(time: Seconds, back: number): Shortcuts[number] {
  const date = new Date(time * 1000);
  const day = (month: number, number: number): string =>
    isoTime(Date.UTC(date.getUTCFullYear(), date.getUTCMonth() - back + month, number) / 1000).slice(0, 10);
  const label = new Date(day(0, 1)).toLocaleString('en-US', { month: 'long', timeZone: 'UTC' });
  return { label, change: { from: day(0, 1), to: day(1, 0), range: null } };
}

/** The ranges that one click gives. */
export function shortcutsOf(moment: FleetMoment, query: TimelineQuery): Shortcuts {
  const since = (label: string, time: Seconds): Shortcuts[number] => ({
    label,
    change: { from: isoTime(time), to: null, range: null },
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
