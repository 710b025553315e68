import { BASE, DEPLOY } from '@/lib/core/audit-log/event';
import { fitsName, moduleFacts } from '@/lib/core/catalogue/catalogue';
import { ARC_CONTROLLER } from '@/lib/core/catalogue/components';
import type { ClusterState } from '@/lib/core/fleet/fleet';
import { isKnownCommit, isSameCommit, shortCommit } from '@/lib/core/git/commit';
import type { CommitInfo } from '@/lib/core/git/repo-facts';
import { justCommand } from '@/lib/core/text/shell';
import { listed } from '@/lib/core/text/words';
import type { PlanStep } from '@/lib/core/workloads/remedy';
import { cellOf, changesOn, changeTo, commitOn, listAt, type Planning, whyAbsent } from './changes';
import { withCompanions } from './companions';
import { look, restartsListeners, sentences, takenBack } from './steps';
import { takesLaptop } from './workflows';

/** A recipe deploys whatever is checked out, so there is none without a commit. */
export function atCommit(commit: string, line: string | null): string | null {
  return line && isKnownCommit(commit) ? `git checkout ${commit} && ${line}` : null;
}

/** With `force`, helm upgrades even where OSDC sees no difference from the last manifest, failed or not. */
function deployLine(cluster: string, step: string, commit: string, force: boolean, restart: boolean): string | null {
  const line =
    step === DEPLOY
      ? justCommand('deploy', cluster)
      : step === BASE
        ? justCommand('deploy-base', cluster)
        : justCommand('deploy-module', cluster, step, ...(force ? ['force'] : []));
  const before = sentences(restart && 'ARC_RESTART_LISTENERS=yes', force && step === BASE && 'HELM_FORCE_UPGRADE=1');
  return atCommit(commit, line && sentences(before, line));
}

export function hasChart({ settings }: Planning, module: string): boolean {
  return module === BASE || moduleFacts(module, settings.modules).helm.length > 0;
}

/** Why one module must not be deployed alone at a commit. */
function whyUnsafe(
  planning: Planning,
  cluster: ClusterState,
  module: string,
  targets: Map<string, string>,
): string | null {
  const commit = targets.get(module) ?? '';
  const list = listAt(planning, cluster.id, commit);
  const hash = shortCommit(commit);
  if (list && module !== BASE && !list.includes(module)) return `${hash} doesn't list ${module} for ${cluster.id}.`;
  const lacking = list?.find(
    (other) =>
      moduleFacts(other, planning.settings.modules).neededBy.some((name) => fitsName(name, module)) &&
      !targets.has(other) &&
      (!cellOf(cluster, other)?.good || cellOf(cluster, other)?.state === 'removed'),
  );
  const isSame = isSameCommit(cellOf(cluster, module)?.good?.commit ?? '', commit);
  if (lacking && !isSame) return `At ${hash}, ${module} needs ${lacking}, which ${cluster.id} doesn't run.`;
  return whyAbsent(planning.facts, cluster.id, commit, true);
}

export interface ModuleOrder {
  /** Each module with the commit to give it. */
  targets: ReadonlyMap<string, string>;
  /** What the step is for, without a full stop: `Retry keda at d746ff3`. */
  words(module: string, hash: string): string;
  /** The modules whose chart is upgraded even where it seems unchanged. */
  force?: readonly string[];
  restart?: boolean;
  /** The commits that the order is meant to take back. */
  meant?: readonly CommitInfo[];
  /** A full deploy follows, which brings along whatever must go with these modules. */
  alone?: boolean;
}

/** From a laptop, a step for each module and for each that must go with it. */
export function moduleSteps(planning: Planning, cluster: ClusterState, order: ModuleOrder): PlanStep[] {
  if (!takesLaptop(cluster)) return [];
  const targets = order.alone ? new Map(order.targets) : withCompanions(planning, cluster, order.targets);
  const modules = [...targets.keys()];
  const refusal = modules.map((module) => whyUnsafe(planning, cluster, module, targets)).find(Boolean);
  if (refusal) return [look(`No step from a laptop is safe. ${refusal}`)];
  const steps = [...targets].map(([module, commit], n): PlanStep => {
    const hash = shortCommit(commit);
    const change = commitOn(cluster, module) === null ? null : changeTo(planning, cluster, module, commit);
    const restart = module === ARC_CONTROLLER && (order.restart || restartsListeners(planning, cluster, commit));
    const force = (order.force?.includes(module) ?? false) && hasChart(planning, module);
    const what = order.targets.has(module)
      ? order.words(module, hash)
      : `Deploy ${module} at ${hash} too, since it must go with ${listed([...order.targets.keys()], 2)}`;
    const { goesWith } = moduleFacts(module, planning.settings.modules);
    const followers = modules.slice(n + 1).filter((other) => goesWith.some((name) => fitsName(name, other)));
    return {
      purpose: sentences(
        `${what}${restart ? ', and restart the listeners' : ''}.`,
        change && takenBack([change], order.meant),
        followers.length > 0 && `Check that it is ready, and go straight on: ${listed(followers, 2)} must follow.`,
      ),
      line: deployLine(cluster.id, module, commit, force, restart),
    };
  });
  return steps.every(({ line }) => line) ? steps : [];
}

/** A full deploy from a laptop. `what` has no full stop. */
export function fullDeploySteps(
  planning: Planning,
  cluster: ClusterState,
  commit: string,
  what: string,
  changes = changesOn(planning, cluster, commit),
): PlanStep[] {
  const restart = restartsListeners(planning, cluster, commit);
  const line = takesLaptop(cluster) && deployLine(cluster.id, DEPLOY, commit, false, restart);
  if (!line) return [];
  const absent = whyAbsent(planning.facts, cluster.id, commit, true);
  if (absent) return [look(`No step from a laptop is safe. ${absent}`)];
  return [{ purpose: sentences(`${what}${restart ? ', and restart the listeners' : ''}.`, takenBack(changes)), line }];
}
