import * as records from '@/lib/features/retraction/cli';
import { withArchivedFleet } from '@/lib/server/archived-fleet';
import { backUp } from '@/lib/server/backup';
import type { SourceFlags } from '@/lib/server/flags';

export function backup(file: string, flags: SourceFlags): number {
  process.stderr.write(`Copied ${backUp(file, flags)} to ${file}\n`);
  return 0;
}

export function retract(cluster: string, flags: SourceFlags & records.RetractFlags): number {
  process.stdout.write(`${withArchivedFleet(flags, (fleet) => records.retract(fleet, cluster, flags))}\n`);
  return 0;
}

export function restore(cluster: string, retraction: number, flags: SourceFlags): number {
  process.stdout.write(`${withArchivedFleet(flags, (fleet) => records.restore(fleet, cluster, retraction))}\n`);
  return 0;
}
