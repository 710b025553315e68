import { log } from '@/lib/adapters/log/log';
import { jsonText } from '@/lib/core/api/route';
import { isDated } from '@/lib/core/catalogue/cluster';
import type { PageText } from '@/lib/core/document/page';
import type { Warnings } from '@/lib/core/feature/feature';
import type { ClusterState } from '@/lib/core/fleet/fleet';
import { formatUtc, type Seconds } from '@/lib/core/time/time';
import { compareAnswer, compareSchema } from './api';
import type { CompareNeeds } from './compare-clusters';

function freshnessWarning(cluster: ClusterState, asOf: Seconds): string | null {
  const { id, observedAt, reason } = cluster;
  if (observedAt === null) return `${id}: ${reason ?? 'it has never been read.'}`;
  return isDated(cluster, { asOf, past: false }) ? `${id} is as it was at ${formatUtc(observedAt)}.` : null;
}

export async function printComparison(
  needs: CompareNeeds & { warnings: Warnings; text: PageText },
  from: string,
  to: string,
  { json }: { json?: boolean },
): Promise<number> {
  const { store, repository, warnings } = needs;
  const params = new URLSearchParams({ from, to });
  const output = json
    ? jsonText(compareSchema, await compareAnswer(needs, params, Infinity))
    : await needs.text('compare', params);
  const dated = [from, to]
    .flatMap((name) => store.moment().state(name) ?? [])
    .map((one) => freshnessWarning(one, store.now()));
  for (const warning of [...warnings.all, ...dated, repository.status.note]) if (warning) log.warn(warning);
  process.stdout.write(`${output}\n`);
  return 0;
}
