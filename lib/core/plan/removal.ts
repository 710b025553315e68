import { fitsName, moduleFacts } from '@/lib/core/catalogue/catalogue';
import type { ClusterState } from '@/lib/core/fleet/fleet';
import { shortCommit } from '@/lib/core/git/commit';
import { withQuery } from '@/lib/core/pages/links';
import { justCommand } from '@/lib/core/text/shell';
import { listed } from '@/lib/core/text/words';
import type { PlanStep } from '@/lib/core/workloads/remedy';
import { cellOf, commitOn, listAt, type Planning } from './changes';
import { atCommit, moduleSteps } from './laptop-steps';
import { hasCommand, look, sentences } from './steps';
import { mainBranch, serves, takesLaptop, workflowOn } from './workflows';

/** To drain a cluster or to resume it: by the workflow, or else from a laptop. */
export function runnerWays(
  planning: Planning,
  cluster: ClusterState,
  kind: 'drain' | 'undrain',
  purpose: string,
): PlanStep[][] {
  const workflow = workflowOn(planning, kind, mainBranch(planning));
  const line = takesLaptop(cluster) && justCommand(kind === 'drain' ? 'drain-runners' : 'resume-runners', cluster.id);
  return [
    serves(workflow, cluster.id) ? [{ purpose, line: workflow.line(cluster.id) }] : [],
    line ? [{ purpose, line }] : [],
  ].filter(({ length }) => length > 0);
}

/** Those that a module's objects need stay until it has gone. */
function inRemovalOrder({ settings }: Planning, modules: string[]): string[] {
  const depthOf = (module: string, path: string[]): number => {
    const { removedAfter } = moduleFacts(module, settings.modules);
    const before = modules.filter(
      (other) => !path.includes(other) && removedAfter.some((name) => fitsName(name, other)),
    );
    return Math.max(0, ...before.map((other) => 1 + depthOf(other, [...path, other])));
  };
  return modules.toSorted((a, b) => depthOf(a, [a]) - depthOf(b, [b]));
}

/** The modules of the cluster that were deployed to count on one of these. */
function dependentsOf({ settings }: Planning, cluster: ClusterState, dropped: string[]): [string, string][] {
  return cluster.cells.flatMap(({ module }) =>
    dropped.flatMap((gone): [string, string][] => {
      const needs = moduleFacts(gone, settings.modules).neededBy.some((name) => fitsName(name, module));
      return needs && !dropped.includes(module) && commitOn(cluster, module) ? [[module, gone]] : [];
    }),
  );
}

/** Where a way leaves modules running that it would do without. */
export function stayingStep({ id }: ClusterState, modules: string[]): PlanStep {
  return look(
    `No deploy takes ${listed(modules, 3)} off ${id}. Once main no longer lists ${modules.length > 1 ? 'them' : 'it'} there, the plan of main has the clean-up.`,
    withQuery('/plan', { cluster: id }),
  );
}

/** The clean-up, once the rest of the cluster is deployed at a commit that no longer lists these modules. */
export function removalSteps(
  planning: Planning,
  cluster: ClusterState,
  dropped: string[],
  commit: string | null,
): PlanStep[] {
  const deployed = cluster.cells.map(({ module }) => module).filter((one) => commitOn(cluster, one));
  const wanted = (commit && listAt(planning, cluster.id, commit)) || [];
  const staying = [...new Set([...deployed, ...wanted])].filter((one) => !dropped.includes(one));
  const [going, kept] = [[] as string[], [] as PlanStep[]];
  for (const module of inRemovalOrder(planning, dropped)) {
    const { removedAfter } = moduleFacts(module, planning.settings.modules);
    const users = staying.filter((other) => removedAfter.some((name) => fitsName(name, other)));
    if (users.length === 0) {
      going.push(module);
      continue;
    }
    staying.push(module);
    kept.push(
      look(
        `Don't remove ${module} from ${cluster.id}: ${listed(users, 3)} may still need it. No deploy updates it now: list it again, unless another module has taken over its objects.`,
      ),
    );
  }
  return [...(going.length ? stepsToRemove(planning, cluster, going, commit) : []), ...kept];
}

