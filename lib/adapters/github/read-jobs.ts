import type { CiCheck, CiJob, CiProgress, CiStep, DeployJob } from '@/lib/core/audit-log/deploy-job';
import { following, type Rollouts } from '@/lib/core/ci/rollouts';
import { LONGEST_JOB, TIME_LIMITS } from '@/lib/core/ci/time-limits';
import { MINUTE } from '@/lib/core/time/time';
import { errorOf } from './job-error';
import type { JobReply, PendingReply, ReviewReply, RunReply, StepReply } from './replies';

/** All that the API says of one run. */
export interface RunReplies {
  workflow: string;
  run: RunReply;
  /** Of all attempts. */
  jobs: JobReply[];
  reviews: ReviewReply[];
  pending: PendingReply[];
  /** Who began each attempt that is neither the first nor the latest. */
  actors: ReadonlyMap<number, string>;
}

type CommonFacts = Omit<CiJob, 'kind'>;
type DeployFacts = Pick<DeployJob, 'deployStep' | 'preflightSkipped' | 'checks' | 'heldBack' | 'partOfRollout'>;

const NOT_BEGUN = ['waiting', 'queued', 'pending', 'requested'];
const UNKNOWN = 'unknown';
/** The caller of staging's slow tests, which follow the run's one deploy. */
const SLOW_TESTS = 'slow-tests';

/** A job of a called workflow is named `CALLER / JOB`. */
function splitName({ name }: { name: string }): { caller: string; title: string } {
  const parts = name.split(' / ');
  return { caller: parts[0] ?? name, title: parts.at(-1) ?? name };
}

function targetOf(job: JobReply): { kind: CiJob['kind']; cluster: string } | null {
  const [, verb, cluster] = /^(Deploy|Drain|Undrain) (\w[\w.-]*)$/.exec(splitName(job).title) ?? [];
  if (!verb || !cluster || job.conclusion === 'skipped') return null;
  return { kind: verb.toLowerCase() as CiJob['kind'], cluster };
}

export function actsOnCluster(job: JobReply): boolean {
  return targetOf(job) !== null;
}

/** A re-run repeats the jobs that it didn't run again, under its own attempt but with their old times. */
function withoutRepeats(jobs: JobReply[]): JobReply[] {
  const firsts = new Map<string, JobReply>();
  for (const job of jobs.toSorted((a, b) => a.run_attempt - b.run_attempt || a.id - b.id)) {
    const key = job.completed_at === null ? String(job.id) : `${job.name}\n${job.started_at}\n${job.completed_at}`;
    if (!firsts.has(key)) firsts.set(key, job);
  }
  return [...firsts.values()];
}

function progressOf({ status, conclusion, started_at, completed_at }: StepReply): CiProgress {
  const hasBegun = !NOT_BEGUN.includes(status) && conclusion !== 'skipped';
  const finishedAt = status === 'completed' ? (completed_at ?? started_at) : null;
  return { status, conclusion, startedAt: hasBegun ? started_at : null, finishedAt };
}

/** A job that was rejected or cancelled while it waited has a start time too. An old one that ran has no steps either. */
function neverRan(job: JobReply): boolean {
  return job.steps.length === 0 && !job.runner_name && hasNotPassed(job);
}

function progressOfJob(job: JobReply, limit = Infinity): CiProgress {
  const progress = { ...progressOf(job), ...(neverRan(job) && { startedAt: null }) };
  const { conclusion, startedAt, finishedAt } = progress;
  const ran = startedAt === null || finishedAt === null ? 0 : finishedAt - startedAt;
  const timedOut = conclusion === 'timed_out' || (conclusion === 'cancelled' && ran >= limit - MINUTE);
  return timedOut ? { ...progress, timedOut } : progress;
}

/** A job whose runner was lost ends with its step still in progress. */
function withEndedSteps(job: JobReply): JobReply {
  const { status, conclusion, completed_at } = job;
  if (status !== 'completed') return job;
  const end = (step: StepReply): StepReply =>
    step.status === 'in_progress' ? { ...step, status, conclusion, completed_at } : step;
  return { ...job, steps: job.steps.map(end) };
}

/** Old jobs may come without their steps. One that succeeded has deployed all the same. */
function deployStepOf(job: JobReply): CiStep | null {
  if (job.steps.length > 0 || job.conclusion !== 'success') return begunStep(job, /^Deploy /);
  return { name: splitName(job).title, ...progressOf(job) };
}

function begunStep({ steps }: JobReply, name: RegExp): CiStep | null {
  const found = steps.find((step) => name.test(step.name));
  const step = found && { name: found.name, ...progressOf(found) };
  return step && step.startedAt !== null ? step : null;
}

function hasNotPassed({ conclusion }: Pick<CiProgress, 'conclusion'>): boolean {
  return conclusion !== null && !['success', 'skipped', 'neutral'].includes(conclusion);
}

/** Whatever follows a failure is skipped too, so only a step that ran after them shows that it was on purpose. */
function skipsPreflight({ steps }: JobReply): boolean {
  const preflight = steps.filter(({ name }) => name === 'Lint' || name === 'Test');
  const next = steps[steps.findLastIndex((step) => preflight.includes(step)) + 1];
  const wentOn = next !== undefined && !next.name.startsWith('Post ') && progressOf(next).startedAt !== null;
  return preflight.length > 0 && preflight.every(({ conclusion }) => conclusion === 'skipped') && wentOn;
}

function urlOf(job: JobReply, run: RunReply): string {
  return job.html_url ?? `${run.html_url}/job/${job.id}`;
}

