import { DeployLogReader } from '@/lib/adapters/github/deploy-log';
import { readJobs } from '@/lib/adapters/github/read-jobs';
import { jobReply, reviewReply, runReply } from '@/lib/adapters/github/replies';
import type { CiJob } from '@/lib/core/audit-log/deploy-job';
import type { CiSource, CiStatus } from '@/lib/core/ci/job-source';
import type { Seconds } from '@/lib/core/time/time';
import { changesOf, jobsAsOf, reviewsAsOf, runAsOf, type SimulatedRun } from './simulated-run';
import { DEMO_REPOSITORY, DEMO_ROLLOUTS } from './story';

/** GitHub's replies and logs for a run, read as real ones are. */
function read(run: SimulatedRun, now: Seconds): CiJob[] {
  const replies = {
    workflow: run.workflow,
    run: runReply.parse(runAsOf(run, now)),
    jobs: jobsAsOf(run, now).map((job) => jobReply.parse(job)),
    reviews: reviewsAsOf(run, now).map((review) => reviewReply.parse(review)),
    pending: [],
    actors: new Map(run.attempts.map(({ actor }, index) => [index + 1, actor])),
  };
  return readJobs(replies, DEMO_ROLLOUTS).map((job) => {
    if (job.kind !== 'deploy' || job.finishedAt === null) return job;
    const reader = new DeployLogReader(job);
    reader.write(Buffer.from(run.jobs.find(({ id }) => id === job.id)?.log?.() ?? ''));
    return reader.finish();
  });
}

/** The demo's workflow runs, as far as they have come. */
export class DemoCi implements CiSource {
  version = 0;
  jobs: readonly CiJob[] = [];
  private readonly jobsOf = new Map<SimulatedRun, CiJob[]>();
  private readonly nextChange = new Map<SimulatedRun, Seconds>();
  private readAt: Seconds;

  constructor(private readonly since: Seconds) {
    this.readAt = since;
  }

  get status(): CiStatus {
    const { since, readAt } = this;
    return { state: 'live', repository: DEMO_REPOSITORY, read: [{ from: since, to: readAt }], readAt, faults: [] };
  }

  add(runs: SimulatedRun[]): void {
    for (const run of runs) this.nextChange.set(run, Math.min(...changesOf(run)));
  }

  advance(now: Seconds): void {
    this.readAt = now;
    const changed = [...this.nextChange].filter(([, at]) => at <= now);
    for (const [run] of changed) {
      this.jobsOf.set(run, read(run, now));
      const next = Math.min(...changesOf(run).filter((at) => at > now));
      if (next === Infinity) this.nextChange.delete(run);
      else this.nextChange.set(run, next);
    }
    if (changed.length === 0) return;
    this.jobs = [...this.jobsOf.values()].flat().sort((a, b) => a.createdAt - b.createdAt || a.id - b.id);
    this.version++;
  }
}
