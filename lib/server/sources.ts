import type { Archive } from '@/lib/adapters/archive/archive';
import type { CiSource } from '@/lib/core/ci/job-source';
import type { Warnings } from '@/lib/core/feature/feature';
import type { ClusterAccess } from '@/lib/core/fleet/cluster-access';
import type { LiveJournal } from '@/lib/core/fleet/live-journal';
import type { Repository } from '@/lib/core/git/repository';
import type { LiveStateSource } from '@/lib/core/live-state/source';
import type { Seconds } from '@/lib/core/time/time';
import type { WorkloadSource } from '@/lib/core/workloads/workload-source';
import type { Collector } from './collectors/collector';
import type { Configuration } from './config/configuration';
import type { SourceFlags } from './flags';

/** The adapters that a dashboard reads: the real ones, or the demo's. */
export interface Sources {
  /** Only ever shown, as a label. */
  readonly demo: boolean;
  /** It follows edits of its files. */
  readonly configuration: Configuration;
  readonly archive: Archive | null;
  readonly collector: Collector;
  readonly repository: Repository;
  readonly access: ClusterAccess;
  readonly ci: CiSource;
  readonly workloads: WorkloadSource;
  readonly liveState: LiveStateSource;
  readonly journal: LiveJournal;
  /** Why they take no pasted dumps, if they don't. */
  readonly importRefusal: string | null;
  /** When serving it returns before any cluster has answered; otherwise once each has been read. */
  start(): Promise<void>;
  /** With `onDemand`, reads these clusters once. */
  read(ids: string[]): Promise<void>;
  close(): unknown;
}

/** What every source is handed. */
export interface SourceNeeds {
  flags: SourceFlags;
  /** Keep following the sources. Otherwise each is read once. */
  serving: boolean;
  /** `start` reads no cluster, and leaves that to `read`. */
  onDemand?: boolean;
  now: () => Seconds;
  onChange: () => void;
  warnings: Warnings;
}
