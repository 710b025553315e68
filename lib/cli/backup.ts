import { backUp } from '@/lib/server/backup';
import type { SourceFlags } from '@/lib/server/flags';

export function backup(file: string, flags: SourceFlags): number {
  process.stderr.write(`Copied ${backUp(file, flags)} to ${file}\n`);
  return 0;
}
