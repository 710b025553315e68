import { fitsName } from './catalogue';

/** A key of the clusters file. A cluster sets it under `clusterKey`, where that isn't the same as in `defaults`. */
export interface KeySource {
  key: string;
  clusterKey?: string;
}

/** The first group of a regular expression, in a file of the OSDC folder. */
export interface FileSource {
  file: string;
  pattern: string;
}

/** `image-lock` is the deploy's entry in the ConfigMap arc-runner-version-lock. */
export type VersionSource = KeySource | FileSource | 'image-lock';

/** Something whose version people talk about. */
export interface Component {
  name: string;
  label: string;
  /** The modules that deploy it; a closing `*` stands for any ending. */
  modules: string[];
  /** The first that names a version counts. */
  sources: VersionSource[];
}

export const hasLock = ({ sources }: Component): boolean => sources.includes('image-lock');

export const RUNNER_IMAGE_LABEL = 'Runner image';
export const ARC_CONTROLLER = 'arc';
const ARC_RUNNERS = 'arc-runners*';
const VERSION = `["']?(v?\\d[\\w.+-]*)`;

const underBase = (key: string): KeySource => ({ key, clusterKey: `base.${key}` });

/** The deploy scripts name a version to fall back on, after the key. */
const scriptDefault = (module: string, key: string): FileSource => ({
  file: `modules/${module}/deploy.sh`,
  pattern: `^[^#\\n]* ${key.replaceAll('.', '\\.')} ${VERSION}`,
});

/** The `--version` of the command that names a chart, whose lines may be continued. */
const chartVersion = (file: string, chart: string): FileSource => ({
  file,
  pattern: `^[^#\\n]*${chart}\\s(?:[^\\n]|(?<=\\\\\\r?)\\n)*?--version[ =]${VERSION}`,
});

export const BUILT_IN_COMPONENTS = [
  { name: 'eks', label: 'EKS', modules: ['base'], sources: [underBase('eks_version')] },
  { name: 'base-ami', label: 'Base AMI', modules: ['base'], sources: [underBase('base_node_ami_version')] },
  { name: 'harbor', label: 'Harbor chart', modules: ['base'], sources: [chartVersion('justfile', 'harbor/harbor')] },
  {
    name: 'karpenter',
    label: 'Karpenter',
    modules: ['karpenter'],
    sources: [{ file: 'modules/karpenter/deploy.sh', pattern: `^\\s*(?:export )?KARPENTER_VERSION=${VERSION}` }],
  },
  {
    name: 'arc',
    label: 'ARC chart',
    modules: [ARC_CONTROLLER],
    sources: [{ key: 'arc.chart_version' }, scriptDefault('arc', 'arc.chart_version')],
  },
  {
    name: 'arc',
    label: 'ARC chart',
    modules: [ARC_RUNNERS],
    sources: [{ key: 'arc.chart_version' }, scriptDefault('arc-runners', 'arc.chart_version')],
  },
  {
    name: 'runner-image',
    label: RUNNER_IMAGE_LABEL,
    modules: [ARC_RUNNERS],
    sources: [{ key: 'arc.runner_image_tag' }, 'image-lock'],
  },
  {
    name: 'runner-container-hooks',
    label: 'runner-container-hooks',
    modules: [ARC_CONTROLLER],
    sources: [{ file: 'modules/arc/kubernetes/hooks-warmer.yaml', pattern: `^\\s*HOOKS_VERSION=${VERSION}` }],
  },
  {
    name: 'keda',
    label: 'KEDA chart',
    modules: ['keda'],
    sources: [{ key: 'keda.chart_version' }, scriptDefault('keda', 'keda.chart_version')],
  },
  {
    name: 'kube-prometheus-stack',
    label: 'kube-prometheus-stack',
    modules: ['monitoring'],
    sources: [chartVersion('modules/monitoring/deploy.sh', '/kube-prometheus-stack')],
  },
  {
    name: 'alloy',
    label: 'Alloy chart',
    modules: ['monitoring'],
    sources: [{ key: 'alloy_chart_version' }, scriptDefault('monitoring', 'alloy_chart_version')],
  },
  {
    name: 'alloy',
    label: 'Alloy chart',
    modules: ['logging'],
    sources: [{ key: 'alloy_chart_version' }, scriptDefault('logging', 'alloy_chart_version')],
  },
] as const satisfies readonly Component[];

export type BuiltInComponent = (typeof BUILT_IN_COMPONENTS)[number]['name'];

/** What a module deploys. One from the configuration replaces the built-in one of its name. */
export function componentsOf(module: string, configured: readonly Component[]): Component[] {
  const builtIn = BUILT_IN_COMPONENTS.filter(({ name }) => !configured.some((other) => other.name === name));
  return [...builtIn, ...configured].filter(({ modules }) => modules.some((name) => fitsName(name, module)));
}
