import { expect } from 'vitest';
import { execFileSync } from 'node:child_process';
import { delimiter, dirname, join } from 'node:path';
import {
  helmRevision,
  karpenterObject,
  lastExit,
  node,
  pod,
  times,
  waiting,
  warning,
  workload,
} from '@/lib/adapters/demo/kube-objects';
import { isoTime } from '@/lib/core/time/time';
import { installCustomKinds } from '@/e2e/harness/custom-kinds';
import { PATIENTLY, Stage, test } from './stage.fixture';
import { writeKubeconfig } from '@/e2e/harness/kubeconfig';
import { operate } from '@/e2e/harness/operator';
import { findTool } from '@/e2e/harness/tools';
import { minutesAgo } from '@/e2e/harness/workloads';

const stage = new Stage();
const kinds = ({ causes }) => causes.map(({ kind }) => kind);
const crashing = () => ({ ...waiting('CrashLoopBackOff'), ...lastExit('Error', 1, minutesAgo(1), 5) });

test('a slow DaemonSet is a timeout with nothing broken, and its warnings are noise', async () => {
  const now = minutesAgo(0);
  await stage.server.record({ name: 'logging', status: 'failed', at: new Date((now - 280) * 1000), duration: 610 });
  await stage.put(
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
  expect(await stage.diagnose('logging')).toMatchObject({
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
  await stage.put(
    workload('DaemonSet', 'logging', 'alloy-logging', { desired: 200, available: 193 }),
    workload('DaemonSet', 'logging', 'gpu', { desired: 0 }),
  );
  expect(await stage.diagnose('logging')).toMatchObject({ verdict: 'clear', causes: [], underWay: [], notChecked: [] });
});

test('44 killed listeners after a completed deploy are one cause, found across pages', async () => {
  await stage.server.record({ name: 'arc-runners', status: 'completed', duration: 200 });
  const listener = (name: string, status = {}) =>
    pod('arc-systems', `${name}-listener`, { startedAt: minutesAgo(5), owner: `AutoscalingListener/${name}`, status });
  await stage.put(...times(480, (n) => listener(`a-${n}`)));
  await stage.put(...times(44, (n) => listener(`mt-l-x86-${n}`, lastExit('OOMKilled', 137, minutesAgo(1), 2))));
  expect(await stage.diagnose('arc-runners')).toMatchObject({
    causes: [{ kind: 'out-of-memory', count: 44 }],
    checked: expect.arrayContaining(['524 pods']),
  });
});

test('in a crowded arc-runners, only the pods that may be in trouble are read in full', async () => {
  const runner = (n: number, more = {}) =>
    pod('arc-runners', `l-x86-runner-${n}`, { startedAt: minutesAgo(20), owner: `EphemeralRunner/r${n}`, ...more });
  await stage.put(...times(500, (n) => runner(n)));
  await stage.put(
    runner(900, { status: lastExit('OOMKilled', 137, minutesAgo(1), 1) }),
    runner(901, { status: crashing() }),
    runner(902, { status: { ready: false } }),
    runner(903, { phase: 'Pending', status: waiting('ErrImagePull') }),
  );
  const before = stage.server.auditLog().length;
  const diagnosis = await stage.diagnose('arc-runners');
  expect(kinds(diagnosis)).toEqual(['image-pull', 'out-of-memory', 'crash-loop', 'not-ready']);
  expect(diagnosis.inventory[0]).toBe('Pods: 501 of 504 ready');
  const asked = stage.server
    .auditLog()
    .slice(before)
    .filter(({ user, stage }) => user.username === 'reader' && stage === 'RequestReceived');
  const selectors = asked
    .map(({ requestURI }) => new URL(requestURI, stage.server.url))
    .filter(
      ({ pathname, searchParams }) => pathname.endsWith('/arc-runners/pods') && !searchParams.has('includeObject'),
    );
  expect(selectors.map(({ searchParams }) => searchParams.get('fieldSelector')).sort()).toEqual([
    ...[900, 901, 902].map((n) => `metadata.name=l-x86-runner-${n}`),
    'status.phase!=Running,status.phase!=Succeeded',
  ]);
});

test('revision 10, pending for two hours, is stuck; Secrets are left alone unless asked for', async () => {
  const secret = (...args: [number, string, number]) => ({
    ...helmRevision('keda', 'keda', ...args),
    stringData: { release: 'harbor-password' },
  });
  await stage.put(secret(9, 'deployed', minutesAgo(900)), secret(10, 'pending-upgrade', minutesAgo(120)));
  const secretLists = () =>
    stage.server
      .auditLog()
      .filter(({ user, requestURI }) => user.username === 'reader' && requestURI.includes('secrets')).length;
  // The server dates a Secret itself, so it is the clock that moves.
  const diagnosis = await stage.diagnose('keda', { helm: true, now: isoTime(minutesAgo(-120)) });
  expect(diagnosis.causes).toMatchObject([{ kind: 'helm-pending', object: 'release/keda' }]);
  expect(diagnosis.commands[0]).toBe('helm --kube-context prod -n keda history keda');
  const before = secretLists();
  expect(await stage.diagnose('keda', {})).toMatchObject({
    causes: [],
    notChecked: [expect.stringContaining('dashboard.diagnosis.helm')],
  });
  expect(secretLists()).toBe(before);
});

test('a retry that completed over a failed release skipped the upgrade', async () => {
  await stage.server.record({ name: 'keda', status: 'failed', at: new Date(minutesAgo(20) * 1000), duration: 305 });
  await stage.server.record({ name: 'keda', status: 'completed', duration: 8 });
  await stage.put(helmRevision('keda', 'keda', 4, 'failed', minutesAgo(20)));
  expect((await stage.diagnose('keda')).causes).toMatchObject([
    { kind: 'helm-failed', summary: expect.stringContaining('skipped the upgrade') },
  ]);
});

test('Harbor being down is named before the pulls that fail for it', async () => {
  await stage.put(
    workload('Deployment', 'harbor-system', 'harbor-core', { desired: 4, available: 0 }),
    pod('arc-runners', 'runner-hooks-warmer-a', {
      startedAt: minutesAgo(9),
      phase: 'Pending',
      status: waiting('ImagePullBackOff'),
    }),
  );
  expect(kinds(await stage.diagnose('arc'))).toEqual(['harbor-down', 'image-pull']);
});

test("node pools are unknown without Karpenter's kinds, and judged by its verdict with them", async () => {
  await operate(stage.server, 'kubectl', ['delete', 'crd', 'nodepools.karpenter.sh']);
  await expect
    .poll(() => stage.diagnose('nodepools'), PATIENTLY)
    .toMatchObject({ verdict: 'unknown', notChecked: [expect.stringContaining('404')] });
  await installCustomKinds(stage.server);
  await stage.put(
    karpenterObject('EC2NodeClass', 'cpu', 'nodepools', 'no AMI matches'),
    karpenterObject('NodePool', 'h100', 'nodepools-h100', 'not ours'),
  );
  expect(await stage.diagnose('nodepools')).toMatchObject({
    causes: [{ kind: 'node-pool', message: 'no AMI matches' }],
    notChecked: [],
  });
});

test("a look inside fits the pod's OS, else its node's", async () => {
  const inside = async (spec: object, labels = {}) => {
    await stage.put(
      node('n1', labels),
      pod('keda', 'app', { startedAt: minutesAgo(9), node: 'n1', status: crashing(), spec: { ...spec } }),
    );
    const { commands } = await stage.diagnose('keda');
    await stage.clear();
    return commands.find((line) => line.includes(' exec ')).split(' -- ')[1];
  };
  expect(await inside({ os: { name: 'windows' } })).toMatch(/^cmd\.exe /);
  expect(await inside({ nodeSelector: { 'kubernetes.io/os': 'windows' } })).toMatch(/^cmd\.exe /);
  expect(await inside({}, { 'kubernetes.io/os': 'windows' })).toMatch(/^cmd\.exe /);
  expect(await inside({})).toMatch(/^\/bin\/sh /);
});

test('the printed kubectl commands run as they stand, with no current context, and no environment is printed', async () => {
  const container = { env: [{ name: 'TOKEN', value: 'hunter2-hunter2' }] };
  await stage.put(
    node('n1', {}),
    pod('keda', 'app', { startedAt: minutesAgo(9), node: 'n1', status: crashing(), container }),
  );
  const { output: stdout } = await stage.ask('prod', 'keda');
  expect(stdout).toContain('\nPod app keeps crashing.\n');
  expect(stdout).not.toContain('hunter2');

  const KUBECONFIG = writeKubeconfig(join(stage.clusters.dir, 'admin'), [stage.server.context('admin')]);
  const env = {
    KUBECONFIG,
    HOME: stage.clusters.dir,
    PATH: `${dirname(findTool('kubectl'))}${delimiter}${process.env.PATH}`,
  };
  // Logs and exec need a kubelet.
  const lines = stdout.match(/kubectl .*/g).filter((line) => !/ (logs|exec) /.test(line));
  expect(lines.length).toBeGreaterThanOrEqual(5);
  for (const line of lines) execFileSync('sh', ['-c', line], { env, stdio: 'pipe' });
});

test('an unknown cluster or module is refused by name', async () => {
  const refusal = (words: string) => ({ exitCode: 2, complaint: expect.stringContaining(words) });
  expect(await stage.ask('prd', 'keda')).toMatchObject(refusal('Did you mean prod?'));
  expect(await stage.ask('prod', 'kda')).toMatchObject(refusal('Did you mean keda?'));
});
