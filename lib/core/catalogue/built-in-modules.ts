import { listedKey, runnerPlaceKey } from './derived-keys';
import type { HelmRelease, ModuleFacts, Wait } from './module-facts';

// These facts were read from pytorch/ci-infra at commit b1ce4a60.

const release = (name: string, timeoutSeconds: number): HelmRelease => ({ name, timeoutSeconds });
const mustWait = (what: string, timeoutSeconds: number): Wait => ({ what, timeoutSeconds, fatal: true });
const mayWait = (what: string, timeoutSeconds: number): Wait => ({ what, timeoutSeconds, fatal: false });
const python = (...names: string[]): string[] => names.map((name) => `scripts/python/${name}.py`);

const APPLY = 'scripts/kubectl-apply.sh';
const HELM = ['scripts/helm-upgrade.sh', 'scripts/yaml-diff.py'];
const NODE_POOL_KINDS = ['NodePool', 'EC2NodeClass'];
const NODE_POOL_TOOLS = [APPLY, ...python('instance_specs', 'nodepool_defs')];
const NODE_SIZING_TOOLS = [APPLY, ...python('instance_specs', 'analyze_node_utilization')];

/** Every deploy is handed these two; they are inputs of the modules that put them into what they apply. */
const IDENTITY = ['cluster_name', 'region'];
/** A module with a `terraform/` folder. */
const TERRAFORM = ['state_bucket', ...IDENTITY];
/** Nodes get a startup taint for each of these modules that the cluster has. */
const NODE_POOL_KEYS = ['node_compactor.enabled', ...IDENTITY, ...['hf-cache', 'cache-enforcer'].map(listedKey)];

function runners(name: string, releasePattern: string, paths: string[]): Partial<ModuleFacts> {
  return {
    namespaces: ['arc-runners', 'arc-systems'],
    helm: [{ pattern: releasePattern, timeoutSeconds: 300 }],
    waits: [mayWait('the listener pods in arc-systems to settle', 60)],
    paths: [
      ...paths,
      'modules/nodepools/defs/',
      ...HELM,
      APPLY,
      ...python('conditional_blocks', 'fleet_naming', 'nodepool_defs', 'runner_fleet_validator'),
    ],
    configKeys: [
      ...new Set(['arc.chart_version', 'arc.runner_image_tag', 'arc-runners', name]),
      ...['proactive_capacity_max', 'pause_runners', 'capacity_aware_age_threshold_seconds'],
      ...['region', runnerPlaceKey(name), ...['hf-cache', 'pypi-cache', 'bin-pack-scheduler'].map(listedKey)],
    ],
  };
}

/** A flavour brings its own definitions and borrows the generator of `arc-runners`. */
function furtherRunners(flavour: string, poolPaths: string[] = []): Partial<ModuleFacts> {
  const borrowed = ['deploy.sh', 'scripts/', 'templates/'].map((path) => `modules/arc-runners/${path}`);
  const name = `arc-runners-${flavour}`;
  return runners(name, `^arc-l-.*-${flavour}(-|$)`, [`modules/${name}/`, ...borrowed, ...poolPaths]);
}

/** Likewise, further node pools borrow the generator of `nodepools`. */
function furtherPools(name: string, ownPaths: string[] = ['']): Partial<ModuleFacts> {
  const tuning = [
    ...['gpu_disruption_budget', 'gpu_consolidate_after', 'cpu_disruption_budget', 'cpu_consolidate_after'],
    'baremetal_consolidate_after',
  ];
  return {
    namespaces: [],
    clusterKinds: NODE_POOL_KINDS,
    removedAfter: [`${name.replace('nodepools', 'arc-runners')}*`, name.replace('nodepools-', '')],
    paths: [
      ...ownPaths.map((path) => `modules/${name}/${path}`),
      ...['modules/nodepools/deploy.sh', 'modules/nodepools/scripts/', ...NODE_POOL_TOOLS],
    ],
    configKeys: [...tuning.map((key) => `nodepools.${key}`), ...NODE_POOL_KEYS, name],
  };
}

/** One workload, applied with kubectl and never waited for. */
function loneWorkload(name: string, namespace: string): Partial<ModuleFacts> {
  return {
    namespaces: [namespace],
    notAwaited: [name],
    paths: [`modules/${name}/`, APPLY],
    configKeys: [name.replaceAll('-', '_')],
  };
}

