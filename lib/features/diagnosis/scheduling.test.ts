import { beforeAll, expect, vi } from 'vitest';
import { node, pod, times } from '@/lib/adapters/demo/kube-objects';
import { Stage, test } from './stage.fixture';
import { create } from '@/e2e/harness/workloads';

const stage = new Stage();
beforeAll(() => stage.server.startScheduler());

/** Creates a pod with no status, and waits for the real scheduler to refuse it among that many nodes. */
async function refused(nodes: number, sketch: object): Promise<string> {
  const waitingPod = { ...pod('keda', 'waiting', { startedAt: 0, unschedulable: '', ...sketch }), status: undefined };
  const message = async () => (await stage.server.read(waitingPod)).status.conditions?.[0]?.message ?? '';
  await stage.put(waitingPod);
  // The scheduler may have judged it before it heard of every node, and doesn't try again for minutes.
  await vi.waitFor(async () => {
    await stage.server.remove(waitingPod);
    await create(stage.server, [waitingPod]);
    await expect.poll(message, { timeout: 5000 }).toContain(`0/${nodes} nodes`);
  }, 55_000);
  return message();
}

test('a selector that no node meets is counted term by term', async () => {
  await stage.put(
    ...times(12, (n) => node(`primary-${n}`, { region: 'primary' })),
    ...times(4, (n) => node(`build-${n}`, { build: 'build' })),
  );
  const message = await refused(16, { spec: { nodeSelector: { region: 'primary', build: 'build' } } });
  const { causes, commands } = await stage.diagnose('keda');
  expect(causes).toMatchObject([{ kind: 'unschedulable', object: 'Pod/waiting', message }]);
  expect(causes[0].summary).toContain('12 nodes have region=primary, 4 have build=build, none has both');
  expect(commands).toContain('kubectl --context prod get nodes -L build,region');
});

test('a volume tied to the one node that is short of CPU gives both reasons, the CPU first', async () => {
  const room = { storageClassName: '', accessModes: ['ReadWriteOnce'] };
  const nodeSelectorTerms = [{ matchExpressions: [{ key: 'zone', operator: 'In', values: ['a'] }] }];
  await stage.put(
    node('small', { zone: 'a' }, { cpu: '1' }),
    ...times(5, (n) => node(`large-${n}`, { zone: 'b' })),
    {
      ...{ apiVersion: 'v1', kind: 'PersistentVolume', metadata: { name: 'data' } },
      spec: {
        ...room,
        capacity: { storage: '1Gi' },
        hostPath: { path: '/data' },
        nodeAffinity: { required: { nodeSelectorTerms } },
      },
    },
    {
      ...{ apiVersion: 'v1', kind: 'PersistentVolumeClaim', status: { phase: 'Bound' } },
      metadata: { namespace: 'keda', name: 'data', annotations: { 'pv.kubernetes.io/bind-completed': 'yes' } },
      spec: { ...room, volumeName: 'data', resources: { requests: { storage: '1Gi' } } },
    },
  );
  await refused(6, {
    container: { resources: { requests: { cpu: '4' } } },
    spec: { volumes: [{ name: 'data', persistentVolumeClaim: { claimName: 'data' } }] },
  });
  const [found] = (await stage.diagnose('keda')).causes;
  expect(found.summary).toMatch(/1 node had too little free CPU; 5 nodes couldn't reach the pod's volume/);
  expect(found.advice).toContain('1 node had too little free CPU');
});

test("a taint is one reason, and the scheduler's own text is kept", async () => {
  await stage.put(
    ...times(2, (n) => node(`gpu-${n}`, {}, { spec: { taints: [{ key: 'gpu', effect: 'NoSchedule' }] } })),
  );
  const message = await refused(2, {});
  expect(message).toContain('preemption:');
  const { causes } = await stage.diagnose('keda');
  expect(causes).toMatchObject([
    { message, summary: expect.stringMatching(/: 2 nodes had [^;]*taint[^;]*doesn't tolerate\.$/) },
  ]);
  expect(causes[0].evidence).toContain('Taints on the nodes that it could select: gpu:NoSchedule (2 nodes).');
});
