import type { Seconds } from '@/lib/core/time/time';

/**
 * A job or one of its steps. `status` and `conclusion` are GitHub's own words, also those that we don't know:
 * `queued`, `waiting`, `in_progress`, `completed`; then `success`, `failure`, `cancelled`, `timed_out`, `skipped`.
 */
export interface CiProgress {
  status: string;
  conclusion: string | null;
  /** Null until it has really begun, and for what was skipped. */
  startedAt: Seconds | null;
  finishedAt: Seconds | null;
  /** The job ran until its time limit, which GitHub reports as `cancelled`. */
  timedOut?: boolean;
  /** GitHub never gave the job an end, and it no longer counts as under way. */
  lost?: LostEnd;
}

/** The job's workflow run has ended or was deleted, the job is past its time limit, or GitHub can't be read. */
export const LOST_REASONS = ['run-ended', 'deleted', 'overdue', 'unread'] as const;

export interface LostEnd {
  why: (typeof LOST_REASONS)[number];
  /** The job was over by this time at the latest. */
  by: Seconds;
}

export interface CiStep extends CiProgress {
  name: string;
}

/** One try of a test job that follows a deploy, such as `Smoke tests`. */
export interface CiCheck extends CiStep {
  /** GitHub's id of the job. Archives of 0.2.0 lack it until the run is read again. */
  id?: number;
  url: string;
  /** It is one of staging's slow tests, which come one after another and hold nothing back. */
  slow?: boolean;
  /** The ids of the first tests that its log names as failed. Absent until that log has been read. */
  failedTests?: string[];
  /** How many more the log names. */
  moreFailedTests?: number;
}

interface CiJobBase extends CiProgress {
  /** GitHub's id of the job. A re-run is another job; a job that a re-run only carried over is reported once. */
  id: number;
  /** As the job names it, which may be a former name. */
  cluster: string;
  /** The full hash. */
  commit: string;
  branch: string;
  /** The workflow's file, such as `osdc-deploy-prod.yml`. */
  workflow: string;
  runId: number;
  attempt: number;
  /** The job's own page. */
  url: string;
  /** Who began this attempt. */
  actor: string;
  /** GitHub records reviews per run, with no time or job: these are the run's, up to when this job was read. */
  approvedBy: string[];
  rejectedBy: string[];
  /** When it began to wait for a reviewer or a runner. */
  createdAt: Seconds;
  /** Why it hasn't begun; null once it has begun or ended. */
  waiting: 'approval' | 'queue' | null;
  /** The people and teams who may approve it, while it waits for one of them. */
  reviewers?: string[];
  /** The first step that failed or was cancelled, such as `Lint` or `Deploy CLUSTER`. */
  failedStep: string | null;
}

export interface DeployJob extends CiJobBase {
  kind: 'deploy';
  /** The step `Deploy CLUSTER`; null unless it has begun. */
  deployStep: CiStep | null;
  /** `Lint` and `Test` were skipped on purpose, not because an earlier step failed. */
  preflightSkipped: boolean;
  /** Oldest first. A test job that was re-run is here twice, and its later try counts. Skipped ones are left out. */
  checks: CiCheck[];
  /** The clusters after this one in the rollout that were skipped, once this job or its tests had not passed. */
  heldBack: string[];
  /** The run deployed other clusters too. If not, `heldBack` may never have been asked for: inputs can't be read. */
  partOfRollout: boolean;
  /** Null until the log has been read; `logMissing` says why if it won't be. */
  log: DeployLog | null;
  logMissing: LogMissing | null;
  /** Null unless it failed. With no log, only `cancelled` and `credentials` can be told, and have no lines. */
  error: CiError | null;
}

export interface DrainJob extends CiJobBase {
  kind: 'drain' | 'undrain';
  /** `Drain runners …` or `Resume runners …`; null unless it has begun, as when the job only taints or untaints. */
  runnersStep: CiStep | null;
  /** `Taint runner nodes …` or `Untaint runner nodes`; null unless it has begun. */
  nodesStep: CiStep | null;
}

export type CiJob = DeployJob | DrainJob;

/** What `just deploy` printed. */
export interface DeployLog {
  /** The modules that it set out to deploy, in order and without `base`; null if it didn't get that far. */
  plan: string[] | null;
  /** `base` and each module that began, in order. One with no `finishedAt` was not seen to complete. */
  steps: { name: string; startedAt: Seconds; finishedAt: Seconds | null }[];
  /** When every module had completed. The job can still fail after that, while it taints nodes. */
  completedAt: Seconds | null;
  /** The listeners don't use the new controller image. */
  staleListeners: boolean;
  /** The log is over the size limit and part of it wasn't read: more may have completed than `steps` says. */
  truncated: boolean;
  /** The log stops before the job did, as when its runner is lost. Absent in logs that 0.2.0 read. */
  endsEarly?: boolean;
}

export type LogMissing = 'no-token' | 'forbidden' | 'expired';

export const CI_ERROR_KINDS = [
  'state-lock',
  'tofu',
  'credentials',
  'helm-timeout',
  'helm-pending',
  'helm-rejected',
  'harbor',
  'cancelled',
  'other',
] as const;
export type CiErrorKind = (typeof CI_ERROR_KINDS)[number];

export interface CiError {
  kind: CiErrorKind;
  /** The few lines that say why, without times or colours, cut short, and with what looks like a secret hidden. */
  lines: string[];
  /** For `state-lock`. The id holds only letters, digits and hyphens. */
  lock?: { id: string | null; who: string | null };
  /** For helm's kinds, where the lines name it. */
  release?: string;
}
