import type { ServerResponse } from 'node:http';
import { setImmediate, setTimeout as sleep } from 'node:timers/promises';
import pLimit from 'p-limit';

/** Those that wait count, and so do those whose reader is slow, since their answer stays in memory. */
export const MOST_REQUESTS = 512;
/** A request that takes longer is waiting for git, a cluster or its reader, so the next one may begin. */
const PATIENCE_MS = 100;
const LONGEST_BREAK_MS = 15;

/** Every answer is worked out on the one thread. Beginning them one by one lets health checks and watches in between. */
export class RequestQueue {
  private readonly limit = pLimit(1);
  private open = 0;

  get isFull(): boolean {
    return this.open >= MOST_REQUESTS;
  }

  run(response: ServerResponse, work: () => Promise<void>): Promise<void> {
    if (response.destroyed) return Promise.resolve();
    this.open++;
    response.once('close', () => this.open--);
    return new Promise((resolve, reject) => {
      void this.limit(async () => {
        if (response.destroyed) return resolve();
        const startedAt = performance.now();
        await Promise.race([work().then(resolve, reject), sleep(PATIENCE_MS)]);
        // A health check that came meanwhile needs some milliseconds to be accepted, read and answered.
        const pause = Math.min((performance.now() - startedAt) / 5, LONGEST_BREAK_MS);
        if (this.limit.pendingCount > 0) await (pause < 2 ? setImmediate() : sleep(pause));
      });
    });
  }
}
