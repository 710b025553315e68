import type { V1CustomResourceDefinition } from '@kubernetes/client-node';
import { setTimeout as sleep } from 'node:timers/promises';
import type { ApiServer } from './api-server';

const KINDS = {
  AutoscalingRunnerSet: ['autoscalingrunnersets', 'actions.github.com', 'v1alpha1', 'Namespaced'],
  AutoscalingListener: ['autoscalinglisteners', 'actions.github.com', 'v1alpha1', 'Namespaced'],
  NodePool: ['nodepools', 'karpenter.sh', 'v1', 'Cluster'],
  EC2NodeClass: ['ec2nodeclasses', 'karpenter.k8s.aws', 'v1', 'Cluster'],
  ScaledObject: ['scaledobjects', 'keda.sh', 'v1alpha1', 'Namespaced'],
};

/** What `kubectl get` prints of them, as their makers define it. */
const COLUMNS = {
  AutoscalingRunnerSet: [
    ['Maximum Runners', '.spec.maxRunners', 'integer'],
    ['Minimum Runners', '.spec.minRunners', 'integer'],
    ['Current Runners', '.status.currentRunners', 'integer'],
    ['State', '.status.state', 'string'],
    ...['Pending', 'Running', 'Finished', 'Deleting'].map((stage) => [
      `${stage} Runners`,
      `.status.${stage.toLowerCase()}EphemeralRunners`,
      'integer',
    ]),
  ],
  NodePool: [
    ['NodeClass', '.spec.template.spec.nodeClassRef.name', 'string'],
    ['Nodes', '.status.resources.nodes', 'string'],
    ['Ready', '.status.conditions[?(@.type=="Ready")].status', 'string'],
    ['Age', '.metadata.creationTimestamp', 'date'],
    ['CPU', '.status.resources.cpu', 'string'],
    ['Memory', '.status.resources.memory', 'string'],
  ],
};

/** Teaches a server ARC's, Karpenter's and KEDA's kinds. Any fields are accepted, and no controller acts on them. */
export async function installCustomKinds(server: ApiServer): Promise<void> {
  const openAPIV3Schema = { type: 'object', 'x-kubernetes-preserve-unknown-fields': true };
  for (const [kind, [plural, group, name, scope]] of Object.entries(KINDS)) {
    const version = { name, served: true, storage: true, schema: { openAPIV3Schema }, subresources: { status: {} } };
    const additionalPrinterColumns = COLUMNS[kind]?.map(([name, jsonPath, type]) => ({ name, jsonPath, type }));
    await server.apply({
      apiVersion: 'apiextensions.k8s.io/v1',
      kind: 'CustomResourceDefinition',
      metadata: { name: `${plural}.${group}` },
      spec: { group, scope, names: { kind, plural }, versions: [{ ...version, additionalPrinterColumns }] },
    } satisfies V1CustomResourceDefinition);
  }
  for (const [plural, group, version] of Object.values(KINDS)) {
    while ((await server.request('GET', `/apis/${group}/${version}/${plural}`)).status !== 200) await sleep(50);
  }
}
