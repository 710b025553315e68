import { execFileSync } from 'node:child_process';
import { writeFileSync } from 'node:fs';
import { delimiter, dirname, join } from 'node:path';
import { expect, test } from '@playwright/test';
import {
  type KubeObject,
  helmRevision,
  karpenterObject,
  lastExit,
  node,
  pod,
  waiting,
  warning,
  workload,
} from '@/lib/adapters/demo/kube-objects';
import type { ApiServer } from './harness/api-server';
import { type Clusters, hasKubernetes, startClusters } from './harness/clusters';
import { writeKubeconfig } from './harness/kubeconfig';
import { runCli } from './harness/product';
import { findTool } from './harness/tools';
import { create, createNamespaces, grantRole, minutesAgo, removeAll } from './harness/workloads';

test.skip(!hasKubernetes(), 'needs kube-apiserver and etcd');

let clusters: Clusters;
let server: ApiServer;
let sources: string[];
let staged: KubeObject[] = [];

const times = <T>(count: number, make: (index: number) => T) =>
  Array.from({ length: count }, (_, index) => make(index));
const kinds = ({ causes }) => causes.map(({ kind }) => kind);
const crashing = () => ({ ...waiting('CrashLoopBackOff'), ...lastExit('Error', 1, minutesAgo(1), 5) });

async function stage(...objects: KubeObject[]) {
  staged.unshift(...objects);
  await create(server, objects);
}

async function diagnose(module: string, flags = ['--helm']) {
  const { code, stdout, stderr } = await runCli(['diagnose', 'prod', module, '--json', ...flags, ...sources]);
  expect(code, stderr).toBe(0);
  return JSON.parse(stdout);
}

/** Creates a pod with no status, and waits for the real scheduler to refuse it among that many nodes. */
async function refused(nodes: number, sketch: object): Promise<string> {
  const waitingPod = { ...pod('keda', 'waiting', { startedAt: 0, unschedulable: '', ...sketch }), status: undefined };
  const message = async () => (await server.read(waitingPod)).status.conditions?.[0]?.message ?? '';
  await stage(waitingPod);
  // The scheduler may have judged it before it heard of every node, and doesn't try again for minutes.
  await expect(async () => {
    await server.remove(waitingPod);
    await create(server, [waitingPod]);
    await expect.poll(message, { timeout: 5000 }).toContain(`0/${nodes} nodes`);
  }).toPass({ timeout: 90_000 });
  return message();
}

test.beforeAll(async () => {
  clusters = await startClusters(['prod']);
  [server] = clusters.servers;
  const file = join(clusters.dir, 'clusters.yaml');
  writeFileSync(file, 'clusters:\n  prod: { modules: [keda, logging, arc, arc-runners, nodepools] }\n');
  sources = ['--clusters', file, '--kubeconfig', clusters.kubeconfig];
  await createNamespaces(server);
  await grantRole(server, 'diagnosis');
  await grantRole(server, 'helm');
  await server.startScheduler();
});
test.afterEach(async () => {
  await removeAll(server, staged);
  staged = [];
  await server.clearRecords();
});
test.afterAll(() => clusters?.stop());

test('a selector that no node meets is counted term by term', async () => {
  await stage(
    ...times(12, (n) => node(`primary-${n}`, { region: 'primary' })),
    ...times(4, (n) => node(`build-${n}`, { build: 'build' })),
  );
  const message = await refused(16, { spec: { nodeSelector: { region: 'primary', build: 'build' } } });
  const { causes, commands } = await diagnose('keda');
  expect(causes).toMatchObject([{ kind: 'unschedulable', object: 'Pod/waiting', message }]);
  expect(causes[0].summary).toContain('12 nodes have region=primary, 4 have build=build, none has both');
  expect(commands).toContain('kubectl --context prod get nodes -L build,region');
});

