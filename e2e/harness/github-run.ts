import { deployLogText } from '../../lib/adapters/demo/actions/log-text';
import { DRAIN_STEPS, type SimulatedJob, type SimulatedRun } from '../../lib/adapters/demo/actions/simulated-run';
import { OSDC_ROLLOUTS } from '../../lib/core/ci/rollouts';

const CALLERS = new Map(OSDC_ROLLOUTS.flat().map(([caller, cluster]) => [cluster, caller]));
let lastId = 1000;

export interface Ending {
  at?: number;
  /** The plan, without `base`. */
  modules?: string[];
  /** The step of the plan at which it stops, and what that printed. */
  failAt?: string;
  error?: string;
  /** A step of the job before its deploy, such as `Lint`. */
  failedStep?: string;
  /** Default: `failure` with `failAt` or `failedStep`, else `success`. */
  conclusion?: string;
  /** In place of the log that the rest would make. */
  log?: string;
}

/** A workflow run that a test drives. Times are seconds, and default to the stand-in's present. */
export class GitHubRun implements SimulatedRun {
  id = ++lastId;
  url: string;
  workflow: string;
  commit: string;
  branch: string;
  attempts: SimulatedRun['attempts'];
  reviews: SimulatedRun['reviews'] = [];
  jobs: SimulatedJob[] = [];
  event?: string;
  fork?: string;
  endedAt?: number;
  #now: () => number;

  constructor(repository: string, now: () => number, { workflow, commit, branch, actor, at }) {
    Object.assign(this, { workflow, commit, branch, attempts: [{ actor, at }] });
    this.url = `https://github.example/${repository}/actions/runs/${this.id}`;
    this.#now = now;
  }

  /** A deploy job that waits for approval. OSDC's prod clusters get their real callers. */
  queueDeploy(cluster: string, { at = this.#now(), caller = '', skipPreflight = false } = {}): SimulatedJob {
    const name = `${caller || CALLERS.get(cluster) || `deploy_${cluster}`} / Deploy ${cluster}`;
    return this.#add(name, at, [`Deploy ${cluster}`], { skippedSteps: skipPreflight ? ['Lint', 'Test'] : [] });
  }

  /** What waits goes on to wait for a runner. */
  approve(login: string, at = this.#now()): void {
    this.reviews.push({ state: 'approved', login, at });
    for (const job of this.jobs) job.approvedAt = Math.min(job.approvedAt, at);
  }

  /** Its deploy step begins at once. */
  start(job: SimulatedJob, at = this.#now()): void {
    Object.assign(job, { approvedAt: Math.min(job.approvedAt, at), startedAt: at, workAt: at });
  }

  finish(job: SimulatedJob, ending: Ending = {}): void {
    const { at = this.#now(), modules = [], failAt, failedStep, error = 'Error: it failed' } = ending;
    const { conclusion = failAt || failedStep ? 'failure' : 'success' } = ending;
    const plan = ['base', ...modules];
    const begun = failedStep ? [] : plan.slice(0, failAt ? plan.indexOf(failAt) + 1 : undefined);
    const timeOf = (index: number) => job.workAt + Math.floor(((at - job.workAt) * index) / begun.length);
    const steps = begun.map((name, index) => ({ name, from: timeOf(index), to: timeOf(index + 1) }));
    const stop = conclusion === 'failure' ? { error } : { isCancelled: conclusion !== 'success' };
    const cluster = job.name.split(' ').at(-1);
    const log = () => ending.log ?? (failedStep ? error : deployLogText({ cluster, modules, steps, ...stop }));
    Object.assign(job, { finishedAt: at, conclusion, failedStep, log });
  }

  /** Queues, starts and finishes. */
  deploy(cluster: string, from: number, ending: Ending & { caller?: string; skipPreflight?: boolean } = {}) {
    const job = this.queueDeploy(cluster, { ...ending, at: from });
    this.start(job, from);
    this.finish(job, ending);
    return job;
  }

  /** A test job, such as `Smoke tests`, after that deploy. */
  check(deploy: SimulatedJob, name: string, conclusion = 'success', at = this.#now()): SimulatedJob {
    return this.other(`${deploy.name.split(' / ')[0]} / ${name}`, conclusion, at);
  }

  /** Any other job that has ended, such as `changes`, or a skipped caller. */
  other(name: string, conclusion = 'success', at = this.#now()): SimulatedJob {
    return this.#add(name, at, [name], { approvedAt: at, startedAt: at, workAt: at, finishedAt: at, conclusion });
  }

  /** For a run of `osdc-drain.yml` or `osdc-undrain.yml`. */
  drain(cluster: string, { at = this.#now(), conclusion = 'success', onlyNodes = false } = {}): SimulatedJob {
    const kind = this.workflow.includes('undrain') ? 'undrain' : 'drain';
    const job = this.other(`${kind === 'drain' ? 'Drain' : 'Undrain'} ${cluster}`, conclusion, at);
    const skippedSteps = onlyNodes ? DRAIN_STEPS[kind].filter((name) => name.includes(' runners')) : [];
    return Object.assign(job, { work: DRAIN_STEPS[kind], skippedSteps });
  }

  /** "Re-run failed jobs": queue them anew. As on GitHub, those that passed are repeated with their old times. */
  reRun(actor: string, at = this.#now()): void {
    const passed = this.jobs.filter((job) => job.attempt === this.attempts.length && job.conclusion === 'success');
    const attempt = this.attempts.push({ actor, at });
    this.jobs.push(...passed.map((job) => ({ ...job, id: ++lastId, attempt, createdAt: at })));
  }

  #add(name: string, createdAt: number, work: string[], rest: Partial<SimulatedJob>): SimulatedJob {
    const open = { approvedAt: Infinity, startedAt: Infinity, workAt: Infinity, finishedAt: Infinity };
    const job = { id: ++lastId, attempt: this.attempts.length, name, createdAt, work, conclusion: 'success' };
    this.jobs.push({ ...job, ...open, ...rest });
    return this.jobs.at(-1);
  }
}
