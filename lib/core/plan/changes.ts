import { BASE } from '@/lib/core/audit-log/event';
import type { RunnerImage } from '@/lib/core/audit-log/reading';
import { type Attempt, timeOf } from '@/lib/core/audit-log/run';
import { type Component, componentsOf, hasLock } from '@/lib/core/catalogue/components';
import { type FleetFacts, presenceOf } from '@/lib/core/fleet/finding-rule';
import type { Cell, ClusterState } from '@/lib/core/fleet/fleet';
import type { FleetMoment } from '@/lib/core/fleet/fleet-moment';
import type { Answer } from '@/lib/core/git/answer';
import { isKnownCommit, isSameCommit, shortCommit } from '@/lib/core/git/commit';
import type { CommitNode } from '@/lib/core/git/commit-graph';
import { listedModules, listsCluster } from '@/lib/core/git/config-keys';
import type { GitFacts } from '@/lib/core/git/git-facts';
import type { Commit } from '@/lib/core/git/git-source';
import type { Difference } from '@/lib/core/git/module-inputs';
import type { CommitInfo } from '@/lib/core/git/repo-facts';
import type { Repository } from '@/lib/core/git/repository';
import type { RepoSettings } from '@/lib/core/git/settings';
import { DAY } from '@/lib/core/time/time';
import { declaredVersion } from '@/lib/core/versions/declared';
import { LOCK_SIZE } from '@/lib/core/versions/image-lock';
import { isSameVersion } from '@/lib/core/versions/version-row';

export type PlanSettings = RepoSettings & { versions: readonly Component[] };

/** All that a plan is worked out from: the whole fleet at one moment, the repository and the catalogue. */
export interface Planning {
  fleet: Pick<FleetFacts, 'asOf' | 'past' | 'main' | 'clusters' | 'history' | 'jobs' | 'runnerImages'>;
  /** Null without a repository. */
  facts: GitFacts | null;
  settings: PlanSettings;
}

export interface PlanSources {
  repository: Pick<Repository, 'facts'>;
  settings: () => PlanSettings;
}

export function planningAt({ repository, settings }: PlanSources, moment: FleetMoment): Planning {
  const fleet = {
    ...moment.fleet(),
    history: moment.history.bind(moment),
    jobs: moment.jobs.bind(moment),
    runnerImages: moment.runnerImages.bind(moment),
  };
  return { fleet, facts: repository.facts, settings: settings() };
}

/** `new`: it has no good deploy there. `dropped`: the commit doesn't list it, and no deploy removes it. */
export const MODULE_CHANGES = ['changed', 'new', 'dropped', 'unknown'] as const;

export interface VersionChange {
  label: string;
  from: string;
  to: string;
  /** Only the cluster's lock names `to`. A deploy of that very commit brings it, and a revert on main doesn't. */
  isLocked: boolean;
}

/** What a deploy would do to one module of one cluster. */
export interface ModuleChange {
  module: string;
  change: (typeof MODULE_CHANGES)[number];
  /** The commit that it has now. */
  from: string | null;
  /** The commits that it would gain, and those that it would lose; newest first. */
  ships: CommitInfo[];
  undoes: CommitInfo[];
  versions: VersionChange[];
  /** Why the change is `unknown`. */
  why: string | null;
}

export const NOT_ANSWERED = "Git hasn't answered yet.";
const NEEDS_REPOSITORY = 'Start with `--repo DIR` to see what would change.';
/** How far back a new module's own commits are looked for. Another project's import can add hundreds in a day. */
const MOST_SEARCHED = 2000;
/** Where nobody can see whether a dropped module is gone, plans go on naming it for this long after its last deploy. */
const REMEMBERED_FOR = 14 * DAY;

export function bare(
  module: string,
  change: ModuleChange['change'],
  from: string | null,
  why?: string | null,
): ModuleChange {
  return { module, change, from, ships: [], undoes: [], versions: [], why: why ?? null };
}

export const cellOf = ({ cells }: ClusterState, module: string): Cell | undefined =>
  cells.find((cell) => cell.module === module);

/** The commit that a module was last given. A deploy that didn't complete may be partly applied, so it counts. */
export function commitOn(cluster: ClusterState, module: string): string | null {
  const cell = cellOf(cluster, module);
  return cell && cell.state !== 'removed' ? (cell.latest?.commit ?? null) : null;
}

export function distinctCommits(commits: CommitInfo[]): CommitInfo[] {
  return [...new Set(commits)].sort((a, b) => b.committedAt - a.committedAt);
}

/** The cluster's modules as a commit lists them, without `base`; null where that isn't known. */
export function listAt({ facts }: Pick<Planning, 'facts'>, cluster: string, commit: string): string[] | null {
  const config = facts?.config(commit);
  return facts && config?.state === 'known' ? listedModules(config.value, facts.namesOf(cluster)) : null;
}

