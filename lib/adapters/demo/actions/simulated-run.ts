import { isoTime, type Seconds } from '@/lib/core/time/time';

/** A job's whole course. A time that isn't settled, or never comes, is Infinity. */
export interface SimulatedJob {
  id: number;
  attempt: number;
  name: string;
  createdAt: Seconds;
  approvedAt: Seconds;
  startedAt: Seconds;
  /** When its set-up ends and the first step of `work` begins. */
  workAt: Seconds;
  finishedAt: Seconds;
  conclusion: string;
  work: string[];
  /** If not the first of `work`. */
  failedStep?: string;
  skippedSteps?: string[];
  log?: () => string;
  /** GitHub no longer lists its steps. */
  lostSteps?: boolean;
}

export interface SimulatedRun {
  id: number;
  workflow: string;
  /** Its page. */
  url: string;
  commit: string;
  branch: string;
  attempts: { actor: string; at: Seconds }[];
  reviews: { state: 'approved' | 'rejected'; login: string; at: Seconds }[];
  jobs: SimulatedJob[];
  /** Default: a dispatch, or the merge queue for its branches. */
  event?: string;
  /** The repository that its commit came from, if that is another. */
  fork?: string;
  /** When it ended, if that was before all its jobs had. */
  endedAt?: Seconds;
}

type Reply = Record<string, unknown>;

export const PROD_WORKFLOW = 'osdc-deploy-prod.yml';
export const STAGING_WORKFLOW = 'osdc-pre-merge.yml';
export const DRAIN_STEPS = {
  drain: ['Drain runners (maxRunners=0 + wait for in-flight pods)', 'Taint runner nodes (NoSchedule)'],
  undrain: ['Untaint runner nodes', 'Resume runners (restore maxRunners from def files)'],
};

const SET_UP = ['Set up job', 'Install just', 'Lint', 'Test', 'Configure AWS credentials', 'Set up QEMU'];

function progress(from: Seconds, to: Seconds, conclusion: string, now: Seconds): Reply {
  return {
    status: to <= now ? 'completed' : from <= now ? 'in_progress' : 'queued',
    conclusion: to <= now ? conclusion : null,
    started_at: from <= now ? isoTime(from) : null,
    completed_at: to <= now ? isoTime(to) : null,
  };
}

function stepsAsOf(job: SimulatedJob, now: Seconds): Reply[] {
  const { startedAt, workAt, finishedAt, conclusion, work, skippedSteps = [] } = job;
  const setUp = work[0]?.startsWith('Deploy ') ? SET_UP : SET_UP.slice(0, 2);
  const names = [...setUp, ...work, 'Complete job'];
  const failed = conclusion === 'success' ? Infinity : names.indexOf(job.failedStep ?? work[0] ?? '');
  const startOf = (index: number): Seconds =>
    index > Math.min(setUp.length, failed)
      ? finishedAt
      : Math.min(finishedAt, startedAt + Math.floor(((workAt - startedAt) * index) / setUp.length));
  return names.map((name, index) => {
    const isSkipped = skippedSteps.includes(name) || (index > failed && index < names.length - 1);
    const result = isSkipped ? 'skipped' : index === failed ? conclusion : 'success';
    return { name, number: index + 1, ...progress(startOf(index), startOf(index + 1), result, now) };
  });
}

/** The fields of GitHub's API that tell a job's course, for the jobs that exist at `now`. */
export function jobsAsOf(run: SimulatedRun, now: Seconds): Reply[] {
  return run.jobs
    .filter(({ createdAt }) => createdAt <= now)
    .map((job) => ({
      id: job.id,
      name: job.name,
      run_attempt: job.attempt,
      html_url: `${run.url}/job/${job.id}`,
      created_at: isoTime(job.createdAt),
      ...progress(job.startedAt, job.finishedAt, job.conclusion, now),
      ...(now < Math.min(job.approvedAt, job.finishedAt) && { status: 'waiting' }),
      // GitHub gives one to a job that hasn't begun, too.
      started_at: isoTime(job.startedAt <= now ? job.startedAt : job.createdAt),
      runner_name: job.startedAt <= now ? 'GitHub Actions 1' : null,
      steps: job.startedAt <= now && !job.lostSteps ? stepsAsOf(job, now) : [],
    }));
}

/** Every time at which the API's answer changes, a step's aside. */
export function changesOf({ attempts, jobs, endedAt = Infinity }: SimulatedRun): Seconds[] {
  const ofJobs = jobs.flatMap((job) => [job.createdAt, job.approvedAt, job.startedAt, job.workAt, job.finishedAt]);
  return [...attempts.map(({ at }) => at), ...ofJobs, endedAt].filter(Number.isFinite);
}

export function runAsOf(
  run: SimulatedRun,
  now: Seconds,
  attempt = run.attempts.filter(({ at }) => at <= now).length,
): Reply {
  const jobs = run.jobs.filter((job) => job.attempt === attempt);
  const endsAt = run.endedAt ?? (jobs.length > 0 ? Math.max(...jobs.map(({ finishedAt }) => finishedAt)) : Infinity);
  const hasEnded = endsAt <= now;
  const repository = new URL(run.url).pathname.split('/').slice(1, 3).join('/');
  const worst = jobs.find(({ conclusion }) => conclusion !== 'success' && conclusion !== 'skipped');
  return {
    id: run.id,
    html_url: run.url,
    event: run.event ?? (run.branch.startsWith('gh-readonly-queue/') ? 'merge_group' : 'workflow_dispatch'),
    repository: { full_name: repository },
    head_repository: { full_name: run.fork ?? repository },
    head_sha: run.commit,
    head_branch: run.branch,
    status: hasEnded ? 'completed' : 'in_progress',
    conclusion: hasEnded ? (worst?.conclusion ?? 'success') : null,
    run_attempt: attempt,
    created_at: isoTime(run.attempts[0]?.at ?? now),
    updated_at: isoTime(Math.max(...changesOf(run).filter((time) => time <= now))),
    actor: { login: run.attempts[0]?.actor },
    triggering_actor: { login: run.attempts[attempt - 1]?.actor },
  };
}

export function reviewsAsOf({ reviews }: SimulatedRun, now: Seconds): Reply[] {
  return reviews.filter(({ at }) => at <= now).map(({ state, login }) => ({ state, user: { login } }));
}
