import { BASE } from '@/lib/domain/event';
import { dependsOnHarbor } from './harbor';
import type { Look } from './look';
import { HARBOR_NAMESPACE, type Target, helmNamespaceOf } from './target';

/** As RBAC names them. Diagnosis needs the verb `list` on these, and nothing else. */
export type Resource =
  | 'pods'
  | 'events'
  | 'deployments.apps'
  | 'daemonsets.apps'
  | 'statefulsets.apps'
  | 'jobs.batch'
  | 'secrets'
  | 'nodes'
  | 'nodepools.karpenter.sh'
  | 'ec2nodeclasses.karpenter.k8s.aws';

export interface List {
  resource: Resource;
  namespace: string | null;
}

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

export function firstLists(target: Target, { helm }: { helm: boolean }): List[] {
  const { namespaces, clusterKinds } = target.facts;
  const helmNamespace = helm ? helmNamespaceOf(target) : null;
  return [
    ...namespaces.flatMap((namespace) => OF_A_NAMESPACE.map((resource) => ({ resource, namespace }))),
    ...(helmNamespace ? [{ resource: 'secrets' as const, namespace: helmNamespace }] : []),
    ...clusterKinds
      .flatMap((kind) => OF_CLUSTER_KINDS.get(kind) ?? [])
      .map((resource) => ({ resource, namespace: null })),
  ];
}

/** What is only worth asking for after the first lists: a cluster's nodes can outweigh all the rest. */
export function furtherLists(target: Target, look: Look): List[] {
  const inTrouble = look.pods.some(
    ({ ready, phase, containers }) => (!ready && phase !== 'Failed') || containers.some(({ lastExit }) => lastExit),
  );
  const harbor = dependsOnHarbor(target, look) && !target.facts.namespaces.includes(HARBOR_NAMESPACE);
  return [
    ...(inTrouble || target.module === BASE ? [{ resource: 'nodes' as const, namespace: null }] : []),
    ...(harbor ? OF_HARBOR.map((resource) => ({ resource, namespace: HARBOR_NAMESPACE })) : []),
  ];
}
