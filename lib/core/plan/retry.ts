import type { DeployJob } from '@/lib/core/audit-log/deploy-job';
import { DEPLOY } from '@/lib/core/audit-log/event';
import { attemptInQuestion, countsAsDeploy, modulesNotReached, type Run, stepOf } from '@/lib/core/audit-log/run';
import { hasEnded, hasFailed, latestChecks } from '@/lib/core/ci/outcomes';
import type { ClusterState } from '@/lib/core/fleet/fleet';
import { shortCommit } from '@/lib/core/git/commit';
import { isMergeQueue } from '@/lib/core/git/side-branch';
import { shellCommand } from '@/lib/core/text/shell';
import { listed } from '@/lib/core/text/words';
import { DAY } from '@/lib/core/time/time';
import type { PlanStep } from '@/lib/core/workloads/remedy';
import { changesOn, type Planning } from './changes';
import { fullDeploySteps, hasChart, moduleSteps } from './laptop-steps';
import { eitherOf, hasCommand, look, restartsListeners, sentences, waitStep } from './steps';
import { wayBack } from './undo';
import { clusterWorkflowSteps, holdStep } from './workflow-steps';
import { mainBranch, repoFlag, takesLaptop } from './workflows';

/** GitHub runs a workflow's jobs again for this long after it began. */
const RERUN_FOR = 30 * DAY;
/** The job ended before helm stored a revision, so an upgrade that isn't forced still runs. */
const BEFORE_HELM = ['state-lock', 'tofu', 'credentials'];

const failedBeforeHelm = ({ ci }: Run): boolean => BEFORE_HELM.includes(ci?.error?.kind ?? '');

function isDeployedSince({ fleet }: Planning, cluster: string, time: number): boolean {
  return fleet.history(cluster)?.index.runs.some((run) => countsAsDeploy(run) && run.startedAt > time) ?? false;
}

/**
 * A re-run repeats every job of the workflow's run that failed, and all that were skipped for them, at the old commit.
 * So it is offered only where GitHub would take it, and where none of those clusters has moved on or is busy.
 */
function rerunSteps(planning: Planning, run: Run, job: DeployJob): PlanStep[] {
  const { fleet } = planning;
  const jobs = fleet.clusters.flatMap(({ id }) => {
    const own = fleet.jobs(id)?.findLast(({ runId, kind }) => runId === job.runId && kind === 'deploy');
    return own?.kind === 'deploy' ? { id, own } : [];
  });
  const isOver = jobs.every(({ own }) => hasEnded(own) && latestChecks(own).every(hasEnded));
  const began = Math.min(
    job.createdAt,
    ...fleet.clusters
      .flatMap(({ id }) => fleet.jobs(id) ?? [])
      .filter(({ runId }) => runId === job.runId)
      .map(({ createdAt }) => createdAt),
  );
  if (!isOver || !hasEnded(job) || isMergeQueue(job.branch) || fleet.asOf - began >= RERUN_FOR) return [];

  const ids = jobs.flatMap(({ id, own }) => {
    const failed = own.conclusion !== 'success';
    return [...(failed ? [id] : []), ...(failed || latestChecks(own).some(hasFailed) ? own.heldBack : [])];
  });
  const others = [...new Set(ids)].filter((id) => id !== run.cluster);
  const isSafe = (id: string): boolean => {
    const cluster = fleet.clusters.find((one) => one.id === id);
    if (
      !cluster ||
      waitStep(planning, cluster) ||
      holdStep(planning, cluster, { name: job.branch, commit: job.commit })
    )
      return false;
    const ownStart = fleet.history(id)?.index.runs.findLast(({ ci }) => ci?.runId === job.runId)?.startedAt;
    if (isDeployedSince(planning, id, ownStart ?? began)) return false;
    // A re-run keeps its inputs, which can't be read, so it may leave the listeners stale.
    const mayGoStale = planning.facts !== null && restartsListeners(planning, cluster, job.commit);
    return !mayGoStale && changesOn(planning, cluster, job.commit).every(({ undoes }) => undoes.length === 0);
  };
  const repo = repoFlag(job.url);
  if (repo.length === 0 || ![run.cluster, ...others].every(isSafe)) return [];
  const onward = others.length ? `; the rollout then goes on to ${listed(others)}` : '';
  const line = shellCommand('gh', 'run', 'rerun', String(job.runId), '--failed', ...repo);
  return [{ purpose: `Retry in CI, at the same commit${onward}.`, line }];
}

