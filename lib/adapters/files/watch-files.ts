import { readdirSync, statSync, type Stats } from 'node:fs';
import { join } from 'node:path';

/**
 * Calls `onChange` when a file, or a file directly in a folder, is written, replaced, created or removed.
 * It polls, because `fs.watch` loses a file that is renamed over or whose symbolic link is swapped, which is
 * how editors and Kubernetes volumes update files. Call it before the first read, so that no change falls between.
 */
export function watchFiles(paths: () => string[], onChange: () => void, intervalMs = 1000): () => void {
  const look = (): string => paths().map(stampOf).join('\n');
  let seen = look();
  const timer = setInterval(() => {
    const current = look();
    if (current === seen) return;
    seen = current;
    onChange();
  }, intervalMs).unref();
  return () => clearInterval(timer);
}

/** Changes whenever the file does, or a file directly in the folder. */
export function stampOf(path: string): string {
  const stats = statsOf(path);
  if (!stats?.isDirectory()) return stamp(path, stats);
  try {
    return readdirSync(path)
      .sort()
      .map((name) => stamp(name, statsOf(join(path, name))))
      .join('\n');
  } catch {
    return stamp(path, undefined);
  }
}

function stamp(name: string, stats: Stats | undefined): string {
  // A pipe's times move whenever it is used, and it can't be read twice.
  return stats?.isFile() ? `${name} ${stats.ino} ${stats.size} ${stats.mtimeMs} ${stats.ctimeMs}` : name;
}

function statsOf(path: string): Stats | undefined {
  try {
    return statSync(path, { throwIfNoEntry: false });
  } catch {
    return undefined;
  }
}
