import { expect, test } from 'vitest';
import { listener, listenerPod, runnerSet, scaleSet } from '@/lib/adapters/demo/arc-objects';
import { failedPod, helmRevision, karpenterObject, pod, times, workload } from '@/lib/adapters/demo/kube-objects';
import type { Finding } from '@/lib/core/fleet/fleet';
import { withKnownDepartures } from './departures';
import { ago, attempt, diagnosed, kinds } from './diagnose.fixture';

const completed = [attempt('completed', 60)];
const up = { startedAt: ago(50) };
const SET = 'ci-l-x86-8';

test.each([
  ['no listener', [runnerSet(SET)]],
  ['no registration at GitHub', [runnerSet(SET, { scaleSetId: null })]],
  ['no listener pod', [runnerSet(SET), listener(SET)]],
  ['a listener for an earlier registration', [runnerSet(SET, { scaleSetId: 2 }), listener(SET), listenerPod(SET, up)]],
])('a runner set with %s takes no jobs, once the controller has had its time', (lack, objects) => {
  const all = [...objects, ...scaleSet('ci-l-x86-16', up)];
  expect(diagnosed('arc-runners', all, completed)).toMatchObject({
    verdict: 'degraded',
    headline: `1 of 2 runner sets has ${lack}, and so takes no jobs.`,
  });
  expect(diagnosed('arc-runners', all, [attempt('running', 1)]).verdict).toBe('under-way');
  expect(diagnosed('arc-runners', all, [attempt('completed', 11)]).verdict).toBe('under-way');
});

test('runners are clear on their own runner sets and a controller that runs', () => {
  const sets = scaleSet(SET, up);
  const controller = (available: number) =>
    workload('Deployment', 'arc-systems', 'arc-gha-rs-controller', {
      desired: available,
      release: 'arc',
      image: listener(SET).spec['image'],
    });
  expect(diagnosed('arc-runners', [...sets, controller(2)], completed).verdict).toBe('clear');
  expect(diagnosed('arc-runners', [...sets, controller(0)], completed).headline).toContain(
    "ARC's controller has 0 of 0",
  );
  expect(diagnosed('arc-runners-h100', sets, completed).headline).toBe('No runner set of arc-runners-h100 was found.');
});

test('a release, an extra or a workload at zero is no evidence that a module works', () => {
  const said = (module: string, ...objects) => {
    const { verdict, headline } = diagnosed(module, objects, completed);
    return `${verdict}: ${headline}`;
  };
  expect(said('keda', helmRevision('keda', 'keda', 3, 'deployed', ago(55)))).toBe(
    'broken: The helm release keda is deployed, but has no workload.',
  );
  expect(said('keda', workload('Deployment', 'keda', 'keda-operator', { desired: 0 }))).toMatch(
    /^unknown: .* scaled to zero/,
  );
  expect(said('arc', workload('DaemonSet', 'arc-runners', 'runner-hooks-warmer', { desired: 9 }))).toMatch(/^unknown/);
  expect(said('base', workload('Deployment', 'kube-system', 'coredns', { desired: 2 }))).toMatch(/^unknown: .*Harbor/);
  const atRest = workload('Deployment', 'buildkit', 'buildkitd-amd64', { desired: 0 });
  expect(said('buildkit', atRest, karpenterObject('NodePool', 'buildkit-amd64', null))).toMatch(/^clear/);
});

test("a finding about the module keeps it from being clear, and another module's doesn't", () => {
  const clear = diagnosed('arc-runners', scaleSet(SET, up), completed);
  const skew = (module: string) => [{ kind: 'version-skew', modules: [module], message: 'They differ.' } as Finding];
  expect(withKnownDepartures(clear, skew('arc-runners'))).toMatchObject({
    verdict: 'altered',
    headline: 'They differ.',
  });
  expect(withKnownDepartures(clear, skew('arc-runners-h100')).verdict).toBe('clear');
});

test("one node's evictions are noise once replaced, and so are old ones", () => {
  const one = (name: string, more = {}) => pod('keda', name, { ...up, owner: 'ReplicaSet/keda-5d', ...more });
  const evicted = (count: number, minutes: number) =>
    times(count, (n) => failedPod(one(`gone-${n}`), ago(minutes), 'The node was low on resource: memory.'));
  const healthy = [workload('Deployment', 'keda', 'keda', { desired: 3 }), ...times(3, (n) => one(`new-${n}`))];
  const found = (...objects) => kinds(diagnosed('keda', [...healthy, ...objects], completed));
  expect(found(...evicted(3, 5))).toEqual([]);
  expect(found(...evicted(12, 300))).toEqual([]);
  expect(found(...evicted(12, 5))).toEqual(['evicted']);
});