/** Says so where the clusters file at a commit lacks the cluster. `exactly` counts no former name, as a recipe doesn't. */
export function whyAbsent(facts: GitFacts | null, id: string, commit: string, exactly = false): string | null {
  const config = facts?.config(commit);
  if (!facts || config?.state !== 'known') return null;
  const isThere = listsCluster(config.value, exactly ? { id, aliases: [], clusterName: null } : facts.namesOf(id));
  return isThere ? null : `The clusters file at ${shortCommit(commit)} has no cluster named ${id}.`;
}

/** Null while git is reading. OSDC gives a commit the image that it had before, for as long as the lock remembers. */
function versionChanges(
  { facts, fleet }: Planning,
  cluster: ClusterState,
  module: string,
  components: Component[],
  [from, to]: [string, string],
): VersionChange[] | null {
  const { good, latest } = cellOf(cluster, module) ?? {};
  const deployAt = (commit: string): Attempt => ({
    ...(latest as Attempt),
    commit,
    startedAt: fleet.asOf,
    finishedAt: fleet.asOf,
  });
  const before = [latest, good].find((attempt) => attempt && isSameCommit(attempt.commit, from)) ?? deployAt(from);
  const images = fleet.runnerImages(cluster.id);
  // A laptop looks for the newest commit that touches OSDC. An entry that CI made for a later one is no use to it.
  const key = images.length > 0 && components.some(hasLock) ? facts?.lastInFolder(to) : undefined;
  if (key?.state === 'pending') return null;
  const reused = images
    .slice(0, LOCK_SIZE)
    .filter(({ commit }) => key?.state === 'known' && isSameCommit(commit, key.value.sha));
  const all = components.map((component) => {
    const version = (attempt: Attempt, lock: readonly RunnerImage[]): Answer<string> =>
      declaredVersion(component, { cluster: cluster.spec, attempt, lock, facts });
    const [was, willBe] = [version(before, images), version(deployAt(to), reused)];
    if (was.state === 'pending' || willBe.state === 'pending') return null;
    if (was.state !== 'known' || willBe.state !== 'known' || isSameVersion(was.value, willBe.value)) return [];
    const isLocked = version(deployAt(to), []).state !== 'known';
    return [{ label: component.label, from: was.value, to: willBe.value, isLocked }];
  });
  return all.includes(null) ? null : all.flatMap((changes) => changes ?? []);
}

/** From one commit of a module to another. Null where its inputs and its versions are the same in both. */
export function moduleChange(
  planning: Planning,
  cluster: ClusterState,
  module: string,
  from: string,
  to: string,
): ModuleChange | null {
  const { facts, fleet, settings } = planning;
  if (isSameCommit(from, to)) return null;
  if (!isKnownCommit(from)) return bare(module, 'unknown', from, 'It was deployed from outside a git clone.');
  if (!facts) return bare(module, 'unknown', from, NEEDS_REPOSITORY);
  const [drift, between] = [
    facts.drift(cluster.id, module, from, to),
    facts.commitsBetween(cluster.id, module, from, to),
  ];
  const components = componentsOf(module, settings.versions);
  if (drift?.drift === 'same' || drift?.drift === 'equivalent') {
    // The same inputs can still bring another runner image.
    const locked = fleet.runnerImages(cluster.id).length > 0 ? components.filter(hasLock) : [];
    const versions = versionChanges(planning, cluster, module, locked, [from, to]);
    if (!versions) return bare(module, 'unknown', from, NOT_ANSWERED);
    return versions.length ? { ...bare(module, 'changed', from), versions } : null;
  }
  if (between.state !== 'known' || drift?.drift === 'unknown') {
    return bare(module, 'unknown', from, drift?.why ?? NOT_ANSWERED);
  }
  return {
    ...bare(module, 'changed', from),
    ships: between.value.lacking.map((commit) => facts.info(commit)),
    undoes: between.value.extra.map((commit) => facts.info(commit)),
    versions: versionChanges(planning, cluster, module, components, [from, to]) ?? [],
  };
}

/** From what a module has now. A deploy that didn't complete may be partly applied, so what it brought is undone too. */
export function changeTo(planning: Planning, cluster: ClusterState, module: string, to: string): ModuleChange | null {
  const { good, latest } = cellOf(cluster, module) ?? {};
  const change = good ? moduleChange(planning, cluster, module, good.commit, to) : null;
  const hasStopped = latest && ['failed', 'stale'].includes(latest.status);
  const rest = hasStopped ? moduleChange(planning, cluster, module, latest.commit, to) : null;
  if (!rest || (rest.undoes.length === 0 && rest.why !== NOT_ANSWERED)) return change;
  if (!change || rest.why) return { ...rest, ships: [] };
  return { ...change, undoes: distinctCommits([...change.undoes, ...rest.undoes]) };
}

/** The recent commits up to `tip` whose change passes the test. */
function commitsThat(facts: GitFacts, tip: string, test: (difference: Difference) => boolean): Commit[] {
  const found = facts.commit(tip);
  const line: CommitNode[] = [];
  let node = found.state === 'known' ? found.value : undefined;
  for (; node && line.length < MOST_SEARCHED; node = node.parentNodes[0]) line.push(node);
  return line.filter(({ sha }) => {
    const change = facts.change(sha);
    const [difference] = change.state === 'known' ? change.value.differences : [];
    return difference && test(difference);
  });
}

