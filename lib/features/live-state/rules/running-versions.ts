import { BASE } from '@/lib/core/audit-log/event';
import type { BuiltInComponent } from '@/lib/core/catalogue/components';
import { CONTROLLER_CHART } from '@/lib/core/live-state/arc-findings';
import type { Deployed } from '@/lib/core/live-state/objects';
import type { RunningVersion } from '@/lib/core/live-state/summary';
import type { WatchedCluster } from './watched-cluster';

/** By the name in a chart's label. Harbor's label holds no version, and a subchart's is its own. */
const COMPONENTS = new Map<string, BuiltInComponent>([
  ['karpenter', 'karpenter'],
  [CONTROLLER_CHART, 'arc'],
  ['gha-rs', 'arc'],
  ['keda', 'keda'],
  ['alloy', 'alloy'],
  ['kube-prometheus-stack', 'kube-prometheus-stack'],
]);

/** The label is NAME-VERSION, where both may hold dashes, and `_` stands for the `+` that a label can't hold. */
function chartVersion({ chart }: Deployed): Omit<RunningVersion, 'module'>[] {
  const [, name = '', version = ''] = /^(.+?)-(v?\d+\.\d+.*)$/.exec(chart ?? '') ?? [];
  const component = COMPONENTS.get(name);
  return component ? [{ component, version: version.replace('_', '+') }] : [];
}

/** The image is REPOSITORY:TAG, and pinned by `@DIGEST` when the deploy resolved it. */
function runnerImage(object: Deployed): Omit<RunningVersion, 'module'>[] {
  if (object.kind !== 'AutoscalingRunnerSet') return [];
  const image = object.images.find(({ container }) => container === 'runner')?.image ?? '';
  const version = /:([^:/]+)$/.exec(image.replace(/@.*/, ''))?.[1];
  return version ? [{ component: 'runner-image', version }] : [];
}

export function runningVersions({ placed }: WatchedCluster, serverVersion: string | null): RunningVersion[] {
  const all = [
    ...(serverVersion ? [{ module: BASE, component: 'eks', version: serverVersion }] : []),
    ...placed.flatMap(({ object, module }) =>
      [...chartVersion(object), ...runnerImage(object)].map((running) => ({ module, ...running })),
    ),
  ];
  return [...new Map(all.map((running) => [JSON.stringify(running), running])).values()];
}
