import { setTimeout as sleep } from 'node:timers/promises';
import type { Setback } from '@/lib/adapters/webhook/post';
import { HOUR, MINUTE } from '@/lib/core/time/time';
import type { Alert } from './rules/alert';

export interface CourierOptions {
  /** The oldest alert that waits. */
  next(): Alert | undefined;
  send(alert: Alert, stop: AbortSignal): Promise<Setback | null>;
  /** It was delivered, or with a setback, given up. */
  done(alert: Alert, setback: Setback | null): void;
  setBack(setback: Setback): void;
  /** Waits between tries. */
  sleep?: typeof sleep;
}

/** After so many refusals of one message it is given up, or it would hold back all that follow it for ever. */
export const MOST_REFUSALS = 5;
const LONGEST_PAUSE = 5 * MINUTE;
/** How long a delivery under way may hold up a shutdown. Cutting it off could make it arrive twice. */
const GRACE_MS = 2000;

/** In seconds: 1, 2, 4 and so on up to five minutes, or longer if the receiver asks for it. */
export function pauseAfter(tries: number, { retryAfterSeconds = 0 }: Setback): number {
  return Math.max(Math.min(2 ** (tries - 1), LONGEST_PAUSE), Math.min(retryAfterSeconds, HOUR));
}

/** Delivers one webhook's alerts, in order and one at a time. */
export class Courier {
  private working: Promise<void> | null = null;
  private readonly closing = new AbortController();
  private readonly cutOff = new AbortController();

  constructor(private readonly options: CourierOptions) {}

  /** Call it when alerts may be waiting. */
  wake(): void {
    if (this.working || this.closing.signal.aborted || !this.options.next()) return;
    this.working = this.work().finally(() => {
      this.working = null;
      this.wake();
    });
  }

  async close(): Promise<void> {
    this.closing.abort();
    const timer = setTimeout(() => this.cutOff.abort(), GRACE_MS);
    await this.working;
    clearTimeout(timer);
  }

  private async work(): Promise<void> {
    const { options, closing } = this;
    const pause = options.sleep ?? sleep;
    const alert = options.next();
    for (let tries = 1, refusals = 0; alert && !closing.signal.aborted; tries++) {
      const setback = await options.send(alert, this.cutOff.signal);
      if (!setback || (setback.refused && ++refusals === MOST_REFUSALS)) return options.done(alert, setback);
      if (!closing.signal.aborted) options.setBack(setback);
      await pause(pauseAfter(tries, setback) * 1000, null, { signal: closing.signal }).catch(() => {});
    }
  }
}
