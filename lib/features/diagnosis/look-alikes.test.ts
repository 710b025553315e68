import { expect } from 'vitest';
import { listener, listenerPod, runnerSet } from '@/lib/adapters/demo/arc-objects';
import {
  failedPod,
  karpenterEvent,
  karpenterObject,
  node,
  pod,
  times,
  warning,
  workload,
} from '@/lib/adapters/demo/kube-objects';
import { isoTime } from '@/lib/core/time/time';
import { PATIENTLY, Stage, test } from './stage.fixture';
import { HELMS, operate, writeChart } from '@/e2e/harness/operator';
import { minutesAgo } from '@/e2e/harness/workloads';

const stage = new Stage();
const SETS = ['ci-l-x86-8', 'ci-l-x86-16', 'ci-l-arm-8'];
const lines = ({ next }) => next.recipes.map(({ line }) => line);
/** The server dates its objects itself, so it is the clock that moves. */
const later = (minutes: number) => ({ helm: true, now: isoTime(minutesAgo(-minutes)) });

test('listeners that have failed without a restart are broken', async () => {
  await stage.server.record({ name: 'arc-runners', status: 'completed', duration: 200 });
  const dead = (set: string) => failedPod(listenerPod(set, { startedAt: minutesAgo(1) }), minutesAgo(0));
  await stage.put(...SETS.flatMap((set) => [runnerSet(set), listener(set), dead(set)]));
  const diagnosis = await stage.diagnose('arc-runners');
  expect(diagnosis).toMatchObject({
    verdict: 'broken',
    causes: [{ kind: 'listener-down', object: 'listener pods', count: 3 }],
    next: { advice: expect.stringContaining('just heal-arc-check prod') },
    notChecked: [expect.stringContaining('hook ConfigMaps')],
  });
  expect(diagnosis.commands[0]).toBe('just heal-arc-check prod');
  expect(lines(diagnosis)).toEqual(['just heal-arc prod']);
  const { output: stdout } = await stage.ask('prod', 'arc-runners');
  expect(stdout).toMatch(/Changes the cluster, so it is for a person to run:\n.*\n {4}just heal-arc prod\n/);
});

test('releases whose runner sets are gone are not clear, whether or not helm is read', async () => {
  const helm = (...args: string[]) => operate(stage.server, 'helm-3', ['-n', 'arc-runners', ...args]);
  const releases = SETS.map((set) => set.replace('ci', 'arc'));
  for (const [n, set] of SETS.entries())
    await helm('install', releases[n], writeChart(stage.server, 'gha-rs', '0.14.1', [runnerSet(set)]));
  await operate(stage.server, 'kubectl', ['-n', 'arc-runners', 'delete', 'autoscalingrunnersets', '--all']);
  await stage.server.record({ name: 'arc-runners', status: 'completed', duration: 200 });
  expect((await stage.diagnose('arc-runners')).headline).toBe('3 helm releases are deployed, but have no runner set.');
  expect(await stage.diagnose('arc-runners', {})).toMatchObject({
    verdict: 'unknown',
    headline: expect.stringContaining('No runner set'),
  });
  await helm('uninstall', ...releases);
});

test('a drain, an edit by hand and a listener on the old image are not clear', async () => {
  const kubectl = (...args: string[]) => operate(stage.server, 'kubectl', args);
  const [set] = SETS;
  const controller = workload('Deployment', 'arc-systems', 'arc-gha-rs-controller', {
    desired: 1,
    release: 'arc',
    image: 'arc:1',
  });
  await stage.put(
    controller,
    runnerSet(set, { maxRunners: 5 }),
    listener(set, { image: 'arc:1' }),
    listenerPod(set, { startedAt: minutesAgo(9) }),
  );
  const seen = async (module: string) => {
    const { verdict, causes } = await stage.diagnose(module);
    return [verdict, ...causes.map(({ kind }) => kind)];
  };
  expect(await seen('arc-runners')).toEqual(['clear']);
  await kubectl(
    '-n',
    'arc-runners',
    'patch',
    'autoscalingrunnersets',
    set,
    '--type=merge',
    '-p',
    '{"spec":{"maxRunners":0}}',
  );
  await kubectl('-n', 'arc-systems', 'set', 'image', 'deployment/arc-gha-rs-controller', 'main=arc:2');
  expect(await seen('arc-runners')).toEqual(['altered', 'drained', 'stale-listeners']);
  expect(await seen('arc')).toEqual(['altered', 'changed-by-hand', 'stale-listeners']);
});

test('twelve evictions in twelve minutes are broken, though a new pod is starting', async () => {
  const one = (name: string, minutes: number, more = {}) =>
    pod('keda', name, { owner: 'ReplicaSet/keda-5d', startedAt: minutesAgo(minutes), ...more });
  const why = 'Pod ephemeral local storage usage exceeds the total limit of containers 1Gi.';
  await stage.put(
    workload('Deployment', 'keda', 'keda', { desired: 1, available: 0 }),
    ...times(12, (n) => failedPod(one(`keda-5d-${n}`, n + 1), minutesAgo(n), why)),
    one('keda-5d-new', 0, { phase: 'Pending', status: { ready: false } }),
  );
  expect(await stage.diagnose('keda')).toMatchObject({
    verdict: 'broken',
    headline: `12 pods of keda were evicted: ${why}`,
    causes: [{ kind: 'evicted', message: why }],
  });
});

