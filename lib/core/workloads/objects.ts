import type { Seconds } from '@/lib/core/time/time';

// These types are all that is kept of a cluster's objects: none has room for an environment or a Secret's data.

export type Labels = ReadonlyMap<string, string>;

export interface Owner {
  kind: string;
  name: string;
}

export interface Named {
  namespace: string;
  name: string;
  labels: Labels;
}

/** An entry of `managedFields`: which tool last wrote part of an object, never who. */
export interface FieldManager {
  /** `helm`, `kubectl-edit`, `kubectl-client-side-apply`, … */
  manager: string;
  at: Seconds | null;
  /** It wrote by server-side apply. */
  serverSide?: true;
  /** The few most telling fields of `spec` that it owns, by name alone: `maxRunners`, `template.spec.containers[main].image`. */
  specFields: string[];
}

/** What a deploy puts on a cluster, as opposed to what controllers make from it. */
export interface Installed extends Named {
  createdAt: Seconds | null;
  /** When its deletion was asked for. A finalizer may hold it for long after. */
  deletingSince: Seconds | null;
  /** The helm release that it is part of. */
  release: string | null;
  /** Its chart's label, `NAME-VERSION`. Both may hold dashes. */
  chart: string | null;
  /** Without those that write its status. */
  managers: FieldManager[];
  /** When its status last changed. */
  statusAt: Seconds | null;
}

export interface ContainerImage {
  container: string;
  image: string;
}

export interface Exit {
  reason: string;
  code: number | null;
  at: Seconds | null;
}

export interface Container {
  name: string;
  image: string;
  memoryLimit: string | null;
  ready: boolean;
  restarts: number;
  waiting: { reason: string; message: string } | null;
  /** Set while it lies terminated. */
  exit: Exit | null;
  lastExit: Exit | null;
}

export interface Pod extends Named {
  owner: Owner | null;
  startedAt: Seconds;
  deleting: boolean;
  phase: string;
  /** Such as `Evicted`, and the kubelet's words for it. */
  reason: string;
  message: string;
  ready: boolean;
  /** When `ready` last changed. */
  readySince: Seconds | null;
  node: string | null;
  /** The node that a DaemonSet made it for, before it is bound there. */
  meantFor: string | null;
  nodeSelector: Labels;
  os: string | null;
  scheduler: string;
  priorityClass: string;
  /** The scheduler's message, while it finds no node. */
  unschedulable: string | null;
  gated: boolean;
  /** Init containers first. */
  containers: Container[];
}

export interface Workload extends Installed {
  kind: 'Deployment' | 'DaemonSet' | 'StatefulSet';
  /** Of its pod template, without init containers. */
  images: ContainerImage[];
  desired: number;
  updated: number;
  available: number;
  /** Of any version. */
  total: number;
  /** How many pods it replaces at once. */
  batch: number;
  /** When any tool last wrote to it, `kubectl rollout restart` included. No rollout began later. */
  writtenAt: Seconds | null;
  paused: boolean;
  /** Partitioned or updated on delete: old pods stay by design. */
  keepsOldPods: boolean;
  /** Its controller has seen the newest spec, so the counts are about that. */
  observed: boolean;
  /** Why its controller can't create pods. */
  refusal: string | null;
  /** For how long its rollout may make no progress. Only a Deployment says. */
  deadlineSeconds: number | null;
  deadlineExceeded: boolean;
  /** Since when it has had fewer pods than it must. Only a Deployment says. */
  unavailableSince: Seconds | null;
}

/** ARC's AutoscalingRunnerSet. */
export interface RunnerSet extends Installed {
  kind: 'AutoscalingRunnerSet';
  /** Of its runners' pod template, without init containers. */
  images: ContainerImage[];
  /** Null for no limit. */
  maxRunners: number | null;
  /** GitHub's id for it; null until the controller has registered it there. */
  scaleSetId: number | null;
  /** GitHub has refused its runners' version, and ARC has given up on it. */
  outdated: boolean;
}

/** ARC's AutoscalingListener, which takes a runner set's jobs from GitHub. Its one pod has the same name. */
export interface Listener extends Named {
  kind: 'AutoscalingListener';
  createdAt: Seconds | null;
  deleting: boolean;
  runnerSet: { namespace: string; name: string };
  scaleSetId: number | null;
  image: string;
}

export interface Job extends Named {
  owner: Owner | null;
  createdAt: Seconds;
  outcome: 'active' | 'complete' | 'failed';
  message: string;
}

export interface CronJob extends Installed {
  kind: 'CronJob';
  suspended: boolean;
  running: boolean;
  /** When its newest run was due, and when the newest successful one ended. */
  scheduledAt: Seconds | null;
  succeededAt: Seconds | null;
}

/** KEDA's ScaledObject. */
export interface Scaler extends Installed {
  kind: 'ScaledObject';
  /** Null when KEDA has reported nothing. */
  ready: boolean | null;
  /** KEDA can't read the metric, and holds a fixed number of pods. */
  fallback: boolean;
  message: string;
}

export interface Warning {
  namespace: string;
  about: Owner;
  /** The component that reported it, such as `karpenter`. */
  source: string;
  reason: string;
  message: string;
  count: number;
  at: Seconds;
}

export interface Node {
  name: string;
  labels: Labels;
  createdAt: Seconds;
  deleting: boolean;
  cordoned: boolean;
  /** Null when it has reported nothing. */
  ready: boolean | null;
  message: string;
  /** Those that keep pods off, as `key=value:Effect`. */
  taints: string[];
  os: string | null;
}

/** One of Karpenter's two kinds. Its namespace is empty. */
export interface NodePool extends Installed {
  kind: 'NodePool' | 'EC2NodeClass';
  /** The EC2NodeClass that a NodePool refers to. */
  nodeClass: string | null;
  /** The labels that a NodePool gives its nodes. */
  nodeLabels: Labels;
  /** Null when Karpenter has reported nothing. */
  ready: boolean | null;
  /** Whether the nodes that a NodePool launched have registered. Null before its first. */
  nodesJoin: boolean | null;
  /** When the condition that is false became so. */
  failingSince: Seconds | null;
  message: string;
}

export interface Revision {
  namespace: string;
  release: string;
  number: number;
  status: string;
  /** When helm began it. */
  at: Seconds;
  /** When its status last changed. */
  changedAt: Seconds;
}

export function keyOf(namespace: string, { kind, name }: Owner): string {
  return `${namespace}/${kind}/${name}`;
}

/** A ReplicaSet is named after its Deployment, with a hash. */
export function controllerOf(owner: Owner): Owner {
  return owner.kind === 'ReplicaSet' ? { kind: 'Deployment', name: owner.name.replace(/-[^-]+$/, '') } : owner;
}

/** When a tool last wrote to the object. */
export function lastWriteTo({ managers, createdAt }: Pick<Installed, 'managers' | 'createdAt'>): Seconds | null {
  return Math.max(createdAt ?? 0, ...managers.map(({ at }) => at ?? 0)) || null;
}
