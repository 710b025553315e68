import type { DeployHistory } from '@/lib/core/audit-log/deploy-history';
import type { CiJob } from '@/lib/core/audit-log/deploy-job';
import { type Gap, gapsOf } from '@/lib/core/audit-log/gaps';
import type { RunnerImage } from '@/lib/core/audit-log/reading';
import type { Run } from '@/lib/core/audit-log/run';
import { findRuns, type RunFilter, type RunPage } from '@/lib/core/audit-log/run-filter';
import { parseRunId } from '@/lib/core/audit-log/run-id';
import { type ClusterSpec, inPromotionOrder, isDated } from '@/lib/core/catalogue/cluster';
import { FleetJobs } from '@/lib/core/ci/fleet-jobs';
import { CI_OFF, type CiSource } from '@/lib/core/ci/job-source';
import type { ListedModules } from '@/lib/core/ci/joined-index';
import { waitingOf } from '@/lib/core/ci/waiting';
import { remember } from '@/lib/core/collections/remember';
import { type Evidence, holdingAt } from '@/lib/core/evidence/evidence';
import { MAIN } from '@/lib/core/git/git-ref';
import type { CommitInfo, RepoFacts } from '@/lib/core/git/repo-facts';
import type { LiveFinding } from '@/lib/core/live-state/live-finding';
import type { LiveSummary } from '@/lib/core/live-state/summary';
import type { Seconds } from '@/lib/core/time/time';
import { type AcknowledgementsOf, type KeptAcknowledgement, withAcknowledged } from './acknowledged';
import { inFlightOf, openFailuresOf } from './attention';
import { cellsOf, type ClusterFacts } from './cells';
import { withDrift } from './drift';
import { type FindingRule, type FleetFacts, withFindings } from './finding-rule';
import { findingsOf, SEEN_IN_THE_LOG } from './findings';
import type { ClusterState, Fleet } from './fleet';
import { factsOf, freshnessOf, type KnownCluster } from './known-cluster';
import type { LiveJournal } from './live-journal';

export interface MomentInput {
  asOf: Seconds;
  past: boolean;
  clusters: readonly KnownCluster[];
  staleAfter: number;
  repo: (RepoFacts & ListedModules) | null;
  ci?: CiSource;
  journal?: LiveJournal;
  /** Null where acknowledging is turned off. */
  acknowledgements?: AcknowledgementsOf | null;
  findingRules?: readonly FindingRule[];
  /** The planner, which adds to each finding what to do about it. */
  withSteps?: (fleet: FleetFacts) => ClusterState[];
}

/** The whole fleet at one moment, now or in the past. It works out only what it is asked for, once. */
export class FleetMoment {
  readonly asOf: Seconds;
  readonly past: boolean;
  /** Main's tip at this moment, as far as the clone knows. */
  readonly main: CommitInfo | null;
  /** In promotion order, retired ones included. */
  readonly known: KnownCluster[];
  readonly ci: FleetJobs;
  private readonly byName = new Map<string, KnownCluster>();
  private readonly facts = new Map<KnownCluster, ClusterFacts>();
  private readonly fleets = new Map<string | null, Fleet>();
  private states?: ClusterState[];

  constructor(private readonly input: MomentInput) {
    this.asOf = input.asOf;
    this.past = input.past;
    this.ci = new FleetJobs(input.ci ?? CI_OFF, input, (name) => this.clusterCalled(name)?.log);
    this.main = input.repo?.main(input.past ? input.asOf : null) ?? null;
    this.known = inPromotionOrder(
      input.clusters.map((known) => ({ environment: known.memory.spec.environment, known })),
    ).map(({ known }) => known);
    for (const known of this.known) for (const alias of known.memory.spec.aliases) this.byName.set(alias, known);
    for (const known of this.known) this.byName.set(known.memory.spec.id, known);
  }

  /** By its id, or a former one. */
  cluster(name: string): KnownCluster | null {
    return this.byName.get(name) ?? null;
  }

  spec(name: string): ClusterSpec | null {
    return this.cluster(name)?.memory.spec ?? null;
  }

  history(name: string): DeployHistory | null {
    const known = this.cluster(name);
    return known && this.factsOf(known).history;
  }

  /** The modules that a full deploy would run there. */
  modules(name: string): readonly string[] | null {
    const known = this.cluster(name);
    return known && this.factsOf(known).modules;
  }

  /** Oldest first; null with none. */
  jobs(name: string): readonly CiJob[] | null {
    const known = this.cluster(name);
    const jobs = known && this.ci.jobsOf(known);
    return jobs?.length ? jobs : null;
  }

  /** The entries of its image lock, newest first. */
  runnerImages(name: string): readonly RunnerImage[] {
    return this.cluster(name)?.memory.runnerImages ?? [];
  }

  /** What its workloads came to; null where they weren't being read. */
  liveSummary(name: string): LiveSummary | null {
    const spec = this.spec(name);
    return (spec && this.input.journal?.summaryAt(spec, this.past ? this.asOf : null)) ?? null;
  }

  /** What no deploy recorded there, and stood at any time since `from`. One that ended after this moment has no end. */
  liveFindings(name: string, from: Seconds): Evidence<LiveFinding>[] {
    const spec = this.spec(name);
    const findings = (spec && this.input.journal?.findingsWithin(spec, from, this.asOf)) ?? [];
    return findings.map((finding) =>
      finding.to !== null && finding.to > this.asOf ? { ...finding, to: null } : finding,
    );
  }

