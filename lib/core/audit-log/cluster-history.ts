import { firstWhere } from '@/lib/core/collections/lists';
import { MINUTE, type Seconds } from '@/lib/core/time/time';
import { compareEvents, type DeployEvent, wasWrittenBy } from './event';
import { EventSet } from './event-set';
import { RunIndex } from './run-index';
import { type Place, runsOf } from './runs';
import { reachOf } from './tries';

/** Longer than any rule reaches from one event to the next. */
const QUIET = 5 * MINUTE;

/** A burst of events with quiet on both sides. Its runs depend on no event outside it. */
interface Episode {
  from: Seconds;
  to: Seconds;
  firstEvent: number;
}

function episodesOf(events: readonly DeployEvent[], firstEvent: number): Episode[] {
  const episodes: Episode[] = [];
  for (let index = firstEvent; index < events.length; index++) {
    const event = events[index] as DeployEvent;
    let from = reachOf(event);
    let episode: Episode | undefined;
    // A finish can reach back over several quiet spells.
    for (let last = episodes.at(-1); last && last.to + QUIET >= from; last = episodes.at(-1)) {
      from = Math.min(from, last.from);
      episode = episodes.pop();
    }
    episode ??= { from, to: event.at, firstEvent: index };
    episode.from = from;
    episode.to = event.at;
    episodes.push(episode);
  }
  return episodes;
}

/** The events that count for one cluster, and the runs in them. A new event derives its own episode again, no more. */
export class ClusterHistory {
  /** Grows with each change. */
  version = 0;
  private readonly log = new EventSet();
  private readonly episodes: Episode[] = [];
  private readonly index = new RunIndex();
  private changedFrom: Seconds = Infinity;

  constructor(private readonly place: Place) {}

  get events(): readonly DeployEvent[] {
    return this.log.events;
  }

  get misdated(): readonly DeployEvent[] {
    return this.log.misdated;
  }

  add(events: readonly DeployEvent[]): void {
    const fresh = this.log.add(events);
    for (const event of fresh) this.changedFrom = Math.min(this.changedFrom, reachOf(event));
    if (fresh.length) this.version++;
  }

  current(): RunIndex {
    if (this.changedFrom === Infinity) return this.index;
    const { events, episodes, changedFrom } = this;
    const [touched] = episodes.splice(firstWhere(episodes, ({ to }) => to + QUIET >= changedFrom));
    const from = Math.min(changedFrom, touched?.from ?? Infinity);
    this.index.truncate(from);
    const redone = episodesOf(
      events,
      firstWhere(events, ({ at }) => at >= from),
    );
    redone.forEach((episode, n) => {
      this.index.append(runsOf(events.slice(episode.firstEvent, redone[n + 1]?.firstEvent), this.place));
      episodes.push(episode);
    });
    this.changedFrom = Infinity;
    return this.index;
  }

  /** The same, from the events that had been written by `time`, and any `others` of its own that are later. */
  until(time: Seconds, others: readonly DeployEvent[] = []): RunIndex {
    const current = this.current();
    const isIn = (event: DeployEvent): boolean => wasWrittenBy(event, time);
    const early = this.misdated.filter((event) => event.at <= time && !isIn(event));
    const late = new Set([...this.misdated.filter(isIn), ...others].filter(({ at }) => at > time));
    const agreed = early.reduce((soonest, { at }) => Math.min(soonest, at - 1), time);
    const cut = this.episodes[firstWhere(this.episodes, ({ to }) => to > agreed)];
    if (!cut) return current;
    const index = current.before(cut.from);
    const end = firstWhere(this.events, ({ at }) => at > time);
    const rest = [...this.events.slice(cut.firstEvent, end).filter(isIn), ...[...late].sort(compareEvents)];
    const episodes = episodesOf(rest, 0);
    episodes.forEach(({ firstEvent }, n) => {
      index.append(runsOf(rest.slice(firstEvent, episodes[n + 1]?.firstEvent), this.place));
    });
    return index;
  }
}
