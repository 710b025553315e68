import pLimit from 'p-limit';
import { Piscina } from 'piscina';
import { refusal } from '@/lib/adapters/dumps/refusal';
import type { YamlNode } from '@/lib/adapters/yaml/tree';
import type { Reading } from '@/lib/core/audit-log/reading';
import { UsageError } from '@/lib/core/errors/errors';
import { type Job, type Outcome, parse, type Parsed } from './jobs';

export interface Limits {
  seconds: number;
  mebibytes: number;
}

const LIMITS: Limits = { seconds: 30, mebibytes: 256 };
/** Up to here, the worst text takes less time than starting a thread does. */
const SMALL_BYTES = 32 * 1024;
const MOST_WAITING = 4;
/** Long enough for the next file of a folder; the thread's memory goes with it. */
const IDLE_MS = 500;

/** Parses one large text at a time on a thread of its own, under a cap on time and memory. */
export class Parser {
  /** A text waits here, and not in the pool, so that its wait doesn't count against its time. */
  private readonly queue = pLimit(1);
  private readonly pool: Piscina<Job, Outcome> | null;

  /** With no script, it parses on this thread. */
  constructor(
    script: URL | null,
    private readonly limits: Limits = LIMITS,
  ) {
    this.pool =
      script &&
      new Piscina({
        filename: script.href,
        minThreads: 0,
        maxThreads: 1,
        idleTimeout: IDLE_MS,
        resourceLimits: { maxOldGenerationSizeMb: limits.mebibytes, maxYoungGenerationSizeMb: 16 },
        // The server's own work goes first, though not so far that a parse times out.
        niceIncrement: 4,
      });
  }

  /** So many are waiting that a further paste should be refused. */
  get busy(): boolean {
    return this.queue.pendingCount >= MOST_WAITING;
  }

  /** What each ConfigMap says, for each run of kubectl in the text. Throws a UsageError with cause and fix. */
  async dumps(bytes: Uint8Array): Promise<Reading[][]> {
    return (await this.run({ kind: 'dumps', bytes }, refusal)) as Reading[][];
  }

  /** One document; null if it is empty. Throws a UsageError with cause and fix. */
  async yaml(bytes: Uint8Array, file: string): Promise<YamlNode | null> {
    const refuse = (cause: string): Error => new UsageError(`${file} ${cause}. Check that it is the right file.`);
    return (await this.run({ kind: 'yaml', bytes, file }, refuse)) as YamlNode | null;
  }

  private async run(job: Job, refuse: (cause: string) => Error): Promise<Parsed> {
    const { pool } = this;
    if (!pool || job.bytes.length <= SMALL_BYTES) return parse(job);
    const outcome = await this.queue(() => this.ask(pool, job, refuse));
    if ('refusal' in outcome) throw new UsageError(outcome.refusal);
    return outcome.parsed;
  }

  private async ask(pool: Piscina<Job, Outcome>, job: Job, refuse: (cause: string) => Error): Promise<Outcome> {
    const { seconds, mebibytes } = this.limits;
    const deadline = new AbortController();
    // If this thread was busy for that long, an answer that has arrived meanwhile is heard first.
    const timer = setTimeout(() => setImmediate(() => deadline.abort()), seconds * 1000);
    try {
      return await pool.run(job, { signal: deadline.signal });
    } catch (error) {
      if (deadline.signal.aborted) throw refuse(`takes longer to read than the limit of ${seconds} s`);
      if ((error as NodeJS.ErrnoException).code !== 'ERR_WORKER_OUT_OF_MEMORY') throw error;
      throw refuse(`takes more memory to read than the limit of ${mebibytes} MiB`);
    } finally {
      clearTimeout(timer);
    }
  }
}

/** The build puts every worker beside the code that starts it. Run from its sources, there is none. */
export const parser = new Parser(
  import.meta.url.endsWith('.ts') ? null : new URL('./parser.worker.js', import.meta.url),
);
