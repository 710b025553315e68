import type { DeployJob } from '@/lib/core/audit-log/deploy-job';
import { type Run, timeOf } from '@/lib/core/audit-log/run';
import { firstWhere, groupBy } from '@/lib/core/collections/lists';
import { isSameCommit } from '@/lib/core/git/commit';
import { MINUTE, type Seconds } from '@/lib/core/time/time';
import { deployStepOf } from './outcomes';
import { LONGEST_JOB } from './time-limits';

/** The runner's clock and GitHub's may differ. */
const CLOCK_TOLERANCE = MINUTE;
/** A full deploy begins with its step, and `base` with the deploy. */
const LATEST_START = 5 * MINUTE;
/** Where we never saw the deploy step begin, the job's set-up, lint and tests came first. */
const LONGEST_PREFLIGHT = 30 * MINUTE;
/** `$USER` on GitHub's own runners. */
export const RUNNER_ACCOUNT = 'runner';

type Span = Pick<Run, 'startedAt' | 'finishedAt'>;

const endOf = ({ startedAt, finishedAt }: Span): Seconds => finishedAt ?? startedAt + LONGEST_JOB;

function spanOfRecords({ attempts, startedAt, lastActivityAt }: Run): { from: Seconds; to: Seconds } {
  if (!attempts.length) return { from: startedAt, to: lastActivityAt };
  return { from: Math.min(...attempts.map((one) => one.startedAt)), to: Math.max(...attempts.map(timeOf)) };
}

/** By how many seconds the run sticks out of the job's deploy step; null if it can't be that job's. */
function misfit(run: Run, job: DeployJob, step: Span): number | null {
  if (![run, ...run.attempts].some(({ commit }) => isSameCommit(commit, job.commit))) return null;
  // We may have missed the job's end, and must not give it the next job's deploy.
  const latestStart = step.startedAt + LATEST_START + (job.deployStep ? 0 : LONGEST_PREFLIGHT);
  if (step.finishedAt === null && run.kind !== 'module' && run.startedAt > latestStart) return null;
  const { from, to } = spanOfRecords(run);
  const out = Math.max(0, step.startedAt - from, to - endOf(step));
  return out <= CLOCK_TOLERANCE ? out : null;
}

/**
 * Of the runs within a job's step, those that it wrote: lost records can break one deploy into several runs, and
 * someone may have deployed the same commit by hand meanwhile. The one that names the whole comes first.
 */
function writtenByJob(runs: Run[]): Run[] {
  const byRunner = runs.filter(({ user }) => user === RUNNER_ACCOUNT);
  const pool = byRunner.length ? byRunner : runs;
  const lead = pool.find(({ kind }) => kind === 'deploy') ?? byRunner[0] ?? pool.find(({ kind }) => kind === 'base');
  if (!lead) return [];
  const parts = [lead];
  const held = new Set(lead.attempts.map(({ module }) => module));
  for (const run of pool) {
    if (run === lead || run.user !== lead.user || run.attempts.some(({ module }) => held.has(module))) continue;
    parts.push(run);
    for (const { module } of run.attempts) held.add(module);
  }
  return parts;
}

/** For each of a cluster's jobs, the runs of its audit log that the job wrote. `runs` are ordered by their start. */
export function matchJobs(runs: readonly Run[], jobs: readonly DeployJob[]): Map<DeployJob, Run[]> {
  const best = new Map<Run, { job: DeployJob; out: number }>();
  for (const job of jobs) {
    const step = deployStepOf(job);
    if (!step) continue;
    const first = firstWhere(runs, ({ startedAt }) => startedAt >= step.startedAt - 2 * CLOCK_TOLERANCE);
    const end = firstWhere(runs, ({ startedAt }) => startedAt > endOf(step) + CLOCK_TOLERANCE);
    for (const run of runs.slice(first, end)) {
      const out = misfit(run, job, step);
      // Of two that fit as well, the later one has the better claim: we may not have seen the earlier one end.
      if (out !== null && out <= (best.get(run)?.out ?? Infinity)) best.set(run, { job, out });
    }
  }
  const matched = [...best.keys()].sort((a, b) => a.startedAt - b.startedAt);
  const groups = groupBy(matched, (run) => best.get(run)?.job);
  return new Map(jobs.map((job) => [job, writtenByJob(groups.get(job) ?? [])]));
}
