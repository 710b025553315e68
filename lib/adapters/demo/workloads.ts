import { SnapshotBuilder } from '@/lib/adapters/workloads/snapshot-builder';
import { BASE } from '@/lib/core/audit-log/event';
import { type Attempt, timeOf } from '@/lib/core/audit-log/run';
import { DAY, MINUTE, type Seconds } from '@/lib/core/time/time';
import { firstLists, furtherLists } from '@/lib/core/workloads/plan';
import { KINDS, type List } from '@/lib/core/workloads/resource';
import type { WorkloadSnapshot } from '@/lib/core/workloads/snapshot';
import { HARBOR_NAMESPACE, helmNamespaceOf, type Target } from '@/lib/core/workloads/target';
import { scaleSet } from './arc-objects';
import { CAST } from './clusters';
import { type DemoCause, FAILURE_CAUSES } from './failure-causes';
import {
  helmRevision,
  karpenterObject,
  type KubeObject,
  lastExit,
  node,
  pod,
  type PodSketch,
  times,
  waiting,
  warning,
  workload,
} from './kube-objects';
import { hashOf } from './random';

/** The look that a cluster holding these objects would give. */
export function snapshotOfObjects(objects: readonly KubeObject[], target: Target, now: Seconds): WorkloadSnapshot {
  const builder = new SnapshotBuilder(now);
  const answer = (list: List): void => {
    const asked = ({ kind, metadata, type, reason }: KubeObject): boolean =>
      kind === KINDS[list.resource] &&
      (metadata.namespace ?? null) === list.namespace &&
      (kind !== 'Event' || (list.reason ? reason === list.reason : type === 'Warning'));
    builder.add(list, objects.filter(asked));
    builder.ended(list, null);
  };
  firstLists(target, { helm: true }).forEach(answer);
  furtherLists(target, builder.snapshot).forEach(answer);
  return builder.finish();
}

interface Stage {
  namespace: string;
  /** Of the module's release, and of its one workload. */
  name: string;
  attempt: Pick<Attempt, 'startedAt' | 'commit'>;
  now: Seconds;
  timeout: number;
}

const nodeName = (index: number): string => `ip-10-4-${16 + (index % 200)}-${31 + ((index * 37) % 200)}.ec2.internal`;

const NODES = times(187, (index) => {
  const role = index < 6 ? 'base-infrastructure' : 'runner';
  const labels = { 'kubernetes.io/os': 'linux', role, ...(index >= 6 && { 'karpenter.sh/nodepool': 'runners' }) };
  return node(nodeName(index), index >= 183 ? { ...labels, disk: 'nvme' } : labels);
});

/** A Deployment of three pods, the first `sick` of them in trouble. */
function deployment({ namespace, name, attempt }: Stage, sick = 0, trouble: Partial<PodSketch> = {}): KubeObject[] {
  const hash = hashOf(name, attempt.commit);
  const owner = `ReplicaSet/${name}-${hash.slice(0, 9)}`;
  const pods = times(3, (index) =>
    pod(namespace, `${name}-${hash.slice(0, 9)}-${hashOf(hash, index).slice(0, 5)}`, {
      ...{ owner, node: nodeName(index), startedAt: attempt.startedAt + 20, container: { name } },
      ...(index < sick && trouble),
    }),
  );
  return [
    workload('Deployment', namespace, name, { desired: 3, updated: sick || 3, available: 3 - sick, release: name }),
    ...pods,
  ];
}

function release({ namespace, attempt, ...stage }: Stage, status: string, endedAt: Seconds): KubeObject[] {
  const name = stage.name.replace(/^arc-runners/, 'arc-l-x86-8-32');
  return [
    helmRevision(namespace, name, 9, status === 'deployed' ? 'superseded' : 'deployed', attempt.startedAt - DAY),
    helmRevision(namespace, name, 10, status, status === 'failed' ? endedAt : attempt.startedAt + 15),
  ];
}

function listeners({ attempt, now }: Stage, flavour: string, killed: boolean): KubeObject[] {
  return times(flavour ? 4 : 44, (index) => {
    return scaleSet(`ci-l-x86-${8 + index}-${32 + 4 * index}${flavour}`, {
      ...{ node: nodeName(index % 6), startedAt: attempt.startedAt + 30 },
      container: { name: 'listener', resources: { limits: { memory: '128Mi' } } },
      status: killed
        ? { ...waiting('CrashLoopBackOff'), ...lastExit('OOMKilled', 137, now - 40 - index, 2 + (index % 3)) }
        : {},
    });
  }).flat();
}

