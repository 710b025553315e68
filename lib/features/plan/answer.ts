import { z } from 'zod';
import { readRef } from '@/lib/core/api/pasted-ref';
import { atParam, requireCluster, requireRun } from '@/lib/core/api/query';
import { type Run, subjectOf } from '@/lib/core/audit-log/run';
import { isDated } from '@/lib/core/catalogue/cluster';
import { groupBy } from '@/lib/core/collections/lists';
import { ciNote, liveNote } from '@/lib/core/display/witness-notes';
import { badRequest, notFound } from '@/lib/core/errors/errors';
import type { FleetNeeds } from '@/lib/core/feature/feature';
import type { ClusterState } from '@/lib/core/fleet/fleet';
import type { FleetMoment } from '@/lib/core/fleet/fleet-moment';
import { type Answer, known, unknown } from '@/lib/core/git/answer';
import { shortCommit } from '@/lib/core/git/commit';
import type { CommitNode } from '@/lib/core/git/commit-graph';
import { IMPACT } from '@/lib/core/git/forge';
import { MAIN, refName, resolveRef } from '@/lib/core/git/git-ref';
import type { CommitInfo } from '@/lib/core/git/repo-facts';
import type { Repository } from '@/lib/core/git/repository';
import { type ModuleChange, type Planning, planningAt, type PlanSettings } from '@/lib/core/plan/changes';
import { type Landing, landingOf, type Plan, planOf, prodOf, undoesOf } from '@/lib/core/plan/plan';
import { commitNames, restartsListeners, sentences } from '@/lib/core/plan/steps';
import { undoPlanOf } from '@/lib/core/plan/undo';
import { mainBranch } from '@/lib/core/plan/workflows';
import { didYouMean } from '@/lib/core/text/alike';
import { capitalized, listed, spelled } from '@/lib/core/text/words';
import { isHighRisk, isUntried, passedOnStaging, type PlannedCommit, plannedCommits } from './commits';

export interface PlanNeeds extends FleetNeeds {
  settings: () => PlanSettings;
}

export const promotionQuery = z.object({
  cluster: z.string().optional().describe('For a deploy to this cluster alone.'),
  environment: z.string().optional().describe('The default is prod.'),
  module: z.string().optional().describe('For a deploy of this module, and of those that must go with it.'),
  at: atParam,
});

export const planQuery = z.object({
  ref: z.string().optional().describe("A branch, a hash or a pull request's number. The default is main."),
  ...promotionQuery.shape,
  undo: z.string().optional().describe('The id of a run to go back from, in place of the other parameters.'),
});

export type PlanQuery = z.output<typeof planQuery>;

/** A plan with its verdict, which the page and the API both show. */
export interface AnsweredPlan {
  plan: Plan;
  /** As a sentence names what would be deployed. */
  name: string;
  commit: CommitInfo | null;
  /** The run that it would undo. */
  run: Run | null;
  commits: PlannedCommit[];
  /** Set for a commit that main lacks. */
  landing: Landing[] | null;
  heading: string;
  lead: string;
  notChecked: string[];
  /** Why the repository has no such commit. */
  missing?: string;
}

const ids = (clusters: Plan['clusters']): string[] => clusters.map(({ state }) => state.id);
const named = (clusters: string[]): string =>
  clusters.length === 1 ? listed(clusters) : spelled(clusters.length, 'cluster');

function having({ clusters }: Plan, ...wanted: ModuleChange['change'][]): Plan['clusters'] {
  return clusters.filter(({ modules }) => modules.some(({ change }) => wanted.includes(change)));
}

function modulesOf({ clusters }: Plan, ...wanted: ModuleChange['change'][]): string[] {
  const all = clusters.flatMap(({ modules }) => modules.filter(({ change }) => wanted.includes(change)));
  return [...new Set(all.map(({ module }) => module))];
}

