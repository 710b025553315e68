import type { Archive } from '@/lib/adapters/archive/archive';
import type { ClusterMemory } from '@/lib/core/audit-log/cluster-memory';
import { type Described, FleetLog } from '@/lib/core/audit-log/fleet-log';
import { withoutFutureLooks } from '@/lib/core/audit-log/future-looks';
import { readConfigMap } from '@/lib/core/audit-log/read-config-map';
import type { Reading } from '@/lib/core/audit-log/reading';
import type { SourceSink } from '@/lib/core/audit-log/source';
import type { Access, ClusterSpec } from '@/lib/core/catalogue/cluster';
import type { KnownCluster } from '@/lib/core/fleet/known-cluster';
import { MINUTE, type Seconds } from '@/lib/core/time/time';
import { AccessHistory } from './access-history';
import { RecordKeeper } from './record-keeper';
import { Revisions } from './revisions';
import { emptyMemory, TrackedCluster } from './tracked-cluster';

export interface CollectorOptions {
  archive: Archive | null;
  now: () => Seconds;
  /** The machine's, where `now` may be frozen. */
  wallClock?: () => Seconds;
  onChange: () => void;
}

export interface Sink extends SourceSink {
  /** As `listed`, for ConfigMaps that were read elsewhere. */
  listedAsRead(readings: readonly Reading[]): void;
}

/** Takes in what the sources report, archives it, and only then lets it be seen. */
export class Collector {
  readonly revisions: Revisions;
  private readonly log = new FleetLog();
  private readonly tracked = new Map<string, TrackedCluster>();
  /** Configured ones in the file's order, then retired ones. */
  private order: TrackedCluster[] = [];
  private readonly savedAt = new Map<TrackedCluster, Seconds>();
  private readonly accessHistory: AccessHistory;
  private readonly wallClock: () => Seconds;

  constructor(private readonly options: CollectorOptions) {
    const { archive, onChange } = options;
    this.wallClock = options.wallClock ?? options.now;
    this.accessHistory = new AccessHistory(archive);
    this.revisions = new Revisions(archive?.corrections ?? null, (id) => {
      for (const { records } of this.tracked.values()) {
        if (records.names.includes(id)) records.load();
      }
      onChange();
    });
    for (const memory of archive?.clusters().values() ?? []) {
      const { records } = this.track(memory);
      Object.assign(memory, withoutFutureLooks(memory, records.events, this.wallClock()));
      // Events are stored at once and the rest soon after, so a crash can leave them ahead.
      const newest = records.imports.length ? undefined : records.events.at(-1)?.at;
      if (newest !== undefined) memory.observedAt ??= Math.min(newest, this.now());
      this.revisions.seenBeforeStart.set(memory.spec.id, memory.observedAt ?? -Infinity);
    }
  }

  get clusters(): KnownCluster[] {
    const now = this.options.now();
    return this.withLogs((cluster) => cluster.shown(now));
  }

  /** With the access that each had then. */
  clustersAt(time: Seconds): KnownCluster[] {
    const now = this.options.now();
    return this.withLogs((cluster) => cluster.shownAt(time, this.accessHistory, now));
  }

  /** Every cluster has been tried. */
  get ready(): boolean {
    return this.order.every(({ freshness }) => freshness.access !== 'connecting');
  }

  /** A cluster that is dropped stays known if it was ever read, or with `keepUnread`. */
  configure(specs: readonly ClusterSpec[], { keepUnread = false } = {}): void {
    const now = this.now();
    for (const cluster of this.tracked.values()) cluster.retired = true;
    const ids = new Set(specs.map(({ id }) => id));
    const configured = specs.map((given) => {
      const spec = { ...given, aliases: this.withTheirAliases(given.aliases).filter((name) => !ids.has(name)) };
      const cluster = this.tracked.get(spec.id) ?? this.track(emptyMemory(spec));
      for (const former of spec.aliases.flatMap((alias) => this.tracked.get(alias) ?? []))
        cluster.inherit(former.memory);
      this.shareCorrections([spec.id, ...spec.aliases]);
      cluster.configure(spec, now);
      this.save(cluster);
      return cluster;
    });
    const dropped = [...this.tracked.values()].filter(({ retired }) => retired);
    for (const { id, aliases } of dropped.map(({ memory }) => memory.spec)) {
      this.accessHistory.noteOutage(id, null, now);
      this.shareCorrections([id, ...aliases.filter((name) => !ids.has(name))]);
    }
    const everRead = dropped.filter((cluster) => keepUnread || cluster.shown(now).memory.observedAt !== null);
    const aliases = new Set([...configured, ...everRead].flatMap(({ memory }) => memory.spec.aliases));
    const retired = everRead.filter(({ memory }) => !aliases.has(memory.spec.id));
    this.order = [...configured, ...retired];
    const described = (cluster: TrackedCluster): Described => ({ ...cluster.memory });
    this.log.configure(configured.map(described), retired.map(described));
    this.options.onChange();
  }