test('a volume tied to the one node that is short of CPU gives both reasons, the CPU first', async () => {
  const room = { storageClassName: '', accessModes: ['ReadWriteOnce'] };
  const nodeSelectorTerms = [{ matchExpressions: [{ key: 'zone', operator: 'In', values: ['a'] }] }];
  await stage(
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
  const [found] = (await diagnose('keda')).causes;
  expect(found.summary).toMatch(/1 node had too little free CPU; 5 nodes couldn't reach the pod's volume/);
  expect(found.advice).toContain('1 node had too little free CPU');
});

test("a taint is one reason, and the scheduler's own text is kept", async () => {
  await stage(...times(2, (n) => node(`gpu-${n}`, {}, { spec: { taints: [{ key: 'gpu', effect: 'NoSchedule' }] } })));
  const message = await refused(2, {});
  expect(message).toContain('preemption:');
  const { causes } = await diagnose('keda');
  expect(causes).toMatchObject([
    { message, summary: expect.stringMatching(/: 2 nodes had [^;]*taint[^;]*doesn't tolerate\.$/) },
  ]);
  expect(causes[0].evidence).toContain('Taints on the nodes that it could select: gpu:NoSchedule (2 nodes).');
});

test('a slow DaemonSet is a timeout with nothing broken, and its warnings are noise', async () => {
  const now = minutesAgo(0);
  await server.record({ name: 'logging', status: 'failed', at: new Date((now - 280) * 1000), duration: 610 });
  await stage(
    workload('DaemonSet', 'logging', 'alloy-logging', {
      desired: 187,
      updated: 60,
      available: 186,
      release: 'alloy-logging',
    }),
    ...times(60, (n) =>
      pod('logging', `alloy-${n}`, { owner: 'DaemonSet/alloy-logging', startedAt: Math.round(now - n * 14.6) }),
    ),
    warning('logging', 'Endpoints/alloy', 'FailedToUpdateEndpoint', 'the object has been modified', 9),
    warning('logging', 'Pod/alloy-old', 'FailedKillPod', 'context deadline exceeded', 2),
  );
  expect(await diagnose('logging')).toMatchObject({
    headline: 'A timeout, with nothing broken.',
    causes: [
      {
        kind: 'slow-rollout',
        summary: expect.stringContaining('60 of 187 updated, one at a time: about 31 min more, and helm waits 10'),
      },
    ],
    warnings: [],
    noise: [
      { what: 'FailedToUpdateEndpoint', count: 9 },
      { what: 'FailedKillPod', count: 2 },
    ],
  });
});

test('193 of 200 available, and 0 desired, are both rolled out', async () => {
  await stage(
    workload('DaemonSet', 'logging', 'alloy-logging', { desired: 200, available: 193 }),
    workload('DaemonSet', 'logging', 'gpu', { desired: 0 }),
  );
  expect(await diagnose('logging')).toMatchObject({ verdict: 'clear', causes: [], underWay: [], notChecked: [] });
});

test('44 killed listeners after a completed deploy are one cause, found across pages', async () => {
  await server.record({ name: 'arc-runners', status: 'completed', duration: 200 });
  const listener = (name: string, status = {}) =>
    pod('arc-systems', `${name}-listener`, { startedAt: minutesAgo(5), owner: `AutoscalingListener/${name}`, status });
  await create(
    server,
    times(480, (n) => listener(`a-${n}`)),
  );
  await stage(...times(44, (n) => listener(`mt-l-x86-${n}`, lastExit('OOMKilled', 137, minutesAgo(1), 2))));
  expect(await diagnose('arc-runners')).toMatchObject({
    causes: [{ kind: 'out-of-memory', count: 44 }],
    checked: expect.arrayContaining(['524 pods']),
  });
});

test('revision 10, pending for two hours, is stuck; Secrets are left alone unless asked for', async () => {
  const secret = (...args: [number, string, number]) => ({
    ...helmRevision('keda', 'keda', ...args),
    stringData: { release: 'harbor-password' },
  });
  await stage(secret(9, 'deployed', minutesAgo(900)), secret(10, 'pending-upgrade', minutesAgo(120)));
  const secretLists = () =>
    server.auditLog().filter(({ user, requestURI }) => user.username === 'reader' && requestURI.includes('secrets'))
      .length;
  const diagnosis = await diagnose('keda');
  expect(diagnosis.causes).toMatchObject([{ kind: 'helm-pending', object: 'release/keda' }]);
  expect(diagnosis.commands[0]).toBe('helm --kube-context prod -n keda history keda');
  const before = secretLists();
  expect(await diagnose('keda', [])).toMatchObject({
    causes: [],
    notChecked: [expect.stringContaining('dashboard.diagnosis.helm')],
  });
  expect(secretLists()).toBe(before);
});

test('a retry that completed over a failed release skipped the upgrade', async () => {
  await server.record({ name: 'keda', status: 'failed', at: new Date(minutesAgo(20) * 1000), duration: 305 });
  await server.record({ name: 'keda', status: 'completed', duration: 8 });
  await stage(helmRevision('keda', 'keda', 4, 'failed', minutesAgo(20)));
  expect((await diagnose('keda')).causes).toMatchObject([
    { kind: 'helm-failed', summary: expect.stringContaining('skipped the upgrade') },
  ]);
});

test('Harbor being down is named before the pulls that fail for it', async () => {
  await stage(
    workload('Deployment', 'harbor-system', 'harbor-core', { desired: 4, available: 0 }),
    pod('arc-runners', 'runner-hooks-warmer-a', {
      startedAt: minutesAgo(9),
      phase: 'Pending',
      status: waiting('ImagePullBackOff'),
    }),
  );
  expect(kinds(await diagnose('arc'))).toEqual(['harbor-down', 'image-pull']);
});

test("node pools are unknown without Karpenter's kinds, and judged by its verdict with them", async () => {
  expect(await diagnose('nodepools')).toMatchObject({
    verdict: 'unknown',
    notChecked: [expect.stringContaining('404')],
  });
  for (const [kind, plural, group] of [
    ['NodePool', 'nodepools', 'karpenter.sh'],
    ['EC2NodeClass', 'ec2nodeclasses', 'karpenter.k8s.aws'],
  ]) {
    const schema = { openAPIV3Schema: { type: 'object', 'x-kubernetes-preserve-unknown-fields': true } };
    const versions = [{ name: 'v1', served: true, storage: true, subresources: { status: {} }, schema }];
    const spec = { group, scope: 'Cluster', names: { kind, plural }, versions };
    await server.apply({
      apiVersion: 'apiextensions.k8s.io/v1',
      kind: 'CustomResourceDefinition',
      metadata: { name: `${plural}.${group}` },
      spec,
    });
    await expect.poll(async () => (await server.request('GET', `/apis/${group}/v1/${plural}`)).status).toBe(200);
  }
  await stage(
    karpenterObject('EC2NodeClass', 'cpu', 'nodepools', 'no AMI matches'),
    karpenterObject('NodePool', 'h100', 'nodepools-h100', 'not ours'),
  );
  expect(await diagnose('nodepools')).toMatchObject({
    causes: [{ kind: 'node-pool', message: 'no AMI matches' }],
    notChecked: [],
  });
});

test("a look inside fits the pod's OS, else its node's", async () => {
  const inside = async (spec: object, labels = {}) => {
    await stage(
      node('n1', labels),
      pod('keda', 'app', { startedAt: minutesAgo(9), node: 'n1', status: crashing(), spec: { ...spec } }),
    );
    const { commands } = await diagnose('keda');
    await removeAll(server, staged.splice(0));
    return commands.find((line) => line.includes(' exec ')).split(' -- ')[1];
  };
  expect(await inside({ os: { name: 'windows' } })).toMatch(/^cmd\.exe /);
  expect(await inside({ nodeSelector: { 'kubernetes.io/os': 'windows' } })).toMatch(/^cmd\.exe /);
  expect(await inside({}, { 'kubernetes.io/os': 'windows' })).toMatch(/^cmd\.exe /);
  expect(await inside({})).toMatch(/^\/bin\/sh /);
});

test('the printed kubectl commands run as they stand, with no current context, and no environment is printed', async () => {
  const container = { env: [{ name: 'TOKEN', value: 'hunter2-hunter2' }] };
  await stage(
    node('n1', {}),
    pod('keda', 'app', { startedAt: minutesAgo(9), node: 'n1', status: crashing(), container }),
  );
  const { stdout } = await runCli(['diagnose', 'prod', 'keda', ...sources]);
  expect(stdout).toContain('1. Pod app keeps crashing.');
  expect(stdout).not.toContain('hunter2');

  const KUBECONFIG = writeKubeconfig(join(clusters.dir, 'admin'), [server.context('admin')]);
  const env = {
    KUBECONFIG,
    HOME: clusters.dir,
    PATH: `${dirname(findTool('kubectl'))}${delimiter}${process.env.PATH}`,
  };
  // Logs and exec need a kubelet.
  const lines = stdout.match(/kubectl .*/g).filter((line) => !/ (logs|exec) /.test(line));
  expect(lines.length).toBeGreaterThanOrEqual(5);
  for (const line of lines) execFileSync('sh', ['-c', line], { env, stdio: 'pipe' });
});

test('an unknown cluster or module is refused by name', async () => {
  expect(await runCli(['diagnose', 'prd', 'keda', ...sources])).toMatchObject({
    code: 2,
    stderr: expect.stringContaining('are prod'),
  });
  expect(await runCli(['diagnose', 'prod', 'kda', ...sources])).toMatchObject({
    code: 2,
    stderr: expect.stringContaining('It has keda'),
  });
});
