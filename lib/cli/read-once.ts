import { isRequestError, UsageError } from '@/lib/core/errors/errors';
import { openDashboard } from '@/lib/server/dashboard';
import type { Features } from '@/lib/server/features';
import type { SourceFlags } from '@/lib/server/flags';

/** Reads each source once, runs the command, and gives its exit code. What the API would refuse is bad usage here. */
export async function readOnce(flags: SourceFlags, command: (features: Features) => Promise<number>): Promise<number> {
  const dashboard = await openDashboard(flags, { serving: false });
  try {
    return await command(dashboard.features);
  } catch (error) {
    throw isRequestError(error) ? new UsageError(error.message) : error;
  } finally {
    await dashboard.close();
    const loss = dashboard.sources.archive?.loss;
    if (loss) process.stderr.write(`warning: ${loss}\n`);
  }
}
