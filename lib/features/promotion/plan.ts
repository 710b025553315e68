import { groupBy } from '@/lib/core/collections/sorted';
import { isBeforeProd } from '@/lib/core/fleet/cluster';
import type { ClusterState } from '@/lib/core/fleet/fleet';
import type { FleetMoment } from '@/lib/core/fleet/fleet-moment';
import { inRolloutOrder } from '@/lib/core/fleet/rollout-order';
import type { Answer } from '@/lib/core/git/answer';
import { tracerOf } from '@/lib/core/git/fix-tracer';
import { resolveRef } from '@/lib/core/git/git-ref';
import type { CommitInfo } from '@/lib/core/git/repo-facts';
import type { Repository } from '@/lib/core/git/repository';
import { type Obstacle, obstaclesOn, obstaclesOnStaging, rankOf } from './obstacles';
import { type Git, type ModuleShipment, shipmentTo } from './shipment';
import { type StagingRecord, StagingTracer, worstOf } from './staging-record';

export interface PlannedCommit {
  info: CommitInfo;
  /** Where it would change something. */
  modules: string[];
  clusters: string[];
  /** A later commit of main undoes it. */
  reverted: boolean;
  /** The worst of its modules. `modules` are those in that state, and `unstaged` those whose change staging can't run. */
  staging: StagingRecord & { modules: string[]; unstaged: string[] };
}

export interface PlannedCluster {
  state: ClusterState;
  modules: ModuleShipment[];
}

/** What a deploy of main's tip to prod would do. */
export interface Plan {
  main: Answer<CommitInfo>;
  /** In the order of the rollout. */
  clusters: PlannedCluster[];
  /** Newest first. */
  commits: PlannedCommit[];
  /** How many further commits of main would come along, and change no module. */
  harmless: number;
  /** Worst first. */
  obstacles: Obstacle[];
}

/** Where no cluster is called prod, it is those that come after staging. */
function prodOf(clusters: ClusterState[]): ClusterState[] {
  const prod = clusters.filter(({ environment }) => environment === 'prod');
  return prod.length ? prod : clusters.filter(({ environment }) => !isBeforeProd(environment));
}

export function planOf(repository: Repository, moment: FleetMoment, order: string[] | undefined, only?: string): Plan {
  const { facts } = repository;
  const tip = resolveRef(repository, { kind: 'main' }, moment.past ? moment.asOf : null);
  const git = facts && tip.state === 'known' ? { repository, facts, main: tip.value.sha } : null;
  const all = inRolloutOrder(moment.fleet().clusters, order);
  const targets = only ? all.filter(({ id }) => id === only) : prodOf(all);
  const clusters = targets.map((state) => ({ state, modules: git ? shipmentTo(state, git) : [] }));
  const commits = git ? commitsOf(clusters, moment, git) : [];

  const shipping = new Set(commits.flatMap(({ modules }) => modules));
  const staging = all.filter((cluster) => cluster.environment === 'staging' && !targets.includes(cluster));
  const obstacles = [
    ...targets.flatMap((cluster) => obstaclesOn(cluster, moment, git)),
    ...staging.flatMap((cluster) => obstaclesOnStaging(cluster, shipping)),
  ].sort((a, b) => rankOf(a) - rankOf(b));
  return {
    main: tip.state !== 'known' ? tip : moment.main ? { state: 'known', value: moment.main } : { state: 'pending' },
    clusters,
    commits,
    harmless: git ? Math.max(0, countBetween(targets, git) - commits.length) : 0,
    obstacles,
  };
}

function commitsOf(clusters: PlannedCluster[], moment: FleetMoment, git: Git): PlannedCommit[] {
  const stops = clusters.flatMap(({ state, modules }) =>
    modules.flatMap(({ module, commits }) => commits.map((info) => ({ cluster: state.id, module, info }))),
  );
  const generationOf = ({ info }: PlannedCommit): number => git.facts.graph.get(info.sha)?.generation ?? 0;
  return [...groupBy(stops, ({ info }) => info).entries()]
    .map(([info, places]) => plannedCommit(info, places, moment, git))
    .sort((a, b) => generationOf(b) - generationOf(a));
}

function plannedCommit(
  info: CommitInfo,
  places: { cluster: string; module: string }[],
  moment: FleetMoment,
  { facts, main }: Git,
): PlannedCommit {
  const tracer = tracerOf(facts, info.sha);
  const staging = tracer.state === 'known' ? new StagingTracer(facts, moment, tracer.value, info.committedAt) : null;
  const unknown: StagingRecord = { state: 'unknown', soak: null };
  const records = places.map(({ cluster, module }) => ({ module, ...(staging?.recordOf(cluster, module) ?? unknown) }));
  const { state, soak } = worstOf(records) ?? unknown;
  const modulesIn = (wanted?: StagingRecord['state']): string[] => [
    ...new Set(records.filter((one) => !wanted || one.state === wanted).map(({ module }) => module)),
  ];
  const reverted = places.every(({ cluster, module }) => {
    const onMain = tracer.state === 'known' ? tracer.value.presence(cluster, module, main) : tracer;
    return onMain.state === 'known' && onMain.value === 'reverted';
  });
  return {
    info,
    modules: modulesIn(),
    clusters: [...new Set(places.map(({ cluster }) => cluster))],
    reverted,
    staging: { state, soak, modules: modulesIn(state), unstaged: modulesIn('no-staging') },
  };
}

/** Main's commits that some deployed version doesn't reach. */
function countBetween(clusters: ClusterState[], { facts, main }: Git): number {
  const cells = clusters.flatMap((cluster) => cluster.cells).filter(({ state }) => state !== 'unknown');
  const deployed = new Set(cells.flatMap((cell) => (cell.good && cell.main?.why === null ? [cell.good.commit] : [])));
  const ranges = [...deployed].map((commit) => facts.range(commit, main));
  const changes = ranges.flatMap((range) => (range.state === 'known' ? (range.value.sides?.onlyTo ?? []) : []));
  return new Set(changes.map(({ commit }) => commit.sha)).size;
}
