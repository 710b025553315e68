import { Piscina } from 'piscina';
import type { Picture } from '@/lib/core/report/picture';

export type Png = Uint8Array<ArrayBuffer>;

/** The build puts every worker beside the code that starts it. */
const WORKER = new URL('./picture.worker.js', import.meta.url);
const MOST_WAITING = 16;
const PATIENCE_MS = 60_000;
const IDLE_MS = 60_000;

/** Paints one picture at a time on a thread of its own, which lives only while there is work. */
export class Painter {
  private readonly pool: Piscina<Picture, Png>;

  constructor(script: URL = WORKER) {
    this.pool = new Piscina({ filename: script.href, minThreads: 0, maxThreads: 1, idleTimeout: IDLE_MS });
  }

  /** So many are waiting that a further one should be refused. */
  get busy(): boolean {
    return this.pool.queueSize >= MOST_WAITING;
  }

  paint(picture: Picture): Promise<Png> {
    return this.pool.run(picture, { signal: AbortSignal.timeout(PATIENCE_MS) });
  }

  close(): Promise<void> {
    return this.pool.destroy();
  }
}
