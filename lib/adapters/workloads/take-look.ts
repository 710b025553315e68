import { setMaxListeners } from 'node:events';
import { setImmediate } from 'node:timers/promises';
import { z } from 'zod';
import type { KubeClient } from '@/lib/adapters/kube/client';
import { AccessError } from '@/lib/domain/access-check';
import type { Listing, Look } from '@/lib/domain/diagnosis/look';
import { type List, firstLists, furtherLists } from '@/lib/domain/diagnosis/plan';
import type { Target } from '@/lib/domain/diagnosis/target';
import type { Seconds } from '@/lib/domain/time';
import { LookBuilder } from './look-builder';
import { pathOf, requestFor } from './resources';

const PAGE_SIZE = 500;
const MOST_PAGES = 20;
const DEADLINE_SECONDS = 15;

const page = z.object({
  metadata: z.object({ continue: z.string().optional() }),
  items: z.array(z.unknown()).nullable(),
});

type Page = z.output<typeof page>;
type Gap = NonNullable<Listing['gap']>;

const TOO_MANY: Gap = {
  why: 'cut-short',
  detail: `only the first ${(MOST_PAGES * PAGE_SIZE).toLocaleString('en-US')} were read.`,
};

export interface LookOptions {
  now: Seconds;
  helm: boolean;
  /** Ends the look early. */
  signal?: AbortSignal;
}

function gapOf(error: unknown, signal: AbortSignal): Gap {
  if (signal.aborted) return { why: 'failed', detail: `no whole answer within ${DEADLINE_SECONDS} s.` };
  if (!(error instanceof AccessError)) return { why: 'failed', detail: "the answer wasn't a Kubernetes list." };
  if (error.status === 403) return { why: 'forbidden', detail: '' };
  return error.status === 404 ? { why: 'not-served', detail: '' } : { why: 'failed', detail: error.reason };
}

/** Reads what the module's diagnosis needs, within fixed bounds. It never throws: what fails is a gap in the look. */
export async function takeLook(client: Pick<KubeClient, 'get'>, target: Target, options: LookOptions): Promise<Look> {
  const builder = new LookBuilder(options.now);
  const stop = new AbortController();
  const { signal } = stop;
  setMaxListeners(0, signal);
  const abort = (): void => stop.abort();
  const timer = setTimeout(abort, DEADLINE_SECONDS * 1000);
  options.signal?.addEventListener('abort', abort);
  // A login that hangs doesn't heed the signal.
  const stopped = new Promise<null>((resolve) => signal.addEventListener('abort', () => resolve(null)));

  const fetchPage = async (list: List, next?: string): Promise<Page | Gap> => {
    const { query, accept } = requestFor(list, target.module);
    try {
      signal.throwIfAborted();
      const asked = client.get(pathOf(list), { query: { ...query, limit: PAGE_SIZE, continue: next }, accept, signal });
      return page.parse(await Promise.race([asked, stopped]));
    } catch (error) {
      return gapOf(error, signal);
    }
  };
  const read = async (list: List): Promise<Gap | null> => {
    let coming: Promise<Page | Gap> | null = fetchPage(list);
    for (let pages = 1; ; pages++) {
      const answer: Page | Gap = await coming;
      if ('why' in answer) {
        return pages > 1 && answer.why === 'failed'
          ? { why: 'cut-short', detail: `read in part: ${answer.detail}` }
          : answer;
      }
      const next: string | undefined = answer.metadata.continue;
      // The server works on the next page while this one is read.
      coming = next && pages < MOST_PAGES ? fetchPage(list, next) : null;
      await setImmediate();
      builder.add(list, answer.items ?? []);
      if (!coming) return next ? TOO_MANY : null;
    }
  };
  const readAll = async (lists: List[]): Promise<void> => {
    const gaps = await Promise.all(lists.map(read));
    lists.forEach((list, index) => builder.ended(list, gaps[index] ?? null));
  };

  await readAll(firstLists(target, options));
  await readAll(furtherLists(target, builder.look));
  clearTimeout(timer);
  options.signal?.removeEventListener('abort', abort);
  return builder.finish();
}