/** Paced so that the deploy's wait runs out at about a third. */
function slowDaemonSet({ namespace, name, attempt, now, timeout }: Stage): KubeObject[] {
  const pace = Math.ceil(timeout / 42);
  const updated = Math.min(NODES.length, Math.floor((now - attempt.startedAt) / pace));
  const pods = times(NODES.length, (index) =>
    pod(namespace, `${name}-${hashOf(name, index).slice(0, 5)}`, {
      ...{ owner: `DaemonSet/${name}`, node: nodeName(index) },
      startedAt: index < updated ? attempt.startedAt + (index + 1) * pace : attempt.startedAt - DAY,
    }),
  );
  const spec = { updateStrategy: { type: 'RollingUpdate', rollingUpdate: { maxUnavailable: 1 } } };
  return [
    workload('DaemonSet', namespace, name, { desired: NODES.length, updated, available: 186, release: name, spec }),
    ...pods,
  ];
}

const STORIES: Record<DemoCause, (stage: Stage) => KubeObject[]> = {
  unschedulable: (stage) =>
    deployment(stage, 1, {
      spec: { nodeSelector: { role: 'base-infrastructure', disk: 'nvme' } },
      unschedulable:
        "0/187 nodes are available: 181 node(s) had untolerated taint(s), 6 node(s) didn't match Pod's node affinity/selector. preemption: 0/187 nodes are available: 187 Preemption is not helpful for scheduling.",
    }),
  'crash-loop': (stage) =>
    deployment(stage, 2, {
      status: { ...waiting('CrashLoopBackOff'), ...lastExit('Error', 1, stage.now - MINUTE, 6) },
    }),
  'image-pull': (stage) => {
    const image = `harbor.example/osdc/${stage.name}:${stage.attempt.commit}`;
    const status = waiting('ErrImagePull', `failed to resolve reference "${image}": not found`);
    return deployment(stage, 2, { phase: 'Pending', container: { name: stage.name, image }, status });
  },
  'out-of-memory': (stage) => listeners(stage, '', true),
  'slow-rollout': slowDaemonSet,
  'helm-failed': (stage) => deployment(stage),
  'helm-pending': (stage) => deployment(stage),
};

function noise({ namespace, name }: Stage): KubeObject[] {
  return [
    warning(namespace, `Endpoints/${name}`, 'FailedToUpdateEndpoint', 'the object has been modified', 23),
    warning(namespace, `Pod/${name}-old`, 'FailedKillPod', 'error killing pod: context deadline exceeded', 4),
  ];
}

function objectsOf(target: Target, now: Seconds): KubeObject[] {
  const { module, facts } = target;
  if (!target.attempt) return [];
  // A job that tofu stopped never got to helm, and the earlier version still runs.
  const earlier = { status: 'completed', startedAt: now - DAY, finishedAt: now - DAY } as const;
  const attempt = target.run?.ci?.error?.kind === 'state-lock' ? { ...target.attempt, ...earlier } : target.attempt;
  const chart = facts.helm.find((each) => !('name' in each && each.name.endsWith('-crd')));
  const name = chart && 'name' in chart ? chart.name : module;
  const timeout = chart?.timeoutSeconds ?? 300;
  const namespace = helmNamespaceOf(target) ?? facts.namespaces[0] ?? '';
  const stage = { namespace, name: module === BASE ? 'harbor' : name, attempt, now, timeout };
  // A job that couldn't get tofu's lock has left no trace in the cluster.
  const cause =
    attempt.status === 'failed' && target.run?.ci?.error?.kind !== 'state-lock'
      ? FAILURE_CAUSES.get(module)
      : undefined;

  // A killed helm leaves its revision pending, so that story began long enough ago to be stuck.
  const stuck =
    cause === 'helm-pending'
      ? { ...stage, attempt: { ...attempt, startedAt: attempt.startedAt - 2 * timeout } }
      : stage;
  const status =
    cause === 'helm-pending' || (attempt.finishedAt === null && attempt.status !== 'completed')
      ? 'pending-upgrade'
      : cause
        ? 'failed'
        : 'deployed';
  const runners = module.startsWith('arc-runners');
  // On one cluster, completed doesn't mean healthy.
  const killed = module === 'arc-runners' && target.cluster.id === CAST.rolledBack;
  const usual = runners ? listeners(stage, module.slice('arc-runners'.length), killed) : deployment(stage);
  const harbor = ['core', 'registry', 'nginx'].map((part) =>
    workload('Deployment', HARBOR_NAMESPACE, `harbor-${part}`, { desired: 4, release: 'harbor' }),
  );
  const pools =
    facts.clusterKinds.length > 0
      ? (['NodePool', 'EC2NodeClass'] as const).map((kind) => karpenterObject(kind, module, module))
      : [];
  return [
    ...(cause ? [...STORIES[cause](stage), ...noise(stage)] : usual),
    ...release(stuck, status, timeOf(attempt) - 2),
    ...harbor,
    ...pools,
    ...NODES,
  ];
}

/** What the simulated cluster holds of a module at a moment, given how its newest deploy went. */
export function demoSnapshot(target: Target, now: Seconds): WorkloadSnapshot {
  return snapshotOfObjects(objectsOf(target, now), target, now);
}
