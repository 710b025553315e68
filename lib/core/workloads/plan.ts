import { BASE } from '@/lib/core/audit-log/event';
import { MINUTE } from '@/lib/core/time/time';
import { arcRoleOf, CONTROLLER_NAMESPACE, RUNNERS_NAMESPACE } from './arc';
import type { Pod } from './objects';
import type { List, Resource } from './resource';
import type { WorkloadSnapshot } from './snapshot';
import { HARBOR_NAMESPACE, helmNamespaceOf, type Target } from './target';

const OF_HARBOR: Resource[] = ['pods', 'deployments.apps', 'statefulsets.apps'];
const OF_A_NAMESPACE: Resource[] = [
  'pods',
  'events',
  'deployments.apps',
  'daemonsets.apps',
  'statefulsets.apps',
  'jobs.batch',
];
const OF_CLUSTER_KINDS = new Map<string, Resource>([
  ['NodePool', 'nodepools.karpenter.sh'],
  ['EC2NodeClass', 'ec2nodeclasses.karpenter.k8s.aws'],
]);

const OF_RUNNER_SETS: List[] = [
  { resource: 'autoscalingrunnersets.actions.github.com', namespace: RUNNERS_NAMESPACE },
  { resource: 'autoscalinglisteners.actions.github.com', namespace: CONTROLLER_NAMESPACE },
];

const SCHEDULED_MODULES = ['zombie-cleanup', 'harbor-cache-recovery'];

/** The kinds that only this module installs, so that a role which lacks one costs no other module its verdict. */
export function ownKindsOf(module: string, modules: readonly string[] | null): Resource[] {
  if (SCHEDULED_MODULES.includes(module)) return ['cronjobs.batch'];
  return module === 'buildkit' && modules?.includes('keda') ? ['scaledobjects.keda.sh'] : [];
}

export const NOMINATED = 'Nominated';
/** How long a new node may take to come up. */
export const NODE_WAIT = 10 * MINUTE;
/** Where the events of a NodeClaim go, which has no namespace of its own. */
const CLUSTER_EVENTS = 'default';

export const PULL_FAILURES = [
  'ImagePullBackOff',
  'ErrImagePull',
  'InvalidImageName',
  'ErrImageNeverPull',
  'ImageInspectError',
];

/** Every pull goes through Harbor's cache, so a failed pull makes it a suspect for any module. */
export function dependsOnHarbor({ facts }: Target, snapshot: WorkloadSnapshot): boolean {
  if (facts.needsHarbor) return true;
  if (facts.namespaces.includes(HARBOR_NAMESPACE)) return false;
  return snapshot.pods.some(({ containers }) =>
    containers.some(({ waiting }) => PULL_FAILURES.includes(waiting?.reason ?? '')),
  );
}

/** Each of its helm releases is one runner set. */
export function hasRunnerSets(target: Target): boolean {
  return helmNamespaceOf(target) === RUNNERS_NAMESPACE;
}

export function firstLists(target: Target, { helm }: { helm: boolean }): List[] {
  const { namespaces, clusterKinds } = target.facts;
  const helmNamespace = helm ? helmNamespaceOf(target) : null;
  const resources = [...OF_A_NAMESPACE, ...ownKindsOf(target.module, target.cluster.modules)];
  return [
    ...namespaces.flatMap((namespace) => resources.map((resource) => ({ resource, namespace }))),
    ...(helmNamespace ? [{ resource: 'secrets' as const, namespace: helmNamespace }] : []),
    ...(helmNamespaceOf(target) === CONTROLLER_NAMESPACE || hasRunnerSets(target) ? OF_RUNNER_SETS : []),
    ...clusterKinds
      .flatMap((kind) => OF_CLUSTER_KINDS.get(kind) ?? [])
      .map((resource) => ({ resource, namespace: null })),
  ];
}

/** What Karpenter says of the pods that have no node. A busy cluster always has young runners that wait for one. */
function karpenterLists({ pods, takenAt }: WorkloadSnapshot): List[] {
  const isOverdue = ({ startedAt }: Pod): boolean => takenAt - startedAt >= NODE_WAIT;
  const waiting = pods.filter((pod) => {
    if (pod.node !== null || pod.phase !== 'Pending') return false;
    const role = arcRoleOf(pod);
    return role === 'runner' ? isOverdue(pod) : role === null || role === 'listener';
  });
  const namespaces = [...new Set(waiting.map(({ namespace }) => namespace))];
  return [
    ...namespaces.map((namespace): List => ({ resource: 'events', namespace, reason: NOMINATED })),
    ...(waiting.some(isOverdue) ? [{ resource: 'events' as const, namespace: CLUSTER_EVENTS }] : []),
  ];
}

/** What is only worth asking for after the first lists: a cluster's nodes can outweigh all the rest. */
export function furtherLists(target: Target, snapshot: WorkloadSnapshot): List[] {
  const inTrouble = snapshot.pods.some(
    ({ ready, phase, containers }) => (!ready && phase !== 'Failed') || containers.some(({ lastExit }) => lastExit),
  );
  const harbor = dependsOnHarbor(target, snapshot) && !target.facts.namespaces.includes(HARBOR_NAMESPACE);
  return [
    ...(inTrouble || target.module === BASE ? [{ resource: 'nodes' as const, namespace: null }] : []),
    ...karpenterLists(snapshot),
    ...(harbor ? OF_HARBOR.map((resource) => ({ resource, namespace: HARBOR_NAMESPACE })) : []),
  ];
}
