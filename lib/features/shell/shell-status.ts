import type { FleetStore, Site, Warnings } from '@/lib/core/feature/feature';
import { withoutAcknowledged } from '@/lib/core/fleet/acknowledged';
import type { ShellStatus } from '@/lib/core/pages/live';
import type { Seconds } from '@/lib/core/time/time';

export interface ShellNeeds {
  store: FleetStore;
  warnings: Warnings;
  site: Site;
}

export function shellStatus({ store, warnings, site }: ShellNeeds, at?: Seconds): ShellStatus {
  const { clusters } = store.moment(at).fleet();
  return {
    demo: site.demo,
    openFailures: clusters.reduce((sum, cluster) => sum + withoutAcknowledged(cluster).failures.length, 0),
    warnings: warnings.all,
  };
}
