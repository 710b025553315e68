import type { CiJob, CiProgress, LostEnd } from '@/lib/core/audit-log/deploy-job';
import type { CiFault } from '@/lib/core/ci/job-source';
import { hasEnded } from '@/lib/core/ci/outcomes';
import { OSDC_ROLLOUTS } from '@/lib/core/ci/rollouts';
import { HOUR, MINUTE, type Seconds } from '@/lib/core/time/time';
import type { GitHubClient } from './client';
import { isOfOneRequest } from './faults';
import { JobLogs } from './job-logs';
import { actsOnCluster, callersPassed, readJobs, type RunReplies } from './read-jobs';
import { isOwnRun, type RunReply } from './replies';
import { Retries } from './retries';
import type { RunRecord, RunStore } from './run-store';

export interface ListedRun extends RunReply {
  workflow: string;
}

/** A job's entry can lag this far behind its run's. */
const JOB_LAG = MINUTE;
/** After this long, a job that its run left open will stay so. */
const WAIT_FOR_JOBS = HOUR;
/** No run has this stamp, so a record that does is read again. */
const OUTDATED = 'outdated';
const MERGE_QUEUE = 'osdc-pre-merge.yml';

const stampOf = (run: RunReply): string => `${run.run_attempt} ${run.updated_at} ${run.conclusion}`;

/** Reads a run's jobs, with their reviews and logs, into the store. One that can't be read hides no other. */
export class RunReader {
  private readonly logs: JobLogs;
  private readonly retries: Retries;

  constructor(
    private readonly client: GitHubClient,
    private readonly store: RunStore,
    private readonly clock: () => Seconds,
  ) {
    this.logs = new JobLogs(client, clock);
    this.retries = new Retries(clock);
  }

  get faults(): CiFault[] {
    return [this.retries.fault, this.logs.fault].filter((fault) => fault !== null);
  }

  /** A job can change while its run's entry in the list doesn't, so only a run that has ended is ever current. */
  isCurrent(run: ListedRun): boolean {
    return run.status === 'completed' && this.store.get(run.id)?.endedAs === stampOf(run);
  }

  /** It didn't fail just now. */
  isDue({ id }: { id: number }): boolean {
    return this.retries.isDue(id);
  }

  /** Whether the run is to be believed. What 0.2.0 stored of it is dropped if not, and else marked to be read again. */
  vet(run: RunReply): boolean {
    const [record, isOwn] = [this.store.get(run.id), isOwnRun(run)];
    if (!isOwn) this.store.remove(run.id);
    else if (record && isUnvetted(record)) {
      this.store.put({ ...record, vetted: true, endedAs: record.endedAs && OUTDATED });
    }
    return isOwn;
  }

  /** Whether it could be read. Throws what would stop any other request too. */
  async read(run: ListedRun, needsLog: (job: CiJob) => boolean = () => true): Promise<boolean> {
    const replies = await this.attempt(run, () => this.ask(run));
    if (!replies) return false;
    const held = this.store.get(run.id)?.jobs ?? [];
    const fresh = readJobs(replies, OSDC_ROLLOUTS).map((job) => withHeld(job, held));
    const jobs = [...held.filter(({ id }) => !fresh.some((job) => job.id === id)), ...fresh];
    const overFor = run.status === 'completed' ? this.clock() - run.updated_at : -Infinity;
    const isWhole = run.status === 'completed' && replies.jobs.every(({ status }) => status === 'completed');
    // A run must have ended before it can be re-run.
    const isOver = (job: CiJob): boolean => overFor >= JOB_LAG || (job.attempt < run.run_attempt && !hasEnded(job));
    const record: RunRecord = {
      id: run.id,
      workflow: run.workflow,
      createdAt: run.created_at,
      endedAs: (isWhole && jobs.every(hasEnded)) || overFor >= WAIT_FOR_JOBS ? stampOf(run) : null,
      jobs: jobs.map((job) => (isOver(job) ? cutOff(job, { why: 'run-ended', by: run.updated_at }) : job)),
      passed: callersPassed(replies.jobs, OSDC_ROLLOUTS),
      vetted: true,
    };
    await this.putWithLogs(record, needsLog);
    return true;
  }

