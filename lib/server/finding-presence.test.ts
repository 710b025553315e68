import fc from 'fast-check';
import { describe, expect, it, onTestFinished } from 'vitest';
import { openArchive } from '@/lib/adapters/archive/archive';
import { listener, listenerPod, runnerSet } from '@/lib/adapters/demo/arc-objects';
import { AuditLog } from '@/lib/adapters/demo/audit-log';
import { writtenBy } from '@/lib/adapters/demo/installed-objects';
import { karpenterObject, workload } from '@/lib/adapters/demo/kube-objects';
import { githubStage } from '@/lib/adapters/github/github.fixture';
import { T0 as STORY_START } from '@/lib/core/audit-log/story.fixture';
import { ciOf, drainJob } from '@/lib/core/ci/job.fixture';
import { presenceOf } from '@/lib/core/fleet/finding-rule';
import { DAY, HOUR, MINUTE } from '@/lib/core/time/time';
import { FleetVersions } from '@/lib/core/versions/fleet-versions';
import { KINDS } from '@/lib/core/workloads/resource';
import { Outbox } from '@/lib/features/alerts/outbox';
import { newAlertMemory, review } from '@/lib/features/alerts/rules/review';
import { CI_RULES } from '@/lib/features/ci/findings';
import { liveCluster, T0 } from '@/lib/features/live-state/live-cluster.fixture';
import { versionSkewRule } from '@/lib/features/versions/skew';
import { settingsSchema } from './config/settings';

// These tests follow a finding from the cluster's objects to the alerts of a webhook that lists no `events`.

const MODULES = ['arc', 'arc-runners', 'keda', 'logging'];
const DEPLOYED_AT = T0 - 9 * HOUR;
const COMMIT = 'abc1234'.padEnd(40, '0');
const SETS = 'autoscalingrunnersets.actions.github.com';
const everything = (why: string) => Object.fromEntries(Object.keys(KINDS).map((resource) => [resource, why]));

const chart = (namespace: string, name: string, release: string, available = 2, at = DEPLOYED_AT, desired = 2) =>
  writtenBy('helm', at, workload('Deployment', namespace, name, { desired, available, release, image: 'arc:1' }));
const keda = (available = 2, at = DEPLOYED_AT, desired = 2) =>
  chart('keda', 'keda-operator', 'keda', available, at, desired);
const kedaWebhooks = (at = DEPLOYED_AT) => chart('keda', 'keda-admission-webhooks', 'keda', 2, at);
const controller = (available = 2, at = DEPLOYED_AT) =>
  chart('arc-systems', 'arc-gha-rs-controller', 'arc', available, at);
const set = (name = 'ci-l-a', at = DEPLOYED_AT) => writtenBy('helm', at, runnerSet(name, { maxRunners: 50 }));
const patched = (maxRunners: number, at = T0, manager = 'kubectl-patch', name = 'ci-l-a') =>
  writtenBy(manager, at, writtenBy('helm', DEPLOYED_AT, runnerSet(name, { maxRunners })), { 'f:maxRunners': {} });
const listening = (name = 'ci-l-a', image = 'arc:1') => [
  listener(name, { image }),
  listenerPod(name, { startedAt: DEPLOYED_AT }),
];
const edited = (object, at = T0) => writtenBy('kubectl-edit', at, object, { 'f:replicas': {} });
const WELL = { keda: keda(), webhooks: kedaWebhooks(), arc: controller(), set: set(), listener: listening() };

