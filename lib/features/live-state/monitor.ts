import { log } from '@/lib/adapters/log/log';
import { type ClusterSpec, isLost } from '@/lib/core/catalogue/cluster';
import type { ModuleOverrides } from '@/lib/core/catalogue/module-facts';
import { isSameList } from '@/lib/core/collections/lists';
import type { FleetStore, Warnings } from '@/lib/core/feature/feature';
import type { ClusterState } from '@/lib/core/fleet/fleet';
import type { FleetMoment } from '@/lib/core/fleet/fleet-moment';
import type { LiveJournal } from '@/lib/core/fleet/live-journal';
import type { LiveReader, LiveStateSource, LiveWatch } from '@/lib/core/live-state/source';
import type { Seconds } from '@/lib/core/time/time';
import { Outages } from '@/lib/core/workloads/outages';
import type { Tenants } from '@/lib/core/workloads/ownership';
import type { List } from '@/lib/core/workloads/resource';
import { tenantsOf } from '@/lib/core/workloads/tenants';
import { ClusterObjects } from './cluster-objects';
import { listsFor } from './rules/lists';
import { type LostSight, lostSight, lostSightWarning, waitBeforeAsking } from './rules/lost-sight';
import { reconcile } from './rules/reconcile';
import { review } from './rules/review';
import { watchedClusterOf } from './rules/watched-cluster';

export interface MonitorNeeds {
  store: FleetStore;
  source: LiveStateSource;
  journal: LiveJournal;
  warnings: Warnings;
  settings: () => { liveState: boolean; modules: ModuleOverrides; diagnosis: { helm: boolean } };
  /** A key of the operators' own clusters file. */
  valueFor: (clusterId: string, dottedKey: string) => unknown;
}

interface Watch {
  reader: LiveReader;
  held: ClusterObjects;
  outages: Outages;
  stop: AbortController;
  /** A command that reads once has none. */
  live?: LiveWatch;
  lost: LostSight | null;
  askedAgainAt: Seconds;
  /** What its lists were chosen by, and what it was last reviewed by. */
  configuration: unknown[];
  inputs: unknown[];
  reviewAgainAt: Seconds;
  lastFinish?: Seconds;
}

/** A large fleet always has news. */
const ROUND_MS = 500;
/** The rest have to wait for the next round, so that no request does. */
const REVIEWS_PER_ROUND = 40;
const WHILE_WAITING = 5;

/** Keeps an eye on every cluster that can be read, and the journal up to date. */
export class Monitor {
  private readonly watches = new Map<string, Watch>();
  /** By cluster, what the log was last told isn't checked. */
  private readonly said = new Map<string, string>();
  private lastRound = { at: -Infinity, reviews: 0, next: 0 };
  private timer: NodeJS.Timeout | null = null;
  private stopListening: (() => void) | null = null;

  constructor(private readonly needs: MonitorNeeds) {}

  start(): void {
    this.stopListening = this.needs.store.onChange(() => this.roundSoon());
    this.round();
  }

  /** For a command that ends. */
  async readOnce(): Promise<void> {
    const { clusters } = this.needs.store.moment().fleet();
    await Promise.all(
      clusters.map(async (cluster) => {
        const reader = this.readerOf(cluster);
        const held = reader && this.open(cluster.spec, reader).held;
        if (held) await reader.readOnce(held.lists, held);
      }),
    );
    this.round(Infinity);
  }

  /** Null where its workloads aren't read. */
  readerOf({ id, access }: ClusterState): LiveReader | null {
    const { settings, source } = this.needs;
    return settings().liveState && !isLost(access) && access !== 'connecting' ? source.readerOf(id) : null;
  }

  listsOf(spec: ClusterSpec): List[] {
    return listsFor(spec.modules, this.tenantsOf(spec), this.needs.settings().diagnosis);
  }

  /** Starts and stops watches as the fleet asks, and reviews the clusters that have news. */
  round(mostReviews = REVIEWS_PER_ROUND): void {
    const { store, journal } = this.needs;
    const moment = store.moment();
    const { clusters } = moment.fleet();
    const ids = new Set(clusters.map(({ id }) => id));
    const dropped = [...this.watches.keys()].filter((id) => !ids.has(id)).map((id) => this.drop(id));
    const first = this.lastRound.next;
    const round = (this.lastRound = { at: performance.now(), reviews: 0, next: 0 });
    const reviewed: boolean[] = [];
    for (const cluster of [...clusters.slice(first), ...clusters.slice(0, first)]) {
      if (round.reviews >= mostReviews) {
        round.next = clusters.indexOf(cluster);
        this.roundSoon();
        break;
      }
      reviewed.push(this.attend(cluster, moment));
      journal.standing.update(cluster, moment.asOf);
    }
    this.attendToLostSight(moment.asOf);
    journal.confirm(moment.asOf);
    if ([...dropped, ...reviewed].includes(true)) store.changed();
  }

  close(): void {
    this.stopListening?.();
    this.stopListening = null;
    clearTimeout(this.timer ?? undefined);
    for (const id of this.watches.keys()) this.drop(id);
  }

  private roundSoon(): void {
    if (!this.stopListening) return;
    const wait = Math.max(0, this.lastRound.at + ROUND_MS - performance.now());
    this.timer ??= setTimeout(() => {
      this.timer = null;
      this.round();
    }, wait).unref();
  }

