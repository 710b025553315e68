import { performance } from 'node:perf_hooks';
import { sumOf } from '@/lib/core/collections/sum';
import { RequestError } from '@/lib/core/errors/request-error';
import type { Pause } from '@/lib/core/time/pause';

/** Requests of one kind, which stand in one line. */
export interface Lane {
  name: string;
  /** Someone is looking at the present. Such lanes get every other turn, however many other lanes there are. */
  urgent: boolean;
}

export function laneOf(route: string, query: URLSearchParams, forPerson: boolean): Lane {
  const past = Boolean(query.get('at'));
  return { name: past ? `${route} in the past` : route, urgent: forPerson && !past };
}

export const MOST_WAITING = { inLane: 64, inAll: 512 };
const IDLE_CHECK_MS = 4;
/**
 * How long a turn may leave the thread idle. An answer is compressed beside the thread, and one that gave way meanwhile
 * would send each of its last pieces only after another's whole turn.
 */
export const PATIENCE_MS = { urgent: 25, other: 2 };
/** After a full turn, when the server is busy. A new connection takes the event loop several rounds to accept, read and answer. */
const BREATHER_MS = 3;
/** On a busy server, work that isn't urgent rests this share of each turn, which the garbage collector puts to use. */
const REST_SHARE = 0.5;

export function tooBusy(why: string): RequestError {
  return new RequestError(503, 'busy', `${why} Try again in a few seconds.`);
}

/**
 * All answers are worked out on one thread, so requests take turns: one at a time, a lane after another, and with the
 * health checks and the watches heard in between. A turn ends when its work does, or waits for something else.
 */
export class Turns {
  /** In the order in which they are due. */
  private readonly lanes = new Map<string, Lane & { waiting: (() => void)[] }>();
  private current: { began: number; idleCheck: NodeJS.Timeout } | null = null;
  private scheduled = false;
  private lastWasUrgent = false;
  private restUntil = 0;

  constructor(private readonly turnMs = 10) {}

  /** Refuses at once where the line is too long. After a pause, the work goes on ahead of the rest of its lane. */
  async take<Result>(lane: Lane, work: (pause: Pause) => Promise<Result>): Promise<Result> {
    const inAll = sumOf([...this.lanes.values()], ({ waiting }) => waiting.length);
    if (inAll >= MOST_WAITING.inAll || (this.lanes.get(lane.name)?.waiting.length ?? 0) >= MOST_WAITING.inLane) {
      throw tooBusy('Too many requests like this one are waiting.');
    }
    let turn = await this.wait(lane, 'push');
    try {
      return await work(async () => {
        if (turn && performance.now() - turn.began < this.turnMs) return;
        const next = this.wait(lane, 'unshift');
        this.end(turn);
        turn = await next;
      });
    } finally {
      this.end(turn);
    }
  }

  private wait(lane: Lane, place: 'push' | 'unshift'): Promise<Turns['current']> {
    return new Promise((resolve) => {
      const line = this.lanes.get(lane.name) ?? { ...lane, waiting: [] };
      this.lanes.set(lane.name, line);
      line.waiting[place](() => resolve(this.current));
      this.schedule(0);
    });
  }

  private end(turn: Turns['current']): void {
    if (!turn || turn !== this.current) return;
    clearInterval(turn.idleCheck);
    this.current = null;
    const took = performance.now() - turn.began;
    const isBusy = this.lanes.size > 1 && took > this.turnMs;
    if (isBusy && !this.lastWasUrgent) this.restUntil = performance.now() + took * REST_SHARE;
    this.schedule(isBusy ? BREATHER_MS : 0);
  }

  private schedule(delay: number): void {
    if (this.scheduled || this.current) return;
    this.scheduled = true;
    // The loop's clock is behind after a long turn, so the delay is counted from its next round.
    setImmediate(() => (delay ? setTimeout(() => this.beginNext(), delay) : this.beginNext()));
  }

  private beginNext(): void {
    this.scheduled = false;
    if (!this.lanes.size) return;
    const due = [...this.lanes.values()].filter(({ urgent }) => urgent || performance.now() >= this.restUntil);
    const line = due.find(({ urgent }) => urgent !== this.lastWasUrgent) ?? due[0];
    if (!line) return this.schedule(BREATHER_MS);
    const begin = line.waiting.shift();
    this.lanes.delete(line.name);
    if (line.waiting.length) this.lanes.set(line.name, line);
    this.lastWasUrgent = line.urgent;

    const mostIdle = performance.eventLoopUtilization().idle + PATIENCE_MS[line.urgent ? 'urgent' : 'other'];
    const idleCheck = setInterval(() => {
      if (performance.eventLoopUtilization().idle > mostIdle) this.end(turn);
    }, IDLE_CHECK_MS);
    const turn = (this.current = { began: performance.now(), idleCheck });
    begin?.();
  }
}
