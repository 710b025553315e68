import type {
  CronJobStatus,
  PoolStatus,
  RunnerSetStatus,
  ScalerStatus,
  WorkloadStatus,
} from '@/lib/core/workloads/object-health';
import type { Installed, Listener, Pod, Revision, RunnerSet, Workload } from '@/lib/core/workloads/objects';

// What is kept of a cluster between two changes: a part of what a diagnosis reads, since there may be hundreds.

type Kept = Omit<Installed, 'statusAt'>;

export type KeptWorkload = Kept & WorkloadStatus & Pick<Workload, 'images'>;
export type KeptRunnerSet = Kept & RunnerSetStatus & Pick<RunnerSet, 'images'>;
export type KeptPool = Kept & PoolStatus;
/** These are read for their module's health alone. */
export type KeptAutomation = Kept & (CronJobStatus | ScalerStatus);
export type KeptListener = Omit<Listener, 'namespace' | 'labels'>;
export type KeptRevision = Pick<Revision, 'namespace' | 'release' | 'at'> & { kind: 'Secret'; name: string };

export interface ListenerPod extends Pick<Pod, 'name' | 'deleting' | 'ready' | 'readySince' | 'startedAt'> {
  kind: 'Pod';
  crashed: boolean;
}

/** What a deploy puts on a cluster. */
export type Deployed = KeptWorkload | KeptRunnerSet | KeptPool;

export type KeptObject = Deployed | KeptAutomation | KeptListener | ListenerPod | KeptRevision;

export interface LiveObjects {
  workloads: readonly KeptWorkload[];
  runnerSets: readonly KeptRunnerSet[];
  listeners: readonly KeptListener[];
  listenerPods: readonly ListenerPod[];
  pools: readonly KeptPool[];
  revisions: readonly KeptRevision[];
  automations: readonly KeptAutomation[];
  /** What is being deleted is here, and in none of the lists above. */
  leaving: readonly (Deployed | KeptAutomation)[];
}

export function nameOf({ kind, name }: Pick<KeptObject, 'kind' | 'name'>): string {
  return `${kind}/${name}`;
}
