import { describe, expect, it, onTestFinished } from 'vitest';
import { openArchive } from '@/lib/adapters/archive/archive';
import { listener, listenerPod, runnerSet } from '@/lib/adapters/demo/arc-objects';
import { writtenBy } from '@/lib/adapters/demo/installed-objects';
import { failedPod, karpenterObject, workload } from '@/lib/adapters/demo/kube-objects';
import { HOUR, MINUTE } from '@/lib/core/time/time';
import { liveCluster, T0 } from './live-cluster.fixture';

const keda = (available = 2, desired = 2) =>
  workload('Deployment', 'keda', 'keda-operator', { desired, available, release: 'keda' });
const edited = (at: number) => writtenBy('kubectl-edit', at, keda(), { 'f:replicas': {} });

function deployedLongAgo(modules: string[], options = {}) {
  const prod = liveCluster(modules, options);
  modules.forEach((module, n) => prod.deployed(module, T0 - 9 * HOUR + 600 * n, T0 - 9 * HOUR + 600 * n + 60));
  return prod;
}

describe('health', () => {
  it('is broken after ten minutes with nothing available, from when that began, and stays so through a redeploy', () => {
    const prod = deployedLongAgo(['keda']);
    prod.holds([keda()]);
    prod.wait(100);
    prod.holds([keda(0)]);
    prod.wait(9 * MINUTE);
    expect([prod.health('keda'), prod.kinds()]).toEqual(['unknown', []]);
    prod.wait(MINUTE);
    expect([prod.health('keda'), prod.kinds()]).toEqual(['broken', ['unhealthy']]);
    prod.record('keda', 'started', prod.now());
    prod.wait(50);
    expect([prod.health('keda'), prod.kinds()]).toEqual(['broken', ['unhealthy']]);
    prod.holds([keda()]);
    expect([prod.health('keda'), prod.spans()]).toEqual(['healthy', [[100, 750]]]);
    expect([50, 400].map((at) => prod.health('keda', T0 + at))).toEqual(['healthy', 'unknown']);
  });

  it("doesn't count the time for which it was merely short", () => {
    const prod = deployedLongAgo(['keda']);
    prod.holds([keda(1)]);
    prod.wait(HOUR);
    prod.holds([keda(0)]);
    expect([prod.health('keda'), prod.kinds()]).toEqual(['degraded', []]);
  });

  it('takes neither scaling nor a few nodes that replace each other for an outage', () => {
    const prod = deployedLongAgo(['buildkit', 'monitoring']);
    for (let step = 1; step <= 10; step++) {
      prod.holds([
        workload('Deployment', 'buildkit', 'buildkitd', { desired: step + 3, available: step }),
        workload('DaemonSet', 'monitoring', 'dcgm-exporter', { desired: 1 + (step % 2), available: 0 }),
        workload('DaemonSet', 'monitoring', 'node-exporter', { desired: 200, available: 193 }),
      ]);
      prod.wait(6 * MINUTE);
      expect([prod.health('buildkit'), prod.kinds()]).toEqual(['healthy', []]);
    }
  });

  it('leaves a failed deploy to its own card', () => {
    const prod = deployedLongAgo(['keda']);
    prod.record('keda', 'failed', T0 - 60, 300);
    prod.holds([keda(0)]);
    prod.wait(HOUR);
    expect([prod.health('keda'), prod.kinds()]).toEqual(['broken', []]);
  });

  it('is unknown with a kind unread, a controller scaled to nothing, no object, or an object that is unreadable', () => {
    const prod = deployedLongAgo(['keda']);
    for (const [objects, unread] of [
      [[keda()], { 'daemonsets.apps': 'forbidden' }],
      [[keda(0, 0)], {}],
      [[], {}],
      [[keda(), { kind: 'Deployment', metadata: 7 }], {}],
    ]) {
      prod.holds(objects, unread);
      expect(prod.health('keda')).toBe('unknown');
    }
  });

  it('sees through a listener that is ready for a moment between crashes', () => {
    const prod = deployedLongAgo(['arc-runners']);
    const show = (pod) => prod.holds([runnerSet('ci-l-x86'), listener('ci-l-x86'), pod]);
    const fresh = () => listenerPod('ci-l-x86', { startedAt: prod.now() });
    while (prod.now() <= T0 + 10 * MINUTE) {
      expect(prod.kinds()).toEqual([]);
      show(failedPod(fresh(), prod.now()));
      prod.wait(5);
      show(fresh());
      prod.wait(2);
    }
    const { message, recipes } = prod.finding('unhealthy');
    expect(message).toMatch(/`just heal-arc-check prod`.*Its diagnosis says what to do/);
    expect(recipes).toBeUndefined();
    prod.wait(30);
    expect(prod.health('arc-runners')).toBe('healthy');
  });

  it('waits for a deploy of ARC to end before it blames listeners that crash', () => {
    const prod = deployedLongAgo(['arc', 'arc-runners']);
    const crashed = (set) => [runnerSet(set), listener(set), failedPod(listenerPod(set, { startedAt: T0 }), T0)];
    prod.record('arc', 'started', T0);
    prod.holds(['ci-l-a', 'ci-l-b'].flatMap(crashed));
    prod.wait(60);
    expect([prod.kinds(), prod.health('arc-runners')]).toEqual([[], 'unknown']);
    prod.record('arc', 'completed', T0 + 60, 60);
    prod.wait(40);
    expect(prod.kinds()).toEqual(['unhealthy']);
  });

  it('is broken where the controller has deleted every runner set', () => {
    const prod = deployedLongAgo(['arc', 'arc-runners']);
    prod.holds([workload('Deployment', 'arc-systems', 'arc-gha-rs-controller', { desired: 1, release: 'arc' })]);
    expect(prod.finding('unhealthy').message).toMatch(/^arc-runners has no runner set/);
  });
});

