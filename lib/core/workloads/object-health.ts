import { HOUR, type Seconds } from '@/lib/core/time/time';
import { type CronJob, lastWriteTo, type NodePool, type RunnerSet, type Scaler, type Workload } from './objects';

/** So many of a DaemonSet's pods, or a quarter of them, are always on nodes that come and go. */
const A_FEW = 3;
/** OSDC's CronJobs run at least hourly, and one failed run is made good by the next. */
const RUNS_PATIENCE = 3 * HOUR;

type Common = 'kind' | 'namespace' | 'name' | 'createdAt' | 'deletingSince' | 'managers';
type Counts = 'desired' | 'updated' | 'available' | 'total';
type Rollout = 'writtenAt' | 'paused' | 'keepsOldPods' | 'observed' | 'deadlineSeconds' | 'deadlineExceeded';

export interface WorkloadStatus extends Pick<Workload, Common | Counts | Rollout | 'unavailableSince' | 'statusAt'> {
  /** When its rollout last took a step, where its pods were read. */
  steppedAt?: Seconds | null;
}
export type PoolStatus = Pick<NodePool, Common | 'ready' | 'nodesJoin' | 'failingSince' | 'statusAt'>;
export type CronJobStatus = Pick<CronJob, Common | 'suspended' | 'running' | 'scheduledAt' | 'succeededAt'>;
export type ScalerStatus = Pick<Scaler, Common | 'ready' | 'fallback' | 'statusAt'>;
export type RunnerSetStatus = Pick<RunnerSet, Common | 'maxRunners' | 'scaleSetId' | 'outdated'>;

/** A runner set works through its listener, and the listener through its one pod. */
export interface Listening extends RunnerSetStatus {
  listener: { createdAt: Seconds | null; scaleSetId: number | null } | null;
  pod: { ready: boolean; readySince: Seconds | null; startedAt: Seconds; crashed: boolean } | null;
}

export type Judged = WorkloadStatus | PoolStatus | Listening | CronJobStatus | ScalerStatus;

/** Each trouble's words follow the object's name. */
export const TROUBLES = {
  deleting: 'is held in deletion',
  down: 'has no pod available',
  short: 'lacks pods',
  rolling: 'has stopped partway through its rollout',
  paused: 'is paused partway through its rollout',
  'not-ready': 'is not ready',
  'nodes-not-joining': "makes nodes that don't join the cluster",
  outdated: 'has a runner image that is too old for GitHub',
  unregistered: 'has no registration at GitHub',
  'no-listener': 'has no listener',
  'earlier-listener': 'has a listener for an earlier registration',
  'no-listener-pod': 'has no listener pod',
  'listener-down': "has a listener that isn't running",
  'runs-failing': 'has had no successful run for hours',
  suspended: 'is suspended',
  'not-scaling': "can't scale its workload",
} as const;
export type Trouble = keyof typeof TROUBLES;

export interface Judgement {
  /** `idle`: nothing is asked of the object. `unreported`: its controller hasn't said how it is. */
  state: 'working' | 'idle' | 'unreported' | Trouble;
  /** Since when it has been in that state, if the cluster tells. */
  since: Seconds | null;
  /** A change of this number is progress or scaling, which begins the wait anew. */
  progress?: number;
  /** For how long the state is ordinary, if not for ten minutes. It is 0 where a controller has given up. */
  patience?: number;
  /** Nothing records when an object went missing, so `since` is only the earliest time that it can have. */
  guessed?: boolean;
  crashed?: boolean;
}

export function isTrouble(state: Judgement['state']): state is Trouble {
  return state in TROUBLES;
}

const earliest = (...times: (Seconds | null)[]): Seconds | null =>
  times.reduce((first, at) => (first === null || (at !== null && at < first) ? at : first), null);

function judgeRollout(workload: WorkloadStatus, statusAt: Seconds | null): Judgement | null {
  const { kind, desired, updated, available, total, observed } = workload;
  const [old, unavailable] = [total - updated, total - available];
  if (workload.keepsOldPods) return null;
  if (workload.paused) return old > 0 ? { state: 'paused', since: statusAt } : null;
  // Until the controller has seen the newest spec, its condition is about the rollout before.
  if (observed && workload.deadlineExceeded && (old > 0 || available < desired))
    return { state: 'rolling', since: statusAt, patience: 0 };
  if (old <= 0) return null;
  const since = earliest(statusAt, workload.steppedAt ?? null);
  const rolling = { state: 'rolling', since, patience: workload.deadlineSeconds ?? undefined } as const;
  // New nodes move a DaemonSet's counts without any progress, until more pods are new than are unavailable.
  if (updated <= unavailable) {
    const began = kind === 'DaemonSet' && observed ? workload.writtenAt : null;
    return { ...rolling, since: earliest(since, began) };
  }
  const areOnLeavingNodes = kind === 'DaemonSet' && old <= Math.min(A_FEW, unavailable);
  return areOnLeavingNodes ? null : { ...rolling, progress: old };
}

