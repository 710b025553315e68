import { groupBy } from '@/lib/core/collections/lists';
import { formatUtc, type Seconds } from '@/lib/core/time/time';
import { type Cause, cause, type Tally } from '@/lib/core/workloads/diagnosis';
import type { ModuleVerdict } from '@/lib/core/workloads/module-health';
import {
  controllerOf,
  type CronJob,
  type Job,
  keyOf,
  type NodePool,
  type Owner,
  type Pod,
  type RunnerSet,
  type Workload,
} from '@/lib/core/workloads/objects';
import { sawAll, type WorkloadSnapshot } from '@/lib/core/workloads/snapshot';
import type { Target } from '@/lib/core/workloads/target';
import type { Belongs } from './belongs';
import { greatest, tallied } from './groups';
import { judgeLook } from './judge-look';
import { podFindings } from './pod-causes';
import { newestStartOf, progressOf, workloadState } from './rollouts';
import type { Surroundings } from './symptoms';
import { isNoise, summariseWarnings } from './warnings';

/** Failed tries say nothing once their Job has completed, nor a CronJob's old Jobs once a later one has finished. */
export function supersededJobs(jobs: readonly Job[]): Set<string> {
  const series = groupBy(jobs, (job) => keyOf(job.namespace, job.owner ?? { kind: 'Job', name: job.name }));
  const superseded = [...series.values()].flatMap((group) => {
    const last = greatest(group, ({ outcome, createdAt }) => (outcome === 'active' ? 0 : createdAt));
    return group.filter((job) => job.outcome === 'complete' || (job !== last && job.outcome === 'failed'));
  });
  return new Set(superseded.map(({ namespace, name }) => keyOf(namespace, { kind: 'Job', name })));
}

export function jobCause({ name, namespace, owner, createdAt, message }: Job): Cause {
  return cause({
    kind: 'job-failed',
    object: `Job/${name}`,
    namespace,
    summary: owner?.kind === 'CronJob' ? `The last run of ${owner.name} failed.` : `The Job ${name} failed.`,
    evidence: [`It began at ${formatUtc(createdAt)}.`],
    message: message || null,
  });
}

export interface Findings {
  pods: Pod[];
  workloads: Workload[];
  jobs: Job[];
  cronJobs: CronJob[];
  runnerSets: RunnerSet[];
  pools: NodePool[];
  /** The verdict that the cell has from the same objects. */
  judged: ModuleVerdict;
  causes: Cause[];
  underWay: string[];
  warnings: Tally[];
  noise: Tally[];
}

function controllerKey(namespace: string, owner: Owner | null): string {
  return owner ? keyOf(namespace, controllerOf(owner)) : '';
}

/** When its spec was last changed, or helm began what it is doing: a rollout can't have been quiet for longer. */
function changedAt({ managers, createdAt, release }: Workload, { revisions }: WorkloadSnapshot): Seconds {
  const writes = managers.filter(({ specFields, at }) => specFields.length > 0 && (at ?? 0) > (createdAt ?? 0) + 1);
  const upgrades = revisions.filter((each) => each.release === release && each.status.startsWith('pending-'));
  return Math.max(0, ...[...writes, ...upgrades].map(({ at }) => at ?? 0));
}

/** What the pods, workloads, jobs and events that `belongs` picks have to say. */
export function findingsIn(
  snapshot: WorkloadSnapshot,
  target: Target,
  around: Surroundings,
  belongs: Belongs,
): Findings {
  const superseded = supersededJobs(snapshot.jobs);
  const pods = snapshot.pods.filter((pod) => belongs(pod) && !superseded.has(controllerKey(pod.namespace, pod.owner)));
  const workloads = snapshot.workloads.filter(belongs);
  const jobs = snapshot.jobs.filter(belongs);
  const { causes, underWay, noise, accountedFor } = podFindings(pods, snapshot, around);
  const podCauses = groupBy(causes, ({ namespace, object }) => `${namespace}/${object}`);
  const podsOf = groupBy(pods, ({ namespace, owner }) => controllerKey(namespace, owner));
  const warningsOf = groupBy(snapshot.warnings, ({ namespace, about }) => controllerKey(namespace, about));

  const ownPodsOf = (workload: Workload): Pod[] | null =>
    sawAll(snapshot, 'pods', workload.namespace) && !snapshot.skimmed.includes(workload.namespace)
      ? (podsOf.get(keyOf(workload.namespace, workload)) ?? [])
      : null;
  const stepped = workloads.map((workload) => {
    const newest = newestStartOf(ownPodsOf(workload));
    const begun = target.attempt?.status === 'running' ? target.attempt.startedAt : 0;
    return { ...workload, steppedAt: newest && Math.max(newest, changedAt(workload, snapshot), begun) };
  });
  const judged = judgeLook(stepped, snapshot, target, belongs);

  for (const part of judged.parts) {
    const workload = stepped.find((each) => each === part.object);
    if (!workload) continue;
    const key = keyOf(workload.namespace, workload);
    const explained = podCauses.get(key);
    // A rollout that waits on broken pods isn't slow: the pods are the cause, and its progress is their evidence.
    for (const { evidence } of explained ?? [])
      evidence.push(`${workload.kind} ${workload.name}: ${progressOf(workload)}.`);
    if (explained?.some(({ kind }) => kind !== 'out-of-memory') || (explained && workload.updated >= workload.desired))
      continue;
    const state = workloadState(workload, part, {
      target,
      now: snapshot.takenAt,
      pods: ownPodsOf(workload),
      nodes: around.nodes,
      changedAt: changedAt(workload, snapshot),
      warnings: warningsOf.get(key) ?? [],
    });
    if (typeof state === 'string') underWay.push(state);
    else if (state) causes.push(state);
  }
  for (const job of jobs) {
    const key = keyOf(job.namespace, { kind: 'Job', name: job.name });
    if (job.outcome === 'failed' && !superseded.has(key) && !podCauses.has(key)) causes.push(jobCause(job));
  }

  const told = new Set([
    ...accountedFor.map(({ namespace, name }) => keyOf(namespace, { kind: 'Pod', name })),
    ...causes.map(({ namespace, object }) => `${namespace}/${object}`),
  ]);
  const known = new Map(snapshot.pods.map((pod) => [keyOf(pod.namespace, { kind: 'Pod', name: pod.name }), pod]));
  const others = snapshot.warnings.filter((warning) => {
    const { namespace, about, count } = warning;
    const key = controllerKey(namespace, about);
    const pod = known.get(key);
    if (!belongs(pod ?? { namespace, name: about.name, owner: about, labels: new Map() })) return false;
    const over = about.kind === 'Pod' && (pod ? pod.ready : sawAll(snapshot, 'pods', namespace));
    if (isNoise(warning)) noise.push({ what: warning.reason, count });
    else if (over && !told.has(key))
      noise.push({ what: 'warnings about pods that have since recovered or gone', count });
    else return !told.has(key);
    return false;
  });
  const [runnerSets, pools] = [snapshot.runnerSets.filter(belongs), snapshot.pools.filter(belongs)];
  return {
    pods,
    workloads,
    jobs,
    cronJobs: snapshot.cronJobs.filter(belongs),
    judged,
    runnerSets,
    pools,
    causes,
    underWay,
    warnings: summariseWarnings(others),
    noise: tallied(noise),
  };
}