  /** Asks after a stored run that no list showed. Returns whether GitHub answered. */
  async lookUp(record: RunRecord): Promise<boolean> {
    const run = await this.attempt(record, () => this.client.run(record.id));
    if (run === undefined) return false;
    if (run) return !this.vet(run) || record.endedAs !== null || this.read({ ...run, workflow: record.workflow });
    const jobs = record.jobs.map((job) => cutOff(job, { why: 'deleted', by: this.clock() }));
    if (isUnvetted(record) && jobs.some(isOutOfPlace)) this.store.remove(record.id);
    else this.store.put({ ...record, jobs, endedAs: 'gone', vetted: true });
    return true;
  }

  /** A run that was deleted is no fault any more. */
  forgetFaultsBut(unread: { id: number }[]): void {
    this.retries.keepOnly(unread.map(({ id }) => id));
  }

  /** Newest first. */
  lackingLogs(): RunRecord[] {
    const lacking = this.store.all().filter(({ jobs }) => jobs.some((job) => this.logs.isWanted(job)));
    return lacking.sort((a, b) => b.createdAt - a.createdAt);
  }

  /** A failure shows together with its cause, so that its alert has it too. */
  async putWithLogs(record: RunRecord, needsLog: (job: CiJob) => boolean = () => true): Promise<void> {
    const jobs: CiJob[] = [];
    for (const job of record.jobs) jobs.push(needsLog(job) ? await this.logs.add(job) : job);
    this.store.put({ ...record, jobs });
  }

  /** Undefined if a request for this run fails, or failed just now. */
  private async attempt<T>({ id }: { id: number }, request: () => Promise<T>): Promise<T | undefined> {
    if (!this.retries.isDue(id)) return undefined;
    try {
      const reply = await request();
      this.retries.clear(id);
      return reply;
    } catch (error) {
      if (!isOfOneRequest(error)) throw error;
      this.retries.fail(id, error.fault);
      return undefined;
    }
  }

  private async ask(run: ListedRun): Promise<RunReplies> {
    const { client } = this;
    const jobs = await client.jobs(run.id);
    const ours = jobs.filter(actsOnCluster);
    const actors = new Map<number, string>();
    for (const attempt of new Set(ours.map((job) => job.run_attempt))) {
      const actor = attempt === 1 || attempt === run.run_attempt ? null : await client.actorOf(run.id, attempt);
      if (actor) actors.set(attempt, actor);
    }
    const waiting = ours.filter(({ status }) => status === 'waiting');
    const reviews = ours.length > waiting.length ? await client.reviews(run.id) : [];
    const pending = waiting.length > 0 && client.hasToken ? await client.pending(run.id) : [];
    return { workflow: run.workflow, run, jobs, reviews, pending, actors };
  }
}

export function isUnvetted({ vetted, jobs }: RunRecord): boolean {
  return !vetted && jobs.length > 0;
}

/** GitHub can't say whose a deleted run was. The merge queue's own workflow never touches prod, so this was a copy. */
function isOutOfPlace({ workflow, cluster }: CiJob): boolean {
  return workflow === MERGE_QUEUE && OSDC_ROLLOUTS.flat().some(([, prod]) => prod === cluster);
}

/** Marks the job, and each of its tests, that is still open although its run is over. */
function cutOff(job: CiJob, lost: LostEnd): CiJob {
  const mark = <Part extends CiProgress>(part: Part): Part => (hasEnded(part) || part.lost ? part : { ...part, lost });
  return job.kind === 'deploy' ? { ...mark(job), checks: job.checks.map(mark) } : mark(job);
}

/** Keeps what a later read can't tell: GitHub drops old jobs' steps and logs, and dates no review. */
function withHeld(job: CiJob, held: CiJob[]): CiJob {
  const before = held.find(({ id }) => id === job.id);
  if (!before) return job;
  const reviewed = before.startedAt !== null && before.approvedBy.length > 0 && { approvedBy: before.approvedBy };
  // 0.2.0 took a failed job with no steps for one that never ran.
  const isSettled = hasEnded(before) && (before.startedAt !== null || job.startedAt === null);
  const own = isSettled ? { ...before, ...(job.timedOut && { timedOut: true }) } : { ...job, ...reviewed };
  if (job.kind !== 'deploy' || own.kind !== 'deploy' || before.kind !== 'deploy') return own;
  const checks = job.checks.map(
    (check) => before.checks.find(({ id, failedTests }) => id === check.id && failedTests) ?? check,
  );
  return { ...own, checks, heldBack: job.heldBack, partOfRollout: job.partOfRollout };
}
