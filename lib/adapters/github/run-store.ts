import type { CiJob } from '@/lib/core/audit-log/deploy-job';
import type { ReadSpan } from '@/lib/core/ci/job-source';
import { EvidenceLog } from '@/lib/core/evidence/evidence-log';
import type { Seconds } from '@/lib/core/time/time';

/** What we keep of a workflow run. Most runs of the merge queue have no jobs of ours, and are kept to be skipped. */
export interface RunRecord {
  id: number;
  workflow: string;
  createdAt: Seconds;
  /** How the list showed it once it and all its jobs had ended; until then null. */
  endedAs: string | null;
  jobs: CiJob[];
  /** See `callersPassed`. */
  passed: Record<string, boolean>;
  /** GitHub has said that the run is the repository's own, or has deleted it. 0.2.0 kept forks' runs too. */
  vetted?: boolean;
}

export interface Progress {
  read: ReadSpan[];
  /** When nothing of these workflows was last left to read. */
  complete: { at: Seconds; workflows: string[] } | null;
}

export type OpenEvidence = <Fact>(kind: string) => EvidenceLog<Fact>;

const RUNS = 'github-run';

const oldestFirst = (a: CiJob, b: CiJob): number => a.createdAt - b.createdAt || a.id - b.id;

/** Every job in an archive, oldest first, and by the id of each workflow run when we last read a change of it. */
export function archivedJobs(evidence: OpenEvidence): { jobs: CiJob[]; readTimes: Map<number, Seconds> } {
  const runs = evidence<RunRecord>(RUNS).all();
  return {
    jobs: runs.flatMap(({ fact }) => fact.jobs).sort(oldestFirst),
    readTimes: new Map(runs.map(({ fact, readAt }) => [fact.id, readAt])),
  };
}

/** Writing down each quiet poll would keep the disk busy. After a crash, this much is listed again. */
const SAVE_PROGRESS_EVERY = 600;

/** The runs that were read of one repository. A run spans clusters, so the archive files them under `place`. */
export class RunStore {
  version = 0;
  progress: Progress;
  private readonly records = new Map<number, RunRecord>();
  private readonly runLog: EvidenceLog<RunRecord>;
  private readonly progressLog: EvidenceLog<Progress>;
  private sorted: readonly CiJob[] | null = null;
  private savedAt: Seconds = 0;

  constructor(
    private readonly place: string,
    private readonly now: () => Seconds,
    evidence: OpenEvidence = () => new EvidenceLog(),
  ) {
    this.runLog = evidence(RUNS);
    this.progressLog = evidence('github-progress');
    for (const { fact } of this.runLog.of(place)) this.records.set(fact.id, fact);
    this.progress = this.progressLog.of(place)[0]?.fact ?? { read: [], complete: null };
  }

  get jobs(): readonly CiJob[] {
    return (this.sorted ??= this.all()
      .flatMap(({ jobs }) => jobs)
      .sort(oldestFirst));
  }

  /** When the first of the jobs was read; null if there are none. */
  get firstReadAt(): Seconds | null {
    const times = this.runLog.of(this.place).flatMap(({ fact, readAt }) => (fact.jobs.length > 0 ? [readAt] : []));
    return times.length > 0 ? Math.min(...times) : null;
  }

  all(): RunRecord[] {
    return [...this.records.values()];
  }

  get(id: number): RunRecord | undefined {
    return this.records.get(id);
  }

  put(given: RunRecord): void {
    const before = this.records.get(given.id)?.jobs ?? [];
    const asHeld = (job: CiJob): CiJob => before.find((held) => JSON.stringify(held) === JSON.stringify(job)) ?? job;
    const fact = { ...given, jobs: given.jobs.map(asHeld) };
    const key = { cluster: this.place, subject: String(fact.id), from: fact.createdAt };
    this.runLog.put({ ...key, to: null, readAt: this.now(), fact });
    this.records.set(fact.id, fact);
    if (fact.jobs.length === before.length && fact.jobs.every((job) => before.includes(job))) return;
    this.sorted = null;
    this.version++;
  }

  remove(id: number): void {
    const record = this.records.get(id);
    if (!record) return;
    this.runLog.remove({ cluster: this.place, subject: String(id), from: record.createdAt });
    this.records.delete(id);
    this.sorted = null;
    this.version++;
  }

  /** Every deploy job of `span` is now known. */
  advance(span: ReadSpan | null, complete = this.progress.complete): void {
    const before = this.progress;
    this.progress = { read: span ? withSpan(before.read, span) : before.read, complete };
    const starts = ({ read }: Progress): string => read.map(({ from }) => from).join();
    const hasGrown = starts(before) !== starts(this.progress);
    if (hasGrown) this.version++;
    if (hasGrown || (complete && !before.complete) || this.now() - this.savedAt >= SAVE_PROGRESS_EVERY) this.save();
  }

  save(): void {
    this.savedAt = this.now();
    const key = { cluster: this.place, subject: '', from: 0 };
    this.progressLog.put({ ...key, to: null, readAt: this.savedAt, fact: this.progress });
  }
}

function withSpan(spans: ReadSpan[], added: ReadSpan): ReadSpan[] {
  const touching = [added, ...spans.filter(({ from, to }) => from <= added.to && added.from <= to)];
  const joined = { from: Math.min(...touching.map(({ from }) => from)), to: Math.max(...touching.map(({ to }) => to)) };
  return [...spans.filter((span) => !touching.includes(span)), joined].sort((a, b) => a.from - b.from);
}