function judgeWorkload(workload: WorkloadStatus): Judgement {
  const { kind, desired, available } = workload;
  const isDaemon = kind === 'DaemonSet';
  // It is a DaemonSet's controller that counts how many pods it wants.
  if (desired === 0) return { state: isDaemon && !workload.observed ? 'unreported' : 'idle', since: null };
  const statusAt = workload.observed ? workload.statusAt : null;
  const since = earliest(workload.unavailableSince, statusAt);
  // More pods being asked for doesn't excuse having none, but a few nodes that replace each other do.
  if (available === 0) return { state: 'down', since, progress: isDaemon && desired <= A_FEW ? desired : 0 };
  const rollout = judgeRollout(workload, statusAt);
  if (rollout) return rollout;
  const isShort = desired - available > (isDaemon ? Math.max(A_FEW, desired / 4) : 0);
  return isShort ? { state: 'short', since, progress: isDaemon ? 0 : desired } : { state: 'working', since: null };
}

function judgePool({ ready, nodesJoin, failingSince, statusAt }: PoolStatus): Judgement {
  const since = failingSince ?? statusAt;
  if (ready === false) return { state: 'not-ready', since };
  if (nodesJoin === false) return { state: 'nodes-not-joining', since };
  return { state: ready ? 'working' : 'unreported', since: null };
}

function judgeRunnerSet(set: Listening): Judgement {
  const { maxRunners, outdated, scaleSetId, listener, pod } = set;
  if (maxRunners === 0) return { state: 'idle', since: null };
  const missing = { since: listener?.createdAt ?? lastWriteTo(set), guessed: true };
  if (outdated) return { state: 'outdated', since: null, patience: 0 };
  if (!listener) return { state: scaleSetId === null ? 'unregistered' : 'no-listener', ...missing };
  if (scaleSetId && listener.scaleSetId && listener.scaleSetId !== scaleSetId)
    return { state: 'earlier-listener', ...missing };
  if (!pod) return { state: 'no-listener-pod', ...missing };
  const since = pod.readySince ?? pod.startedAt;
  return pod.ready ? { state: 'working', since } : { state: 'listener-down', since, crashed: pod.crashed };
}

function judgeCronJob(cronJob: CronJobStatus): Judgement {
  const { suspended, running, scheduledAt, succeededAt, createdAt } = cronJob;
  if (suspended) return { state: 'suspended', since: lastWriteTo(cronJob) };
  if (scheduledAt === null) return { state: 'unreported', since: null };
  // A run that is under way hasn't failed, and the status doesn't say whether those before it did.
  const allowed = running ? RUNS_PATIENCE : 0;
  if (succeededAt !== null && scheduledAt - succeededAt <= allowed) return { state: 'working', since: null };
  if (running) return { state: 'unreported', since: null };
  return { state: 'runs-failing', since: succeededAt ?? createdAt, patience: RUNS_PATIENCE };
}

function judgeScaler({ ready, fallback, statusAt }: ScalerStatus): Judgement {
  if (ready === false || fallback) return { state: 'not-scaling', since: statusAt };
  return { state: ready ? 'working' : 'unreported', since: null };
}

/** The state that an object is in. Whether it has been in it for too long is for `judgeModule` to say. */
export function judgeObject(object: Judged): Judgement {
  // A node class stays until the last of its nodes has finished its job, which is how every pool is retired.
  if (object.deletingSince !== null)
    return { state: object.kind === 'EC2NodeClass' ? 'idle' : 'deleting', since: object.deletingSince };
  switch (object.kind) {
    case 'Deployment':
    case 'DaemonSet':
    case 'StatefulSet':
      return judgeWorkload(object);
    case 'NodePool':
    case 'EC2NodeClass':
      return judgePool(object);
    case 'AutoscalingRunnerSet':
      return judgeRunnerSet(object);
    case 'CronJob':
      return judgeCronJob(object);
    case 'ScaledObject':
      return judgeScaler(object);
  }
}
