import type { Resource } from '@/lib/core/workloads/resource';
import { readListener, readRunnerSet } from './read-arc';
import { readNode, readPool, readRevision, readScaler, readWarning } from './read-others';
import { readPod } from './read-pod';
import { readCronJob, readJob, readWorkload } from './read-workload';

/** One reader for each kind: from an item of a list or a watch to what we keep of it. Each throws on what it can't read. */
export const READERS = {
  pods: readPod,
  events: readWarning,
  'deployments.apps': (raw) => readWorkload('Deployment', raw),
  'daemonsets.apps': (raw) => readWorkload('DaemonSet', raw),
  'statefulsets.apps': (raw) => readWorkload('StatefulSet', raw),
  'jobs.batch': readJob,
  'cronjobs.batch': readCronJob,
  'scaledobjects.keda.sh': readScaler,
  secrets: readRevision,
  nodes: readNode,
  'nodepools.karpenter.sh': (raw) => readPool('NodePool', raw),
  'ec2nodeclasses.karpenter.k8s.aws': (raw) => readPool('EC2NodeClass', raw),
  'autoscalingrunnersets.actions.github.com': readRunnerSet,
  'autoscalinglisteners.actions.github.com': readListener,
} satisfies Record<Resource, (raw: unknown) => unknown>;