function commonFacts(
  job: JobReply,
  cluster: string,
  { workflow, run, reviews, pending, actors }: RunReplies,
): CommonFacts {
  const attempt = job.run_attempt;
  const actor = attempt === 1 ? run.actor : attempt === run.run_attempt ? run.triggering_actor : actors.get(attempt);
  // An environment may hold a job for a timer alone.
  const isTimed = pending.length > 0 && pending.every((deployment) => deployment.reviewers.length === 0);
  const needsReview = job.status === 'waiting' && !isTimed;
  const mayReview = new Set(pending.flatMap((deployment) => deployment.reviewers).filter((name) => name !== null));
  const reviewers = (state: string): string[] => [
    ...new Set(reviews.flatMap((review) => (review.state === state && review.user ? [review.user] : []))),
  ];
  return {
    id: job.id,
    cluster,
    commit: run.head_sha,
    branch: run.head_branch ?? UNKNOWN,
    workflow,
    runId: run.id,
    attempt,
    url: urlOf(job, run),
    actor: actor ?? UNKNOWN,
    approvedBy: job.status === 'waiting' || neverRan(job) ? [] : reviewers('approved'),
    rejectedBy: neverRan(job) ? reviewers('rejected') : [],
    ...progressOfJob(job, LONGEST_JOB),
    createdAt: Math.min(job.created_at ?? Infinity, job.started_at ?? job.created_at ?? run.created_at),
    waiting: needsReview ? 'approval' : NOT_BEGUN.includes(job.status) ? 'queue' : null,
    ...(needsReview && { reviewers: [...mayReview] }),
    failedStep: job.steps.find(hasNotPassed)?.name ?? null,
  };
}

function checkOf(job: JobReply, run: RunReply): CiCheck {
  const { caller, title: name } = splitName(job);
  const progress = progressOfJob(job, TIME_LIMITS.get(name));
  return { id: job.id, name, url: urlOf(job, run), ...progress, ...(caller === SLOW_TESTS && { slow: true }) };
}

function deployFacts(job: JobReply, jobs: JobReply[], run: RunReply, rollouts: Rollouts): DeployFacts {
  const { caller } = splitName(job);
  const deploys = jobs.filter((other) => targetOf(other)?.kind === 'deploy');
  const redone = deploys.find((other) => other.name === job.name && other.run_attempt > job.run_attempt);
  const untilRedone = jobs.filter(({ run_attempt }) => run_attempt < (redone?.run_attempt ?? Infinity));
  const partOfRollout = deploys.some((other) => splitName(other).caller !== caller);
  const testCallers = partOfRollout ? [caller] : [caller, SLOW_TESTS];
  const checks = untilRedone
    .filter((other) => testCallers.includes(splitName(other).caller) && other.run_attempt >= job.run_attempt)
    .filter((other) => !actsOnCluster(other) && other.conclusion !== 'skipped')
    .map((other) => checkOf(other, run));
  const stopped = [job, ...new Map(checks.map((check) => [check.name, check])).values()].some(hasNotPassed);
  const ran = deploys.filter((other) => untilRedone.includes(other)).map((other) => splitName(other).caller);
  return {
    deployStep: deployStepOf(job),
    preflightSkipped: skipsPreflight(job),
    checks,
    heldBack: stopped ? following(caller, rollouts).flatMap(([next, name]) => (ran.includes(next) ? [] : [name])) : [],
    partOfRollout,
  };
}

/** A run's deploy and drain jobs, before any log has been read. */
export function readJobs(replies: RunReplies, rollouts: Rollouts): CiJob[] {
  const jobs = withoutRepeats(replies.jobs).map(withEndedSteps);
  return jobs.flatMap((job): CiJob[] => {
    const target = targetOf(job);
    if (!target) return [];
    const common = commonFacts(job, target.cluster, replies);
    if (target.kind !== 'deploy') {
      const runnersStep = begunStep(job, /^(Drain|Resume) runners/);
      return [{ kind: target.kind, ...common, runnersStep, nodesStep: begunStep(job, /^(Taint|Untaint) runner/) }];
    }
    const facts = { ...common, ...deployFacts(job, jobs, replies.run, rollouts) };
    const deploy: DeployJob = { kind: 'deploy', ...facts, log: null, logMissing: null, error: errorOf(facts, []) };
    return [deploy];
  });
}

/** For each caller that deploys, also if it was skipped: whether it passed in this run, with its tests. */
export function callersPassed(jobs: JobReply[], rollouts: Rollouts): Record<string, boolean> {
  const latest = [...new Map(withoutRepeats(jobs).map((job) => [job.name, job])).values()];
  const seen = latest
    .filter((job) => /^deploy/i.test(job.name) || targetOf(job)?.kind === 'deploy')
    .map((job) => splitName(job).caller);
  const known = rollouts.flat().map(([caller]) => caller);
  // While its slow tests have no result, those of an earlier run still stand.
  const isUndecided = latest.some(
    (job) => splitName(job).caller === SLOW_TESTS && (job.conclusion ?? 'cancelled') === 'cancelled',
  );
  const passed = (caller: string): boolean => {
    const own = latest.filter((job) => splitName(job).caller === caller && job.conclusion !== 'skipped');
    return own.some(actsOnCluster) && own.every(({ conclusion }) => conclusion === 'success') && !isUndecided;
  };
  const callers = seen.some((caller) => known.includes(caller)) ? [...seen, ...known] : seen;
  return Object.fromEntries(callers.map((caller) => [caller, passed(caller)]));
}