describe('a write by helm', () => {
  const upgradedAt = (at: number) => [writtenBy('helm', at, keda())];

  it.each([
    ['inside a deploy', T0 - 9 * HOUR + 30],
    ['before the first record', T0 - 20 * HOUR],
  ])('is no finding %s', (_, at) => {
    const prod = deployedLongAgo(['keda']);
    prod.holds(upgradedAt(at));
    expect(prod.kinds()).toEqual([]);
  });

  it("is a finding inside another module's deploy", () => {
    const prod = deployedLongAgo(['keda', 'arc']);
    prod.holds(upgradedAt(T0 - 9 * HOUR + 630));
    expect(prod.finding('changed-by-hand').recipes).toEqual(['git checkout abc1234 && just deploy-module prod keda']);
  });

  it('is no finding where a wrong clock has dated a deploy', () => {
    const prod = deployedLongAgo(['keda']);
    prod.record('keda', 'failed', T0 + 8 * HOUR, 60);
    prod.holds(upgradedAt(T0 - 30));
    expect(prod.kinds()).toEqual(['clock-skew']);
  });

  it('is no finding where the history has dropped lines that we never read', () => {
    const prod = deployedLongAgo(['keda']);
    prod.lose();
    prod.wait(HOUR);
    for (let n = 0; n < 60; n++) prod.record('keda', 'failed', T0 + 1000 + 10 * n, 1, { seen: n === 59 });
    prod.holds(upgradedAt(T0 + 500));
    expect(prod.kinds()).toEqual([]);
    prod.holds(upgradedAt(T0 + 2500));
    expect(prod.kinds()).toEqual(['changed-by-hand']);
  });

  it('never was a finding once a late record explains it', () => {
    const prod = deployedLongAgo(['keda']);
    prod.holds(upgradedAt(T0 - 1000));
    expect(prod.kinds()).toEqual(['changed-by-hand']);
    prod.wait(60);
    prod.record('keda', 'completed', prod.now(), 1100);
    prod.wait(1);
    expect(prod.spans()).toEqual([]);
  });

  it('waits in `base` for the finish of a deploy whose start CI lost', () => {
    const prod = deployedLongAgo(['base']);
    const harbor = workload('Deployment', 'harbor-system', 'harbor-core', { desired: 1, release: 'harbor' });
    prod.holds([writtenBy('helm', T0, harbor)]);
    prod.wait(40 * MINUTE);
    expect(prod.kinds()).toEqual([]);
    prod.wait(21 * MINUTE);
    expect(prod.finding('changed-by-hand').recipes).toEqual([
      'git checkout abc1234 && HELM_FORCE_UPGRADE=1 just deploy-base prod',
    ]);
  });
});