/** A cluster that was deployed long ago and is well, and a server that can be restarted on its archive. */
function watched(options = {}) {
  const [archive, log] = [openArchive(null), new AuditLog()];
  onTestFinished(() => archive.close());
  const { webhooks } = settingsSchema.parse({ webhooks: [{ name: 'oncall', url: 'https://hooks.example/1' }] });
  const open = (start: number) =>
    liveCluster(MODULES, { archive, log, start, keepsRefusals: true, rules: () => CI_RULES, ...options });
  let outbox = new Outbox(archive.database);
  let [objects, unread] = [{ ...WELL } as Record<string, unknown>, {}];
  const told: string[] = [];

  function alert() {
    const moment = server.prod.store.moment();
    const [cluster, history, now] = [moment.state('prod'), moment.history('prod'), moment.asOf];
    const before = outbox.memoryOf(cluster.spec) ?? newAlertMemory(now);
    const { deliveries, memory } = review({ cluster, history, now, ci: moment.ci.status.state }, before, {
      webhooks,
      unreadableAfter: 9 * DAY,
      ready: true,
    });
    outbox.remember('prod', memory);
    outbox.save();
    for (const { kind, module, deploy, resolves } of deliveries.map((each) => each.alert))
      told.push([kind, resolves[0]?.kind, module ?? deploy?.step].filter(Boolean).join(' '));
  }

  const server = {
    prod: open(T0 - 1),
    told,
    /** Null deletes an object. By resource, `gaps` says why a list can't be read. */
    has(changes = {}, gaps = unread) {
      [objects, unread] = [{ ...objects, ...changes }, gaps];
      server.prod.holds(Object.values(objects).flat().filter(Boolean), unread);
      alert();
    },
    wait(minutes: number, steps = 2) {
      for (let step = 0; step < steps; step++) {
        server.prod.wait((minutes * MINUTE) / steps);
        alert();
      }
    },
    /** The first alerts are decided before the cluster's objects have been read. */
    restart({ crash = false, downFor = MINUTE } = {}) {
      if (!crash) server.prod.monitor.close();
      [server.prod, outbox] = [open(server.prod.now() + downFor), new Outbox(archive.database)];
      alert();
      server.has();
    },
    deploy(module: string, work: (at: number) => object = () => ({}), branch = 'main') {
      server.prod.record(module, 'started', server.prod.now(), null, { branch });
      server.wait(1, 1);
      server.has(work(server.prod.now()));
      server.wait(1, 1);
      server.prod.record(module, 'completed', server.prod.now(), 2 * MINUTE, { branch, storedAt: server.prod.now() });
      server.wait(1, 1);
    },
    presence: (kind, module = null) => presenceOf(server.prod.state(), kind, module),
  };
  for (const module of MODULES) server.prod.deployed(module, DEPLOYED_AT - 30, DEPLOYED_AT + 30);
  server.has();
  server.prod.wait(1);
  return server;
}

function withBrokenKeda() {
  const server = watched();
  server.has({ keda: keda(0) });
  server.wait(11);
  expect(server.told).toEqual(['unhealthy keda']);
  return server;
}

