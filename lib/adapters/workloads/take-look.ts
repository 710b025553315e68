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

export interface LookOptions {
  now: Seconds;
  helm: boolean;
  /** Ends the look early. */
  signal?: AbortSignal;
}

function gapOf(error: unknown, signal: AbortSignal): NonNullable<Listing['gap']> {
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
  const abort = (): void => stop.abort();
  const timer = setTimeout(abort, DEADLINE_SECONDS * 1000);
  options.signal?.addEventListener('abort', abort);
  // A login that hangs doesn't heed the signal.
  const stopped = new Promise<null>((resolve) => signal.addEventListener('abort', () => resolve(null)));

  const read = async (list: List): Promise<Listing['gap']> => {
    const { query, accept } = requestFor(list, target.module);
    let next: string | undefined;
    for (let pages = 0; pages < MOST_PAGES; pages++) {
      try {
        signal.throwIfAborted();
        const asked = client.get(pathOf(list), {
          query: { ...query, limit: PAGE_SIZE, continue: next },
          accept,
          signal,
        });
        const { metadata, items } = page.parse(await Promise.race([asked, stopped]));
        builder.add(list, items ?? []);
        next = metadata.continue;
        if (!next) return null;
      } catch (error) {
        const gap = gapOf(error, signal);
        return pages > 0 && gap.why === 'failed'
          ? { why: 'cut-short', detail: `read only in part: ${gap.detail}` }
          : gap;
      }
    }
    return {
      why: 'cut-short',
      detail: `only the first ${(MOST_PAGES * PAGE_SIZE).toLocaleString('en-US')} were read.`,
    };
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
