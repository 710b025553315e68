import type { Seconds } from '@/lib/core/time/time';
import type {
  CronJob,
  Job,
  Listener,
  Node,
  NodePool,
  Pod,
  Revision,
  RunnerSet,
  Scaler,
  Warning,
  Workload,
} from './objects';

export interface Objects {
  pods: Pod[];
  workloads: Workload[];
  jobs: Job[];
  cronJobs: CronJob[];
  scalers: Scaler[];
  warnings: Warning[];
  /** Karpenter's events that it has a node in mind for a pod. They are of type Normal. */
  nominations: Warning[];
  nodes: Node[];
  pools: NodePool[];
  revisions: Revision[];
  runnerSets: RunnerSet[];
  listeners: Listener[];
}

/** One list that was asked for. */
export interface Listing {
  /** As RBAC names it: `pods`, `deployments.apps`. */
  resource: string;
  namespace: string | null;
  reason?: string;
  /** Why it isn't whole; null when it is. */
  gap: { why: 'forbidden' | 'not-served' | 'cut-short' | 'failed'; detail: string } | null;
}

/** What one look at a cluster saw, and what it couldn't. */
export interface WorkloadSnapshot extends Objects {
  takenAt: Seconds;
  listings: Listing[];
  /** Namespaces where a pod that is plainly well is known by its name alone. */
  skimmed: string[];
}

export function emptySnapshot(takenAt: Seconds): WorkloadSnapshot {
  const objects = { pods: [], workloads: [], jobs: [], warnings: [], nodes: [], pools: [], revisions: [] };
  return {
    takenAt,
    listings: [],
    skimmed: [],
    ...objects,
    nominations: [],
    runnerSets: [],
    listeners: [],
    cronJobs: [],
    scalers: [],
  };
}

export function sawAll(snapshot: WorkloadSnapshot, resource: string, namespace: string | null): boolean {
  return snapshot.listings.some((seen) => seen.resource === resource && seen.namespace === namespace && !seen.gap);
}
