import { expect, test } from 'vitest';
import { helmRevision, karpenterObject, node, pod, waiting, workload } from '@/lib/adapters/demo/kube-objects';
import { snapshotOfObjects } from '@/lib/adapters/demo/workloads';
import { isoTime } from '@/lib/core/time/time';
import { diagnose } from './diagnose';
import { ago, attempt, diagnosed, kinds, NOW, target } from './diagnose.fixture';

const crashing = (namespace: string, name: string, more = {}) =>
  pod(namespace, `${name}-x`, {
    startedAt: ago(9),
    owner: `DaemonSet/${name}`,
    status: waiting('CrashLoopBackOff'),
    ...more,
  });
const keda = workload('Deployment', 'keda', 'keda-operator', { desired: 1 });
const revision = (number: number, status: string, minutes: number) =>
  helmRevision('keda', 'keda', number, status, ago(minutes));

test('revisions order as numbers, and a pending one is stuck only past its timeout', () => {
  const pendingFor = (minutes: number) =>
    diagnosed('keda', [keda, revision(10, 'pending-upgrade', minutes), revision(9, 'deployed', 900)]);
  expect(pendingFor(120).causes).toMatchObject([
    { kind: 'helm-pending', advice: expect.stringContaining('revision 9') },
  ]);
  expect(pendingFor(4)).toMatchObject({ verdict: 'under-way', causes: [] });
  expect(diagnosed('keda', [keda, revision(9, 'failed', 60), revision(10, 'deployed', 5)]).verdict).toBe('clear');
});

test('a release that is still failed after a retry at the same commit was skipped', () => {
  const after = (commit: string) =>
    diagnosed('keda', [keda, revision(4, 'failed', 30)], [attempt('failed', 40), attempt('completed', 11, commit)])
      .causes[0];
  expect(after('d746ff3a')).toMatchObject({
    kind: 'helm-failed',
    summary: expect.stringContaining('skipped the upgrade'),
  });
  expect(after('59cdf00')?.summary).toBe('The helm release keda is still failed, though the deploy completed.');
});

test('the releases of the GPU runners are not those of arc-runners', () => {
  const objects = ['arc-l-x86-8', 'arc-l-x86-22-h100-2'].map((name) =>
    helmRevision('arc-runners', name, 1, 'failed', ago(2)),
  );
  expect(diagnosed('arc-runners', objects).causes).toMatchObject([{ object: 'release/arc-l-x86-8' }]);
  expect(diagnosed('arc-runners-h100', objects).causes).toMatchObject([{ object: 'release/arc-l-x86-22-h100-2' }]);
});

test('Harbor being down comes first for a module that needs it, or that fails to pull', () => {
  const harbor = (name: string) => workload('Deployment', 'harbor-system', name, { desired: 4, available: 0 });
  const pull = pod('keda', 'a', { startedAt: ago(9), status: waiting('ErrImagePull') });
  expect(kinds(diagnosed('arc', [harbor('harbor-core'), crashing('arc-runners', 'runner-hooks-warmer')]))).toEqual([
    'harbor-down',
    'crash-loop',
  ]);
  expect(kinds(diagnosed('keda', [harbor('harbor-core'), pull]))).toEqual(['harbor-down', 'image-pull']);
  expect(kinds(diagnosed('keda', [harbor('harbor-core'), keda]))).toEqual([]);
  expect(kinds(diagnosed('arc', [harbor('harbor-portal')]))).toEqual([]);
});

test("in a shared namespace, one module isn't blamed for another", () => {
  const objects = [crashing('kube-system', 'cache-enforcer'), crashing('kube-system', 'aws-node')];
  const blamed = (module: string) => diagnosed(module, objects).causes.map(({ object }) => object);
  expect(blamed('cache-enforcer')).toEqual(['DaemonSet/cache-enforcer']);
  expect(blamed('base')).toEqual(['DaemonSet/aws-node']);
  expect(diagnosed('bin-pack-scheduler', objects)).toMatchObject({
    verdict: 'unknown',
    causes: [],
    nearby: { length: 2 },
  });
});

