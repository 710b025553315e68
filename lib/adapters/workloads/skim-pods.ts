import pLimit from 'p-limit';
import { z } from 'zod';
import type { List } from '@/lib/domain/diagnosis/plan';
import type { Gap, Pager } from './pager';
import { pathOf } from './resources';

/** Thousands of runners, of 16 kB each. Elsewhere the healthy pods matter too, since they give a rollout's pace. */
const CROWDED_NAMESPACE = 'arc-runners';
const WORTH_IT_FROM = 500;
const MOST_READ_BY_NAME = 100;

const RUNNING_AS_TABLE = {
  query: { fieldSelector: 'status.phase=Running', includeObject: 'None' },
  accept: 'application/json;as=Table;g=meta.k8s.io;v=v1',
  pageSize: 2500,
};
const NOT_RUNNING = 'status.phase!=Running,status.phase!=Succeeded';

/** Name, ready, status and restarts, as `kubectl get pods` prints them. */
const rows = z.array(
  z.object({ cells: z.tuple([z.string(), z.string(), z.string(), z.coerce.string()], z.unknown()) }),
);

function isWell([, ready, status, restarts]: z.output<typeof rows>[number]['cells']): boolean {
  return /^(\d+)\/\1$/.test(ready) && status === 'Running' && restarts === '0';
}

/**
 * Reads a crowded namespace's running pods as a table, and in full only those that aren't plainly well.
 * Null, with nothing taken, where that doesn't apply or wouldn't pay: then the list is read the usual way.
 */
export async function skimPods(
  pager: Pager,
  list: List,
  take: (items: unknown[]) => void,
): Promise<{ gap: Gap | null } | null> {
  if (list.resource !== 'pods' || list.namespace !== CROWDED_NAMESPACE) return null;
  const path = pathOf(list);
  const table: unknown[] = [];
  const tableGap = await pager.read(path, RUNNING_AS_TABLE, (items) => table.push(...items));
  const running = rows.safeParse(table).data?.map(({ cells }) => cells) ?? [];
  const suspects = running.filter((cells) => !isWell(cells) && cells[2] !== 'Terminating');
  if (running.length < WORTH_IT_FROM || suspects.length > MOST_READ_BY_NAME) return null;

  const { namespace } = list;
  take(
    running.filter(isWell).map(([name]) => ({ metadata: { namespace, name }, spec: {}, status: { phase: 'Running' } })),
  );
  const selectors = [NOT_RUNNING, ...suspects.map(([name]) => `metadata.name=${name}`)];
  const limit = pLimit(8);
  const gaps = await Promise.all(
    selectors.map((fieldSelector) => limit(() => pager.read(path, { query: { fieldSelector } }, take))),
  );
  const gap = tableGap ?? gaps.find(Boolean);
  return { gap: gap ? { ...gap, why: gap.why === 'failed' ? 'cut-short' : gap.why } : null };
}