/** `ARC chart goes from 0.14.17 to 0.14.18.` */
function versionSentences({ clusters }: Plan): string[] {
  const all = clusters.flatMap(({ modules }) => modules.flatMap(({ versions }) => versions));
  return [...groupBy(all, ({ label, to }) => `${label} ${to}`).values()].map(
    (alike) =>
      `${alike[0].label} goes from ${listed([...new Set(alike.map(({ from }) => from))], 2)} to ${alike[0].to}.`,
  );
}

export function undoAnswer(needs: PlanNeeds, moment: FleetMoment, run: Run): AnsweredPlan {
  const cluster = moment.state(run.cluster) as ClusterState;
  const plan = undoPlanOf(planningAt(needs, moment), cluster, run);
  const { meant, settled, first, pending } = plan;
  const modules = modulesOf(plan, 'changed', 'dropped', 'unknown');
  const [unclear] = plan.clusters.flatMap((one) => one.modules.filter(({ change }) => change === 'unknown'));
  const others = undoesOf(plan.clusters).filter((commit) => !meant.includes(commit));
  const nothing =
    run.extent === 'unknown' || (run.extent !== 'nothing' && run.attempts.length === 0 && run.status !== 'running')
      ? "We can't tell what this run changed, so we have no way back from it."
      : settled.length
        ? 'There is nothing to undo: later deploys have taken this run back.'
        : first.length
          ? 'There is no earlier version to go back to.'
          : `There is nothing to undo: this run ${run.status === 'running' ? 'has changed no module so far' : 'changed no module'}.`;
  const effect = meant.length ? `undo ${commitNames(meant)} in` : 'change';
  const heading = pending
    ? 'Asking git what going back would undo…'
    : modules.length
      ? `Going back would ${effect} ${listed(modules, 4)} on ${cluster.id}.`
      : nothing;
  const lead = sentences(
    others.length > 0 && `It would also take back ${commitNames(others)}.`,
    ...versionSentences(plan),
    first.length > 0 &&
      modules.length + settled.length > 0 &&
      `No earlier version of ${listed(first, 3)} is on record.`,
    unclear && `We can't tell all that it would undo. ${unclear.why}`,
  );
  const name = `${subjectOf(run)} at ${shortCommit(run.commit)}`;
  return {
    plan,
    name,
    commit: null,
    run,
    commits: [],
    landing: null,
    heading,
    lead: pending ? '' : lead,
    notChecked: [],
  };
}

interface FoundRef {
  name: string;
  commit: Answer<CommitNode>;
  /** The pushed branch whose tip it is. */
  branch: string | null;
}

