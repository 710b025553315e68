import type { Seconds } from '@/lib/core/time/time';
import { ClusterHistory } from './cluster-history';
import type { ClusterMemory } from './cluster-memory';
import { BASE, type DeployEvent, isFullDeploy, moduleOf, wasWrittenBy } from './event';
import { EventSet, eventSetOf } from './event-set';
import type { RunIndex } from './run-index';

/** A record that names another cluster than the one where it was read. */
export interface Stray {
  kind: 'other-name' | 'misfiled' | 'wrong-cluster';
  event: DeployEvent;
}

export type Described = Pick<ClusterMemory, 'spec' | 'moduleLists'>;

/** What counts for one cluster, and the strays that were read there. */
export class ClusterLog {
  readonly id: string;
  readonly aliases: string[];
  readonly history: ClusterHistory;
  readonly strays: Stray[] = [];
  /** Misfiled starts, which count only once we have seen this cluster since. */
  waiting: DeployEvent[] = [];
  /** Misfiled finishes, which count at once. */
  private readonly readElsewhere = new EventSet();
  private readonly strayEvents = new EventSet();

  constructor(readonly described: Described) {
    const { spec, moduleLists } = described;
    this.id = spec.id;
    this.aliases = spec.aliases;
    // By the list of its day too, or an edit of the file would take past deploys apart.
    const isNextStep = (previous: string, module: string, time: Seconds): boolean | null => {
      const lists = [spec, moduleLists.findLast(({ since }) => since <= time) ?? moduleLists[0] ?? spec];
      const nextIn = (modules: readonly string[]): string | undefined =>
        previous === BASE || modules.includes(previous) ? modules[modules.indexOf(previous) + 1] : undefined;
      if (lists.some(({ modules }) => modules && nextIn(modules) === module)) return true;
      return lists.every(({ modules }) => modules) ? false : null;
    };
    this.history = new ClusterHistory({ cluster: spec.id, isNextStep });
  }

  seenAt(observedAt: Seconds | null): void {
    if (observedAt === null || !this.waiting.length) return;
    this.history.add(this.waiting.filter((event) => wasWrittenBy(event, observedAt)));
    this.waiting = this.waiting.filter((event) => !wasWrittenBy(event, observedAt));
  }

  /** Its runs at a past time. If its own log was known only up to an earlier one, other clusters' still told of it. */
  until(time: Seconds, knownUntil: Seconds = time): RunIndex {
    if (knownUntil >= time) return this.history.until(time);
    return this.history.until(
      knownUntil,
      this.readElsewhere.events.filter((event) => wasWrittenBy(event, time)),
    );
  }

  takeMisfiled(event: DeployEvent): void {
    if (event.status === 'started') return void this.waiting.push(event);
    this.history.add(this.readElsewhere.add([event]));
  }

  /** Once each, though a renamed cluster's were read under both its names. */
  noteStray(kind: Stray['kind'], event: DeployEvent): void {
    if (this.strayEvents.add([event]).length) this.strays.push({ kind, event });
  }
}

/** Every event, by the source that it was read from, and sorted out by the cluster that it counts for. */
export class FleetLog {
  private readonly sources = new Map<string, EventSet>();
  private logs = new Map<string, ClusterLog>();
  private clusters: readonly Described[] = [];
  private signature = '';
  /** Retired clusters that turned out to be a configured one under its former name. */
  private heirs = new Map<string, string>();
  private retired = new Set<string>();

  /** `retired` clusters are no longer configured, and keep their history. */
  configure(configured: readonly Described[], retired: readonly Described[]): void {
    this.clusters = [...configured, ...retired];
    this.retired = new Set(retired.map(({ spec }) => spec.id));
    const routing = this.clusters.map(({ spec }) => [spec.id, spec.aliases, spec.modules]);
    const signature = JSON.stringify([routing, [...this.retired]]);
    if (signature === this.signature) return;
    this.signature = signature;
    this.findAllHeirs();
    this.sortOutAgain();
  }

