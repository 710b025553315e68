import type { Ask } from '@/lib/core/document/command';
import { isRequestError, UsageError } from '@/lib/core/errors/errors';
import { openDashboard } from '@/lib/server/dashboard';
import type { Features } from '@/lib/server/features';
import type { SourceFlags } from '@/lib/server/flags';

/** Opens the sources for one use. What the API would refuse is bad usage here. */
export async function readOnce<Result>(
  flags: SourceFlags,
  use: (features: Features) => Promise<Result>,
  onDemand = false,
): Promise<Result> {
  const dashboard = await openDashboard(flags, { serving: false, onDemand });
  try {
    return await use(dashboard.features);
  } catch (error) {
    throw isRequestError(error) ? new UsageError(error.message) : error;
  } finally {
    await dashboard.close();
    const loss = dashboard.sources.archive?.loss;
    if (loss) process.stderr.write(`warning: ${loss}\n`);
  }
}

/** Each question reads anew, so that no answer is stale. */
export function sourcesOf(flags: SourceFlags): Ask {
  return (question) => readOnce(flags, ({ commands }) => commands.ask(question), true);
}
