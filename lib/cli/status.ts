import { needsAction } from '@/lib/domain/matrix/headline';
import { messageOf, UsageError } from '@/lib/domain/usage-error';
import { fleetBody } from '@/lib/server/api/bodies';
import { requireCluster } from '@/lib/server/api/query';
import type { Dashboard } from '@/lib/server/dashboard';
import type { SourceFlags } from '@/lib/server/flags';
import { log } from '@/lib/server/log';
import { whenAnswered } from '@/lib/server/repo/repository';
import { readOnce } from './read-once';
import { statusText } from './status-text';

interface StatusFlags extends SourceFlags {
  json?: boolean;
  check?: boolean;
  baseline?: string;
}

function checkBaseline(dashboard: Dashboard, baseline: string | undefined): void {
  try {
    if (baseline) requireCluster(dashboard.moment(), baseline);
  } catch (error) {
    throw new UsageError(`--baseline: ${messageOf(error)}`);
  }
}

export function status(flags: StatusFlags): Promise<number> {
  return readOnce(flags, async (dashboard) => {
    const { baseline } = flags;
    checkBaseline(dashboard, baseline);
    const { fleet, output } = await whenAnswered(dashboard.repository, () => {
      const fleet = dashboard.fleet({ baseline });
      const json = (): string => JSON.stringify(fleetBody(fleet, dashboard.warnings), null, 2);
      return { fleet, output: flags.json ? json() : statusText(dashboard, fleet) };
    });
    for (const warning of dashboard.warnings) log.warn(warning);
    process.stdout.write(`${output}\n`);
    return flags.check && needsAction(fleet) ? 1 : 0;
  });
}