const MODULES: Record<string, Partial<ModuleFacts>> = {
  base: {
    namespaces: ['kube-system', 'harbor-system', 'osdc-system'],
    helm: [release('harbor', 900)],
    waits: [mustWait('the base nodes to be Ready', 600)],
    notAwaited: [
      ...['registry-mirror-config', 'image-cache-janitor', 'algif-mitigation', 'dirtyfrag-mitigation'],
      ...['node-performance-tuning', 'nvidia-device-plugin-daemonset', 'node-local-dns', 'node-compactor'],
    ],
    paths: [
      ...['base/', 'modules/eks/', 'justfile', 'scripts/helm-upgrade.sh', APPLY],
      ...python('configure_harbor_projects'),
    ],
    configKeys: [
      ...[...TERRAFORM, 'base', 'access_config', 'coredns', 'harbor', 'node_compactor', 'vpc_cidr'],
      ...['single_nat_gateway', 'base_node_count', 'base_node_instance_type'],
      ...['base_node_max_unavailable_percentage', 'base_node_ami_version', 'eks_version'],
    ],
  },
  karpenter: {
    namespaces: ['karpenter'],
    helm: [release('karpenter-crd', 300), release('karpenter', 600)],
    paths: ['modules/karpenter/', ...HELM],
    configKeys: [...TERRAFORM, 'karpenter'],
  },
  arc: {
    namespaces: ['arc-systems', 'arc-runners'],
    helm: [release('arc', 600)],
    needsHarbor: true,
    notAwaited: ['runner-hooks-warmer'],
    paths: ['modules/arc/', ...HELM],
    configKeys: ['arc'],
  },
  'arc-runners': runners('arc-runners', '^arc-(rel-)?l-', ['modules/arc-runners/']),
  'arc-runners-h100': furtherRunners('h100'),
  'arc-runners-b200': furtherRunners('b200'),
  nodepools: {
    namespaces: [],
    clusterKinds: NODE_POOL_KINDS,
    paths: ['modules/nodepools/', ...NODE_POOL_TOOLS],
    configKeys: ['nodepools', ...NODE_POOL_KEYS],
  },
  'nodepools-h100': furtherPools('nodepools-h100'),
  'nodepools-b200': furtherPools('nodepools-b200'),
  'nodepools-agent-sandbox': furtherPools('nodepools-agent-sandbox', ['deploy.sh', 'defs/']),
  'bin-pack-scheduler': loneWorkload('bin-pack-scheduler', 'kube-system'),
  'hf-cache': {
    namespaces: ['hf-cache'],
    namespaceKey: 'hf_cache.namespace',
    waits: [mayWait('each hf-cache-mount DaemonSet in turn', 300)],
    paths: ['modules/hf-cache/', 'base/kubernetes/node-taint-remover/lib/taint_remover.py', APPLY],
    configKeys: [...TERRAFORM, 'hf_cache'],
  },
  keda: {
    namespaces: ['keda'],
    helm: [release('keda', 300)],
    paths: ['modules/keda/', ...HELM],
    configKeys: ['keda'],
  },
  buildkit: {
    namespaces: ['buildkit'],
    clusterKinds: NODE_POOL_KINDS,
    waits: [mustWait('the Deployments buildkitd-arm64 and buildkitd-amd64 in turn', 900)],
    notAwaited: ['buildkitd-lb'],
    paths: ['modules/buildkit/', ...NODE_SIZING_TOOLS],
    configKeys: ['buildkit', 'cluster_name'],
  },
  'agent-sandbox': {
    namespaces: ['ai-sandbox'],
    waits: [mustWait('the Deployment sigv4-proxy', 300), mustWait('the Deployment sandbox-dispatcher', 600)],
    needsHarbor: true,
    paths: ['modules/agent-sandbox/', APPLY],
    configKeys: [...TERRAFORM, 'agent_sandbox'],
  },
  'zombie-cleanup': { ...loneWorkload('zombie-cleanup', 'arc-runners'), needsHarbor: true },
  'harbor-cache-recovery': { ...loneWorkload('harbor-cache-recovery', 'harbor-system'), needsHarbor: true },
  monitoring: {
    namespaces: ['monitoring'],
    namespaceKey: 'monitoring.namespace',
    helm: [release('kube-prometheus-stack', 600), release('prometheus-pushgateway', 120), release('alloy', 300)],
    waits: [mustWait('the Deployment alloy, which every deploy restarts', 180)],
    notAwaited: ['dcgm-exporter'],
    paths: ['modules/monitoring/', ...HELM, APPLY],
    configKeys: ['monitoring', 'alloy_chart_version', 'cluster_name'],
  },
  logging: {
    namespaces: ['logging'],
    namespaceKey: 'logging.namespace',
    helm: [release('alloy-logging', 600), release('alloy-events', 600)],
    paths: ['modules/logging/', ...HELM, APPLY],
    configKeys: ['logging', 'alloy_chart_version', 'cluster_name'],
  },
  'pypi-cache': {
    namespaces: ['pypi-cache'],
    namespaceKey: 'pypi_cache.namespace',
    waits: [
      mayWait('each pypi-cache Deployment', 300),
      mayWait('the Deployment pypi-wants-collector', 120),
      mayWait('the Deployment pypi-wheel-syncer', 120),
    ],
    paths: ['modules/pypi-cache/', ...NODE_SIZING_TOOLS],
    configKeys: [...TERRAFORM, 'pypi_cache'],
  },
  'cache-enforcer': {
    namespaces: ['kube-system'],
    notAwaited: ['cache-enforcer'],
    paths: ['modules/cache-enforcer/'],
    configKeys: [],
  },
};

export const BUILT_IN_MODULES: ReadonlyMap<string, Partial<ModuleFacts>> = new Map(Object.entries(MODULES));

/** The inputs of a runner or node pool module that isn't listed here: all of them run their family's generator. */
export function familyInputs(name: string): Partial<Pick<ModuleFacts, 'paths' | 'configKeys'>> {
  const [, family, flavour] = /^(arc-runners|nodepools)-(.+)$/.exec(name) ?? [];
  if (flavour === undefined) return {};
  const { paths = [], configKeys = [] } =
    family === 'nodepools' ? furtherPools(name) : furtherRunners(flavour, [`modules/nodepools-${flavour}/defs/`]);
  return { paths, configKeys: [...configKeys, name.replaceAll('-', '_')] };
}