test("a pending pod is explained by Karpenter's word before the scheduler's", async () => {
  const refusal = "0/1 nodes are available: 1 node(s) didn't match Pod's node affinity/selector.";
  await stage.put(
    node('base', {}),
    workload('Deployment', 'buildkit', 'buildkitd-amd64', { desired: 1, available: 0 }),
    pod('buildkit', 'a', {
      startedAt: 0,
      owner: 'ReplicaSet/buildkitd-amd64-5d',
      unschedulable: refusal,
      spec: { nodeSelector: { pool: 'buildkit' } },
    }),
    warning('buildkit', 'Pod/a', 'FailedScheduling', refusal),
    karpenterEvent(
      'buildkit',
      'a',
      'Nominated',
      'Pod should schedule on: nodeclaim/buildkit-amd64-x7k2p',
      minutesAgo(1),
    ),
  );
  expect(await stage.diagnose('buildkit')).toMatchObject({
    verdict: 'under-way',
    causes: [],
    underWay: expect.arrayContaining([expect.stringContaining('A node is on its way')]),
  });
  const limit = 'Failed to schedule pod, all available instance types exceed limits for nodepool "buildkit-amd64"';
  await stage.put(karpenterEvent('buildkit', 'a', 'FailedScheduling', limit, minutesAgo(0)));
  const diagnosis = await stage.diagnose('buildkit');
  expect(diagnosis).toMatchObject({
    headline: expect.stringContaining('the node pool buildkit-amd64 over its limit'),
    causes: [{ message: limit, evidence: expect.arrayContaining([expect.stringContaining('Scheduler: ')]) }],
  });
  expect(diagnosis.next.advice).toMatch(/^Raise the limits/);
});

test("buildkit's node class is found without a label, and is no other module's", async () => {
  await stage.put(
    karpenterObject('EC2NodeClass', 'buildkit-amd64', null, 'no AMI'),
    karpenterObject('NodePool', 'cpu', 'nodepools'),
  );
  expect((await stage.diagnose('buildkit')).causes).toMatchObject([{ object: 'EC2NodeClass/buildkit-amd64' }]);
  expect((await stage.diagnose('nodepools')).verdict).toBe('clear');
});

test('a rollout that has stopped names the pod and the node that it waits for', async () => {
  const one = (n: number, more = {}) =>
    pod('logging', `alloy-${n}`, {
      owner: 'DaemonSet/alloy-logging',
      node: `n${n}`,
      startedAt: minutesAgo(40),
      ...more,
    });
  await stage.put(
    workload('DaemonSet', 'logging', 'alloy-logging', { desired: 3, updated: 1, available: 2 }),
    ...times(3, (n) => node(`n${n}`, {}, { ready: n !== 2 })),
    ...[one(0), one(1), one(2, { status: { ready: false } })],
  );
  expect((await stage.diagnose('logging')).headline).toContain(
    'It waits for the pod alloy-2 to turn ready on the node n2, which is not ready.',
  );
});

for (const tool of HELMS) {
  test(`${tool}: an upgrade of an old release is under way; killed, it is stuck, and the recipe frees it`, async () => {
    const helm = (...args: string[]) => operate(stage.server, tool, ['-n', 'keda', ...args]);
    const kubectl = (...args: string[]) => operate(stage.server, 'kubectl', ['-n', 'keda', ...args]);
    const operator = (image: string) => workload('Deployment', 'keda', 'keda-operator', { desired: 1, image });
    const chart = (version: string) => writeChart(stage.server, 'keda', version, [operator(`keda:${version}`)]);
    await helm('install', 'keda', chart('1.0.0'));
    await stage.server.writeStatus(operator(''), operator('').status);
    await stage.put(
      pod('keda', 'keda-operator-5d-a', { owner: 'ReplicaSet/keda-operator-5d', startedAt: minutesAgo(9000) }),
    );
    await kubectl('label', 'secret', 'sh.helm.release.v1.keda.v1', '--overwrite', `modifiedAt=${minutesAgo(9000)}`);

    const upgrade = helm('upgrade', 'keda', chart('2.0.0'), '--wait');
    const ended = upgrade.catch(() => undefined);
    await expect.poll(async () => (await stage.server.read(operator(''))).metadata.generation, PATIENTLY).toBe(2);
    await stage.server.writeStatus(operator(''), {
      observedGeneration: 2,
      replicas: 1,
      updatedReplicas: 0,
      readyReplicas: 1,
      availableReplicas: 1,
    });
    expect(await stage.diagnose('keda')).toMatchObject({
      verdict: 'under-way',
      causes: [],
      next: { advice: null, recipes: [] },
    });

    upgrade.child.kill('SIGKILL');
    await ended;
    await stage.server.record({ name: 'keda', status: 'started', at: isoTime(minutesAgo(120)) });
    const diagnosis = await stage.diagnose('keda', later(600));
    expect(diagnosis.causes[0].kind).toBe('helm-pending');
    await expect(helm('upgrade', 'keda', chart('2.0.0'))).rejects.toThrow(/another operation/);
    const [rollback, retry] = lines(diagnosis);
    expect([rollback, retry]).toEqual([
      'helm --kube-context prod -n keda rollback keda 1',
      expect.stringMatching(/^git checkout \w+ && just deploy-module prod keda force$/),
    ]);
    await helm(...rollback.split(' ').slice(5));
    await helm('upgrade', 'keda', chart('2.0.0'));
    await helm('uninstall', 'keda');
  });
}
