import type { Seconds } from '@/lib/core/time/time';
import type { PlanStep, Remedy } from './remedy';

/** Likeliest first: what blocks a deploy outright, then what it waits for, then what merely follows from those. */
export const CAUSE_KINDS = [
  'harbor-down',
  'helm-pending',
  'node-not-ready',
  'image-pull',
  'container-config',
  'out-of-memory',
  'crash-loop',
  'evicted',
  'runner-outdated',
  'listener-down',
  'stuck-deleting',
  'missing',
  'unschedulable',
  'cannot-create',
  'stuck-starting',
  'not-ready',
  'node-pool',
  'job-failed',
  'not-scaling',
  'stalled-rollout',
  'paused',
  'unavailable',
  'slow-rollout',
  'helm-failed',
  'drained',
  'changed-by-hand',
  'stale-listeners',
  'version-skew',
] as const;
export type CauseKind = (typeof CAUSE_KINDS)[number];

/** One pod that shows the cause. */
export interface Example {
  pod: string;
  container: string | null;
  node: string | null;
  os: string | null;
  /** The container has run before, so there is a previous log. */
  restarted: boolean;
  /** The container has started at least once. */
  started: boolean;
}

export interface Cause {
  kind: CauseKind;
  /** `Deployment/alloy`, `release/keda`, or words for a group such as `listener pods`. */
  object: string;
  namespace: string | null;
  summary: string;
  /** How many pods, nodes or releases show it. */
  count: number;
  evidence: string[];
  /** The cluster's own words. */
  message: string | null;
  advice: string | null;
  example: Example | null;
  /** For an unschedulable pod: its nodeSelector, one `key=value` each. */
  selector: string[];
  /** What puts this very cause right, where a retry doesn't. */
  remedy?: Remedy;
}

export function cause(facts: Pick<Cause, 'kind' | 'object' | 'namespace' | 'summary'> & Partial<Cause>): Cause {
  return { count: 1, evidence: [], message: null, advice: null, example: null, selector: [], ...facts };
}

export interface Command {
  purpose: string;
  line: string;
  /** It talks to the cluster's API server, so the proxy bypass applies. */
  reachesCluster: boolean;
}

export interface NextStep {
  /** One piece, however many causes there are. */
  advice: string | null;
  steps: PlanStep[];
}

export interface Tally {
  what: string;
  count: number;
}

/** `clear` is only said when every list came whole and something shows that the module works; else it is `unknown`. */
export const VERDICTS = ['broken', 'degraded', 'slow', 'under-way', 'clear', 'unknown', 'altered'] as const;
export type Verdict = (typeof VERDICTS)[number];

/** The archive stores this as JSON, so fields are only ever added, and as optional ones. */
export interface Diagnosis {
  cluster: string;
  module: string;
  /** Null when the cluster wasn't looked at, or showed nothing. */
  takenAt: Seconds | null;
  verdict: Verdict;
  headline: string;
  advice: string | null;
  /** Likeliest first. */
  causes: Cause[];
  /** Trouble in the same namespaces that belongs to other modules. */
  nearby: Cause[];
  /** Rollouts and upgrades that are within their time. */
  underWay: string[];
  /** Warning events that no cause accounts for. */
  warnings: Tally[];
  noise: Tally[];
  /** How much was read: `3 workloads`, `12 pods`. */
  checked: string[];
  inventory: string[];
  notChecked: string[];
  commands: Command[];
}