describe('what is deleted', () => {
  it("is missing, if it is a broken module's Deployment, until helm puts it back", () => {
    const server = withBrokenKeda();
    server.has({ keda: null });
    expect(server.prod.finding('unhealthy').message).toMatch(/^keda is missing Deployment\/keda-operator/);
    server.restart();
    server.wait(20);
    server.deploy('keda');
    expect([server.prod.health('keda'), server.told]).toEqual(['broken', ['unhealthy keda']]);
    server.deploy('keda', (at) => ({ keda: keda(2, at) }));
    expect([server.prod.health('keda'), server.told]).toEqual([
      'healthy',
      ['unhealthy keda', 'recovered unhealthy keda'],
    ]);
  });

  it('breaks a module that was well after ten minutes, even if it went while we were down', () => {
    const server = watched();
    server.prod.lose();
    server.has({ keda: null });
    server.restart();
    server.wait(9);
    expect([server.prod.health('keda'), server.told]).toEqual(['unknown', []]);
    server.wait(1);
    expect([server.prod.health('keda'), server.told]).toEqual(['broken', ['unhealthy keda']]);
  });

  it('is not missing where a deploy dropped it, or the module is no longer configured', () => {
    const server = watched();
    server.deploy('keda', () => ({ webhooks: null }));
    server.wait(30);
    expect([server.prod.health('keda'), server.told]).toEqual(['healthy', []]);
    server.has({ keda: null });
    server.wait(11);
    server.prod.configure(['arc', 'arc-runners', 'logging']);
    server.wait(1);
    expect(server.told).toEqual(['unhealthy keda', 'recovered unhealthy keda']);
  });

  it("ends no drain, if it is the runner sets' kind", () => {
    const server = watched();
    server.has({ set: patched(0) });
    server.has({ set: null, listener: null }, { [SETS]: 'not-served' });
    server.wait(11);
    expect([server.told, server.presence('drained')]).toEqual([['drained', 'unhealthy arc-runners'], 'not-seen']);
    expect(server.prod.warnings.all).toEqual([expect.stringContaining("doesn't have the kinds for runner sets")]);
  });

  it('is healthy again within a minute, if that kind and its sets are put back seconds later', () => {
    const server = watched();
    server.has({ set: null }, { [SETS]: 'not-served' });
    server.wait(0.1, 1);
    server.has({ set: set() }, {});
    server.wait(1, 6);
    expect([server.prod.health('arc-runners'), server.prod.warnings.all]).toEqual(['healthy', []]);
    server.wait(20);
    expect(server.told).toEqual([]);
  });

  it.each([
    ['an edited object', 'changed-by-hand', { webhooks: edited(kedaWebhooks()) }, { webhooks: null }],
    ['the controller of stale listeners', 'stale-listeners', { listener: listening('ci-l-a', 'arc:0') }, { arc: null }],
    [
      'the one drained set of two',
      'drained',
      { other: patched(0, T0 - HOUR, 'kubectl-patch', 'ci-l-b') },
      { other: null },
    ],
  ])('ends no finding, if it is %s', (_, kind, trouble, deletion) => {
    const server = watched();
    server.has(trouble);
    expect(server.presence(kind)).toBe('present');
    server.has(deletion);
    server.wait(5);
    expect([server.presence(kind), server.told.length]).toEqual(['not-seen', 1]);
  });

  it('ends `left-behind`, once no finalizer holds it', () => {
    const server = watched();
    const pool = karpenterObject('NodePool', 'old', 'nodepools-b200');
    server.has({ pool });
    server.has({
      pool: { ...pool, metadata: { ...pool.metadata, deletionTimestamp: new Date(T0 * 1000).toISOString() } },
    });
    expect(server.told).toEqual(['left-behind nodepools-b200']);
    server.has({ pool: null });
    expect(server.told.at(-1)).toBe('recovered left-behind nodepools-b200');
  });
});

it('a broken workload that is scaled to nothing has not recovered', () => {
  const server = withBrokenKeda();
  server.has({ keda: keda(0, DEPLOYED_AT, 0) });
  server.wait(30);
  expect(server.prod.health('keda')).not.toBe('healthy');
  expect(server.told).toEqual(['unhealthy keda']);
});

