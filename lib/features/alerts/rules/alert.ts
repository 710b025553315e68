import type { CiErrorKind } from '@/lib/core/audit-log/deploy-job';
import { URGENT_KINDS, type UrgentKind } from '@/lib/core/fleet/finding-kinds';
import type { Seconds } from '@/lib/core/time/time';

export type ProblemKind = 'failed' | 'stale' | 'unreadable' | UrgentKind;
export type AlertKind = ProblemKind | 'recovered' | 'completed';

/** `not-reached` comes and goes while a deploy's records arrive out of order, and its failure has had an alert. */
export const ALERTED_FINDINGS = URGENT_KINDS.filter((kind) => kind !== 'not-reached');
export const ALERT_KINDS: readonly AlertKind[] = [
  'failed',
  'stale',
  'unreadable',
  ...ALERTED_FINDINGS,
  'recovered',
  'completed',
];

/** It waits in the archive as JSON, so fields may be added and never changed. */
export interface Alert {
  /** Made from what happened, never from when we noticed. */
  id: string;
  kind: AlertKind;
  cluster: string;
  environment: string;
  at: Seconds;
  title: string;
  detail: string;
  /** Null where the cluster as a whole is meant. */
  deploy: { runId: string; step: string; commit: string; branch: string; user: string } | null;
  /** The module whose finding it is, where each has its own. */
  module?: string;
  /** The run's CI job. */
  job?: { url: string; actor: string; errorKind: CiErrorKind | null };
  lastGoodCommit: string | null;
  notReached: string[];
  /** The alerts that a `recovered` ends. */
  resolves: { id: string; kind: ProblemKind }[];
}
