import { groupBy } from '@/lib/domain/sorted';
import type { Cause, Tally } from './diagnosis';
import { tallied } from './groups';
import { jobCause, supersededJobs } from './jobs';
import { type Job, type Look, type Owner, type Pod, type Workload, keyOf, sawAll } from './look';
import { type Belongs, controllerOf } from './ownership';
import { podFindings } from './pod-causes';
import { progressOf, workloadState } from './rollouts';
import type { Surroundings } from './symptoms';
import type { Target } from './target';
import { isNoise, summariseWarnings } from './warnings';

export interface Findings {
  pods: Pod[];
  workloads: Workload[];
  jobs: Job[];
  causes: Cause[];
  underWay: string[];
  warnings: Tally[];
  noise: Tally[];
}

function controllerKey(namespace: string, owner: Owner | null): string {
  return owner ? keyOf(namespace, controllerOf(owner)) : '';
}

/** What the pods, workloads, jobs and events that `belongs` picks have to say. */
export function findingsIn(look: Look, target: Target, around: Surroundings, belongs: Belongs): Findings {
  const superseded = supersededJobs(look.jobs);
  const pods = look.pods.filter((pod) => belongs(pod) && !superseded.has(controllerKey(pod.namespace, pod.owner)));
  const workloads = look.workloads.filter(belongs);
  const jobs = look.jobs.filter(belongs);
  const { causes, noise, accountedFor } = podFindings(pods, look, around);
  const podCauses = groupBy(causes, ({ namespace, object }) => `${namespace}/${object}`);
  const podsOf = groupBy(pods, ({ namespace, owner }) => controllerKey(namespace, owner));
  const warningsOf = groupBy(look.warnings, ({ namespace, about }) => controllerKey(namespace, about));

  const underWay: string[] = [];
  for (const workload of workloads) {
    const key = keyOf(workload.namespace, workload);
    const explained = podCauses.get(key);
    // A rollout that waits on broken pods isn't slow: the pods are the cause, and its progress is their evidence.
    for (const { evidence } of explained ?? [])
      evidence.push(`${workload.kind} ${workload.name}: ${progressOf(workload)}.`);
    if (explained?.some(({ kind }) => kind !== 'out-of-memory') || (explained && workload.updated >= workload.desired))
      continue;
    const sawItsPods = sawAll(look, 'pods', workload.namespace) && !look.skimmed.includes(workload.namespace);
    const own = sawItsPods ? (podsOf.get(key) ?? []) : null;
    const state = workloadState(workload, {
      target,
      now: look.takenAt,
      pods: own,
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
  const known = new Map(look.pods.map((pod) => [keyOf(pod.namespace, { kind: 'Pod', name: pod.name }), pod]));
  const others = look.warnings.filter((warning) => {
    const { namespace, about, count } = warning;
    const key = controllerKey(namespace, about);
    const pod = known.get(key);
    if (!belongs(pod ?? { namespace, name: about.name, owner: about, labels: new Map() })) return false;
    const over = about.kind === 'Pod' && (pod ? pod.ready : sawAll(look, 'pods', namespace));
    if (isNoise(warning)) noise.push({ what: warning.reason, count });
    else if (over && !told.has(key))
      noise.push({ what: 'warnings about pods that have since recovered or gone', count });
    else return !told.has(key);
    return false;
  });
  return { pods, workloads, jobs, causes, underWay, warnings: summariseWarnings(others), noise: tallied(noise) };
}
