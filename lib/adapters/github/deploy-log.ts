import type { DeployJob, DeployLog } from '@/lib/core/audit-log/deploy-job';
import { BASE } from '@/lib/core/audit-log/event';
import { deployStepOf } from '@/lib/core/ci/outcomes';
import { parseTime, type Seconds } from '@/lib/core/time/time';
import { errorOf, RUNNERS_FAILED } from './job-error';
import { LineSplitter, logLine } from './log-lines';

/** Only a log that goes on to the end of the deploy has one of these. */
const ENDING = /^(##\[error\]|DEPLOYMENT COMPLETE: |Post job cleanup\.$|Cleaning up orphan processes$)/;
const KEPT_LINES = 400;
/** Nothing above such a line is the cause: that part passed, or was tried again. */
const FRESH_START =
  /^━━━ .+ ━━━$|^ *Helm upgrade attempt .* retrying|^DEPLOYMENT COMPLETE:| deployed\.$|^Base deployment/;

/** Reads a deploy job's log as it streams by, and keeps only its last lines. */
export class DeployLogReader {
  private readonly splitter = new LineSplitter((line) => this.read(line));
  private readonly log: DeployLog = {
    plan: null,
    steps: [],
    completedAt: null,
    staleListeners: false,
    truncated: false,
    endsEarly: true,
  };

  private part: 'before' | 'plan' | 'deploy' | 'clean-up' = 'before';
  /** The runner repeats each step's command and environment first. */
  private isEcho = false;
  private stamp = '';
  private lines: string[] = [];

  private readonly hasDeployed: boolean;

  constructor(private readonly job: DeployJob) {
    this.hasDeployed = deployStepOf(job) !== null;
  }

  write(chunk: Buffer): void {
    this.splitter.write(chunk);
  }

  /** A stretch is left out. The step under way may have completed in it, and its lines are no cause. */
  skip(): void {
    this.splitter.skip();
    this.log.truncated = true;
    this.log.steps = this.log.steps.filter(({ finishedAt }) => finishedAt !== null);
    if (this.part !== 'clean-up') this.lines = [];
    this.isEcho = false;
  }

  /** The job with what its log adds. `secrets` are hidden wherever they stand. */
  finish(secrets: string[] = []): DeployJob {
    this.splitter.end();
    // The list of modules may have been cut off.
    if (this.log.endsEarly && this.part === 'plan') this.log.plan = null;
    return { ...this.job, log: this.log, logMissing: null, error: errorOf(this.job, this.lines, secrets) };
  }

  private read(raw: string): void {
    if (this.part === 'clean-up') return;
    const { stamp, line } = logLine(raw);
    this.stamp = stamp ?? this.stamp;
    if (ENDING.test(line)) this.log.endsEarly = false;

    if (line === 'Post job cleanup.' || line === 'Cleaning up orphan processes') this.part = 'clean-up';
    else if (line.startsWith('##[group]Run ')) [this.lines, this.isEcho] = [[], true];
    else if (line === '##[endgroup]') this.isEcho = false;
    else if (line && !this.isEcho) {
      if (this.hasDeployed) this.follow(line);
      this.keep(line);
    }
  }

  private keep(line: string): void {
    if (FRESH_START.test(line)) this.lines = [];
    else if (RUNNERS_FAILED.test(line)) this.lines = [line];
    else if (this.lines.length < KEPT_LINES) this.lines.push(line);
    // Of a list of failed runners, the first ones are as good as the last.
    else if (!RUNNERS_FAILED.test(this.lines[0] ?? '')) this.lines = [...this.lines.slice(KEPT_LINES / 2), line];
  }

  private follow(line: string): void {
    const { log } = this;
    if (line.startsWith('FULL DEPLOYMENT: ')) {
      Object.assign(log, { plan: [], steps: [], completedAt: null, endsEarly: true });
      log.steps.push({ name: BASE, startedAt: this.time(), finishedAt: null });
      this.part = 'plan';
    } else if (this.part === 'plan') {
      const module = /^ +- (\S+)$/.exec(line)?.[1];
      if (module) log.plan?.push(module);
      else if (!/^(━+|Modules:)$/.test(line) && (log.plan?.length || /^(Auto-confirmed|━━━ )/.test(line))) {
        this.part = 'deploy';
      }
    }
    if (this.part === 'before' && !log.truncated) return;

    const begun = /^━━━ MODULE: (\S+) ━━━$/.exec(line)?.[1];
    const done = line === 'Base deployment complete.' ? BASE : /^ +Module (\S+) deployed\.$/.exec(line)?.[1];
    const last = log.steps.at(-1);
    if (begun) log.steps.push({ name: begun, startedAt: this.time(), finishedAt: null });
    else if (done && last?.name === done) last.finishedAt = this.time();
    else if (line.startsWith('DEPLOYMENT COMPLETE: ')) log.completedAt = this.time();
    else if (line.includes('WARNING: STALE LISTENER IMAGE DETECTED')) log.staleListeners = true;
  }

  private time(): Seconds {
    return parseTime(this.stamp) ?? this.job.deployStep?.startedAt ?? this.job.createdAt;
  }
}
