import type { CiCheck, CiJob, DeployJob, DrainJob } from '@/lib/core/audit-log/deploy-job';
import { MODULES, T0 } from '@/lib/core/audit-log/story.fixture';
import { DAY } from '@/lib/core/time/time';
import type { CiSource } from './job-source';

export const SHA = 'a'.repeat(40);
const STEP_LENGTH = 70;
/** Lint and Test come first. */
export const PREFLIGHT = 120;

export interface JobStory extends Partial<DeployJob> {
  /** The step at which it ends, and how. Default: all complete. */
  ends?: [step: string, conclusion: string | null];
  noLog?: boolean;
}

/** The job around `fullDeploy(at)`, in story seconds. It may end at `Lint`; a null conclusion is a job in progress. */
export function deployJob(at: number, { ends = ['logging', 'success'], noLog, ...rest }: JobStory = {}): DeployJob {
  const [last, conclusion] = ends;
  const plan = ['base', ...MODULES];
  const begun = plan.slice(0, plan.indexOf(last) + 1);
  const [start, end] = [T0 + at, T0 + at + begun.length * STEP_LENGTH];
  const [passed, status] = [conclusion === 'success', conclusion ? 'completed' : 'in_progress'];
  const steps = begun.map((name, n) => {
    const startedAt = start + 2 + n * STEP_LENGTH;
    return { name, startedAt, finishedAt: name === last && !passed ? null : startedAt + 64 };
  });
  const cluster = rest.cluster ?? 'staging';
  const name = `Deploy ${cluster}`;
  const log = { plan: MODULES, steps, completedAt: passed ? end : null, staleListeners: false, truncated: false };
  const failed = conclusion !== null && !passed;
  const kind = conclusion === 'failure' ? 'tofu' : 'cancelled';
  return {
    ...{ kind: 'deploy', id: 1000 + at, runId: 7, attempt: 1, workflow: 'osdc-deploy-prod.yml', cluster },
    ...{ commit: SHA, branch: 'main', url: `https://github.example/job/${1000 + at}` },
    ...{ actor: 'dev-a', approvedBy: ['dev-b'], rejectedBy: [], waiting: null, preflightSkipped: false },
    ...{ status, conclusion, createdAt: start - PREFLIGHT - 300, startedAt: start - PREFLIGHT },
    finishedAt: conclusion ? end + 5 : null,
    deployStep: begun.length
      ? { name, status, conclusion, startedAt: start, finishedAt: conclusion ? end : null }
      : null,
    failedStep: failed ? (begun.length ? name : last) : null,
    ...{ checks: [], heldBack: [], partOfRollout: true },
    log: noLog || !conclusion ? null : log,
    logMissing: noLog ? 'expired' : null,
    error: failed && !(noLog && kind === 'tofu') ? { kind, lines: noLog ? [] : ['Error: it broke'] } : null,
    ...rest,
  };
}

export function check(name: string, at: number, conclusion: string | null): CiCheck {
  const [status, finishedAt] = conclusion ? ['completed', T0 + at + 60] : ['in_progress', null];
  return { name, status, conclusion, startedAt: T0 + at, finishedAt, url: `https://github.example/check/${at}` };
}

/** `conclusion` is that of the step for the runners; with `nodesOnly` that step is skipped. */
export function drainJob(kind: DrainJob['kind'], at: number, conclusion = 'success', nodesOnly = false): DrainJob {
  const step = check(kind, at, conclusion);
  const steps = nodesOnly ? { runnersStep: null, nodesStep: step } : { runnersStep: step, nodesStep: null };
  return { ...deployJob(at), ...step, createdAt: T0 + at, kind, ...steps };
}

/** GitHub, read from the story's start up to `readAt`. */
export function ciOf(jobs: CiJob[], readAt = DAY): CiSource {
  const read = [{ from: T0, to: T0 + readAt }];
  return {
    version: 0,
    status: { state: 'live', repository: 'pytorch/ci-infra', read, readAt: T0 + readAt, faults: [] },
    jobs: jobs.toSorted((a, b) => a.createdAt - b.createdAt),
  };
}
