import type { CiJob, DeployJob } from '@/lib/core/audit-log/deploy-job';
import type { ClusterLog } from '@/lib/core/audit-log/fleet-log';
import { countsAsDeploy, type Run } from '@/lib/core/audit-log/run';
import { RunIndex } from '@/lib/core/audit-log/run-index';
import type { ClusterSpec } from '@/lib/core/catalogue/cluster';
import { isSameList } from '@/lib/core/collections/lists';
import { remember } from '@/lib/core/collections/remember';
import { keyValues } from '@/lib/core/git/config-keys';
import type { GitFacts } from '@/lib/core/git/git-facts';
import type { Seconds } from '@/lib/core/time/time';
import type { JoinPlace } from './job-attempts';
import { joinedRun, unconfirmedRun } from './joined-run';
import { matchJobs } from './match-jobs';
import { hasEnded } from './outcomes';

/** What joining asks of the repository. */
export interface ListedModules {
  version: number;
  facts?: Pick<GitFacts, 'config'> | null;
}

export interface JoinInput {
  log: ClusterLog;
  spec: ClusterSpec;
  jobs: readonly CiJob[];
  /** Up to when the cluster's own audit log is known; endless while it is watched. */
  seenUntil: Seconds;
  repo: ListedModules | null;
  isUnconfirmed: (job: DeployJob) => boolean;
}

function modulesListedAt({ repo, spec }: JoinInput, commit: string): string[] | null {
  const config = repo?.facts?.config(commit);
  // Rather claim none for a moment than claim today's.
  if (config?.state === 'pending') return [];
  if (config?.state !== 'known') return null;
  const { own, fallback } = keyValues(config.value, spec, 'modules');
  const list = own ?? fallback;
  return Array.isArray(list) ? list.filter((name) => typeof name === 'string') : null;
}

/** A deploy that has begun, or ended without beginning, as when a reviewer rejects it. */
function makesRun(job: CiJob): job is DeployJob {
  if (job.kind !== 'deploy' || job.conclusion === 'skipped') return false;
  return hasEnded(job) || (job.waiting === null && job.startedAt !== null);
}

/** Joins one cluster's witnesses. It makes a job's run anew only when the job or its records have changed. */
class Joiner {
  private readonly place: JoinPlace;
  /** What the repository said of each commit that was asked about. */
  private readonly lists = new Map<string, string[] | null>();
  private readonly made = new WeakMap<DeployJob, { parts: Run[]; isUnconfirmed: boolean; run: Run }>();
  private repoVersion: number | undefined;
  private present: { inputs: unknown[]; index: RunIndex } | null = null;

  constructor(private readonly first: JoinInput) {
    const { spec, seenUntil, repo } = first;
    const listedAt = (commit: string): string[] | null =>
      remember(this.lists, commit, () => modulesListedAt(first, commit));
    this.place = { cluster: spec.id, seenUntil, listedToday: spec.modules, listedAt };
    this.repoVersion = repo?.version;
  }

  /** Whether the runs that it has made still hold. Git answers many questions, and few of them are ours. */
  standsFor(input: JoinInput): boolean {
    const basis = ({ spec, seenUntil }: JoinInput): unknown[] => [spec.modules, spec.clusterName, seenUntil];
    if (!isSameList(basis(this.first), basis(input))) return false;
    if (this.repoVersion === input.repo?.version) return true;
    this.repoVersion = input.repo?.version;
    return [...this.lists].every(([commit, list]) => modulesListedAt(input, commit)?.join() === list?.join());
  }

  current(input: JoinInput): RunIndex {
    const { history } = input.log;
    const recorded = history.current();
    const inputs = [recorded, history.version, input.jobs];
    if (!this.present || !isSameList(this.present.inputs, inputs))
      this.present = { inputs, index: this.join(recorded, input) };
    return this.present.index;
  }

  join(recorded: RunIndex, { jobs, isUnconfirmed }: JoinInput): RunIndex {
    const matches = matchJobs(recorded.runs, jobs.filter(makesRun));
    const runs = new Set(recorded.runs);
    for (const [job, parts] of matches) {
      for (const part of parts) runs.delete(part);
      runs.add(this.runOf(job, parts, parts.length === 0 && isUnconfirmed(job)));
    }
    const index = new RunIndex();
    index.append([...runs].sort((a, b) => a.startedAt - b.startedAt));
    index.fullDeploys = index.fullDeploys.filter(countsAsDeploy);
    return index;
  }

  private runOf(job: DeployJob, parts: Run[], isUnconfirmed: boolean): Run {
    const last = this.made.get(job);
    if (last?.isUnconfirmed === isUnconfirmed && isSameList(last.parts, parts)) return last.run;
    const run = isUnconfirmed ? unconfirmedRun(job, this.place) : joinedRun(job, parts, this.place);
    this.made.set(job, { parts, isUnconfirmed, run });
    return run;
  }
}

const joiners = new WeakMap<ClusterLog, Joiner>();

/**
 * A cluster's runs by both witnesses, from a `past` index or now: the one place where they meet. It depends on what
 * each has said, and never on which spoke first.
 */
export function joinedIndex(input: JoinInput, past: RunIndex | null): RunIndex {
  const { log, jobs } = input;
  if (!jobs.length) return past ?? log.history.current();
  let joiner = joiners.get(log);
  if (!joiner?.standsFor(input)) joiners.set(log, (joiner = new Joiner(input)));
  return past ? joiner.join(past, input) : joiner.current(input);
}