test("what the deploy doesn't wait for ranks below what failed it", () => {
  const objects = [crashing('monitoring', 'dcgm-exporter'), helmRevision('monitoring', 'alloy', 2, 'failed', ago(1))];
  expect(kinds(diagnosed('monitoring', objects))).toEqual(['helm-failed', 'crash-loop']);
  expect(diagnosed('monitoring', objects.slice(0, 1)).advice).toContain('leave no trace');
});

test("base answers for its own nodes, and node pools for Karpenter's verdict", () => {
  const down = { ready: false };
  const nodes = [node('a', {}), node('b', {}, down), node('c', { 'karpenter.sh/nodepool': 'cpu' }, down)];
  expect(diagnosed('base', nodes).headline).toBe('1 of 2 base nodes is not ready.');
  const pools = [
    karpenterObject('NodePool', 'cpu', 'nodepools', 'class not ready'),
    karpenterObject('EC2NodeClass', 'cpu', 'nodepools', 'no AMI'),
  ];
  expect(diagnosed('nodepools', pools).causes).toMatchObject([
    { kind: 'node-pool', message: 'no AMI' },
    { object: 'NodePool/cpu' },
  ]);
});

test("a CronJob's failure counts until a later run has finished", () => {
  const job = (name: string, minutes: number, type: string) => ({
    apiVersion: 'batch/v1',
    kind: 'Job',
    metadata: {
      namespace: 'arc-runners',
      name,
      creationTimestamp: isoTime(ago(minutes)),
      ownerReferences: [{ kind: 'CronJob', name: 'zombie-cleanup' }],
    },
    status: { conditions: [{ type, status: 'True' }] },
  });
  const failed = job('zombie-cleanup-1', 30, 'Failed');
  expect(diagnosed('zombie-cleanup', [failed]).headline).toBe('The last run of zombie-cleanup failed.');
  expect(diagnosed('zombie-cleanup', [failed, job('zombie-cleanup-2', 5, 'Complete')]).verdict).toBe('clear');
});

test('a cluster that shows nothing points to the CI log, and an empty one is not called healthy', () => {
  expect(diagnosed('keda', [keda])).toMatchObject({
    verdict: 'clear',
    advice: expect.stringContaining('leave no trace'),
  });
  expect(diagnosed('keda', [], [attempt('completed')])).toMatchObject({
    verdict: 'unknown',
    headline: 'Nothing of keda was found in keda.',
  });
});

test('a clear verdict shows what it rests on', () => {
  expect(diagnosed('keda', [keda, revision(3, 'deployed', 5)]).inventory).toEqual([
    'Deployment keda-operator: 1 of 1 updated, 1 available',
    'Helm release keda: revision 3, deployed',
  ]);
});

test('any one list that is refused makes the verdict unknown, and names the permission', () => {
  const subject = target('keda');
  const whole = snapshotOfObjects([keda], subject, NOW);
  for (const refused of whole.listings) {
    const listings = whole.listings.map((each) =>
      each === refused ? { ...each, gap: { why: 'forbidden' as const, detail: '' } } : each,
    );
    expect(diagnose({ ...whole, listings }, subject)).toMatchObject({
      verdict: 'unknown',
      notChecked: [expect.stringContaining(`"list" on ${refused.resource} in keda`)],
    });
  }
});

test('a namespace follows its key in clusters.yaml, and a guess is owned up to', () => {
  expect(
    target('logging', { valueFor: (key) => (key === 'logging.namespace' ? 'logs' : undefined) }).facts.namespaces,
  ).toEqual(['logs']);
  expect(diagnosed('git-cache', []).notChecked).toEqual([expect.stringContaining('dashboard.modules')]);
  expect(target('../secrets').facts.namespaces).toEqual([]);
});