describe('a finding', () => {
  it('begins anew with each edit', () => {
    const prod = deployedLongAgo(['keda']);
    prod.holds([edited(T0 - 500)]);
    prod.wait(300);
    prod.holds([edited(T0 + 290)]);
    expect(prod.spans()).toEqual([
      [-500, 290],
      [290, null],
    ]);
    expect([-600, -100].map((at) => prod.kinds(T0 + at))).toEqual([[], ['changed-by-hand']]);
  });

  it('stands while its list or its cluster is lost, and ends when we stop looking', () => {
    const prod = deployedLongAgo(['keda']);
    prod.holds([edited(T0)]);
    prod.holds([], { 'deployments.apps': 'failed' });
    prod.lose();
    prod.wait(60);
    expect([prod.kinds(), prod.health('keda')]).toEqual([['changed-by-hand'], 'unknown']);
    prod.turnOff();
    expect(prod.store.moment().liveFindings('prod', 0)).toMatchObject([{ to: T0 + 60, fact: { unchecked: true } }]);
  });

  it('keeps its beginning across a crash, after which the time unseen is unknown', () => {
    const archive = openArchive(null);
    onTestFinished(() => archive.close());
    const left = [keda(), karpenterObject('NodePool', 'old', 'nodepools-b200')];
    const first = deployedLongAgo(['keda'], { archive });
    first.holds(left);
    first.wait(6 * MINUTE);
    const second = deployedLongAgo(['keda'], { archive, start: T0 + HOUR });
    second.holds(left);
    expect(second.spans()).toEqual([[0, null]]);
    expect(second.finding('left-behind').recipes).toEqual(['just remove-module prod nodepools-b200']);
    expect([MINUTE, 30 * MINUTE].map((at) => second.health('keda', T0 + at))).toEqual(['healthy', 'unknown']);
  });

  it('tells a drain by `pause_runners` from one by hand', () => {
    const prod = deployedLongAgo(['arc-runners']);
    const paused = writtenBy('helm', T0 - 9 * HOUR, runnerSet('ci-l-x86', { maxRunners: 0 }));
    prod.holds([paused]);
    expect(prod.finding('drained')).toMatchObject({
      at: T0 - 9 * HOUR,
      message: expect.stringContaining('pause_runners'),
    });
    prod.holds([writtenBy('kubectl-patch', T0, paused, { 'f:maxRunners': {} })]);
    expect(prod.finding('drained').recipes).toEqual(['just resume-runners prod']);
  });

  it('gives no recipe that holds a name which `just` would run', () => {
    const prod = deployedLongAgo(['keda']);
    prod.holds([karpenterObject('NodePool', 'old', '"; reboot; "')]);
    expect(prod.finding('left-behind').recipes).toEqual([]);
  });
});

it('announces no change for counts that change nothing', () => {
  const prod = deployedLongAgo(['logging']);
  const agents = (desired: number) => [workload('DaemonSet', 'logging', 'alloy', { desired, available: desired - 2 })];
  prod.holds(agents(200));
  const { version } = prod.store;
  prod.holds(agents(230));
  expect([prod.store.version, prod.health('logging')]).toEqual([version, 'healthy']);
});
