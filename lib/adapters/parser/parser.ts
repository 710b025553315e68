import { Worker } from 'node:worker_threads';
import pLimit from 'p-limit';
import { refusal } from '@/lib/adapters/dumps/refusal';
import type { YamlNode } from '@/lib/adapters/yaml/tree';
import type { Reading } from '@/lib/core/audit-log/reading';
import { UsageError } from '@/lib/core/errors/usage-error';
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
  private readonly queue = pLimit(1);
  private worker: Worker | null = null;
  private idle: NodeJS.Timeout | undefined;

  /** With no script, it parses on this thread. */
  constructor(
    private readonly script: URL | null,
    private readonly limits: Limits = LIMITS,
  ) {}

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
    const { script } = this;
    if (!script || job.bytes.length <= SMALL_BYTES) return parse(job);
    const outcome = await this.queue(() => this.ask(script, job, refuse));
    if ('refusal' in outcome) throw new UsageError(outcome.refusal);
    return outcome.parsed;
  }

  private async ask(script: URL, job: Job, refuse: (cause: string) => Error): Promise<Outcome> {
    const { seconds, mebibytes } = this.limits;
    clearTimeout(this.idle);
    const resourceLimits = { maxOldGenerationSizeMb: mebibytes, maxYoungGenerationSizeMb: 16 };
    const worker = (this.worker ??= new Worker(script, { resourceLimits }));
    let timer: NodeJS.Timeout | undefined;
    try {
      const outcome = await new Promise<Outcome>((resolve, reject) => {
        const giveUp = (): void => reject(refuse(`takes longer to read than the limit of ${seconds} s`));
        // If this thread was busy for that long, an answer that waits is heard first.
        timer = setTimeout(() => setImmediate(giveUp), seconds * 1000);
        worker.removeAllListeners('message').removeAllListeners('error');
        worker.on('message', resolve).on('error', (error: NodeJS.ErrnoException) => {
          const isFull = error.code === 'ERR_WORKER_OUT_OF_MEMORY';
          reject(isFull ? refuse(`takes more memory to read than the limit of ${mebibytes} MiB`) : error);
        });
        worker.postMessage(job);
      });
      this.idle = setTimeout(() => this.endThread(), IDLE_MS).unref();
      return outcome;
    } catch (error) {
      this.endThread();
      throw error;
    } finally {
      clearTimeout(timer);
    }
  }

  private endThread(): void {
    void this.worker?.terminate();
    this.worker = null;
  }
}

/** The build puts every worker beside the code that starts it. Run from its sources, there is none. */
export const parser = new Parser(
  import.meta.url.endsWith('.ts') ? null : new URL('./parser.worker.js', import.meta.url),
);
