import { type Group, groupBy } from '@/lib/core/collections/lists';
import { counted } from '@/lib/core/text/words';
import { arcRoleOf } from '@/lib/core/workloads/arc';
import { type Cause, cause, type Example, type Tally } from '@/lib/core/workloads/diagnosis';
import { controllerOf, keyOf, type Owner, type Pod } from '@/lib/core/workloads/objects';
import { NODE_WAIT } from '@/lib/core/workloads/plan';
import { sawAll, type WorkloadSnapshot } from '@/lib/core/workloads/snapshot';
import type { Target } from '@/lib/core/workloads/target';
import { repeatedlyEvicted } from './evictions';
import { explainSymptom } from './explain-symptom';
import { greatest } from './groups';
import { karpenterWordIn } from './karpenter-events';
import { awaitsNode, type Surroundings, type Symptom, symptomOf } from './symptoms';

const MANY_PODS = ['Deployment', 'DaemonSet', 'StatefulSet', 'Job'];

/** The workload that a pod is one of. A listener or a runner has an owner to itself, which groups nothing. */
function workloadOf({ owner }: Pod): Owner | null {
  const controller = owner && controllerOf(owner);
  return controller && MANY_PODS.includes(controller.kind) ? controller : null;
}

function familyOf(pod: Pod): string {
  const workload = workloadOf(pod);
  if (workload) return `${workload.kind}/${workload.name}`;
  const app = pod.labels.get('app.kubernetes.io/name') ?? pod.labels.get('app');
  return `${arcRoleOf(pod) ?? app ?? pod.containers.at(-1)?.name ?? pod.name} pods`;
}

function groupKey({ kind, pod }: Symptom): string {
  const selector = kind === 'unschedulable' ? [...pod.nodeSelector].join() : '';
  return [kind, pod.namespace, familyOf(pod), selector].join('\n');
}

function exampleOf({ pod, container }: Symptom, around: Surroundings): Example {
  const restarted = Boolean(container && (container.lastExit || container.restarts > 0));
  return {
    pod: pod.name,
    container: container?.name ?? null,
    node: pod.node,
    os: pod.os ?? pod.nodeSelector.get('kubernetes.io/os') ?? around.nodes?.get(pod.node ?? '')?.os ?? null,
    restarted,
    started:
      restarted ||
      Boolean(
        container && (!container.waiting || container.waiting.reason === 'CrashLoopBackOff') && pod.phase !== 'Pending',
      ),
  };
}

function whoIn(group: Group<Symptom>): string {
  const [{ pod }] = group;
  const workload = workloadOf(pod);
  if (workload) return `${counted(group.length, 'pod')} of ${workload.name}`;
  return group.length === 1 ? `Pod ${pod.name}` : `${group.length.toLocaleString('en-US')} ${familyOf(pod)}`;
}

/** One nomination speaks for young pods that are alike, unless Karpenter has refused one of them. */
function isAwaitingNodes(group: Group<Symptom>, around: Surroundings): boolean {
  const isUnanswered = ({ pod }: Symptom): boolean =>
    around.now - pod.startedAt < NODE_WAIT && !karpenterWordIn(around.eventsOf(pod));
  const awaiting = ({ pod }: Symptom): boolean => awaitsNode(pod, around);
  return group.some(awaiting) && group.every((each) => awaiting(each) || isUnanswered(each));
}

function causeOf(group: Group<Symptom>, snapshot: WorkloadSnapshot, around: Surroundings): Cause {
  // Karpenter's events are rate-limited, so only some of a group's pods have one.
  const shown = greatest(
    group,
    ({ container, pod }) =>
      container?.restarts ?? Number(karpenterWordIn(around.eventsOf(pod))?.reason === 'FailedScheduling'),
  );
  const { kind, pod } = shown;
  const { says, evidence = [], ...rest } = explainSymptom(group, shown, snapshot, around.eventsOf(pod));
  const alone = !workloadOf(pod) && group.length === 1;
  const nodes = new Set(group.map((each) => each.pod.node));
  const oneNode = group.length > 1 && nodes.size === 1 && pod.node ? [`All are on the node ${pod.node}.`] : [];
  return cause({
    kind,
    object: alone ? `Pod/${pod.name}` : familyOf(pod),
    namespace: pod.namespace,
    summary: `${whoIn(group)} ${says}.`,
    count: group.length,
    evidence: [...evidence, ...oneNode],
    example: exampleOf(shown, around),
    ...rest,
  });
}

export function surroundingsOf(snapshot: WorkloadSnapshot, { attempt }: Target): Surroundings {
  const events = groupBy([...snapshot.nominations, ...snapshot.warnings], ({ namespace, about }) =>
    keyOf(namespace, about),
  );
  return {
    now: snapshot.takenAt,
    since: attempt?.startedAt ?? null,
    nodes: sawAll(snapshot, 'nodes', null) ? new Map(snapshot.nodes.map((node) => [node.name, node])) : null,
    eventsOf: ({ namespace, name }) => events.get(keyOf(namespace, { kind: 'Pod', name })) ?? [],
  };
}

export interface PodFindings {
  causes: Cause[];
  underWay: string[];
  noise: Tally[];
  /** The pods that a cause or the noise accounts for. */
  accountedFor: Pod[];
}

/** One cause for each kind of trouble and each owner, however many pods show it. */
export function podFindings(pods: readonly Pod[], snapshot: WorkloadSnapshot, around: Surroundings): PodFindings {
  const symptoms: Symptom[] = [];
  const noise: Tally[] = [];
  const accountedFor: Pod[] = [];
  const evicted = repeatedlyEvicted(pods, around.now);
  for (const pod of pods) {
    const found = evicted.has(pod) ? { kind: 'evicted' as const, pod, container: null } : symptomOf(pod, around);
    if (found === null) continue;
    accountedFor.push(pod);
    if (typeof found === 'string') noise.push({ what: found, count: 1 });
    else symptoms.push(found);
  }
  const causes: Cause[] = [];
  const underWay: string[] = [];
  for (const group of groupBy(symptoms, groupKey).values()) {
    if (!isAwaitingNodes(group, around)) causes.push(causeOf(group, snapshot, around));
    else underWay.push(`A node is on its way for ${whoIn(group)}: Karpenter is making it.`);
  }
  return { causes, underWay, noise, accountedFor };
}
