import type { Seconds } from '@/lib/core/time/time';
import type { DeployEvent } from './event';

export interface RunnerImage {
  commit: string;
  tag: string;
  digest: string;
  resolvedAt: Seconds | null;
}

/** A stretch of one step's history that some read of its history ConfigMap showed whole. */
export interface Coverage {
  /** A module, `base`, or `deploy`. */
  step: string;
  from: Seconds;
  to: Seconds;
  /** The history was at its cap, so lines before `from` may have been dropped. */
  capped: boolean;
}

/** One moment by two clocks: a step's newest finish as the deploying machine dated it, and as the cluster did. */
export interface FinishTime {
  step: string;
  at: Seconds;
  storedAt: Seconds;
}

/** What one ConfigMap says. */
export interface Reading {
  name: string;
  /** `latest` is a start or a finish ConfigMap. Null for one that is no record. */
  kind: 'history' | 'latest' | null;
  /** In the order in which they were written. */
  events: DeployEvent[];
  /** How many records couldn't be read; and the first few of them, with why. */
  skipped: number;
  problems: string[];
  coverage: Coverage | null;
  runnerImages: RunnerImage[] | null;
  finishTime?: FinishTime;
}
