import { BASE } from '@/lib/core/audit-log/event';
import { goodBefore } from '@/lib/core/audit-log/progress';
import type { Attempt, Run } from '@/lib/core/audit-log/run';
import { RUNNER_IMAGE_LABEL } from '@/lib/core/catalogue/components';
import type { ClusterState } from '@/lib/core/fleet/fleet';
import { isKnownCommit } from '@/lib/core/git/commit';
import { tracerOf } from '@/lib/core/git/fix-tracer';
import type { CommitInfo } from '@/lib/core/git/repo-facts';
import { listed } from '@/lib/core/text/words';
import { imageChange } from '@/lib/core/versions/image-lock';
import type { PlanStep } from '@/lib/core/workloads/remedy';
import {
  bare,
  cellOf,
  commitOn,
  distinctCommits,
  droppedModule,
  type ModuleChange,
  moduleChange,
  type Planning,
  type VersionChange,
} from './changes';
import { withCompanions } from './companions';
import { moduleSteps } from './laptop-steps';
import { obstaclesOn, rankOf } from './obstacles';
import { awaitsGit, notesOf, type Plan } from './plan';
import { stayingStep } from './removal';
import { checked, commitNames, eitherOf, hasCommand, look, restartsListeners } from './steps';
import { clusterWorkflowSteps } from './workflow-steps';
import { mainBranch, takesLaptop } from './workflows';

/** How to take a cluster back to where it was before some attempts. */
export interface WayBack {
  /** What going back would do, to the modules that must go together too. */
  modules: ModuleChange[];
  /** The commits that the attempts brought, and that it is meant to undo. */
  meant: CommitInfo[];
  /** The modules that the attempts changed, and that later deploys have already taken back. */
  settled: string[];
  /** The modules that have no earlier version to go back to. */
  first: string[];
  byWorkflow: PlanStep[];
  byLaptop: PlanStep[];
}

export interface UndoPlan extends Plan, Pick<WayBack, 'meant' | 'settled' | 'first'> {}

/** Whether main still has what the commit did to these modules. */
function standsOnMain({ facts, fleet }: Planning, cluster: string, modules: string[], { sha }: CommitInfo): boolean {
  const [node, tracer] = [facts?.graph.get(sha), facts && tracerOf(facts, sha)];
  if (!node?.onMain || !fleet.main || tracer?.state !== 'known') return node?.onMain ?? false;
  const tip = fleet.main.sha;
  return modules.some((module) => {
    const presence = tracer.value.touches(cluster, module) ? tracer.value.presence(cluster, module, tip) : null;
    return presence !== null && (presence.state !== 'known' || presence.value !== 'reverted');
  });
}

/** The workflow takes no commit, so the operators go back by a revert on main, and deploy that. */
function workflowBack(
  planning: Planning,
  cluster: ClusterState,
  targets: Map<string, string>,
  leaving: string[],
  meant: CommitInfo[],
  isKnown: boolean,
  image: string | undefined,
): PlanStep[] {
  const modules = [...targets.keys(), ...leaving];
  const reverts = meant.filter((commit) => standsOnMain(planning, cluster.id, modules, commit));
  const what = isKnown ? commitNames(reverts, 8) : `what this run changed in ${listed(modules, 3)}`;
  const edits = [
    ...(reverts.length > 0 || !isKnown
      ? [`Revert ${what} on main. Every other cluster then loses that at its next deploy.`]
      : []),
    ...(image
      ? [`Set \`arc.runner_image_tag\` to ${image} for ${cluster.id} on main, or a deploy takes the newest image.`]
      : []),
  ];
  const deploy = clusterWorkflowSteps(planning, cluster, mainBranch(planning), {
    what: `${edits.length ? 'once that is merged, deploy' : 'deploy'} main to ${cluster.id}`,
    meant: { modules, commits: meant },
    restart: [...targets.values()].some((commit) => restartsListeners(planning, cluster, commit)),
  });
  if (!hasCommand(deploy)) return deploy;
  return [...edits.map((edit) => look(edit)), ...deploy, ...(leaving.length ? [stayingStep(cluster, leaving)] : [])];
}

/** To go back from a module's first deploy is to take it off the list again. Null where no commit of that run listed it. */
function unlisting(planning: Planning, { id }: ClusterState, { module, runId, commit }: Attempt): ModuleChange | null {
  const history = planning.fleet.history(id);
  const base = history?.run(runId)?.attempts.find((one) => one.module === BASE);
  const before = history && base && goodBefore(history, base);
  const change = before && droppedModule(planning, id, module, commit, before.commit);
  return change?.undoes.length ? change : null;
}

/** The runner image that an attempt brought, and that its module still has. */
function imageBack(
  { facts, fleet }: Planning,
  cluster: ClusterState,
  before: Attempt,
  attempt: Attempt,
): VersionChange | null {
  const lock = fleet.runnerImages(cluster.id);
  const brought = imageChange([before, attempt], lock, facts);
  const standing = brought && imageChange([before, cellOf(cluster, attempt.module)?.latest ?? attempt], lock, facts);
  if (!brought || standing?.after !== brought.after) return null;
  return { label: RUNNER_IMAGE_LABEL, from: brought.after, to: brought.before, isLocked: true };
}