  /** `observedAt` is for a source that tells of an earlier moment than now. `source` names its context or file. */
  sinkFor(id: string, access: Access, observedAt?: () => Seconds, source?: (spec: ClusterSpec) => string): Sink {
    const seenAt = (): Seconds => Math.min(observedAt?.() ?? Infinity, this.now());
    const isConfigured = (name: string): boolean => this.tracked.get(this.log.log(name)?.id ?? '')?.retired === false;
    const isAnother = (name: string): boolean => isConfigured(name) && this.log.log(name) !== this.log.log(id);
    const takeIn = (cluster: TrackedCluster, readings: readonly Reading[], whole: boolean): void => {
      const { records, memory } = cluster;
      cluster.read(readings, whole, isAnother);
      if (whole && records.dropReplaced(readings, isConfigured)) cluster.startOver(readings, seenAt());
      const look = { readAt: this.now(), watching: !whole, source: access === 'dump' ? 'file' : 'cluster' } as const;
      const since = access === 'live' ? (memory.observedAt ?? undefined) : undefined;
      records.takeIn(readings, { ...look, since }, source?.(memory.spec) ?? access);
    };
    const see = (fresh: boolean, look?: (cluster: TrackedCluster) => void): void =>
      this.report(id, (cluster) => {
        look?.(cluster);
        cluster.seen(access, seenAt(), fresh, this.now());
        return look !== undefined;
      });
    const listedAsRead: Sink['listedAsRead'] = (readings) => see(true, (cluster) => takeIn(cluster, readings, true));
    return {
      listedAsRead,
      listed: (configMaps) => listedAsRead(configMaps.map(readConfigMap)),
      changed: (configMap) => see(false, (cluster) => takeIn(cluster, [readConfigMap(configMap)], false)),
      deleted: (name) => see(false, (cluster) => cluster.forget(name)),
      confirmed: () => see(false),
      lost: (trouble, since) => {
        const lose = (cluster: TrackedCluster): boolean => {
          cluster.lose(trouble);
          return false;
        };
        this.report(id, lose, since);
      },
    };
  }

  /** By the name that they were read under. */
  recordsOf(id: string): RecordKeeper | null {
    return this.tracked.get(id)?.records ?? null;
  }

  /** Call it every few seconds while serving. */
  keepUp(): void {
    this.accessHistory.renew(this.now());
    this.revisions.catchUp();
  }

  /** Before the archive is closed. */
  saveAll(): void {
    for (const cluster of this.order) if (!cluster.retired) this.save(cluster);
    this.accessHistory.close(this.now());
  }

  /** Whatever `--now` says, we haven't seen tomorrow. */
  private now(): Seconds {
    return Math.min(this.options.now(), this.wallClock());
  }

  private track(memory: ClusterMemory): TrackedCluster {
    const records = new RecordKeeper(memory.spec.id, this.log, this.options.archive, this.wallClock);
    records.load();
    const cluster = new TrackedCluster(memory, records);
    this.tracked.set(memory.spec.id, cluster);
    return cluster;
  }

  private shareCorrections(names: string[]): void {
    for (const { records } of names.flatMap((name) => this.tracked.get(name) ?? [])) {
      if (names.every((name) => records.names.includes(name))) continue;
      records.names = [...new Set([...records.names, ...names])];
      if (this.revisions.any) records.load();
    }
  }

  private withLogs(show: (cluster: TrackedCluster) => Omit<KnownCluster, 'log'>): KnownCluster[] {
    return this.order.flatMap((cluster) => {
      const log = this.log.log(cluster.memory.spec.id);
      // A retired cluster that lives on under another name shares that one's log.
      return log?.id === cluster.memory.spec.id ? [{ ...show(cluster), log }] : [];
    });
  }

  /** `change` returns whether a page may show something else now. */
  private report(id: string, change: (cluster: TrackedCluster) => boolean, since?: Seconds): void {
    const cluster = this.tracked.get(id);
    if (!cluster) return;
    const before = cluster.freshness;
    const changed =
      change(cluster) || before.access !== cluster.freshness.access || before.reason !== cluster.freshness.reason;
    const now = this.now();
    // A quiet cluster confirms itself all day; the archive needs to hear that only now and then.
    if (changed || now - (this.savedAt.get(cluster) ?? 0) >= MINUTE) this.save(cluster);
    if (!changed) return;
    this.accessHistory.noteOutage(id, cluster.outage, now, since);
    this.accessHistory.noteProblems(id, cluster.memory.problems, now);
    this.options.onChange();
  }

  /** After a second rename, the file may name only the last former name. */
  private withTheirAliases(aliases: string[]): string[] {
    return [...new Set(aliases.flatMap((alias) => [alias, ...(this.tracked.get(alias)?.memory.spec.aliases ?? [])]))];
  }

  private save(cluster: TrackedCluster): void {
    this.savedAt.set(cluster, this.now());
    this.options.archive?.remember(cluster.memory.spec.id, cluster.memory);
  }
}