it('a revoked role leaves the findings, dated, and is a warning until a new look succeeds', () => {
  const server = watched();
  server.has({ set: patched(0) });
  server.wait(5);
  server.has({}, everything('forbidden'));
  server.wait(60);
  server.restart();
  expect(server.prod.finding('drained')).toMatchObject({
    lastSeenAt: T0 + 5 * MINUTE,
    message: expect.stringMatching(/This was last seen at .*08:05.*, and can't be checked since\.$/),
  });
  expect(server.prod.warnings.all).toEqual([
    expect.stringMatching(/^Since .*08:05.* on prod\. The role doesn't allow/),
  ]);
  expect([2, 30].map((minutes) => presenceOf(server.prod.state(T0 + minutes * MINUTE), 'drained'))).toEqual([
    'present',
    'not-seen',
  ]);
  server.has({ set: patched(50) }, {});
  server.wait(3, 3);
  expect([server.prod.warnings.all, server.told]).toEqual([[], ['drained', 'recovered drained']]);
});

it("ARC's charts still differ when their objects are deleted or hidden, and after a restart", () => {
  const components = () => settingsSchema.parse({}).versions;
  const rules = (journal) => {
    const running = ({ spec }) => journal.summaryAt(spec, null)?.versions ?? null;
    return [
      versionSkewRule(
        new FleetVersions({ repository: { facts: null, status: { state: 'none' } }, components, running }),
      ),
    ];
  };
  const server = watched({ rules });
  const labels = { 'helm.sh/chart': 'gha-rs-controller-0.15.0' };
  const arc = { ...controller(), metadata: { ...controller().metadata, labels } };
  const setAt = (chartVersion: string) => writtenBy('helm', DEPLOYED_AT, runnerSet('ci-l-a', { chartVersion }));
  server.has({ arc, set: setAt('0.14.0') });
  server.wait(1);
  server.has({ set: null });
  server.wait(1);
  server.has({}, everything('forbidden'));
  server.restart();
  expect([server.told, server.prod.kinds(), server.presence('version-skew')]).toEqual([
    ['version-skew'],
    ['version-skew'],
    'not-seen',
  ]);
  server.has({ set: setAt('0.15.0') }, {});
  server.wait(3, 3);
  expect(server.told).toEqual(['version-skew', 'recovered version-skew']);
});

it('each module has its own beginning, end and alert', () => {
  const server = withBrokenKeda();
  server.wait(13);
  server.has({ arc: controller(0) });
  server.wait(11);
  server.has({ keda: keda() });
  expect(server.told).toEqual(['unhealthy keda', 'unhealthy arc', 'recovered unhealthy keda']);
  expect(server.prod.finding('unhealthy').parts).toMatchObject([{ module: 'arc', at: T0 + 24 * MINUTE }]);
});

it("CI's drain that we saw resumed by hand stays ended when we restart, crash or lose the cluster", () => {
  const ci = ciOf([], T0 - STORY_START + DAY);
  const server = watched({ ci });
  server.wait(1);
  Object.assign(ci, { version: 1, jobs: [{ ...drainJob('drain', T0 - STORY_START + 30), cluster: 'prod' }] });
  server.has({ set: patched(0, T0 + 40) });
  server.wait(1);
  server.has({ set: patched(50, T0 + 120) });
  server.restart({ crash: true });
  server.restart();
  server.prod.lose();
  server.wait(5);
  server.prod.regain();
  server.wait(5);
  expect(server.told).toEqual(['drained', 'recovered drained']);
});

it("a day of OSDC's ordinary work, the merge queue's tests included, raises nothing", () => {
  const server = watched({ environment: 'staging' });
  const QUEUE = 'gh-readonly-queue/main/pr-1-abc1234';
  const calm = (minutes: number) => {
    for (let step = 0; step < 4; step++) {
      server.wait(minutes / 4, 1);
      expect([server.prod.kinds(), server.prod.warnings.all]).toEqual([[], []]);
    }
  };
  for (let round = 0; round < 12; round++) {
    const [start, branch] = [server.prod.now(), round % 3 ? QUEUE : 'main'];
    server.prod.record('deploy', 'started', start, null, { branch });
    server.deploy('arc', (at) => ({ arc: controller(1, at) }), branch);
    server.has({ arc: controller(2, server.prod.now() - 2 * MINUTE) });
    server.deploy('arc-runners', (at) => ({ set: set('ci-l-a', at), listener: null }), branch);
    server.has({ listener: listening() });
    // Every other chart has a workload that the next one drops.
    server.deploy('keda', (at) => ({ keda: keda(2, at), webhooks: round % 2 ? kedaWebhooks(at) : null }), branch);
    server.deploy('logging', undefined, branch);
    server.prod.record('deploy', 'completed', server.prod.now(), server.prod.now() - start, { branch });
    calm(4);
    // The compactor's test drains the cluster, and makes and deletes a workload of its own.
    const load = writtenBy('python-httpx', server.prod.now(), workload('Deployment', 'keda', 'load', { desired: 3 }));
    server.has({ set: patched(0, server.prod.now(), 'python-httpx'), load });
    calm(20);
    server.has({ set: patched(50, server.prod.now(), 'python-httpx'), load: null });
    // Nodes come and go, and a watch breaks for a moment.
    server.has({ agents: workload('DaemonSet', 'logging', 'alloy', { desired: 100 + round, available: 97 }) });
    server.has({}, { 'deployments.apps': 'failed' });
    calm(0.4);
    server.has({}, {});
    if (round === 6) server.restart();
    calm(83.6);
  }
  expect([server.prod.now() >= T0 + DAY, server.told]).toEqual([true, []]);
});

it('no sequence of lost sight, deletions, restarts and untrusted runs ends a problem or repeats an alert', async () => {
  const TROUBLE = {
    keda: keda(0),
    webhooks: edited(kedaWebhooks()),
    arc: controller(),
    set: patched(0),
    listener: listening('ci-l-a', 'arc:0'),
  };
  const PROBLEMS = [
    'changed-by-hand keda',
    'checks-failed',
    'drained',
    'failed logging',
    'stale-listeners',
    'unhealthy keda',
  ];
  const name = fc.constantFrom(...Object.keys(TROUBLE));
  const why = fc.constantFrom('forbidden', 'not-served', 'failed', 'cut-short');
  const step = fc.oneof(
    fc.tuple(fc.constantFrom('delete', 'put back'), name),
    fc.tuple(
      fc.constant('hide'),
      fc.dictionary(fc.constantFrom(SETS, 'deployments.apps', 'autoscalinglisteners.actions.github.com', 'pods'), why),
    ),
    fc.tuple(fc.constant('hide'), why.map(everything)),
    fc.tuple(fc.constantFrom('restart', 'crash', 'wait'), fc.constantFrom(1, 11, 90)),
    fc.tuple(fc.constantFrom('lose', 'regain', 'fork')),
  );
  const property = fc.asyncProperty(fc.array(step, { minLength: 6, maxLength: 16 }), async (steps) => {
    const stage = Object.assign(await githubStage(), { now: T0 - 10 });
    const ci = await stage.follow(stage.open());
    const server = watched({ ci });
    async function tested(run, conclusion: string) {
      const now = (stage.now = server.prod.now());
      run.check(run.deploy('prod', now - 50, { at: now - 10, modules: ['logging'] }), 'Smoke tests', conclusion);
      // A fork's job only prints a deploy's lines.
      for (const [step, from, to] of run.fork
        ? []
        : [
            ['base', 49, 31],
            ['logging', 30, 12],
            ['deploy', 50, 11],
          ])
        server.prod.deployed(step, now - from, now - to);
      await ci.poll();
      server.wait(3);
    }
    server.wait(2);
    stage.now = server.prod.now();
    await tested(stage.github.dispatch({ commit: COMMIT }), 'failure');
    server.wait(10);
    const now = server.prod.now();
    server.prod.record('logging', 'failed', now, 30);
    server.has({ ...TROUBLE, webhooks: (TROUBLE.webhooks = edited(kedaWebhooks(), now)) });
    server.wait(12);
    expect(server.told.toSorted()).toEqual(PROBLEMS);

    for (const [what, detail] of steps) {
      if (what === 'delete' || what === 'put back')
        server.has({ [detail]: what === 'delete' ? null : TROUBLE[detail] });
      if (what === 'hide') server.has({}, detail);
      if (what === 'restart' || what === 'crash') server.restart({ crash: what === 'crash', downFor: detail * MINUTE });
      if (what === 'lose' || what === 'regain') server.prod[what]();
      if (what === 'fork')
        await tested(stage.github.pullRequest({ commit: 'f'.repeat(40), at: server.prod.now() - 50 }), 'success');
      server.wait(what === 'wait' ? detail : 0.1, 1);
      // A deletion may break another module, which is a problem of its own.
      expect(server.told.filter((each) => !/unhealthy arc/.test(each)).sort()).toEqual(PROBLEMS);
      expect(server.prod.kinds()).toEqual(
        expect.arrayContaining(['changed-by-hand', 'checks-failed', 'drained', 'stale-listeners', 'unhealthy']),
      );
    }

    server.prod.regain();
    server.has(WELL, {});
    server.wait(6, 3);
    await tested(stage.github.dispatch({ commit: COMMIT, at: server.prod.now() - 50 }), 'success');
    for (const problem of PROBLEMS)
      expect(server.told.filter((each) => each.endsWith(problem))).toEqual([problem, `recovered ${problem}`]);
  });
  await fc.assert(property, { seed: 22, numRuns: 20 });
}, 120_000);
