import pLimit from 'p-limit';
import { Piscina } from 'piscina';
import type { Picture } from './picture';

export type Png = Uint8Array<ArrayBuffer>;

/** The build puts every worker beside the code that starts it. */
const WORKER = new URL('./picture.worker.js', import.meta.url);
const MOST_WAITING = 16;
const PATIENCE_MS = 60_000;
const IDLE_MS = 60_000;

/** Paints one picture at a time on a thread of its own, which lives only while there is work. */
export class Painter {
  /** Pictures wait here, since the pool starts no new thread for those that wait in it when its only one dies. */
  private readonly queue = pLimit(1);
  private readonly pool = new Piscina<Picture, Png>({ minThreads: 0, maxThreads: 1, idleTimeout: IDLE_MS });

  constructor(private readonly script: URL = WORKER) {}

  /** So many are waiting that a further one should be refused. */
  get busy(): boolean {
    return this.queue.pendingCount >= MOST_WAITING;
  }

  paint(picture: Picture): Promise<Png> {
    // A script that is named with the task, and can't be loaded, fails that task and not the process.
    const filename = this.script.href;
    return this.queue(() => this.pool.run(picture, { filename, signal: AbortSignal.timeout(PATIENCE_MS) }));
  }

  close(): Promise<void> {
    return this.pool.destroy();
  }
}
