import type { Corrections } from '@/lib/adapters/archive/corrections';
import type { SourceArrival } from '@/lib/core/audit-log/clock-check';
import type { DeployEvent } from '@/lib/core/audit-log/event';
import type { Reading } from '@/lib/core/audit-log/reading';
import { DUMP_COMMAND } from '@/lib/core/audit-log/source';
import { isLost } from '@/lib/core/catalogue/cluster';
import type { FleetStore } from '@/lib/core/feature/feature';
import type { ClusterAccess } from '@/lib/core/fleet/cluster-access';
import { shellWord } from '@/lib/core/text/shell';
import type { Seconds } from '@/lib/core/time/time';

export const MAX_IMPORT_BYTES = 4 * 1024 * 1024;

export interface ImportNeeds {
  store: FleetStore;
  access: ClusterAccess;
  /** Null with no archive. */
  corrections: Corrections | null;
  collector: {
    recordsOf(clusterId: string): {
      check(readings: readonly Reading[], arrival: SourceArrival): DeployEvent[];
      unseen(events: readonly DeployEvent[]): DeployEvent[];
    } | null;
    revisions: { catchUp(): void };
  };
  settings: () => { allowImport: boolean };
  /** Why the sources take no dumps, if they don't. */
  refusal: string | null;
}

export interface ImportOffer {
  cluster: string;
  /** To send to the cluster's operators. */
  command: string;
  /** Why this dashboard takes no dumps, if it doesn't. */
  refusal: string | null;
  maxBytes: number;
  now: Seconds;
  /** The ids of its imports that were undone. */
  undone: number[];
}

/** Null for a cluster that needs no dump: one that is read by other means, or is no longer configured. */
export function importOffer(needs: ImportNeeds, name: string): ImportOffer | null {
  const known = needs.store.moment().cluster(name);
  if (!known || known.retired) return null;
  const { access, memory } = known;
  if (access !== 'no-access' && !isLost(access) && memory.importedAt === null) return null;
  const cluster = memory.spec.id;
  const command = `${DUMP_COMMAND} --context ${shellWord(needs.access.contextOf(memory.spec))}`;
  const undone = (needs.corrections?.importsOf(cluster) ?? []).flatMap(({ id, undone }) => (undone ? id : []));
  return { cluster, command, undone, refusal: whyNoImports(needs), maxBytes: MAX_IMPORT_BYTES, now: needs.store.now() };
}

export function whyNoImports({ refusal, settings }: ImportNeeds): string | null {
  if (refusal) return refusal;
  if (settings().allowImport) return null;
  return 'Importing is turned off (dashboard.allowImport). Put the dump in the folder that --dumps names.';
}
