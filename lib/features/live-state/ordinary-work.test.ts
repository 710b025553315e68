import { describe, expect, it } from 'vitest';
import { runnerSet } from '@/lib/adapters/demo/arc-objects';
import { writtenBy } from '@/lib/adapters/demo/installed-objects';
import { karpenterObject, times, workload } from '@/lib/adapters/demo/kube-objects';
import { T0 as STORY_START } from '@/lib/core/audit-log/story.fixture';
import { check, ciOf, deployJob } from '@/lib/core/ci/job.fixture';
import { HOUR, MINUTE } from '@/lib/core/time/time';
import { liveCluster, T0 } from './live-cluster.fixture';

// What tells OSDC's ordinary work from a drain, a change by hand or a module that was left behind.

const DEPLOYED_AT = T0 - 9 * HOUR;
const TEST_CLIENT = 'python-httpx';

function deployed(module: string, options = {}) {
  const cluster = liveCluster([module], options);
  cluster.deployed(module, DEPLOYED_AT - 30, DEPLOYED_AT + 30);
  return cluster;
}

const container = (fields: object) => ({
  'f:template': { 'f:spec': { 'f:containers': { 'k:{"name":"main"}': fields } } },
});
const IMAGE = container({ 'f:image': {} });
const keda = (at = DEPLOYED_AT) =>
  writtenBy('helm', at, workload('Deployment', 'keda', 'keda-operator', { desired: 2, release: 'keda' }));

