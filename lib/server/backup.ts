import { backUpArchive } from '@/lib/adapters/archive/backup-file';
import { onlyDataDir } from '@/lib/adapters/archive/fleet-folder';
import { UsageError } from '@/lib/core/errors/errors';
import type { SourceFlags } from './flags';

/** Copies the archive in `--data`, or else that of `serve`, and returns that archive's path. */
export function backUp(file: string, flags: SourceFlags): string {
  if (flags.demo) throw new UsageError('The demo keeps no archive. Leave --demo out to back up the real one.');
  return backUpArchive(flags.data ?? onlyDataDir(), file);
}