  /** Those in force at this moment, whether or not their problem still stands. */
  acknowledgements(spec: ClusterSpec): KeptAcknowledgement[] {
    return holdingAt(this.asOf, this.input.acknowledgements?.(spec) ?? []);
  }

  get canAcknowledge(): boolean {
    return !this.past && Boolean(this.input.acknowledgements);
  }

  fleet(baseline?: string | null): Fleet {
    const first = (baseline && this.spec(baseline)?.id) || (baseline === MAIN ? MAIN : null);
    let fleet = this.fleets.get(first);
    if (!fleet) {
      const columns = (this.states ??= this.statesOfColumns());
      fleet = {
        asOf: this.asOf,
        past: this.past,
        main: this.main,
        clusters: withDrift(columns, first, this.input.repo),
      };
      this.fleets.set(first, fleet);
    }
    return fleet;
  }

  /** Also for a retired cluster, which has no column and so no drift. */
  state(name: string): ClusterState | null {
    const known = this.cluster(name);
    return known && (this.fleet().clusters.find(({ spec }) => spec === known.memory.spec) ?? this.stateOf(known));
  }

  runs(filter: RunFilter): RunPage {
    return findRuns(
      this.matching(filter).map((known) => this.factsOf(known).history),
      filter,
    );
  }

  /** Any id that was ever shown for the run leads to it. */
  run(id: string): Run | null {
    const parts = parseRunId(id);
    if (!parts) return null;
    const find = (known: KnownCluster): Run | null => {
      const { history } = this.factsOf(known);
      return history.runByAnyId(id);
    };
    const named = this.cluster(parts.cluster);
    // A cluster that was renamed with no alias still holds its records under the old name.
    const heirs = (): KnownCluster[] =>
      this.known.filter(({ log }) => log.strays.some(({ event }) => event.cluster === parts.cluster));
    const atHeir = (): Run | undefined =>
      heirs()
        .flatMap((heir) => find(heir) ?? [])
        .at(0);
    return (named ? find(named) : atHeir()) ?? null;
  }

  gaps(filter: Pick<RunFilter, 'cluster' | 'environment'> = {}): Gap[] {
    return this.matching(filter).flatMap((known) => {
      const freshness = freshnessOf(known, this);
      const unwatched = !known.retired && (known.memory.observedAt === null || isDated(freshness, this));
      return gapsOf(known.memory, unwatched ? this.asOf : null).filter(({ from }) => (from ?? 0) < this.asOf);
    });
  }

  matching({ cluster, environment }: Pick<RunFilter, 'cluster' | 'environment'>): KnownCluster[] {
    const named = cluster ? this.cluster(cluster) : undefined;
    return this.known.filter(
      (known) => (!cluster || known === named) && (!environment || known.memory.spec.environment === environment),
    );
  }

  private statesOfColumns(): ClusterState[] {
    const { asOf, past, main } = this;
    const clusters = this.columns().map((known) => this.stateOf(known));
    const fleet: FleetFacts = {
      ...{ asOf, past, main, clusters },
      history: this.history.bind(this),
      modules: this.modules.bind(this),
      jobs: this.jobs.bind(this),
      runnerImages: this.runnerImages.bind(this),
      standing: ({ spec }, kind) => (past ? null : (this.input.journal?.standing.of(spec, kind) ?? null)),
    };
    const found = withFindings(fleet, this.input.findingRules ?? []);
    return (this.input.withSteps?.({ ...fleet, clusters: found }) ?? found).map((cluster) =>
      withAcknowledged(cluster, this.acknowledgements(cluster.spec), this.history(cluster.id) as DeployHistory),
    );
  }

  /** A retired cluster has a column at the times that we knew it, or when the archive is all there is. */
  private columns(): KnownCluster[] {
    if (this.known.every(({ retired }) => retired)) return this.known;
    const wasThere = ({ memory, log }: KnownCluster): boolean =>
      this.past && this.asOf <= (memory.observedAt ?? 0) && (log.history.events[0]?.at ?? Infinity) <= this.asOf;
    return this.known.filter((known) => !known.retired || wasThere(known));
  }

  /** A cluster that was renamed with no alias still holds records under the name that old jobs use. */
  private clusterCalled(name: string): KnownCluster | null {
    const named = this.cluster(name);
    if (named && !named.retired) return named;
    const [heir, another] = this.known.filter(({ log }) =>
      log.strays.some(({ kind, event }) => kind === 'other-name' && event.cluster === name),
    );
    return heir && !another ? heir : named;
  }

  private factsOf(known: KnownCluster): ClusterFacts {
    return remember(this.facts, known, () => factsOf(known, this, this.input));
  }

  private stateOf(known: KnownCluster): ClusterState {
    const { spec, problems } = known.memory;
    const facts = this.factsOf(known);
    const [cells, healths] = [cellsOf(facts, this.input.repo), new Map(this.liveSummary(spec.id)?.health)];
    const [failures, inFlight] = [openFailuresOf(facts), inFlightOf(facts)];
    return {
      id: spec.id,
      environment: spec.environment,
      spec,
      ...freshnessOf(known, this),
      cells: healths.size ? cells.map((cell) => ({ ...cell, health: healths.get(cell.module) ?? 'unknown' })) : cells,
      failures,
      inFlight,
      waiting: waitingOf(facts.jobs),
      findings: findingsOf(facts, problems, [...failures, ...inFlight]),
      notSeen: facts.wasRead ? SEEN_IN_THE_LOG : {},
    };
  }
}
