/** The kinds that we can read, under the names that RBAC gives them. */
export const KINDS = {
  pods: 'Pod',
  events: 'Event',
  'deployments.apps': 'Deployment',
  'daemonsets.apps': 'DaemonSet',
  'statefulsets.apps': 'StatefulSet',
  'jobs.batch': 'Job',
  'cronjobs.batch': 'CronJob',
  'scaledobjects.keda.sh': 'ScaledObject',
  secrets: 'Secret',
  nodes: 'Node',
  'nodepools.karpenter.sh': 'NodePool',
  'ec2nodeclasses.karpenter.k8s.aws': 'EC2NodeClass',
  'autoscalingrunnersets.actions.github.com': 'AutoscalingRunnerSet',
  'autoscalinglisteners.actions.github.com': 'AutoscalingListener',
} as const;

export type Resource = keyof typeof KINDS;

export interface List {
  resource: Resource;
  /** Null for the whole cluster. */
  namespace: string | null;
  /** Of events: those with this reason, whatever their type. Else the warnings. */
  reason?: string;
}
