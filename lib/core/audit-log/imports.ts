import type { Seconds } from '@/lib/core/time/time';
import { type ClusterMemory, withCoverage } from './cluster-memory';

/** What a pasted dump says besides its events. */
export interface ImportedDump extends Pick<ClusterMemory, 'coverage' | 'runnerImages' | 'problems'> {
  takenAt: Seconds;
  importedAt: Seconds;
  records: number;
  /** Newer records were already known, so it only added to the history. */
  outdated: boolean;
}

export interface Import extends ImportedDump {
  id: number;
  readAt: Seconds;
  undone: boolean;
}

export function importSource({ id }: Pick<Import, 'id'>): string {
  return `import:${id}`;
}

/** Imports are laid over what we read ourselves and never written into it, so that undoing one leaves no trace. */
export function withImports(own: ClusterMemory, imports: readonly Import[], isReadable: boolean): ClusterMemory {
  const ownAt = own.observedAt ?? -Infinity;
  const isAfterOwn = (time: Seconds): boolean => (isReadable ? time > ownAt : time >= ownAt);
  return imports.reduce((memory, { takenAt, importedAt, outdated, runnerImages, problems, coverage }) => {
    const isNewest = isAfterOwn(takenAt) && takenAt >= (memory.observedAt ?? takenAt);
    return {
      ...memory,
      ...(isNewest && { observedAt: takenAt, importedAt }),
      ...(!outdated && isAfterOwn(importedAt) && { runnerImages, problems }),
      coverage: coverage.reduce(withCoverage, memory.coverage),
    };
  }, own);
}
