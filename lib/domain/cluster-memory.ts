import type { ClusterSpec } from './cluster';
import type { Coverage, RunnerImage } from './reading';
import type { Seconds } from './time';

export interface Span {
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
  watched: Span[];
  runnerImages: RunnerImage[];
  /** Records that couldn't be read at the last look. */
  problems: string[];
}
