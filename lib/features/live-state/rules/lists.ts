import { BASE } from '@/lib/core/audit-log/event';
import { ARC_CONTROLLER } from '@/lib/core/catalogue/components';
import { groupBy } from '@/lib/core/collections/lists';
import { listed } from '@/lib/core/text/words';
import { CONTROLLER_NAMESPACE, RUNNERS_NAMESPACE } from '@/lib/core/workloads/arc';
import type { Tenants } from '@/lib/core/workloads/ownership';
import { ownKindsOf } from '@/lib/core/workloads/plan';
import { KINDS, type List, type Resource } from '@/lib/core/workloads/resource';
import type { Listing } from '@/lib/core/workloads/snapshot';
import { helmNamespaceOf } from '@/lib/core/workloads/target';

export const WORKLOADS: Resource[] = ['deployments.apps', 'daemonsets.apps', 'statefulsets.apps'];
export const POOLS: Resource[] = ['nodepools.karpenter.sh', 'ec2nodeclasses.karpenter.k8s.aws'];
export const RUNNER_SETS: Resource = 'autoscalingrunnersets.actions.github.com';
export const LISTENERS: Resource = 'autoscalinglisteners.actions.github.com';
export const RUNNERS: Resource[] = [RUNNER_SETS, LISTENERS, 'pods'];
export const DEPLOYED: Resource[] = [...WORKLOADS, ...POOLS, RUNNER_SETS];

export function resourceOf({ kind }: { kind: string }): Resource[] {
  return DEPLOYED.filter((resource) => KINDS[resource] === kind);
}

/** The small kinds: never all pods, and no nodes. */
export function listsFor(modules: readonly string[] | null, tenants: Tenants, { helm }: { helm: boolean }): List[] {
  const has = (module: string): boolean => module === BASE || (modules?.includes(module) ?? true);
  const releases = [...tenants].flatMap(([module, facts]) => (has(module) && helmNamespaceOf({ module, facts })) || []);
  const ofListeners: Resource[] =
    has(ARC_CONTROLLER) || releases.includes(RUNNERS_NAMESPACE) ? [LISTENERS, 'pods'] : [];
  const own = new Set([...tenants.keys()].filter(has).flatMap((module) => ownKindsOf(module, modules)));
  return [
    ...[...WORKLOADS, ...POOLS, ...own].map((resource) => ({ resource, namespace: null })),
    { resource: RUNNER_SETS, namespace: RUNNERS_NAMESPACE },
    ...ofListeners.map((resource) => ({ resource, namespace: CONTROLLER_NAMESPACE })),
    ...[...new Set(helm ? releases : [])].map((namespace): List => ({ resource: 'secrets', namespace })),
  ];
}

const WORDS = new Map<string, string>([
  ...WORKLOADS.map((resource) => [resource, `${KINDS[resource]}s`] as const),
  ...POOLS.map((resource) => [resource, 'node pools'] as const),
  ['cronjobs.batch', 'CronJobs'],
  ['scaledobjects.keda.sh', 'ScaledObjects'],
  [RUNNER_SETS, 'runner sets'],
  [LISTENERS, 'listeners'],
  ['pods', 'listener pods'],
  ['secrets', "helm's revisions"],
]);

export function listsInWords(listings: readonly Listing[]): string {
  return listed([...new Set(listings.map(({ resource }) => WORDS.get(resource) ?? resource))]);
}

/** There is one sentence for each reason why lists couldn't be read. */
export function gapSentences(listings: readonly Listing[]): string[] {
  const gaps = listings.filter(({ gap }) => gap);
  return [...groupBy(gaps, ({ gap }) => gap?.why)].map(([why, group]) => {
    if (why === 'forbidden') return `The role doesn't allow reading ${listsInWords(group)}.`;
    if (why === 'not-served') return `The cluster doesn't have the kinds for ${listsInWords(group)}.`;
    return `Reading ${listsInWords(group)} failed: ${group[0].gap?.detail}`;
  });
}

/** What couldn't be read, in one line; null when all was. */
export function gapsInWords(listings: readonly Listing[]): string | null {
  if (listings.every(({ gap }) => gap?.why === 'forbidden')) return "The role doesn't allow reading workloads.";
  return gapSentences(listings).join(' ') || null;
}
