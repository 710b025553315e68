import type { ClusterSpec } from './cluster';
import { BASE, isFullDeploy, moduleOf, type DeployEvent } from './event';
import { ClusterHistory } from './history/cluster-history';
import { EventSet } from './history/event-set';
import type { Seconds } from './time';

/** A record that names another cluster than the one where it was read. */
export interface Stray {
  kind: 'other-name' | 'misfiled' | 'wrong-cluster';
  event: DeployEvent;
}

/** What counts for one cluster, and the strays that were read there. */
export class ClusterLog {
  readonly history: ClusterHistory;
  readonly strays: Stray[] = [];
  /** Misfiled starts, which count only once we have seen this cluster since. */
  waiting: DeployEvent[] = [];

  constructor(readonly spec: ClusterSpec) {
    const firstModule = spec.modules ? (spec.modules.find((module) => module !== BASE) ?? BASE) : null;
    this.history = new ClusterHistory({ cluster: spec.id, firstModule });
  }

  seenAt(observedAt: Seconds | null): void {
    if (observedAt === null || !this.waiting.length) return;
    this.history.add(this.waiting.filter(({ at }) => at <= observedAt));
    this.waiting = this.waiting.filter(({ at }) => at > observedAt);
  }
}

/** Every event, by the source that it was read from, and sorted out by the cluster that it counts for. */
export class FleetLog {
  private readonly sources = new Map<string, EventSet>();
  private logs = new Map<string, ClusterLog>();
  private retired = new Set<string>();
  private specs: readonly ClusterSpec[] = [];

  /** `retired` clusters are no longer configured, and keep their history. */
  configure(configured: readonly ClusterSpec[], retired: readonly ClusterSpec[]): void {
    const before = this.signature();
    this.specs = [...configured, ...retired];
    this.retired = new Set(retired.map(({ id }) => id));
    if (this.signature() !== before) this.sortOutAgain();
  }

  /** By its id, or one of its aliases. */
  log(name: string): ClusterLog | undefined {
    return this.logs.get(name);
  }

  /** Those of `events` that this source hasn't yielded before. */
  unseen(source: string, events: readonly DeployEvent[]): DeployEvent[] {
    return this.eventsFrom(source).missing(events);
  }

  add(source: string, events: readonly DeployEvent[]): void {
    const fresh = this.eventsFrom(source).add(events);
    const showsRename = (event: DeployEvent): boolean =>
      event.scope === 'module' && event.cluster !== source && this.retired.has(event.cluster);
    if (this.retired.size && fresh.some(showsRename)) this.sortOutAgain();
    else this.sortOut(source, fresh);
  }

  private signature(): string {
    return JSON.stringify([
      this.specs.map(({ id, aliases, modules }) => [id, aliases, modules?.[0]]),
      [...this.retired],
    ]);
  }

  private eventsFrom(source: string): EventSet {
    let events = this.sources.get(source);
    if (!events) this.sources.set(source, (events = new EventSet()));
    return events;
  }

  private sortOutAgain(): void {
    const logs = this.specs.map((spec) => new ClusterLog(spec));
    this.logs = new Map([
      ...logs.flatMap((log) => log.spec.aliases.map((alias) => [alias, log] as const)),
      ...logs.map((log) => [log.spec.id, log] as const),
    ]);
    for (const [source, { events }] of this.sources) this.sortOut(source, events);
  }

  private sortOut(source: string, events: readonly DeployEvent[]): void {
    const here = this.logs.get(source);
    if (!here) return;
    const own: DeployEvent[] = [];
    for (const event of events) {
      const named: ClusterLog | undefined =
        !event.cluster || event.cluster === here.spec.id ? here : this.logs.get(event.cluster);
      if (named === here) {
        own.push(event);
      } else if (!named || this.isFormerName(source, named.spec.id)) {
        own.push(event);
        here.strays.push({ kind: 'other-name', event });
      } else if (isFullDeploy(event) || moduleOf(event) === BASE) {
        here.strays.push({ kind: 'misfiled', event });
        if (event.status === 'started') named.waiting.push(event);
        else named.history.add([event]);
      } else if (moduleOf(event)) {
        here.strays.push({ kind: 'wrong-cluster', event });
      }
    }
    here.history.add(own);
  }

  /** A retired name was this cluster's own if its modules were deployed under it; else it was a neighbour's. */
  private isFormerName(source: string, name: string): boolean {
    return (
      this.retired.has(name) &&
      this.eventsFrom(source).events.some(({ scope, cluster }) => scope === 'module' && cluster === name)
    );
  }
}