  private tenantsOf({ id, modules }: ClusterSpec): Tenants {
    const { settings, valueFor } = this.needs;
    return tenantsOf(modules ?? [], { overrides: settings().modules, valueFor: (key) => valueFor(id, key) });
  }

  /** Returns whether a page would show a change. */
  private attend(cluster: ClusterState, moment: FleetMoment): boolean {
    const reader = this.readerOf(cluster);
    if (!reader) return [this.drop(cluster.id), this.giveUp(cluster)].includes(true);
    const known = this.watches.get(cluster.id);
    if (known && this.stillFits(known, cluster.spec, reader)) return this.review(known, cluster, moment);
    const changed = this.drop(cluster.id);
    const watch = this.open(cluster.spec, reader);
    watch.live = reader.watch(watch.held.lists, watch.held, watch.stop.signal);
    return this.review(watch, cluster, moment) || changed;
  }

  private stillFits(watch: Watch, spec: ClusterSpec, reader: LiveReader): boolean {
    const configuration = [spec, this.needs.settings()];
    if (watch.reader !== reader) return false;
    if (isSameList(watch.configuration, configuration)) return true;
    watch.configuration = configuration;
    return JSON.stringify(this.listsOf(spec)) === JSON.stringify(watch.held.lists);
  }

  private open(spec: ClusterSpec, reader: LiveReader): Watch {
    const watch = {
      reader,
      held: new ClusterObjects(this.listsOf(spec), () => this.roundSoon()),
      outages: new Outages(),
      stop: new AbortController(),
      configuration: [spec, this.needs.settings()],
      inputs: [],
      reviewAgainAt: 0,
      lost: null,
      askedAgainAt: 0,
    };
    this.watches.set(spec.id, watch);
    return watch;
  }

  private drop(id: string): boolean {
    this.watches.get(id)?.stop.abort();
    return this.watches.delete(id) && this.needs.journal.note(id, null, this.needs.store.now());
  }

  private attendToLostSight(now: Seconds): void {
    for (const watch of this.watches.values()) {
      const { lost, held, live, askedAgainAt } = watch;
      if (!lost || now - askedAgainAt < waitBeforeAsking(lost, now)) continue;
      watch.askedAgainAt = now;
      live?.askAgain(held.lists.filter((list) => lost.listings.some(({ resource }) => resource === list.resource)));
    }
    const losses = [...this.watches.values()].flatMap(({ lost }) => lost ?? []);
    this.needs.warnings.set('lost sight', lostSightWarning(losses, now));
  }

  /** The findings of a cluster that we can't read still stand. With live state turned off, they never could end. */
  private giveUp({ spec }: ClusterState): boolean {
    const { journal, store, settings } = this.needs;
    if (settings().liveState) return false;
    // A skew with no run behind it was found in what runs.
    if (journal.standing.of(spec, 'version-skew')?.runId === null) journal.standing.forget(spec, 'version-skew');
    return reconcile(journal, { cluster: spec, now: store.now(), candidates: [], fateOf: () => 'unchecked' }).changed;
  }

  private review(watch: Watch, cluster: ClusterState, moment: FleetMoment): boolean {
    const { held, outages } = watch;
    const { id, spec, inFlight, findings } = cluster;
    const [now, history] = [moment.asOf, moment.history(id)];
    const skew = findings.find(({ kind }) => kind === 'version-skew')?.message;
    const deploys = [moment.cluster(id)?.log.history.version, moment.jobs(id), ...inFlight.map(({ state }) => state)];
    const inputs = [held.reports, watch.configuration, skew, ...deploys];
    if (!held.ready || !history || (isSameList(inputs, watch.inputs) && now < watch.reviewAgainAt)) return false;
    this.lastRound.reviews++;
    this.noticeDeploys(watch, cluster);
    let gaps: ReturnType<FleetMoment['gaps']> | undefined;
    const watched = watchedClusterOf({
      ...{ now, cluster, history, objects: held.objects, listings: held.listings, tenants: this.tenantsOf(spec) },
      finishTimes: moment.cluster(id)?.memory.finishTimes ?? [],
      jobs: moment.jobs(id) ?? [],
      gaps: () => (gaps ??= moment.gaps({ cluster: id })),
    });
    const { changed, waiting } = review(this.needs.journal, watched, outages, held.serverVersion ?? null);
    watch.lost = lostSight(this.needs.journal, watched);
    watch.inputs = inputs;
    watch.reviewAgainAt = waiting ? now + WHILE_WAITING : Infinity;
    if (watch.live) this.sayOnce(spec);
    return changed;
  }

  private noticeDeploys(watch: Watch, { cells }: ClusterState): void {
    const lastFinish = Math.max(0, ...cells.map(({ latest }) => latest?.finishedAt ?? 0));
    if (lastFinish > (watch.lastFinish ?? Infinity)) watch.live?.deployed();
    watch.lastFinish = lastFinish;
  }

  private sayOnce(spec: ClusterSpec): void {
    const notChecked = this.needs.journal.summaryAt(spec, null)?.notChecked;
    if (!notChecked || notChecked === this.said.get(spec.id)) return;
    this.said.set(spec.id, notChecked);
    log.info(`Not all that runs on ${spec.id} is checked. ${notChecked} See docs/live-state.md.`);
  }
}
