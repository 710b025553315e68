import { whenAnswered } from '@/lib/adapters/git/when-answered';
import type { FleetStore } from '@/lib/core/feature/feature';
import type { Repository } from '@/lib/core/git/repository';
import { shippedBody } from '@/lib/core/shipped/body';
import { shippedBy } from '@/lib/core/shipped/shipment';
import { shippedLine } from '@/lib/core/shipped/summary';
import { capitalized } from '@/lib/core/text/words';
import type { Alert } from '@/lib/features/alerts/rules/alert';

/** An alert that is late is worse than one that doesn't list the commits. */
const PATIENCE_MS = 2000;

export type Shipment = ReturnType<typeof shippedBody> & { sentence: string | null };

/** What an alert's run shipped. It is asked as the alert goes out, when git has had a moment to answer. */
export async function shipmentOf(
  { deploy }: Alert,
  { store, repository }: { store: FleetStore; repository: Repository | null },
): Promise<Shipment | null> {
  const moment = store.moment();
  const run = deploy && moment.run(deploy.runId);
  if (!run || !repository) return null;
  const steps = await whenAnswered(repository, () => shippedBy(run, moment, repository), PATIENCE_MS);
  const line = shippedLine(steps);
  const sentence = line && (line.modules ? `Changes to ${line.modules}: ${line.about}` : `${capitalized(line.about)}.`);
  return { ...shippedBody(steps, repository), sentence };
}
