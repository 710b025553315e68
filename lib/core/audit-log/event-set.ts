import { firstWhere } from '@/lib/core/collections/lists';
import type { Seconds } from '@/lib/core/time/time';
import { compareEvents, type DeployEvent } from './event';

/** Events in their one order, each once. */
export class EventSet {
  readonly events: DeployEvent[] = [];
  /** The few that have a `writtenAt`. */
  readonly misdated: DeployEvent[] = [];

  /** Adds events, and returns those that were new. */
  add(arrivals: readonly DeployEvent[]): DeployEvent[] {
    const fresh = this.missing(arrivals);
    const [first] = fresh;
    if (!first) return fresh;
    const later = this.events.splice(this.placeOf(first));
    for (const event of later.length ? later.concat(fresh).sort(compareEvents) : fresh) this.events.push(event);
    for (const event of fresh) if (event.writtenAt !== undefined) this.misdated.push(event);
    return fresh;
  }

  /** Those that it doesn't hold, sorted, each once: of two copies, the first. */
  missing(arrivals: readonly DeployEvent[]): DeployEvent[] {
    const unseen = this.events.length ? arrivals.filter((event) => !this.find(event)) : [...arrivals];
    const follows = (event: DeployEvent, n: number): boolean =>
      n === 0 || compareEvents(unseen[n - 1] ?? event, event) < 0;
    return unseen.every(follows) ? unseen : unseen.sort(compareEvents).filter(follows);
  }

  /** Its own copy of that event. */
  find(event: DeployEvent): DeployEvent | undefined {
    const held = this.events[this.placeOf(event)];
    return held && compareEvents(held, event) === 0 ? held : undefined;
  }

  /** Those dated at `time` or later. */
  since(time: Seconds): DeployEvent[] {
    return this.events.slice(firstWhere(this.events, ({ at }) => at >= time));
  }

  private placeOf(event: DeployEvent): number {
    return firstWhere(this.events, (held) => compareEvents(held, event) >= 0);
  }
}

export function eventSetOf(events: readonly DeployEvent[]): EventSet {
  const set = new EventSet();
  set.add(events);
  return set;
}
