import type { ClusterSpec } from '@/lib/core/fleet/cluster';
import type { Seconds } from '@/lib/core/time/time';
import type { Coverage, FinishTime, RunnerImage } from './reading';

export interface TimeRange {
  from: Seconds;
  to: Seconds;
}

/** All that the archive keeps of a cluster besides its events. */
export interface ClusterMemory {
  /** As last configured, so that a cluster that is dropped from the file keeps its environment and aliases. */
  spec: ClusterSpec;
  observedAt: Seconds | null;
  importedAt: Seconds | null;
  /** The configured modules over time, oldest first. */
  moduleLists: { since: Seconds; modules: string[] | null }[];
  coverage: Coverage[];
  /** When a watch was open, so that no event could be missed. */
  watched: TimeRange[];
  runnerImages: RunnerImage[];
  /** One for each step, where the cluster was read live. */
  finishTimes?: FinishTime[];
  /** Records that couldn't be read at the last look. */
  problems: string[];
}
