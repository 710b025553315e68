import { MINUTE, type Seconds } from '@/lib/core/time/time';
import { type DeployEvent, eventTime } from './event';

/** A record that is dated further than this after we read it comes from a wrong clock. */
export const CLOCK_TOLERANCE = 5 * MINUTE;

/** Keeps two events apart that are placed in one second. */
export const INSTANT = 0.001;

/** One event of a sequence whose order of writing is known. */
export interface Written {
  event: DeployEvent;
  /** We have read it before. */
  known: boolean;
}

export interface Arrival {
  readAt: Seconds;
  /** A watch has just told of it, so what is new was written now. */
  watching: boolean;
  /** What is new was written after this, our last look. */
  since?: Seconds;
}

export function isFromFuture(event: DeployEvent, readAt: Seconds): boolean {
  return eventTime(event) > readAt + CLOCK_TOLERANCE;
}

/** Within one second, time can't say which of two outcomes came last, nor can an estimate. */
function follows(event: DeployEvent, before: DeployEvent): boolean {
  const differ = event.status !== before.status && event.status !== 'started' && before.status !== 'started';
  const isEstimate = (event.writtenAt ?? before.writtenAt) !== undefined;
  return differ || isEstimate ? eventTime(event) > eventTime(before) : eventTime(event) >= eventTime(before);
}

/** Whether the times agree with the order of writing, and with the time of reading. */
export function isInOrder(events: readonly DeployEvent[], readAt: Seconds): boolean {
  return events.every((event, n) => !isFromFuture(event, readAt) && (!n || follows(event, events[n - 1] ?? event)));
}

/** A time that we have already shown weighs more than a new one, and an estimate less. */
function trustIn({ event, known }: Written): number {
  return event.writtenAt !== undefined ? 0.5 : known ? 2 : 1;
}

/** The places of the most events whose times can all be right. Of two such sets, the one that was written first. */
function believable(sequence: readonly Written[], readAt: Seconds): Set<number> {
  interface Streak {
    place: number;
    event: DeployEvent;
    trust: number;
    before: Streak | null;
  }
  const best = (streaks: Streak[]): Streak | null =>
    streaks.reduce<Streak | null>((found, streak) => (streak.trust > (found?.trust ?? 0) ? streak : found), null);
  const streaks: Streak[] = [];
  sequence.forEach((written, place) => {
    const { event } = written;
    if (isFromFuture(event, readAt)) return;
    const before = best(streaks.filter((streak) => follows(event, streak.event)));
    streaks.push({ place, event, before, trust: trustIn(written) + (before?.trust ?? 0) });
  });
  const places = new Set<number>();
  for (let streak = best(streaks); streak; streak = streak.before) places.add(streak.place);
  return places;
}

/** The same events, each of those whose time can't be right with an estimate of when it was written. */
export function inWrittenOrder(
  sequence: readonly Written[],
  { readAt, watching, since = -Infinity }: Arrival,
): DeployEvent[] {
  const believed = believable(sequence, readAt);
  let ceiling = Infinity;
  const lowered = sequence.map(({ event }) => event);
  for (let place = sequence.length - 1; place >= 0; place--) {
    const { event, known } = sequence[place] as Written;
    if (!believed.has(place)) {
      const justWritten = isFromFuture(event, readAt) || (watching && !known);
      const guess = justWritten ? readAt : known ? eventTime(event) : Math.max(event.at, Math.min(since + 1, readAt));
      lowered[place] = writtenAt(event, Math.min(guess, ceiling - INSTANT));
    }
    // One that is too early is no bound for those before it.
    if (believed.has(place) || eventTime(lowered[place] ?? event) < eventTime(event)) {
      ceiling = eventTime(lowered[place] ?? event);
    }
  }
  let before: DeployEvent | undefined;
  return lowered.map((event) => (before = before && !follows(event, before) ? justAfter(event, before) : event));
}

/** For an event that is known to have been written after `before`. */
export function placedAfter(event: DeployEvent, before: DeployEvent | undefined, arrival: Arrival): DeployEvent {
  const capped = isFromFuture(event, arrival.readAt) ? writtenAt(event, arrival.readAt) : event;
  if (!before || follows(capped, before)) return capped;
  return arrival.watching && arrival.readAt > eventTime(before)
    ? writtenAt(event, arrival.readAt)
    : justAfter(event, before);
}

function justAfter(event: DeployEvent, before: DeployEvent): DeployEvent {
  return writtenAt(event, eventTime(before) + INSTANT);
}

export function writtenAt(event: DeployEvent, time: Seconds): DeployEvent {
  return time === eventTime(event) ? event : { ...event, writtenAt: time };
}
