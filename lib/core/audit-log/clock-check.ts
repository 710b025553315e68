import { groupBy } from '@/lib/core/collections/lists';
import type { Seconds } from '@/lib/core/time/time';
import { type DeployEvent, eventKey, eventTime } from './event';
import type { EventSet } from './event-set';
import type { Reading } from './reading';
import { reachOf, START_TOLERANCE } from './tries';
import { INSTANT, inWrittenOrder, isFromFuture, isInOrder, type Arrival, placedAfter, writtenAt } from './write-order';

export interface SourceArrival extends Arrival {
  /** A cluster shows its present, where a dump may be older than what we hold. */
  source: 'cluster' | 'file' | 'paste';
}

/** The writer keeps 50. Ordering costs their square, so of a made-up history only the last are put in order. */
const MOST_LINES = 200;

const subjectOf = ({ scope, name }: DeployEvent): string => `${scope} ${name}`;
const isStart = ({ status }: DeployEvent): boolean => status === 'started';

/** The events in what was read, each with `writtenAt` where the order of writing contradicts its time. */
export function checkClocks(readings: readonly Reading[], held: EventSet, arrival: SourceArrival): DeployEvent[] {
  const records = readings.flatMap(({ kind, events }) => (kind === 'latest' ? events : []));
  const histories = readings.flatMap(({ kind, events }) =>
    kind === 'history' ? [checkHistory(events, held, arrival)] : [],
  );
  const lines = histories.flat();
  const linesOf = groupBy(lines, subjectOf);
  const recordsOf = groupBy(records, subjectOf);
  const checked = records.flatMap((record) => {
    const subject = subjectOf(record);
    const own = linesOf.get(subject) ?? [];
    // The history decides for a record that it holds too.
    if (own.some((line) => line.at === record.at && eventKey(line) === eventKey(record))) return [];
    return checkLatest(record, own, recordsOf.get(subject)?.find(isStart), held, arrival);
  });
  return lines.concat(checked);
}

function checkHistory(read: DeployEvent[], held: EventSet, arrival: SourceArrival): DeployEvent[] {
  const lines = held.misdated.length ? read.map((line) => held.find(line) ?? line) : read;
  if (isInOrder(lines, arrival.readAt)) return lines;
  const once = [...new Map(lines.map((line) => [eventKey(line), line])).values()];
  const older = once
    .splice(0, Math.max(0, once.length - MOST_LINES))
    .map((line) => placedAfter(line, undefined, arrival));
  const sequence = once.map((event) => ({ event, known: held.find(event) !== undefined }));
  return [...older, ...inWrittenOrder(sequence, arrival)];
}

/** A start or finish ConfigMap holds the newest of its kind. */
function checkLatest(
  record: DeployEvent,
  lines: DeployEvent[],
  newestStart: DeployEvent | undefined,
  held: EventSet,
  arrival: SourceArrival,
): DeployEvent {
  const known = held.find(record);
  const line = lines.findLast((other) => isStart(other) === isStart(record));
  if (!known) return placedAfter(record, latestOf([line, ...heldBefore(record, held, arrival)]), arrival);
  // The newest start has ended in the history, so it is this record whose next write was lost.
  const wasLeftBehind = line && newestStart && Math.abs(reachOf(line) - newestStart.at) <= START_TOLERANCE;
  return placedAfter(known, wasLeftBehind ? undefined : line, { ...arrival, watching: false });
}

/** What we read earlier, and is dated after a record that is new to us. */
function heldBefore(record: DeployEvent, held: EventSet, { source }: SourceArrival): DeployEvent[] {
  if (source === 'paste') return [];
  const later = source === 'cluster' ? [...held.since(record.at), ...held.misdated] : held.misdated;
  // A start that is seen late, after its finish, is no contradiction.
  return later.filter(
    (other) =>
      subjectOf(other) === subjectOf(record) && other.cluster === record.cluster && isStart(other) === isStart(record),
  );
}

function latestOf(events: (DeployEvent | undefined)[]): DeployEvent | undefined {
  return events.reduce((a, b) => (a && (!b || eventTime(a) >= eventTime(b)) ? a : b), undefined);
}

/**
 * For sorted events that were stored with no order of writing, and were all read by `readBy`. One that is dated
 * after that may have been written at any time before, so it closes no failure until a read shows that it came later.
 */
export function checkStoredClocks(events: DeployEvent[], readBy: Seconds): DeployEvent[] {
  const isSuspect = (event: DeployEvent): boolean => isFromFuture(event, readBy);
  if ((events.at(-1)?.at ?? 0) <= readBy || !events.some(isSuspect)) return events;
  const outcomes = groupBy(
    events.filter((event) => !isSuspect(event) && !isStart(event)),
    subjectOf,
  );
  return events.map((event, place) => {
    if (!isSuspect(event)) return event;
    const last = latestOf(outcomes.get(subjectOf(event)) ?? []);
    const bound = last?.status === 'failed' && event.status !== 'failed' ? eventTime(last) : readBy;
    return writtenAt(event, bound - (events.length - place) * INSTANT);
  });
}