describe('a drain', () => {
  const set = (name: string, maxRunners: number) => writtenBy('helm', DEPLOYED_AT, runnerSet(name, { maxRunners }));
  const patched = (name: string, manager: string, at: number, maxRunners = 0) =>
    writtenBy(manager, at, set(name, maxRunners), { 'f:maxRunners': {} });
  const underTest = (at: number) => [patched('ci-l-a', TEST_CLIENT, at), set('ci-l-arm', 0)];

  it('is partial where one set of two was patched to 0, once no more patches follow', () => {
    const prod = deployed('arc-runners');
    prod.holds([patched('ci-l-a', 'kubectl-patch', T0), set('ci-l-b', 50)]);
    expect(prod.finding('drained')).toBeUndefined();
    prod.wait(MINUTE);
    expect(prod.finding('drained')).toMatchObject({
      at: T0,
      message: expect.stringMatching(/^1 of 2 runner sets \(ci-l-a\) has maxRunners 0, set by kubectl patch, since/),
      recipes: ['just resume-runners prod'],
    });
  });

  it('goes on, as partial, when the cluster gets a new set', () => {
    const prod = deployed('arc-runners');
    const sets = [...['ci-l-a', 'ci-l-b'].map((name) => patched(name, 'kubectl-patch', T0 - HOUR)), set('ci-l-arm', 0)];
    prod.holds(sets);
    expect(prod.finding('drained').message).toMatch(/^All 3 runner sets/);
    prod.holds([...sets, set('ci-l-new', 50)]);
    expect(prod.finding('drained')).toMatchObject({
      at: T0 - HOUR,
      message: expect.stringMatching(/^2 of 4 runner sets \(ci-l-a and ci-l-b\) have/),
    });
  });

  it('is neither the sets that helm put at 0, nor those that were resumed', () => {
    const prod = deployed('arc-runners');
    prod.holds([set('ci-l-arm', 0), patched('ci-l-a', 'kubectl-patch', T0 - HOUR, 50)]);
    expect([prod.finding('drained'), prod.finding('changed-by-hand')]).toEqual([undefined, undefined]);
  });

  it("waits on staging for as long as the compactor's test may run, then has the patch's time and manager", () => {
    const staging = deployed('arc-runners', { environment: 'staging' });
    staging.holds(underTest(T0));
    staging.wait(29 * MINUTE);
    expect(staging.finding('drained')).toBeUndefined();
    staging.wait(MINUTE);
    expect(staging.finding('drained')).toMatchObject({
      urgent: true,
      at: T0,
      message: expect.stringMatching(/set by python-httpx, .*The compactor's test does that/),
      recipes: ['just resume-runners prod'],
    });
  });

  it.each([
    ['is in progress', null, undefined],
    ['was cancelled', 'cancelled', T0],
  ])("goes by GitHub where the test's job %s", (_, conclusion, since) => {
    const start = T0 - 30 - STORY_START;
    const job = deployJob(start - HOUR, { cluster: 'prod', checks: [check('Compactor e2e tests', start, conclusion)] });
    const staging = deployed('arc-runners', { environment: 'staging', ci: ciOf([job], start + HOUR) });
    staging.holds(underTest(T0));
    expect(staging.finding('drained')).toBeUndefined();
    staging.wait(5 * MINUTE);
    expect(staging.finding('drained')?.at).toBe(since);
  });

  it("is urgent at once on prod, and on staging where it isn't the test's", () => {
    const [prod, staging] = [deployed('arc-runners'), deployed('arc-runners', { environment: 'staging' })];
    prod.holds(underTest(T0));
    staging.holds([patched('ci-l-a', 'kubectl-patch', T0)]);
    expect([prod, staging].map((each) => each.finding('drained')?.at)).toEqual([T0, T0]);
  });
});

describe('an edit', () => {
  it.each([
    ['a desktop client', 'node-fetch', /^node-fetch changed image of Deployment\/keda-operator at/],
    ['`kubectl rollout undo`', 'kubectl', /^kubectl changed image of Deployment\/keda-operator at/],
  ])('by %s is named by its manager alone', (_, manager, words) => {
    const prod = deployed('keda');
    prod.holds([writtenBy(manager, T0, keda(), IMAGE)]);
    expect(prod.finding('changed-by-hand').message).toMatch(words);
  });

  it.each([
    ['kubectl-rollout', { 'f:template': { 'f:metadata': { 'f:annotations': {} } } }],
    ['kubectl', { 'f:replicas': {} }],
    ['keda', { 'f:replicas': {} }],
    ['kube-controller-manager', { 'f:replicas': {} }],
    ['eks', IMAGE],
  ])('is not what %s writes in its ordinary work', (manager, fields) => {
    const prod = deployed('keda');
    prod.holds([writtenBy(manager, T0 - HOUR, keda(), fields)]);
    expect(prod.kinds()).toEqual([]);
  });

  it("is not an operator's write to a workload that it made", () => {
    const prod = deployed('monitoring');
    const prometheus = workload('StatefulSet', 'monitoring', 'prometheus', { desired: 1 });
    prod.holds([writtenBy('PrometheusOperator', T0 - HOUR, prometheus, IMAGE)]);
    expect(prod.finding('changed-by-hand')).toBeUndefined();
  });

  it.each([
    ['Deployment', 'node-compactor'],
    ['DaemonSet', 'image-cache-janitor'],
  ])("is not the settings that staging's tests go on owning in %s/%s, but is an image", (kind, name) => {
    const env = Object.fromEntries(times(12, (n) => [`k:{"name":"SETTING_${n}"}`, { 'f:value': {} }]));
    const applied = writtenBy(
      'kubectl-client-side-apply',
      DEPLOYED_AT,
      workload(kind, 'kube-system', name, { desired: 1 }),
    );
    const isFound = (environment: string, fields: object) => {
      const cluster = deployed('base', { environment });
      cluster.holds([writtenBy(TEST_CLIENT, T0 - HOUR, applied, { 'f:replicas': {}, ...container(fields) })]);
      return cluster.kinds().includes('changed-by-hand');
    };
    expect(isFound('staging', { 'f:env': env })).toBe(false);
    expect(isFound('staging', { 'f:env': env, 'f:image': {} })).toBe(true);
    expect(isFound('prod', { 'f:env': env })).toBe(true);
  });
});

describe("helm's write in an ordinary deploy", () => {
  it('raises nothing at any time, though the start record was lost', () => {
    const prod = deployed('keda');
    prod.holds([keda(T0)]);
    prod.wait(15 * MINUTE);
    expect(prod.kinds()).toEqual([]);
    prod.record('keda', 'completed', prod.now(), 15 * MINUTE + 20);
    prod.wait(HOUR);
    expect([prod.kinds(), prod.spans()]).toEqual([[], []]);
  });

  it('is by hand, from its own time, once no finish can be awaited', () => {
    const prod = deployed('keda');
    prod.holds([keda(T0)]);
    prod.wait(16 * MINUTE);
    expect(prod.finding('changed-by-hand').at).toBe(T0);
  });

  it("raises nothing where a full deploy lost both of the module's records", () => {
    const prod = deployed('keda');
    prod.deployed('deploy', T0 - 2 * HOUR, T0 - HOUR);
    prod.holds([keda(T0 - HOUR - 100)]);
    expect(prod.kinds()).toEqual([]);
  });

  it.each([60, 600, -60])('is told from a rollback seconds later, on a clock that is %i s slow', (lag) => {
    const prod = deployed('keda');
    const finish = T0 - HOUR;
    // The deploy before it has no known lag, and is over all the same.
    prod.deployed('keda', finish - 140 - lag, finish - 100 - lag);
    prod.record('keda', 'started', finish - 40 - lag);
    prod.record('keda', 'completed', finish - lag, 40, { storedAt: finish });
    prod.holds([keda(finish - 5)]);
    expect(prod.kinds()).toEqual([]);
    prod.holds([keda(finish + 10)]);
    expect(prod.kinds()).toEqual(['changed-by-hand']);
  });

  it("raises nothing from a clock 60 s slow where the cluster doesn't date the record", () => {
    const prod = deployed('keda');
    prod.deployed('keda', T0 - HOUR - 100, T0 - HOUR - 60);
    prod.holds([keda(T0 - HOUR - 5)]);
    expect(prod.kinds()).toEqual([]);
  });
});

describe("a module that our clusters file doesn't list", () => {
  const QUEUE = 'gh-readonly-queue/main/pr-1-abc1234';
  function deployAll(cluster, modules: string[], start: number, branch: string) {
    cluster.record('deploy', 'started', start, null, { branch });
    modules.forEach((module, n) => cluster.record(module, 'completed', start + 60 * (n + 1), 55, { branch }));
    cluster.record('deploy', 'completed', start + 200, 200, { branch });
    cluster.holds([keda(start + 30), karpenterObject('NodePool', 'b200', 'nodepools-b200')]);
  }

  it.each([QUEUE, 'detached', 'add-b200'])('belongs after a deploy from %s, until one goes without it', (branch) => {
    const staging = deployed('keda', { environment: 'staging' });
    deployAll(staging, ['keda', 'nodepools-b200'], T0 - 3 * HOUR, branch);
    expect(staging.kinds()).toEqual([]);
    deployAll(staging, ['keda'], T0 - HOUR, QUEUE);
    expect(staging.kinds()).toEqual(['left-behind']);
  });

  it('is left behind where main deployed it, and has dropped it since', () => {
    const prod = deployed('keda');
    deployAll(prod, ['keda', 'nodepools-b200'], T0 - 3 * HOUR, 'main');
    expect(prod.kinds()).toEqual(['left-behind']);
  });
});