/** The step that stopped, and then the rest of its full deploy, unless that would take back what came since. */
function laptopRetry(planning: Planning, cluster: ClusterState, run: Run): PlanStep[] {
  const [step, hash] = [stepOf(run), shortCommit(run.commit)];
  const isOvertaken = isDeployedSince(planning, cluster.id, run.startedAt);
  const hold = holdStep(planning, cluster, { name: hash, commit: run.commit }, [step]);
  const full = (what: string): PlanStep[] => (hold ? [hold] : fullDeploySteps(planning, cluster, run.commit, what));
  if (step === DEPLOY) return isOvertaken ? [] : full(`Retry the full deploy at ${hash}`);
  const rest = isOvertaken ? [] : modulesNotReached(run, cluster.spec.modules);
  const finish = rest.length
    ? full(`Once that has passed, finish the full deploy, which never reached ${listed(rest, 2)}`)
    : [];
  const retry = moduleSteps(planning, cluster, {
    targets: new Map([[step, run.commit]]),
    words: (module) => `Retry ${module} at ${hash}`,
    force: [step],
    alone: hasCommand(finish),
  });
  return hasCommand(retry) ? [...retry, ...finish] : retry;
}

/** Ways to run a failed or silent deploy again, as yet unchecked against what is under way. */
function retryWays(planning: Planning, cluster: ClusterState, run: Run): PlanStep[][] {
  const step = stepOf(run);
  // OSDC skips an upgrade whose manifest equals the last one stored, failed or not, and no workflow can force it.
  const needsForce = step !== DEPLOY && hasChart(planning, step) && !failedBeforeHelm(run);
  const byLaptop = laptopRetry(planning, cluster, run);
  if (needsForce && hasCommand(byLaptop)) return [byLaptop];
  const rerun = run.status === 'failed' && run.ci ? rerunSteps(planning, run, run.ci) : [];
  // Whoever deployed one module by hand didn't ask for all of main.
  const isWhole = run.kind === 'deploy' || !takesLaptop(cluster);
  const what = `Retry with main, on ${cluster.id} alone`;
  const inCi =
    rerun.length || !isWhole ? rerun : clusterWorkflowSteps(planning, cluster, mainBranch(planning), { what });
  const caveat =
    needsForce && "It can't force helm, which skips an upgrade that it has already tried: then fix it on main.";
  const none = takesLaptop(cluster)
    ? []
    : [look(`We have no step for ${cluster.id}: no workflow deploys it, and we have no access to it.`)];
  return [
    inCi.map((one) => (one.line ? { ...one, purpose: sentences(one.purpose, caveat) } : one)),
    rerun.length ? [] : byLaptop,
    none,
  ];
}

/** A retry, or else back to the last good version, if a commit changed the module and helm or kubectl got to apply it. */
export function recoverySteps(
  planning: Planning,
  cluster: ClusterState,
  run: Run,
  { orBack }: { orBack: boolean },
): PlanStep[] {
  const attempt = attemptInQuestion(run);
  const back = attempt && orBack && !failedBeforeHelm(run) ? wayBack(planning, cluster, [attempt]) : null;
  const rollback = back && (hasCommand(back.byLaptop) ? back.byLaptop : back.byWorkflow);
  return eitherOf(...retryWays(planning, cluster, run), rollback ?? []);
}
