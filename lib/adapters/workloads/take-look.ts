import type { KubeClient } from '@/lib/adapters/kube/client';
import type { Look } from '@/lib/domain/diagnosis/look';
import { type List, firstLists, furtherLists } from '@/lib/domain/diagnosis/plan';
import type { Target } from '@/lib/domain/diagnosis/target';
import type { Seconds } from '@/lib/domain/time';
import { LookBuilder } from './look-builder';
import { type Gap, Pager } from './pager';
import { pathOf, requestFor } from './resources';
import { skimPods } from './skim-pods';

export interface LookOptions {
  now: Seconds;
  helm: boolean;
  /** Ends the look early. */
  signal?: AbortSignal;
}

/** Reads what the module's diagnosis needs, within fixed bounds. What fails is a gap in the look. */
export async function takeLook(client: Pick<KubeClient, 'get'>, target: Target, options: LookOptions): Promise<Look> {
  const builder = new LookBuilder(options.now);
  const pager = new Pager(client);
  const close = (): void => pager.close();
  options.signal?.addEventListener('abort', close);

  const read = async (list: List): Promise<Gap | null> => {
    const take = (items: unknown[]): void => builder.add(list, items);
    const skimmed = await skimPods(pager, list, take);
    if (!skimmed) return pager.read(pathOf(list), requestFor(list, target.module), take);
    builder.look.skimmed.push(list.namespace ?? '');
    return skimmed.gap;
  };
  const readAll = async (lists: List[]): Promise<void> => {
    const gaps = await Promise.all(lists.map(read));
    lists.forEach((list, index) => builder.ended(list, gaps[index] ?? null));
  };

  try {
    await readAll(firstLists(target, options));
    await readAll(furtherLists(target, builder.look));
    return builder.finish();
  } finally {
    options.signal?.removeEventListener('abort', close);
    close();
  }
}
