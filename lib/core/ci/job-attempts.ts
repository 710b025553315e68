import type { DeployJob } from '@/lib/core/audit-log/deploy-job';
import { BASE } from '@/lib/core/audit-log/event';
import { type Attempt, type AttemptStatus, timeOf } from '@/lib/core/audit-log/run';
import type { Seconds } from '@/lib/core/time/time';
import { deployStepOf, outcomeOf, overBy } from './outcomes';

/** What joining needs to know of one cluster. */
export interface JoinPlace {
  cluster: string;
  /** Up to when its own audit log is known; endless while it is watched. */
  seenUntil: Seconds;
  /** The modules that the clusters file listed for it at a commit; null where we can't tell. */
  listedAt: (commit: string) => readonly string[] | null;
  listedToday: readonly string[] | null;
}

/** The cluster's own log can't say how the job ended. */
export function isUnseen(job: DeployJob, { seenUntil }: Pick<JoinPlace, 'seenUntil'>): boolean {
  return seenUntil < (overBy(job) ?? Infinity);
}

/** Neither the cluster nor the job's log says how far it got. */
export function isBlind(job: DeployJob, place: Pick<JoinPlace, 'seenUntil'>): boolean {
  const { log } = job;
  return isUnseen(job, place) && (!log || log.truncated || log.endsEarly === true);
}

/** The steps that a successful job ran, in order. */
function planOf(job: DeployJob, place: JoinPlace): string[] {
  // Today's list is a guess, which a cluster that holds no such record refutes.
  const guess = isUnseen(job, place) ? place.listedToday : null;
  return [...new Set([BASE, ...(job.log?.plan ?? place.listedAt(job.commit) ?? guess ?? [])])];
}

function fromJob(job: DeployJob, module: string, startedAt: Seconds): Attempt {
  const { commit, branch, actor } = job;
  const unfinished = { status: 'running', finishedAt: null, durationSeconds: null } as const;
  return { runId: '', module, commit, branch, user: actor, actor, source: 'ci', startedAt, ...unfinished };
}

function end(attempt: Attempt, status: AttemptStatus, at: Seconds): void {
  attempt.status = status;
  attempt.finishedAt = Math.max(at, attempt.startedAt);
  attempt.durationSeconds = attempt.finishedAt - attempt.startedAt;
}

/** Each step that nothing else tells of completed somewhere between its neighbours. */
function fillPlan(attempts: Attempt[], job: DeployJob, plan: string[], from: Seconds, to: Seconds): void {
  plan.forEach((module, place) => {
    if (attempts.some((attempt) => attempt.module === module)) return;
    const later = attempts.findIndex((attempt) => plan.indexOf(attempt.module) > place);
    const position = later < 0 ? attempts.length : later;
    const [before, after] = [attempts[position - 1], attempts[position]];
    const finishedAt = after?.startedAt ?? to;
    const since = !before ? from : before.durationSeconds === null ? before.startedAt : timeOf(before);
    const attempt = fromJob(job, module, Math.min(since, finishedAt));
    attempts.splice(position, 0, { ...attempt, status: 'completed', finishedAt });
  });
}

/**
 * A job's attempts, in order: the cluster's word first, and CI's for what that lacks.
 * `recorded` are copies of the audit log's, which this completes.
 */
export function attemptsOfJob(job: DeployJob, recorded: Attempt[], place: JoinPlace): Attempt[] {
  const attempts = [...recorded];
  for (const { name, startedAt, finishedAt } of job.log?.steps ?? []) {
    let attempt = attempts.find(({ module }) => module === name);
    if (!attempt) attempts.push((attempt = fromJob(job, name, startedAt)));
    if (attempt.status === 'running' && finishedAt !== null) end(attempt, 'completed', finishedAt);
  }
  attempts.sort((a, b) => a.startedAt - b.startedAt);
  // It went on to a later step, so the step before had completed.
  for (const attempt of attempts.slice(0, -1)) if (attempt.status === 'running') attempt.status = 'completed';

  const { status, at } = outcomeOf(job);
  const step = deployStepOf(job);
  if (at === null || !step) return attempts;
  const last = attempts.at(-1);
  if (last?.status === 'running') {
    if (status === 'completed' || job.log?.completedAt) last.status = 'completed';
    // We lost sight of it here, and it may have failed at any later step.
    else if (isBlind(job, place)) last.status = 'stale';
    else end(last, 'failed', at);
  }
  if (status === 'completed' && !attempts.some((attempt) => attempt.status === 'failed')) {
    fillPlan(attempts, job, planOf(job, place), step.startedAt, at);
  }
  return attempts;
}
