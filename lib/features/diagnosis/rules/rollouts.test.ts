import { expect, test } from 'vitest';
import { helmRevision, node, pod, times, waiting, warning, workload } from '@/lib/adapters/demo/kube-objects';
import { ago, attempt, diagnosed, kinds, NOW } from './diagnose.fixture';

const oneAtATime = { updateStrategy: { type: 'RollingUpdate', rollingUpdate: { maxUnavailable: 1 } } };
const alloy = (counts: { desired: number; updated?: number; available?: number }, spec: object = oneAtATime) =>
  workload('DaemonSet', 'logging', 'alloy-logging', { ...counts, spec: { ...spec } });
const alloyPod = (name: string, startedAt: number, more = {}) =>
  pod('logging', name, { owner: 'DaemonSet/alloy-logging', startedAt, ...more });
const rolled = (updated: number, pace: number, newest = NOW - 5) =>
  times(187, (n) => alloyPod(`p${n}`, n < updated ? Math.round(newest - n * pace) : ago(5000)));

test('60 of 187 and rising is a timeout with nothing broken, and its warnings are noise', () => {
  const diagnosis = diagnosed('logging', [
    alloy({ desired: 187, updated: 60, available: 186 }),
    ...rolled(60, 14.6),
    helmRevision('logging', 'alloy-logging', 3, 'failed', ago(1)),
    warning('logging', 'Endpoints/alloy', 'FailedToUpdateEndpoint', 'modified', 12),
    warning('logging', 'Pod/gone', 'FailedKillPod', 'deadline', 3),
  ]);
  expect(diagnosis).toMatchObject({
    verdict: 'slow',
    headline: 'A timeout, with nothing broken.',
    causes: [
      {
        kind: 'slow-rollout',
        summary: 'alloy-logging has 60 of 187 updated, one at a time: about 31 min more, and helm waits 10 min.',
      },
      { kind: 'helm-failed' },
    ],
    warnings: [],
    noise: [
      { what: 'FailedToUpdateEndpoint', count: 12 },
      { what: 'FailedKillPod', count: 3 },
    ],
  });
});

test("with no pods to go by, the pace comes from the deploy's start, and says so", () => {
  const [found] = diagnosed('logging', [alloy({ desired: 187, updated: 60 })], [attempt('failed', 15)]).causes;
  expect(found?.summary).toContain('about 32 min more');
  expect(found?.evidence).toContain("The pace is reckoned from the deploy's start.");
});

test('a running deploy is slow only if its pace overruns the wait', () => {
  const at = (pace: number) =>
    diagnosed('logging', [alloy({ desired: 187, updated: 60 }), ...rolled(60, pace)], [attempt('running', 3)]);
  expect(at(2)).toMatchObject({
    verdict: 'under-way',
    causes: [],
    underWay: [expect.stringContaining('about 4 min more')],
  });
  expect(kinds(at(6))).toEqual(['slow-rollout']);
});

test('a deploy that failed before any wait ran out is not called a timeout', () => {
  const quick = { ...attempt('failed'), durationSeconds: 40 };
  expect(diagnosed('logging', [alloy({ desired: 187, updated: 60 }), ...rolled(60, 15)], [quick])).toMatchObject({
    headline: 'A slow rollout, with nothing broken.',
    advice: expect.stringContaining('leave no trace'),
  });
});

test('a rollout that has stopped is not called slow', () => {
  const objects = [alloy({ desired: 187, updated: 60 }), ...rolled(60, 15, ago(45))];
  expect(diagnosed('logging', objects, [attempt('failed', 60)])).toMatchObject({
    verdict: 'degraded',
    causes: [{ kind: 'stalled-rollout' }],
  });
});

test('a DaemonSet that lacks a few pods on passing nodes, and one with nothing to run, are rolled out', () => {
  const starting = { phase: 'Pending', status: waiting('ContainerCreating') };
  const diagnosis = diagnosed('logging', [
    alloy({ desired: 200, available: 193 }),
    workload('DaemonSet', 'logging', 'gpu-only', { desired: 0 }),
    ...times(4, (n) => alloyPod(`gone${n}`, ago(20), { node: 'gone', status: { ready: false } })),
    ...times(3, (n) => alloyPod(`new${n}`, ago(20), { node: 'joining', ...starting })),
    node('joining', {}, { ready: false }),
  ]);
  expect(diagnosis).toMatchObject({ verdict: 'clear', causes: [], underWay: [], noise: [{ count: 7 }] });
});

test('a DaemonSet with almost nothing available is not', () => {
  expect(kinds(diagnosed('logging', [alloy({ desired: 200, available: 3 })]))).toEqual(['unavailable']);
});

test('old pods that stay by design are no rollout', () => {
  expect(
    diagnosed('logging', [alloy({ desired: 9, updated: 2 }, { updateStrategy: { type: 'OnDelete' } })]).verdict,
  ).toBe('clear');
});

test("a wait of the deploy's own is found by the workload's name", () => {
  const timeoutOf = (module: string, namespace: string, name: string) =>
    diagnosed(module, [workload('Deployment', namespace, name, { desired: 30, updated: 5 })]).causes[0]?.summary;
  expect(timeoutOf('buildkit', 'buildkit', 'buildkitd-amd64')).toContain('the deploy waits 15 min');
  expect(timeoutOf('agent-sandbox', 'ai-sandbox', 'sandbox-dispatcher')).toContain('the deploy waits 10 min');
  expect(timeoutOf('buildkit', 'buildkit', 'buildkitd-lb')).toBeUndefined();
});

test('a quota that refuses pods is named', () => {
  const { causes, warnings } = diagnosed('keda', [
    workload('Deployment', 'keda', 'operator', { desired: 2, updated: 0, available: 0, total: 0 }),
    warning('keda', 'ReplicaSet/operator-5d', 'FailedCreate', 'exceeded quota'),
  ]);
  expect(causes).toMatchObject([{ kind: 'cannot-create', message: 'exceeded quota' }]);
  expect(warnings).toEqual([]);
});