function findRef(repository: Repository, planning: Planning, moment: FleetMoment, typed: string): FoundRef {
  const { facts, fleet } = planning;
  const branches = facts?.reader.refs.branches ?? new Map<string, never>();
  const main = mainBranch(planning);
  const name = typed.replace(/^(origin|upstream)\//, '');
  const ref = readRef(name === main.name ? MAIN : typed, moment, repository);
  if (!ref || (ref.kind !== 'main' && branches.has(name))) {
    const branch = branches.get(name);
    const node = branch && facts?.graph.get(branch.sha);
    const why = facts
      ? `The clone has no branch named ${name.slice(0, 80)}.${didYouMean(name, [...branches.keys()])} A hash or a pull request's number will do too.`
      : `Only the repository knows its branches. ${repository.status.note ?? ''}`;
    return { name: name.slice(0, 80), commit: node ? known(node) : unknown(why), branch: branch?.pushed ? name : null };
  }
  const commit = resolveRef(repository, ref, fleet.past ? fleet.asOf : null);
  const isTip = ref.kind === 'main' || (commit.state === 'known' && commit.value.sha === main.commit);
  return { name: ref.kind === 'hash' ? shortCommit(ref.hash) : refName(ref), commit, branch: isTip ? main.name : null };
}

function targetsOf(moment: FleetMoment, { cluster, environment }: PlanQuery): ClusterState[] {
  const { clusters } = moment.fleet();
  if (!cluster) return environment ? clusters.filter((one) => one.environment === environment) : prodOf(clusters);
  const { id } = requireCluster(moment, cluster).memory.spec;
  const found = clusters.filter((one) => one.id === id && one.environment === (environment ?? one.environment));
  if (found.length === 0) throw notFound(`${id} is ${environment ? `not in ${environment}` : 'no longer configured'}.`);
  return found;
}

function obstacleClause({ obstacles }: Plan): string {
  return obstacles.length ? `${spelled(obstacles.length, 'thing stands', 'things stand')} in the way` : '';
}

function qualifiers(plan: Plan, commits: PlannedCommit[], moment: FleetMoment): string {
  const count = (test: (commit: PlannedCommit) => boolean, one: string, several: string): string | false => {
    const { length } = commits.filter(test);
    return length > 0 && `${capitalized(spelled(length, one, several))}.`;
  };
  const [unclear, dropped] = [ids(having(plan, 'unknown')), modulesOf(plan, 'dropped')];
  const dated = ids(plan.clusters.filter(({ state }) => isDated(state, moment)));
  return sentences(
    ...versionSentences(plan),
    dropped.length > 0 &&
      `${capitalized(spelled(dropped.length, 'module is', 'modules are'))} dropped, and ${dropped.length > 1 ? 'stay' : 'stays'} until removed: ${listed(dropped, 4)}.`,
    count(isUntried, 'commit has changes that never ran on staging', 'commits have changes that never ran on staging'),
    count(isHighRisk, 'commit is marked high risk', 'commits are marked high risk'),
    unclear.length > 0 && `We can't tell all that would change on ${listed(unclear, 3)}.`,
    dated.length > 0 && `That rests on older data for ${listed(dated, 3)}.`,
  );
}

/** "Nothing stands in the way" is said only of a plain deploy whose changes have all passed staging's tests. */
function outlook(planning: Planning, plan: Plan, commits: PlannedCommit[], tip: string, passed: boolean): string {
  const restarts = plan.clusters.some(
    ({ state, modules }) => modules.some(({ versions }) => versions.length) && restartsListeners(planning, state, tip),
  );
  if (plan.obstacles.length) return obstacleClause(plan);
  if (restarts) return 'the listeners must be restarted';
  const isMain = tip === planning.fleet.main?.sha;
  if (having(plan, 'dropped').length) return isMain ? 'it needs a clean-up after it' : 'what it drops keeps running';
  if (plan.notes.some(({ heading }) => heading !== IMPACT)) return "read the authors' notes first";
  if (commits.some(isUntried)) return 'not all of it has run on staging';
  if (!passed) return "staging's tests aren't known to have passed";
  return having(plan, 'unknown').length ? "staging's tests passed" : 'nothing stands in the way';
}

function effectOf(plan: Plan, commits: PlannedCommit[]): string | null {
  const [undone, changing] = [undoesOf(plan.clusters), ids(having(plan, 'changed', 'new', 'dropped'))];
  if (changing.length === 0) return null;
  const [ships, undoes] = [`ship ${spelled(commits.length, 'commit')}`, `undo ${spelled(undone.length, 'commit')}`];
  if (undone.length) return `${commits.length ? `${ships} and ` : ''}${undoes} on ${named(changing)}`;
  return commits.length ? `${ships} to ${named(changing)}` : `change ${named(changing)}`;
}

function landingHeading(name: string, landing: Landing[]): string {
  const idsOf = (some: Landing[]): string[] => some.map(({ cluster }) => cluster);
  const [added, changed] = [landing.filter(({ isNew }) => isNew), landing.filter(({ isNew }) => !isNew)];
  const modules = [...new Set(changed.flatMap((one) => one.modules))];
  const effects = [
    ...(added.length ? [`add ${listed(idsOf(added), 3)}`] : []),
    ...(changed.length ? [`change ${listed(modules, 3)} on ${named(idsOf(changed))}`] : []),
  ];
  return `Once merged, ${name} would ${effects.join(', and ') || 'change no module of this fleet'}.`;
}

export function answeredPlan(needs: PlanNeeds, moment: FleetMoment, query: PlanQuery): AnsweredPlan {
  if (query.undo) {
    const other = (['ref', 'cluster', 'environment', 'module'] as const).find((name) => query[name]);
    if (other) throw badRequest(`undo= names its own cluster and modules. Leave out ${other}=.`);
    return undoAnswer(needs, moment, requireRun(moment, query.undo));
  }
  const { repository } = needs;
  const planning = planningAt(needs, moment);
  const { facts } = planning;
  const { name, commit: found, branch } = findRef(repository, planning, moment, query.ref ?? MAIN);
  const node = found.state === 'known' ? found.value : null;
  const missing = found.state === 'unknown' && facts && name !== MAIN ? found.why : undefined;
  const clusters = missing ? [] : targetsOf(moment, query);
  const worked = planOf(planning, {
    name,
    commit: node,
    branch,
    clusters,
    modules: query.module ? [query.module] : undefined,
  });
  const plan = found.state === 'pending' ? { ...worked, steps: [], pending: true } : worked;
  const commits = facts && node ? plannedCommits(facts, moment, node.sha, plan.clusters) : [];
  const landing = node && facts?.isOnMain(node) === false ? landingOf(planning, node) : null;
  const notChecked = [
    ciNote(moment, 'fleet'),
    liveNote(clusters, moment),
    clusters.some(({ id }) => moment.runnerImages(id).length > 0) &&
      "Unless the runner image is pinned, a commit that is new to a cluster gets the newest, so we can't tell whether that would change.",
  ].flatMap((note) => note || []);
  const answer = {
    plan,
    name,
    commit: facts && node && facts.info(node),
    run: null,
    commits,
    landing,
    notChecked,
    missing,
  };

  const isPromotion =
    name === MAIN && !query.module && clusters.every((one) => prodOf(moment.fleet().clusters).includes(one));
  const deploy = isPromotion ? 'a prod deploy' : `a deploy of ${query.module ? `${query.module} at ` : ''}${name}`;
  const inTheWay = plan.obstacles.length > 0 && `${capitalized(obstacleClause(plan))}.`;
  const cannotTell = `We can't tell what ${deploy} would ship.`;
  if (found.state === 'unknown') return { ...answer, heading: cannotTell, lead: sentences(found.why, inTheWay) };
  if (clusters.length === 0)
    return { ...answer, heading: 'There is no prod cluster.', lead: 'Give one `environment: prod`.' };
  if (plan.pending || !facts || !node)
    return { ...answer, heading: `Asking git what ${deploy} would ship…`, lead: sentences(inTheWay) };

  const lead = qualifiers(plan, commits, moment);
  const effect = effectOf(plan, commits);
  if (landing) {
    const asItIs = effect && `Deployed as it is, it would ${effect}.`;
    return {
      ...answer,
      heading: landingHeading(name, landing),
      lead: sentences(asItIs, !undoesOf(plan.clusters).length && lead),
    };
  }
  const isBlind = plan.clusters.every(({ state, modules }) =>
    state.cells.every(({ module, state: cell }) => cell === 'removed' || modules.some((one) => one.module === module)),
  );
  if (isBlind && !effect)
    return { ...answer, heading: cannotTell, lead: sentences(plan.clusters[0]?.modules[0]?.why, inTheWay) };
  if (!effect) {
    const rest = `${having(plan, 'unknown').length ? ' that we can see' : ''}${inTheWay ? `; ${obstacleClause(plan)}` : ''}`;
    return { ...answer, heading: `${capitalized(deploy)} would change nothing${rest}.`, lead };
  }
  const passed = passedOnStaging(facts, moment, node.sha, modulesOf(plan, 'changed', 'new'));
  const verdict = outlook(planning, plan, commits, node.sha, passed);
  const limits =
    verdict.startsWith('nothing') && sentences("Staging's tests passed. We didn't check tofu's plan.", ...notChecked);
  return { ...answer, heading: `${capitalized(deploy)} would ${effect}; ${verdict}.`, lead: sentences(lead, limits) };
}
