import type { Archive } from '@/lib/adapters/archive/archive';
import { checkClocks, type SourceArrival } from '@/lib/core/audit-log/clock-check';
import type { DeployEvent } from '@/lib/core/audit-log/event';
import { type EventSet, eventSetOf } from '@/lib/core/audit-log/event-set';
import type { FleetLog } from '@/lib/core/audit-log/fleet-log';
import type { Import } from '@/lib/core/audit-log/imports';
import type { Reading } from '@/lib/core/audit-log/reading';
import { replacedRecords } from '@/lib/core/audit-log/replaced-records';
import { CLOCK_TOLERANCE } from '@/lib/core/audit-log/write-order';
import type { Seconds } from '@/lib/core/time/time';

/** One cluster's records between the archive and the log: what is stored, and which of that counts. */
export class RecordKeeper {
  /** Those that haven't been undone. */
  imports: Import[] = [];
  /** Null when there are none, as nearly always. */
  retracted: EventSet | null = null;
  /** All that the cluster has been called: what is retracted under one name is so under each. */
  names: string[];

  constructor(
    private readonly id: string,
    private readonly log: FleetLog,
    private readonly archive: Archive | null,
    private readonly wallClock: () => Seconds,
  ) {
    this.names = [id];
  }

  get events(): readonly DeployEvent[] {
    return this.held.events;
  }

  /** Takes what counts from the archive: at the start, and after an import or a retraction. */
  load(): void {
    const { archive, id } = this;
    if (!archive) return;
    const { corrections } = archive;
    const imports = this.names.flatMap((name) => corrections.importsOf(name));
    this.imports = imports.filter(({ undone }) => !undone).sort((a, b) => a.id - b.id);
    const standing = this.names
      .flatMap((name) => corrections.retractionsOf(name))
      .filter(({ restoredAt }) => restoredAt === null);
    const retracted = standing.flatMap((retraction) => corrections.retractedEvents(retraction.id));
    this.retracted = retracted.length ? eventSetOf(retracted) : null;

    const own = archive.eventsOf(id);
    const imported = this.imports.toReversed().flatMap((one) => corrections.importedEvents(one.id));
    const all = imported.length ? misdatedFirst([...own, ...imported]) : own;
    this.log.replace(id, this.counting(all));
  }

  /** The events in what was read, with their order of writing. It changes nothing. */
  check(readings: readonly Reading[], arrival: SourceArrival): DeployEvent[] {
    return this.counting(checkClocks(readings, this.held, arrival));
  }

  unseen(events: readonly DeployEvent[]): DeployEvent[] {
    return this.held.missing(this.counting(events));
  }

  /** Archives what is new in a read of the cluster's own source, and only then lets it be seen. */
  takeIn(readings: readonly Reading[], arrival: SourceArrival, source: string): void {
    const { held } = this;
    const events = this.check(readings, arrival);
    const fresh = held.missing(events);
    const moved = events.filter((event) => event.writtenAt !== undefined && isMoved(event, held.find(event)));
    // What only an import has brought so far must outlast its undoing.
    const toStore = this.imports.length ? events : [...fresh, ...moved];
    const readAt = this.wallClock();
    const isReplay = readAt > arrival.readAt + CLOCK_TOLERANCE;
    const lasting = isReplay ? toStore.map((event) => withoutReplay(event, readings, arrival, readAt)) : toStore;
    this.archive?.addEvents(this.id, lasting, { source, readAt });
    if (moved.length) this.log.replace(this.id, [...moved, ...held.events, ...fresh]);
    else if (fresh.length) this.log.add(this.id, fresh);
  }

  /** After a whole read. Returns whether the source had led to another cluster, and has been put right. */
  dropReplaced(readings: readonly Reading[], isConfigured: (name: string) => boolean): boolean {
    const { archive, id } = this;
    const log = this.log.log(id);
    if (!log?.strays.length) return false;
    const read = {
      events: readings.flatMap(({ events }) => events),
      coverage: readings.flatMap(({ coverage }) => coverage ?? []),
    };
    const found = replacedRecords(log, read, () => archive?.batchesOf(id) ?? [], isConfigured);
    const replaced = found.filter((event) => this.held.find(event));
    if (!replaced.length) return false;
    archive?.withdrawEvents(id, replaced);
    this.leaveOut(replaced);
    return true;
  }

  /** In memory alone. */
  leaveOut(events: readonly DeployEvent[]): void {
    const gone = eventSetOf(events);
    const rest = this.events.filter((event) => !gone.find(event));
    this.log.replace(this.id, rest);
  }

  private get held(): EventSet {
    return this.log.eventsFrom(this.id);
  }

  private counting(events: readonly DeployEvent[]): DeployEvent[] {
    const { retracted } = this;
    return retracted ? events.filter((event) => !retracted.find(event)) : (events as DeployEvent[]);
  }
}

/** Of two copies of one event, the first counts. */
function misdatedFirst(events: DeployEvent[]): DeployEvent[] {
  return [...events.filter(({ writtenAt }) => writtenAt !== undefined), ...events];
}

function isMoved(event: DeployEvent, held: DeployEvent | undefined): boolean {
  return held !== undefined && held.writtenAt !== event.writtenAt;
}

/** Under a `--now` in the past, a record can be later than the clock with nothing wrong. That must not be stored. */
function withoutReplay(
  event: DeployEvent,
  readings: readonly Reading[],
  arrival: SourceArrival,
  now: Seconds,
): DeployEvent {
  if (event.writtenAt === undefined || event.at <= arrival.readAt + CLOCK_TOLERANCE || event.at > now) return event;
  const isAlike = ({ scope, name }: DeployEvent): boolean => scope === event.scope && name === event.name;
  const alike = readings.filter(({ events }) => events.some(isAlike));
  const isSound = checkClocks(alike, eventSetOf([]), { ...arrival, readAt: now }).every((one) => !one.writtenAt);
  return isSound ? { ...event, writtenAt: undefined } : event;
}
