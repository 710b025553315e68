import { setTimeout as sleep } from 'node:timers/promises';
import type { ApiServer } from '@/e2e/harness/api-server';
import { minutesAgo } from '@/e2e/harness/workloads';
import { listener, listenerPod, runnerSet } from '@/lib/adapters/demo/arc-objects';
import { karpenterObject, type KubeObject, node, pod, times, workload } from '@/lib/adapters/demo/kube-objects';

const [NODES, PODS, RUNNER_SETS] = [1000, 10_000, 50];
export const SECONDS_PER_STATUS = 10;

const settings = (count: number) =>
  times(count, (n) => ({ name: `RUNNER_SETTING_${n}`, value: `value-of-setting-${n}` }));
const container = (name: string, variables: number) => ({
  name,
  image: 'registry.example/app:2.333.0',
  env: settings(variables),
});

/** A prod cluster. As served, its runner sets come to a little over 1 MB, like the real ones. */
export function busyCluster() {
  const [nodes, pods] = [NODES, PODS];
  const names = times(RUNNER_SETS, (n) => `ci-l-x86-${n}`);
  const listenerTemplate = { spec: { containers: [container('listener', 30)] } };
  const template = {
    spec: {
      initContainers: [{ ...container('hooks', 10), args: ['#'.repeat(9000)] }],
      containers: [container('runner', 150)],
    },
  };
  const withSpec = (object: KubeObject, spec: object) => ({ ...object, spec: { ...(object.spec as object), ...spec } });
  const sized = (object: KubeObject) =>
    withSpec(object, {
      template: { metadata: { labels: { app: object.metadata.name } }, spec: { containers: [container('main', 20)] } },
    });

  const runnerSets = names.map((name) =>
    withSpec(runnerSet(name, { maxRunners: 500 }), { template, listenerTemplate }),
  );
  const daemonSets = times(12, (n) => sized(workload('DaemonSet', 'monitoring', `agent-${n}`, { desired: nodes })));
  const pools = times(30, (n) => karpenterObject('NodePool', `pool-${n}`, 'nodepools'));
  const objects = [
    ...runnerSets,
    ...daemonSets,
    ...pools,
    ...times(30, (n) => ({
      ...karpenterObject('EC2NodeClass', `pool-${n}`, 'nodepools'),
      spec: { userData: '#'.repeat(3000) },
    })),
    ...times(20, (n) => sized(workload('Deployment', 'monitoring', `service-${n}`, { desired: 2 }))),
    ...names.map((name) => withSpec(listener(name), { template: listenerTemplate })),
    ...names.map((name) => listenerPod(name, { startedAt: minutesAgo(60), container: container('listener', 30) })),
    ...times(nodes, (n) => node(`node-${n}`, {})),
    ...times(pods, (n) => pod('arc-runners', `runner-${n}`, { startedAt: minutesAgo(5), node: `node-${n % nodes}` })),
  ];
  const size = `${nodes.toLocaleString('en-US')} nodes, ${pods.toLocaleString('en-US')} pods and ${RUNNER_SETS} runner sets`;
  return { objects, runnerSets, daemonSets, pools, nodes, size };
}

/** Jobs and nodes come and go, so every runner set, DaemonSet and node pool keeps reporting new counts. */
export function churn(server: ApiServer, { runnerSets, daemonSets, pools, nodes }: ReturnType<typeof busyCluster>) {
  const writers = [
    ...runnerSets.map(
      (set) => (n: number) => server.writeStatus(set, { currentRunners: n, runningEphemeralRunners: n }),
    ),
    ...daemonSets.map(
      (set) => (n: number) =>
        server.writeStatus(set, { desiredNumberScheduled: nodes + n, numberAvailable: nodes + n - 1 }),
    ),
    ...pools.map(
      (pool) => (n: number) => server.writeStatus(pool, { resources: { nodes: String(n), cpu: String(96 * n) } }),
    ),
  ];
  let [writes, stopped] = [0, false];
  const writing = (async () => {
    for (const began = performance.now(); !stopped; writes++) {
      await sleep(Math.max(0, began + (writes * SECONDS_PER_STATUS * 1000) / writers.length - performance.now()));
      await writers[writes % writers.length](1 + Math.floor(writes / writers.length));
    }
  })();
  return { writes: () => writes, stop: () => ((stopped = true), writing) };
}
