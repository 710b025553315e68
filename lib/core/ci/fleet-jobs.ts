import type { CiJob } from '@/lib/core/audit-log/deploy-job';
import type { ClusterLog } from '@/lib/core/audit-log/fleet-log';
import type { Run } from '@/lib/core/audit-log/run';
import { groupBy, isSameList } from '@/lib/core/collections/lists';
import { remember } from '@/lib/core/collections/remember';
import { MINUTE, type Seconds } from '@/lib/core/time/time';
import { jobAt } from './job-at';
import { type CiSource, type CiStatus, wasRead } from './job-source';
import { withLostEnds } from './lost-jobs';
import { RUNNER_ACCOUNT } from './match-jobs';

const NO_JOBS: readonly CiJob[] = [];
/** GitHub's lists lag behind what runs. A run under the account of its runners is given longer to turn up in them. */
const [USUAL_LAG, LONGEST_LAG] = [5 * MINUTE, 30 * MINUTE];

/** A source's jobs by the name that they give their cluster. */
const byName = new WeakMap<readonly CiJob[], Map<string, CiJob[]>>();
/** A cluster's jobs as last seen, so that a change to one cluster's costs nothing on the others. */
const lastJobs = new WeakMap<ClusterLog, readonly CiJob[]>();

function sameAsBefore(log: ClusterLog, jobs: readonly CiJob[]): readonly CiJob[] {
  const last = lastJobs.get(log);
  if (last && isSameList(last, jobs)) return last;
  lastJobs.set(log, jobs);
  return jobs;
}

/** What CI had said of the fleet by one moment. */
export class FleetJobs {
  readonly status: CiStatus;
  /** When the jobs were last known to be current, at most the moment itself. */
  readonly readAt: Seconds | null;
  private readonly all: readonly CiJob[];
  private byCluster: Map<ClusterLog, readonly CiJob[]> | null = null;

  constructor(
    source: CiSource,
    private readonly moment: { asOf: Seconds; past: boolean; staleAfter: number },
    /** Old jobs use clusters' former names. */
    private readonly clusterCalled: (name: string) => ClusterLog | undefined,
  ) {
    this.status = source.status;
    this.all = source.jobs;
    this.readAt = this.status.readAt === null ? null : Math.min(this.status.readAt, moment.asOf);
  }

  /** Whether a deploy job that ran at this time would be known. */
  wasRead(time: Seconds): boolean {
    return wasRead(this.status, time);
  }

  /** Whether GitHub would have shown the run's job by now. Only then was a run with no job made by hand. */
  wouldShowJobOf({ user, startedAt, lastActivityAt }: Run): boolean {
    const due = user === RUNNER_ACCOUNT ? lastActivityAt + LONGEST_LAG : startedAt + USUAL_LAG;
    return this.wasRead(startedAt) && this.wasRead(due);
  }

  /** Oldest first. In the present, the same array until one of them changes. */
  jobsOf({ log }: { log: ClusterLog }): readonly CiJob[] {
    if (!this.all.length) return NO_JOBS;
    this.byCluster ??= this.sortOut();
    return this.byCluster.get(log) ?? NO_JOBS;
  }

  private sortOut(): Map<ClusterLog, readonly CiJob[]> {
    const { asOf, past, staleAfter } = this.moment;
    const sorted = new Map<ClusterLog, readonly CiJob[]>();
    for (const [name, jobs] of remember(byName, this.all, () => groupBy(this.all, ({ cluster }) => cluster))) {
      const log = this.clusterCalled(name);
      if (!log) continue;
      const others = sorted.get(log);
      sorted.set(log, others ? [...others, ...jobs].sort((a, b) => a.createdAt - b.createdAt) : jobs);
    }
    // After a restart, the first read is about to say how each job ended.
    const readAt = this.status.state === 'connecting' ? null : this.readAt;
    for (const [log, all] of sorted) {
      const then = past ? all.flatMap((job) => jobAt(job, asOf) ?? []) : all;
      const jobs = readAt === null ? then : then.map((job) => withLostEnds(job, { asOf, readAt, staleAfter }));
      sorted.set(log, past ? jobs : sameAsBefore(log, jobs));
    }
    return sorted;
  }
}
