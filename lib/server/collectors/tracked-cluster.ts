import { type ClusterMemory, withCoverage } from '@/lib/core/audit-log/cluster-memory';
import { eventTime } from '@/lib/core/audit-log/event';
import { withoutFutureLooks } from '@/lib/core/audit-log/future-looks';
import { coverageLeft } from '@/lib/core/audit-log/gaps';
import { withImports } from '@/lib/core/audit-log/imports';
import { problemsIn } from '@/lib/core/audit-log/problems';
import type { Reading } from '@/lib/core/audit-log/reading';
import type { Trouble } from '@/lib/core/audit-log/source';
import { CLOCK_TOLERANCE } from '@/lib/core/audit-log/write-order';
import { type Access, type ClusterSpec, isLost } from '@/lib/core/catalogue/cluster';
import type { KnownCluster } from '@/lib/core/fleet/known-cluster';
import type { Seconds } from '@/lib/core/time/time';
import { withDroppedImages } from '@/lib/core/versions/image-lock';
import type { AccessHistory, Outage } from './access-history';
import type { RecordKeeper } from './record-keeper';

/** Older stretches only ever excuse a gap, so losing them errs on the careful side. */
const MOST_WATCHED_SPANS = 200;

type Shown = Omit<KnownCluster, 'log'>;

export function emptyMemory(spec: ClusterSpec): ClusterMemory {
  const lists = { moduleLists: [], coverage: [], watched: [], runnerImages: [], problems: [] };
  return { spec, observedAt: null, importedAt: null, ...lists };
}

/** What we know of one cluster besides its events: how well we see it, and what its ConfigMaps last said. */
export class TrackedCluster {
  retired = true;
  private source: Access = 'connecting';
  private trouble: Trouble | null = null;
  private readonly problemsByName = new Map<string, Pick<Reading, 'problems' | 'skipped'>>();

  constructor(
    /** What its own source has shown, without imports. */
    readonly memory: ClusterMemory,
    readonly records: RecordKeeper,
  ) {}

  /** Of its own source. */
  get freshness(): { access: Access; reason: string | null } {
    if (this.retired) return { access: 'no-access', reason: 'It is no longer configured. This is from the archive.' };
    return this.trouble ?? { access: this.source, reason: null };
  }

  get outage(): Outage | null {
    const { trouble, memory, records } = this;
    if (this.retired || !trouble || !isLost(trouble.access)) return null;
    const { observedAt } = memory;
    const newest = records.imports.length ? undefined : records.events.at(-1);
    const knownUntil = observedAt === null ? null : Math.max(observedAt, newest ? Math.floor(eventTime(newest)) : 0);
    return { access: trouble.access, reason: trouble.reason, observedAt, knownUntil };
  }

  /** With its imports, and without what was taken back. */
  shown(now: Seconds): Shown {
    const { records, retired, freshness } = this;
    const own = withoutFutureLooks(this.memory, records.events, now);
    let memory = withImports(own, records.imports, this.trouble === null && this.source !== 'connecting');
    if (records.retracted) memory = { ...memory, coverage: coverageLeft(memory.coverage, records.events) };
    const isImported = !retired && freshness.access === 'no-access' && memory.importedAt !== null;
    const { access, reason } = isImported ? { access: 'dump' as const, reason: null } : freshness;
    return { memory, retired, access, reason };
  }

  /** While it couldn't be read, what we knew then; else all that we know of that time. */
  shownAt(time: Seconds, history: AccessHistory, now: Seconds): Shown {
    const today = this.shown(now);
    const { id, aliases } = this.memory.spec;
    const { outage, problems } = history.at([...aliases, id], time);
    if (outage) {
      const imports = this.records.imports.filter(({ importedAt }) => importedAt <= time);
      const own = { ...today.memory, observedAt: outage.observedAt, importedAt: null, problems };
      const knownUntil = Math.max(outage.knownUntil ?? -Infinity, ...imports.map(({ takenAt }) => takenAt));
      const { access, reason } = outage;
      return { ...today, access, reason, memory: withImports(own, imports, false), knownUntil };
    }
    const memory = { ...today.memory, problems };
    const wasLostSince = isLost(today.access) && memory.observedAt !== null;
    if (!wasLostSince) return { ...today, memory };
    const formerly = this.source !== 'connecting' ? this.source : memory.watched.length ? 'live' : 'dump';
    return { ...today, memory, access: formerly, reason: null };
  }

  configure(spec: ClusterSpec, now: Seconds): void {
    const { memory } = this;
    this.retired = false;
    memory.spec = spec;
    if (JSON.stringify(memory.moduleLists.at(-1)?.modules) !== JSON.stringify(spec.modules)) {
      memory.moduleLists = [
        ...memory.moduleLists.filter(({ since }) => since < now),
        { since: now, modules: spec.modules },
      ];
    }
  }

  /** Takes over what the archive remembers under a former name. */
  inherit(former: ClusterMemory): void {
    const { memory } = this;
    if (former.observedAt === null || former.observedAt <= (memory.observedAt ?? -1)) return;
    Object.assign(memory, structuredClone(former), { spec: memory.spec });
  }

  /** A whole list replaces the view. `isAnother` knows the names of the other clusters. */
  read(readings: readonly Reading[], whole: boolean, isAnother: (name: string) => boolean): void {
    const { memory } = this;
    if (whole) this.problemsByName.clear();
    for (const { name, events, skipped, problems, coverage, runnerImages, finishTime } of readings) {
      if (skipped) this.problemsByName.set(name, { problems, skipped });
      else this.problemsByName.delete(name);
      // Another cluster's history says nothing of which deploys we may have missed here.
      const isOurs = coverage && !events.every(({ scope, cluster }) => scope === 'module' && isAnother(cluster));
      if (isOurs) memory.coverage = withCoverage(memory.coverage, coverage);
      if (runnerImages) memory.runnerImages = withDroppedImages(runnerImages, memory.runnerImages);
      if (finishTime) {
        memory.finishTimes = [...(memory.finishTimes ?? []).filter(({ step }) => step !== finishTime.step), finishTime];
      }
    }
    this.noteProblems();
  }

  /** Its source had led to another cluster. What that left here gives way to this whole read. */
  startOver(readings: readonly Reading[], time: Seconds): void {
    const { memory } = this;
    memory.observedAt = time;
    memory.coverage = coverageLeft(memory.coverage, this.records.events);
    if (!readings.some(({ runnerImages }) => runnerImages)) memory.runnerImages = [];
  }

  forget(name: string): void {
    this.problemsByName.delete(name);
    this.noteProblems();
  }

  /** Its view was current at `time`. `fresh` begins a new look, where we may have missed something before. */
  seen(source: Access, time: Seconds, fresh: boolean, now: Seconds): void {
    const { memory } = this;
    this.source = source;
    this.trouble = null;
    if (memory.observedAt === null || time >= memory.observedAt || memory.observedAt > now + CLOCK_TOLERANCE) {
      memory.observedAt = time;
      memory.importedAt = null;
    }
    if (source === 'dump') return;
    const open = memory.watched.at(-1);
    if (open && !fresh) open.to = time;
    else memory.watched = [...memory.watched.slice(-MOST_WATCHED_SPANS), { from: time, to: time }];
  }

  lose(trouble: Trouble): void {
    this.trouble = trouble;
  }

  private noteProblems(): void {
    const problems = problemsIn([...this.problemsByName.values()]);
    // The same list stays the same object, by which the cached verdicts know that nothing changed.
    if (problems.join('\n') !== this.memory.problems.join('\n')) this.memory.problems = problems;
  }
}