/** The commits that only `to` has, and those that only `from` has, whose change passes the test. */
function commitsApart(
  facts: GitFacts,
  from: string,
  to: string,
  test: (difference: Difference) => boolean,
): Commit[][] {
  const range = facts.range(from, to);
  const { onlyTo = [], onlyFrom = [] } = (range.state === 'known' && range.value.sides) || {};
  return [onlyTo, onlyFrom].map((side) =>
    side.flatMap(({ commit, differences: [first] }) => (first && test(first) ? commit : [])),
  );
}

/** The commits between two that put the module into the cluster's list, or took it out. */
function switchers(facts: GitFacts, cluster: string, module: string, from: string, to: string): Commit[][] {
  return commitsApart(facts, from, to, (difference) =>
    facts.inputs.switches(difference, facts.namesOf(cluster)).some((one) => one.module === module),
  );
}

/** Of a module that the cluster's peers already run, only what was written since its own last deploy is news. */
function newModule({ facts, fleet }: Planning, cluster: ClusterState, module: string, to: string): ModuleChange {
  if (!facts) return bare(module, 'new', null);
  const [since, names] = [cellOf(cluster, BASE)?.good?.commit, facts.namesOf(cluster.id)];
  const addsCluster = ({ config }: Difference): boolean =>
    !!config && !('problem' in config) && !listsCluster(config.before, names) && listsCluster(config.after, names);
  const writesModule = (difference: Difference): boolean =>
    facts.inputs.files(difference, module).some((file) => file.startsWith(`modules/${module}/`));
  const [listing = []] = since
    ? switchers(facts, cluster.id, module, since, to)
    : [commitsThat(facts, to, addsCluster)];
  const isKnown = fleet.clusters.some((peer) => peer.environment === cluster.environment && cellOf(peer, module)?.good);
  const writers = (): Commit[] => {
    if (!isKnown) return commitsThat(facts, to, writesModule);
    return since ? (commitsApart(facts, since, to, writesModule)[0] ?? []) : [];
  };
  const commits = [...listing, ...(module === BASE ? [] : writers())];
  return { ...bare(module, 'new', null), ships: distinctCommits(commits.map((commit) => facts.info(commit))) };
}

/** Our own clusters file may have dropped the module before any deploy did, or long ago. */
function mayStillRun(planning: Planning, cluster: ClusterState, { module, state, good }: Cell): boolean {
  if (!good || state !== 'removed') return good !== null;
  const deployed = cellOf(cluster, BASE)?.good?.commit;
  if (deployed && listAt(planning, cluster.id, deployed)?.includes(module)) return true;
  const leftBehind = presenceOf(cluster, 'left-behind', module);
  return leftBehind === 'not-seen' ? planning.fleet.asOf - timeOf(good) < REMEMBERED_FOR : leftBehind === 'present';
}

export function droppedModule(
  { facts }: Planning,
  cluster: string,
  module: string,
  from: string,
  to: string,
): ModuleChange {
  const [ships = [], undoes = []] = facts
    ? switchers(facts, cluster, module, from, to).map((commits) => commits.map((commit) => facts.info(commit)))
    : [];
  return { ...bare(module, 'dropped', from), ships, undoes };
}

/** What a full deploy of a commit would do to a cluster, without the modules that it would leave the same. */
export function changesOn(planning: Planning, cluster: ClusterState, commit: string): ModuleChange[] {
  const { id, cells } = cluster;
  const inUse = cells.filter(({ state }) => state !== 'removed').map(({ module }) => module);
  const isPending = planning.facts?.config(commit).state === 'pending';
  const doubt = isPending ? NOT_ANSWERED : whyAbsent(planning.facts, id, commit);
  if (doubt)
    return inUse.map((module) => bare(module, 'unknown', cellOf(cluster, module)?.good?.commit ?? null, doubt));

  // A deploy goes by the list of its own commit, which may be newer or older than our clusters file.
  const listed = listAt(planning, id, commit);
  const modules = listed ? [BASE, ...listed] : inUse;
  const unread = cells.every(({ state }) => state === 'unknown') ? cells[0] : undefined;
  const deployed = modules.flatMap((module) => {
    const cell = cellOf(cluster, module) ?? unread;
    if (cell?.state === 'unknown') return bare(module, 'unknown', null, cell.why);
    if (!cell?.good || !mayStillRun(planning, cluster, cell)) return newModule(planning, cluster, module, commit);
    return changeTo(planning, cluster, module, commit) ?? [];
  });
  const dropped = cells.flatMap((cell) =>
    cell.good && !modules.includes(cell.module) && mayStillRun(planning, cluster, cell)
      ? droppedModule(planning, id, cell.module, cell.good.commit, commit)
      : [],
  );
  return [...deployed, ...dropped];
}
