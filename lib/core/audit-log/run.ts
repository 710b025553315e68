import type { Seconds } from '@/lib/core/time/time';
import type { DeployJob } from './deploy-job';
import { BASE, DEPLOY } from './event';

export const RUN_STATUSES = ['completed', 'failed', 'running', 'stale', 'abandoned', 'unrecorded'] as const;
export type RunStatus = (typeof RUN_STATUSES)[number];
export type AttemptStatus = Exclude<RunStatus, 'unrecorded'>;

/** One try at one module on one cluster. */
export interface Attempt {
  runId: string;
  module: string;
  status: AttemptStatus;
  commit: string;
  branch: string;
  user: string;
  /** Who began its CI job, if it has one. */
  actor?: string;
  /** Which witness tells of it. CI only fills in what the cluster's own log lacks. */
  source: 'audit-log' | 'ci';
  startedAt: Seconds;
  /** Null with no finish record, also when the attempt is known to have completed. */
  finishedAt: Seconds | null;
  durationSeconds: number | null;
  /** Only where a wrong clock dated it: about when its last record was written. */
  writtenAt?: Seconds;
}

/** One thing that an operator typed. */
export interface Run {
  id: string;
  cluster: string;
  kind: 'deploy' | 'base' | 'module';
  status: RunStatus;
  /** A full deploy of which neither start nor finish was recorded. */
  inferred: boolean;
  commit: string;
  branch: string;
  user: string;
  /** Who began its CI job, if it has one. */
  actor?: string;
  startedAt: Seconds;
  finishedAt: Seconds | null;
  /** Its last sign of life. */
  lastActivityAt: Seconds;
  /** As an attempt's. */
  writtenAt?: Seconds;
  /** In the order in which they began. */
  attempts: Attempt[];
  /** The job that ran it. Null proves nothing, unless GitHub was read for that time. */
  ci: DeployJob | null;
  /**
   * How far its job got, where the attempts don't tell: it has touched `nothing`, no witness says, or it claims a
   * success that its cluster leaves `unconfirmed`.
   */
  extent?: 'nothing' | 'unknown' | 'unconfirmed';
}

/** False for a job that stopped before it deployed, and for one that its cluster has no record of. */
export function countsAsDeploy({ extent }: Pick<Run, 'extent'>): boolean {
  return extent !== 'nothing' && extent !== 'unconfirmed';
}

/** The person, where CI names one; else the account on record. */
export function deployerOf({ actor, user }: Pick<Attempt, 'actor' | 'user'>): string {
  return actor ?? user;
}

/** A job that failed before it deployed is no failure of the cluster. */
export function isFailure({ status, extent }: Pick<Run, 'status' | 'extent'>): boolean {
  return status === 'failed' && extent !== 'nothing';
}

/** Its finish, or its start if it has none, as recorded. */
export function timeOf({ startedAt, finishedAt }: Pick<Attempt, 'startedAt' | 'finishedAt'>): Seconds {
  return finishedAt ?? startedAt;
}

/** What says which of two came later: `timeOf`, unless the order of writing contradicts that. */
export function writtenTime(span: Pick<Attempt, 'startedAt' | 'finishedAt' | 'writtenAt'>): Seconds {
  return span.writtenAt ?? timeOf(span);
}

export function isInFlight(status: string): status is 'running' | 'stale' {
  return status === 'running' || status === 'stale';
}

/** The attempt that failed or is under way; null when no inner step is. */
export function attemptInQuestion(run: Run): Attempt | null {
  if (run.kind !== 'deploy') return run.attempts[0] ?? null;
  if (run.status === 'failed') return run.attempts.findLast(({ status }) => status === 'failed') ?? null;
  const last = run.attempts.at(-1);
  return last && last.status !== 'completed' ? last : null;
}

/** A module's name, `base`, or `deploy` when no inner step is to blame or under way. */
export function stepOf(run: Run): string {
  return attemptInQuestion(run)?.module ?? DEPLOY;
}

/** The configured modules after the step where a full deploy stands. One before it with no record has only lost that. */
export function modulesNotReached(run: Run, modules: readonly string[] | null): string[] {
  if (run.kind !== 'deploy' || run.status === 'completed' || run.extent || !modules) return [];
  const held = run.attempts.map(({ module }) => module);
  const last = [...held, stepOf(run)].findLast((module) => module === BASE || modules.includes(module));
  return modules.slice(modules.indexOf(last ?? BASE) + 1).filter((module) => module !== BASE && !held.includes(module));
}

/** What was run, in words: `full deploy`, `base`, or the module. */
export function subjectOf(run: Run): string {
  return run.kind === 'deploy' ? 'full deploy' : stepOf(run);
}
