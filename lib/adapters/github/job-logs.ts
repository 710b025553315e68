import type { CiCheck, CiJob, DeployJob, LogMissing } from '@/lib/core/audit-log/deploy-job';
import type { CiFault } from '@/lib/core/ci/job-source';
import { hasFailed } from '@/lib/core/ci/outcomes';
import { HOUR, type Seconds } from '@/lib/core/time/time';
import type { GitHubClient } from './client';
import { DeployLogReader } from './deploy-log';
import { GitHubError } from './faults';
import { Retries } from './retries';
import { TestLogReader } from './test-log';

/** A log can take a while to appear after its job's end. */
const APPEARS_WITHIN = HOUR;
/** Stands for every log: when the host that holds them is blocked, each would fail in turn. */
const ALL_LOGS = 0;

interface LoggedJob {
  id: number;
  finishedAt: Seconds | null;
}

/** Adds what their logs say to deploy jobs and to their failed tests. A log that can't be had holds nothing back. */
export class JobLogs {
  private readonly retries: Retries;
  private refusal: CiFault | null = null;

  constructor(
    private readonly client: GitHubClient,
    private readonly clock: () => Seconds,
  ) {
    this.retries = new Retries(clock);
  }

  get fault(): CiFault | null {
    return this.refusal ?? this.retries.fault;
  }

  isWanted(job: CiJob): boolean {
    return job.kind === 'deploy' && (this.wantsDeployLog(job) || job.checks.some((one) => this.wantsTestLog(one)));
  }

  async add(job: CiJob): Promise<CiJob> {
    if (job.kind !== 'deploy' || !this.isWanted(job)) return job;
    const deploy = this.wantsDeployLog(job) ? await this.withDeployLog(job) : job;
    const checks: CiCheck[] = [];
    for (const check of job.checks) checks.push(this.wantsTestLog(check) ? await this.withTestLog(check) : check);
    return { ...deploy, checks };
  }

  /** Why no log can be asked for, if that is so. */
  private get barred(): LogMissing | null {
    return this.client.hasToken ? this.refusal && 'forbidden' : 'no-token';
  }

  private wantsDeployLog(job: DeployJob): boolean {
    const { log, logMissing, conclusion } = job;
    if (job.startedAt === null || job.finishedAt === null || logMissing === 'expired') return false;
    if (this.barred) return !log && !logMissing;
    // 0.2.0 took half a log for a whole one, so the logs that it read of failed jobs are read again.
    return (!log || (log.endsEarly === undefined && conclusion !== 'success')) && this.isDue(job);
  }

  private wantsTestLog(check: CiCheck): check is CiCheck & LoggedJob {
    const { id, startedAt, finishedAt, failedTests } = check;
    const isUnread = hasFailed(check) && startedAt !== null && !failedTests;
    return isUnread && id !== undefined && !this.barred && this.isDue({ id, finishedAt });
  }

  private async withDeployLog(job: DeployJob): Promise<DeployJob> {
    const read = this.barred ?? (await this.read(job, () => this.client.readLog(job.id, new DeployLogReader(job))));
    return typeof read === 'string' ? { ...job, logMissing: read } : (read ?? job);
  }

  private async withTestLog(check: CiCheck & LoggedJob): Promise<CiCheck> {
    const read = await this.read(check, () => this.client.readLog(check.id, new TestLogReader(check)));
    if (read === 'expired') return { ...check, failedTests: [] };
    return read === null || typeof read === 'string' ? check : read;
  }

  /** Null if the log is to be asked for again. */
  private async read<T>(job: LoggedJob, download: () => Promise<T>): Promise<T | LogMissing | null> {
    const ids = [job.id, ALL_LOGS];
    try {
      const read = await download();
      for (const id of ids) this.retries.clear(id);
      return read;
    } catch (error) {
      if (!(error instanceof GitHubError)) throw error;
      const { fault, status } = error;
      if (status === 410 || (status === 404 && !this.isRecent(job))) {
        for (const id of ids) this.retries.clear(id);
        return 'expired';
      }
      if (fault.kind === 'forbidden') {
        this.refusal = fault;
        return 'forbidden';
      }
      if (status === 404) this.retries.fail(job.id, null);
      // The next request meets these too, and reports them.
      else if (fault.kind !== 'quota' && fault.kind !== 'bad-token') {
        const detail = `A job's log can't be read, so a failure may lack its cause. ${fault.detail}`;
        for (const id of ids) this.retries.fail(id, { ...fault, kind: 'log', detail });
      }
      return null;
    }
  }

  private isDue(job: LoggedJob): boolean {
    const isNew = this.isRecent(job) && !this.retries.has(job.id);
    return isNew || (this.retries.isDue(job.id) && this.retries.isDue(ALL_LOGS));
  }

  private isRecent({ finishedAt }: LoggedJob): boolean {
    return this.clock() - (finishedAt ?? 0) < APPEARS_WITHIN;
  }
}