export function wayBack(planning: Planning, cluster: ClusterState, attempts: readonly Attempt[]): WayBack {
  const history = planning.fleet.history(cluster.id);
  const [wanted, own] = [new Map<string, string>(), [] as ModuleChange[]];
  const added: ModuleChange[] = [];
  const images = new Map<string, { image: VersionChange; needsPin: boolean }>();
  const [settled, first] = [[] as string[], [] as string[]];
  for (const attempt of attempts) {
    const { module } = attempt;
    const [before, now] = [history && goodBefore(history, attempt), commitOn(cluster, module)];
    if (now === null) continue;
    if (!before || !isKnownCommit(before.commit)) {
      const change = before ? null : unlisting(planning, cluster, attempt);
      if (change) added.push(change);
      else first.push(module);
      continue;
    }
    const brought = moduleChange(planning, cluster, module, attempt.commit, before.commit);
    const image = imageBack(planning, cluster, before, attempt);
    if (!brought && !image) continue;
    const back = moduleChange(planning, cluster, module, now, before.commit);
    const restoresImage = image && back?.versions.some(({ isLocked, to }) => isLocked && to === image.to);
    const stands = (side: 'ships' | 'undoes'): boolean =>
      brought?.[side].some((one) => back?.[side].includes(one)) ?? false;
    const isUnclear = [brought, back].some((one) => one?.change === 'unknown');
    if (image) images.set(module, { image, needsPin: !restoresImage });
    if (brought && back && (stands('ships') || stands('undoes') || restoresImage || isUnclear)) {
      wanted.set(module, before.commit);
      own.push(brought);
    } else if (!image) settled.push(module);
  }
  const meant = distinctCommits([...own, ...added].flatMap(({ undoes }) => undoes));
  const targets = withCompanions(planning, cluster, wanted);
  const moved = [...targets].flatMap(
    ([module, commit]) => moduleChange(planning, cluster, module, commitOn(cluster, module) ?? '', commit) ?? [],
  );
  const pinned = [...images].filter(([, { needsPin }]) => needsPin);
  const byPinAlone = pinned
    .filter(([module]) => !moved.some((one) => one.module === module))
    .map(([module, { image }]) => ({ ...bare(module, 'changed', commitOn(cluster, module)), versions: [image] }));
  const modules = [...moved, ...byPinAlone, ...added];
  if (wanted.size + added.length + images.size === 0)
    return { modules, meant, settled, first, byWorkflow: [], byLaptop: [] };

  const leaving = added.map(({ module }) => module);
  const isKnown = own.every(({ change }) => change !== 'unknown');
  const byWorkflow = workflowBack(
    planning,
    cluster,
    targets,
    leaving,
    meant,
    isKnown,
    [...images.values()][0]?.image.to,
  );
  const rollBack = moduleSteps(planning, cluster, {
    targets: wanted,
    words(module, hash) {
      const undone = own.find((change) => change.module === module)?.undoes ?? [];
      const verb = module === [...targets.keys()][0] ? 'From a laptop, roll' : 'Roll';
      return `${verb} ${module} back to ${hash}${undone.length ? `, without ${commitNames(undone)}` : ''}`;
    },
    force: [...targets.keys()],
    meant,
  });
  const rest = [
    ...pinned
      .slice(0, 1)
      .map(([, { image }]) =>
        look(`No commit brings the runner image ${image.to} back. That takes \`arc.runner_image_tag\`.`),
      ),
    ...(leaving.length ? [stayingStep(cluster, leaving)] : []),
  ];
  const byLaptop = takesLaptop(cluster) ? [...rollBack, ...rest] : [];
  return { modules, meant, settled, first, byWorkflow, byLaptop };
}

/** What going back to before a run would undo, and how: by the workflow first, and from a laptop second. */
export function undoPlanOf(planning: Planning, cluster: ClusterState, run: Run): UndoPlan {
  const { modules, byWorkflow, byLaptop, ...rest } = wayBack(planning, cluster, run.attempts);
  const clusters = [{ state: cluster, modules }];
  const pending = awaitsGit(clusters);
  const ways = eitherOf(byWorkflow, byLaptop);
  const none = modules.length
    ? [look(`We have no step for ${cluster.id}: no workflow deploys it, and we have no access to it.`)]
    : [];
  const concerns = (module: string): boolean => modules.some((one) => one.module === module);
  const obstacles = obstaclesOn(planning, cluster, null, concerns).filter(({ kind }) =>
    ['stale', 'unreadable', 'approval', 'under-way'].includes(kind),
  );
  return {
    ...rest,
    clusters,
    notes: notesOf(planning, rest.meant),
    obstacles: obstacles.sort((a, b) => rankOf(a) - rankOf(b)),
    steps: pending ? [] : checked(planning, cluster, ways.length ? ways : none),
    pending,
  };
}
