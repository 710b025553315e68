import type { CiSource } from '@/lib/core/ci/job-source';
import type { FleetStore } from '@/lib/core/feature/feature';
import type { AcknowledgementsOf } from '@/lib/core/fleet/acknowledged';
import { FleetMoment, type MomentInput } from '@/lib/core/fleet/fleet-moment';
import type { Seconds } from '@/lib/core/time/time';
import type { ChangeFeed } from './change-feed';
import type { Collector } from './collectors/collector';

export interface StoreParts {
  now: () => Seconds;
  feed: ChangeFeed;
  collector: Pick<Collector, 'clusters' | 'clustersAt' | 'ready'>;
  repository: MomentInput['repo'];
  ci?: CiSource;
  journal?: MomentInput['journal'];
  staleAfter: () => number;
  acknowledgements?: () => AcknowledgementsOf | null;
  findingRules?: MomentInput['findingRules'];
  withSteps?: MomentInput['withSteps'];
}

const PAST_MOMENTS_KEPT = 1;

/** Makes moments of what was collected, and keeps each until something changes. */
export class Store implements FleetStore {
  private readonly moments = new Map<Seconds | null, FleetMoment>();
  private momentsVersion = '';

  constructor(private readonly parts: StoreParts) {}

  now(): Seconds {
    return this.parts.now();
  }

  moment(at?: Seconds | null): FleetMoment {
    const { collector, repository, ci, journal, staleAfter, findingRules, withSteps } = this.parts;
    this.dropOutdated();
    const now = this.now();
    const key = typeof at === 'number' && at <= now ? at : null;
    let moment = this.moments.get(key);
    if (moment && (key !== null || moment.asOf === now)) return moment;
    moment = new FleetMoment({
      asOf: key ?? now,
      past: key !== null,
      clusters: key === null ? collector.clusters : collector.clustersAt(key),
      staleAfter: staleAfter(),
      repo: repository,
      ci,
      journal,
      findingRules,
      withSteps,
      acknowledgements: this.parts.acknowledgements?.(),
    });
    this.keep(moment);
    return moment;
  }

  get ready(): boolean {
    return this.parts.collector.ready;
  }

  get version(): number {
    return this.parts.feed.version;
  }

  changed(): void {
    this.parts.feed.changed();
  }

  onChange(listener: () => void): () => void {
    return this.parts.feed.listen(listener);
  }

  private keep(moment: FleetMoment): void {
    const past = [...this.moments.keys()].filter((time) => time !== null);
    for (const old of past.slice(0, -PAST_MOMENTS_KEPT)) this.moments.delete(old);
    this.moments.set(moment.past ? moment.asOf : null, moment);
  }

  private dropOutdated(): void {
    const { repository, ci } = this.parts;
    // Git's answers are announced a moment after they arrive, and whoever waited for them asks at once.
    const version = `${this.version} ${repository?.version} ${ci?.version}`;
    if (version !== this.momentsVersion) this.moments.clear();
    this.momentsVersion = version;
  }
}