/** `dropped` is in the order of removal. */
function stepsToRemove(
  planning: Planning,
  cluster: ClusterState,
  dropped: string[],
  commit: string | null,
): PlanStep[] {
  const { id, findings } = cluster;
  const { facts, settings } = planning;
  const [names, them] = [listed(dropped), dropped.length > 1 ? 'them' : 'it'];
  const justfile = commit ? facts?.text(commit, 'justfile') : null;
  const hasRecipe = justfile?.state !== 'known' || /^remove-module /m.test(justfile.value);
  if (!takesLaptop(cluster) || !hasRecipe) {
    const who = hasRecipe
      ? `No workflow removes ${them}: that is for someone with access${dropped.length > 1 ? ', in that order' : ''}.`
      : `No recipe removes ${them} yet.`;
    return [look(`No deploy takes ${names} off ${id}. ${who}`)];
  }
  const removals = dropped.map((module): PlanStep => {
    const destroys = moduleFacts(module, settings.modules).removalDestroys ?? 'its objects, and any tofu resources';
    const line = justCommand('remove-module', id, module);
    return {
      purpose: `Remove ${module} from ${id}. That destroys ${destroys}.`,
      line: commit ? atCommit(commit, line) : line,
    };
  });
  if (!removals.every(({ line }) => line)) return [];

  const isDrained = findings.some(({ kind, urgent }) => kind === 'drained' && urgent);
  const drains = !isDrained && dropped.some((module) => moduleFacts(module, settings.modules).drainedForRemoval);
  const [[drain = []], [resume = []]] = [
    runnerWays(
      planning,
      cluster,
      'drain',
      `Drain ${id}, and wait for that to end. The whole cluster then takes no jobs.`,
    ),
    runnerWays(planning, cluster, 'undrain', `Resume ${id}, also if a removal failed.`),
  ];
  const seen = findings.find(({ kind }) => kind === 'left-behind')?.modules ?? [];
  const dependents = [...new Set(dependentsOf(planning, cluster, dropped).map(([module]) => module))];
  const check = sentences(
    dependents.length > 0 &&
      `Check that ${listed(dependents, 4)} completed on ${id}: until then, pods there can't do without ${names}.`,
    dropped.some((module) => !seen.includes(module)) &&
      `No deploy takes ${names} off ${id}. Go on only if objects still have that name in the label \`osdc.io/module\`: another module may have taken them over.`,
  );
  return [...(check ? [look(check)] : []), ...(drains ? [...drain, ...removals, ...resume] : removals)];
}

/** For modules whose objects are still there, though our clusters file no longer lists them. */
export function leftBehindSteps(planning: Planning, cluster: ClusterState, left: string[]): PlanStep[] {
  const main = mainBranch(planning);
  const onMain = main.commit ? listAt(planning, cluster.id, main.commit) : null;
  const wanted = left.filter((module) => onMain?.includes(module));
  if (wanted.length) return [look(`Main still lists ${listed(wanted)}, so our clusters file may be out of date.`)];
  const stillNeeds = ([module, gone]: [string, string]): boolean => {
    const { good, latest } = cellOf(cluster, module) ?? {};
    return [good, latest].some((one) => !one || listAt(planning, cluster.id, one.commit)?.includes(gone) !== false);
  };
  const first = [
    ...new Set(
      dependentsOf(planning, cluster, left)
        .filter(stillNeeds)
        .map(([module]) => module),
    ),
  ];
  const removal = removalSteps(planning, cluster, left, main.commit);
  if (first.length === 0 || !hasCommand(removal)) return removal;
  const { commit } = main;
  const deploys =
    commit && onMain
      ? moduleSteps(planning, cluster, {
          targets: new Map(first.map((module) => [module, commit])),
          words: (module) =>
            `First deploy ${module} at main, ${shortCommit(commit)}, so that it does without ${listed(left)}`,
        })
      : [];
  if (hasCommand(deploys)) return [...deploys, ...removal];
  const need = `Don't remove ${listed(left)} before ${listed(first, 4)} can do without: deploy them from a commit that has dropped it.`;
  return [look(sentences(need, !onMain && "We can't check that without the repository."))];
}