  /** By its id, or a former one. */
  log(name: string): ClusterLog | undefined {
    return this.logs.get(name);
  }

  add(source: string, events: readonly DeployEvent[]): void {
    const fresh = this.eventsFrom(source).add(events);
    if (this.findHeirs(source, fresh)) this.sortOutAgain();
    else this.sortOut(source, fresh);
  }

  /** For when some have been taken back, or placed anew. Only the clusters that they count for are derived again. */
  replace(source: string, events: readonly DeployEvent[]): void {
    const here = this.logs.get(source);
    this.sources.set(source, eventSetOf(events));
    const heirs = JSON.stringify([...this.heirs]);
    this.findAllHeirs();
    if (heirs !== JSON.stringify([...this.heirs])) return this.sortOutAgain();
    if (!here) return;
    const named = here.strays.flatMap(({ kind, event }) => (kind === 'misfiled' && this.logs.get(event.cluster)) || []);
    for (const log of new Set([here, ...named])) this.renew(log);
  }

  /** What that source has yielded. */
  eventsFrom(source: string): EventSet {
    let events = this.sources.get(source);
    if (!events) this.sources.set(source, (events = new EventSet()));
    return events;
  }

  private findAllHeirs(): void {
    this.heirs = new Map();
    if (!this.retired.size) return;
    for (const [source, { events }] of this.sources) this.findHeirs(source, events);
  }

  /** The very record that a retired cluster held, now read elsewhere, shows a rename. Returns whether it found one. */
  private findHeirs(source: string, events: readonly DeployEvent[]): boolean {
    if (!this.retired.size || this.retired.has(source)) return false;
    const known = this.heirs.size;
    for (const event of events) {
      const name = event.cluster;
      if (name === source || !this.retired.has(name) || this.heirs.has(name)) continue;
      if (this.eventsFrom(name).find(event)) this.heirs.set(name, source);
    }
    return this.heirs.size > known;
  }

  private sortOutAgain(): void {
    const logs = this.clusters.map((cluster) => new ClusterLog(cluster));
    this.logs = new Map([
      ...logs.flatMap((log) => log.aliases.map((alias) => [alias, log] as const)),
      ...logs.map((log) => [log.id, log] as const),
    ]);
    for (const [name, log] of this.logs) this.logs.set(name, this.logs.get(this.heirs.get(log.id) ?? name) ?? log);
    for (const [source, { events }] of this.sources) this.sortOut(source, events);
  }

  private renew(old: ClusterLog): void {
    const log = new ClusterLog(this.clusters.find(({ spec }) => spec.id === old.id) ?? old.described);
    for (const [name, held] of this.logs) if (held === old) this.logs.set(name, log);
    for (const [source, { events }] of this.sources) if (this.logs.get(source) === log) this.sortOut(source, events);
    for (const { strays } of new Set(this.logs.values())) {
      for (const { kind, event } of strays) {
        if (kind === 'misfiled' && this.logs.get(event.cluster) === log) log.takeMisfiled(event);
      }
    }
  }

  private sortOut(source: string, events: readonly DeployEvent[]): void {
    const here = this.logs.get(source);
    if (!here) return;
    const own: DeployEvent[] = [];
    for (const event of events) {
      const name = event.cluster;
      if (!name || name === here.id || here.aliases.includes(name)) {
        own.push(event);
        continue;
      }
      const named = this.logs.get(name);
      if (!named || named === here) {
        own.push(event);
        here.noteStray('other-name', event);
      } else if (isFullDeploy(event) || moduleOf(event) === BASE) {
        here.noteStray('misfiled', event);
        named.takeMisfiled(event);
      } else if (moduleOf(event)) {
        here.noteStray('wrong-cluster', event);
      }
    }
    here.history.add(own);
  }
}
