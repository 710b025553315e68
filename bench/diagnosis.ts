import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { hasKubernetes, startClusters } from '@/e2e/harness/clusters';
import { startProduct } from '@/e2e/harness/product';
import { create, createNamespaces, grantRole, minutesAgo } from '@/e2e/harness/workloads';
import { type KubeObject, lastExit, node, pod } from '@/lib/adapters/demo/kube-objects';
import type { DiagnosisBody } from '@/lib/features/diagnosis/api';
import { type Figure, need, timeFigure } from './measure';

const RUNNERS = 5000;
const NODES = 500;
const KILLED_LISTENERS = 44;
const LOOKS = 5;
/** Longer than a look is shared for, so that each one reads the cluster anew. */
const BETWEEN_LOOKS_MS = 11_000;

/** About 16 kB as served, like a real runner with its environment, mounts and field managers. */
function runner(index: number): KubeObject {
  const name = `mt-l-x86-${index % 40}-runner-${index}`;
  const volumes = ['work', 'hooks', 'git-cache', 'hf-cache'].map((volume) => ({ name: volume, emptyDir: {} }));
  return pod('arc-runners', name, {
    startedAt: minutesAgo(0),
    owner: `EphemeralRunner/${name}`,
    node: `node-${index % NODES}`,
    labels: { 'actions.github.com/scale-set-name': `mt-l-x86-${index % 40}`, 'app.kubernetes.io/component': 'runner' },
    container: {
      env: Array.from({ length: 25 }, (_, n) => ({ name: `ACTIONS_RUNNER_SETTING_${n}`, value: `${name}-${n}` })),
      volumeMounts: volumes.map((volume) => ({ name: volume.name, mountPath: `/home/runner/${volume.name}` })),
      resources: { limits: { cpu: '750m', memory: '512Mi' } },
    },
    // As on a busy day: one in twenty waits for a node, and a few have restarted.
    unschedulable: index % 20 === 1 ? '0/500 nodes are available: 500 Insufficient cpu.' : undefined,
    status: index % 250 === 0 ? lastExit('Error', 1, minutesAgo(60), 1) : {},
    spec: { volumes, nodeSelector: { 'workload-type': 'github-runner' } },
  });
}

function listener(index: number): KubeObject {
  const status = lastExit('OOMKilled', 137, minutesAgo(1), 2);
  return pod('arc-systems', `mt-l-x86-${index}-listener`, { startedAt: minutesAgo(5), status });
}

/** Times the built product's answer for `arc-runners`, with a real API server on the same machine. */
export async function benchDiagnosis(): Promise<Figure[]> {
  need(hasKubernetes(), 'kube-apiserver and etcd');
  const clusters = await startClusters(['prod']);
  try {
    const [server] = clusters.servers;
    if (!server) throw new Error('No API server started.');
    await createNamespaces(server);
    await grantRole(server, 'diagnosis');
    await create(server, [
      ...Array.from({ length: RUNNERS }, (_, index) => runner(index)),
      ...Array.from({ length: KILLED_LISTENERS }, (_, index) => listener(index)),
      ...Array.from({ length: NODES }, (_, index) => node(`node-${index}`, {})),
    ]);
    const file = join(clusters.dir, 'clusters.yaml');
    writeFileSync(file, 'clusters:\n  prod: { modules: [arc-runners] }\n');
    const product = await startProduct(['--clusters', file, '--kubeconfig', clusters.kubeconfig]);
    try {
      const times: number[] = [];
      while (times.length < LOOKS) {
        await sleep(BETWEEN_LOOKS_MS);
        const began = performance.now();
        const response = await fetch(`${product.url}/api/v1/diagnosis?cluster=prod&module=arc-runners`);
        const { causes, checked } = (await response.json()) as DiagnosisBody;
        times.push(performance.now() - began);
        if (causes[0]?.count !== KILLED_LISTENERS || !checked.includes('5,044 pods')) {
          throw new Error(`The diagnosis is wrong: ${JSON.stringify({ causes, checked })}`);
        }
      }
      return [timeFigure(`Diagnosis of 5,000 pods, slowest of ${LOOKS}`, Math.max(...times), 3000)];
    } finally {
      await product.stop();
    }
  } finally {
    await clusters.stop();
  }
}
