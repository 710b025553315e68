import { describe, expect, it } from 'vitest';
import { listener, listenerPod, runnerSet } from '@/lib/adapters/demo/arc-objects';
import { writtenBy } from '@/lib/adapters/demo/installed-objects';
import {
  helmRevision,
  karpenterObject,
  lastExit,
  pod,
  times,
  waiting,
  workload,
} from '@/lib/adapters/demo/kube-objects';
import { snapshotOfObjects } from '@/lib/adapters/demo/workloads';
import { HOUR, isoTime, MINUTE } from '@/lib/core/time/time';
import { targetOf } from '@/lib/core/workloads/target';
import { diagnose } from '@/lib/features/diagnosis/rules/diagnose';
import { liveCluster, T0 } from '@/lib/features/live-state/live-cluster.fixture';
import { metricsText } from '@/lib/features/metrics/metrics-text';

// The cell, the finding and the diagnosis, side by side on the same objects.

const DEPLOYED_AT = T0 - 9 * HOUR;

function watched(module: string, others: string[] = []) {
  const prod = liveCluster([module, ...others]);
  prod.deployed(module, DEPLOYED_AT - 30, DEPLOYED_AT + 30);
  let held = [];
  return {
    ...prod,
    holds: (objects, unread = {}) => prod.holds((held = objects), unread),
    /** Cell, diagnosis, and whether there is a finding. */
    verdicts() {
      return [prod.health(module), this.diagnosis().verdict, prod.kinds().includes('unhealthy')];
    },
    diagnosis() {
      const { spec, cells } = prod.store.moment().state('prod');
      const target = targetOf({
        cluster: spec,
        module,
        attempts: [cells.find((cell) => cell.module === module).latest],
      });
      return diagnose(snapshotOfObjects(held, target, prod.now()), target);
    },
  };
}

function holding(module: string, objects, others: string[] = []) {
  const prod = watched(module, others);
  prod.holds(objects);
  return prod;
}

const deployed = (object) => writtenBy('helm', DEPLOYED_AT, object);
const withStatus = (object, status) => ({ ...object, status: { ...object.status, ...status } });
const condition = (type: string, status: string, at = T0 - 2 * HOUR) => ({
  type,
  status,
  lastTransitionTime: isoTime(at),
});
const keda = (sketch) => workload('Deployment', 'keda', 'keda-operator', { desired: 2, release: 'keda', ...sketch });
const alloy = (sketch) => workload('DaemonSet', 'logging', 'alloy-logging', { desired: 200, ...sketch });

describe('a rollout', () => {
  it('that is past its deadline, with the old pods serving, is degraded until it is through', () => {
    const conditions = [{ ...condition('Progressing', 'False'), reason: 'ProgressDeadlineExceeded' }];
    const crashing = {
      startedAt: T0 - 2 * HOUR,
      owner: 'ReplicaSet/keda-operator-5d',
      status: waiting('CrashLoopBackOff'),
    };
    const prod = holding('keda', [keda({ updated: 1, total: 3, conditions }), pod('keda', 'new', crashing)]);
    expect(prod.verdicts()).toEqual(['degraded', 'degraded', true]);
    expect(prod.finding('unhealthy').message).toMatch(/^In keda, Deployment\/keda-operator has stopped partway/);
    prod.holds([keda({ updated: 1, total: 3 })]);
    expect(prod.kinds()).toEqual(['unhealthy']);
    prod.holds([keda({})]);
    expect(prod.verdicts()).toEqual(['healthy', 'clear', false]);
  });

  it("that has stopped at a DaemonSet's quarter is degraded, though nodes come and go", () => {
    const prod = watched('logging');
    for (let minute = 0; minute < 12; minute++) {
      const updated = 50 + minute;
      prod.holds([writtenBy('helm', T0, alloy({ desired: 4 * updated, updated, available: 3 * updated }))]);
      expect(prod.kinds().includes('unhealthy')).toBe(minute >= 10);
      prod.wait(MINUTE);
    }
    expect(prod.verdicts()).toEqual(['degraded', 'degraded', true]);
  });

  it('that is paused halfway is never clear', () => {
    const prod = holding('keda', [keda({ updated: 1, spec: { paused: true } })]);
    expect(prod.verdicts()).toEqual(['unknown', 'degraded', false]);
    prod.wait(10 * MINUTE);
    expect(prod.verdicts()).toEqual(['degraded', 'degraded', true]);
    expect(prod.diagnosis().headline).toMatch(/is paused at 1 of 2 updated/);
  });

  it('that a restart has just begun is not dated from the deploy before', () => {
    const restart = { 'f:template': { 'f:metadata': { 'f:annotations': {} } } };
    const restarted = writtenBy('kubectl-rollout', T0 - 5, deployed(alloy({ updated: 50, available: 150 })), restart);
    expect(holding('logging', [restarted]).verdicts()).toEqual(['healthy', 'under-way', false]);
  });

  it('that moves raises nothing, however long it takes', () => {
    const prod = watched('logging');
    for (let updated = 10; updated < 200; updated += 10) {
      prod.holds([deployed(alloy({ updated, available: 194 }))]);
      prod.wait(8 * MINUTE);
      expect([prod.health('logging'), prod.kinds()]).toEqual(['healthy', []]);
    }
  });

  it.each([
    [
      'has a longer deadline of its own',
      'keda',
      keda({ updated: 1, total: 3, spec: { progressDeadlineSeconds: 7200 } }),
    ],
    ['is paused with nothing left to roll', 'keda', keda({ spec: { paused: true } })],
    ['leaves old pods on nodes that are going', 'logging', alloy({ updated: 198, available: 195 })],
    ['updates on delete', 'logging', alloy({ updated: 2, spec: { updateStrategy: { type: 'OnDelete' } } })],
  ])('that %s raises nothing', (_, module, object) => {
    const prod = holding(module, [object]);
    prod.wait(HOUR);
    expect([prod.health(module), prod.kinds()]).toEqual(['healthy', []]);
  });
});

describe('node pools', () => {
  const pool = (name: string, ...conditions) =>
    withStatus(karpenterObject('NodePool', name, 'nodepools'), { conditions });
  const notReady = (name: string) => pool(name, condition('Ready', 'False'));
  const notJoining = pool('gpu', condition('Ready', 'True'), condition('NodeRegistrationHealthy', 'False'));
  const unused = pool('rare', condition('Ready', 'True'), condition('NodeRegistrationHealthy', 'Unknown'));

  it.each([
    [[notReady('a'), notReady('b')], 'broken', /NodePool\/a is not ready, like 1 more/],
    [[notJoining], 'broken', /NodePool\/gpu makes nodes that don't join/],
    [[notReady('a'), notJoining], 'broken', /not ready; NodePool\/gpu makes/],
    [[notJoining, unused], 'degraded', null],
  ])('are broken only when none can make a node: %#', (pools, health, words) => {
    const prod = holding('nodepools', pools);
    expect(prod.verdicts()).toEqual([health, health, words !== null]);
    if (words)
      expect(prod.finding('unhealthy')).toMatchObject({ at: T0 - 2 * HOUR, message: expect.stringMatching(words) });
  });

  it('give the metric a sample only while their health is known', () => {
    const samples = (objects) => {
      const moment = holding('nodepools', objects).store.moment();
      const input = { moment, demo: false, warnings: [], waitingAlerts: new Map() };
      return [...metricsText(input)].join('').match(/^deploy_audit_cell_health.*/gm);
    };
    expect(samples([notJoining])).toEqual([
      'deploy_audit_cell_health{cluster="prod",environment="prod",module="nodepools",health="broken"} 1',
    ]);
    expect(samples([])).toBeNull();
  });

  it('that have yet to launch a node are healthy', () => {
    expect(holding('nodepools', [unused]).verdicts()).toEqual(['healthy', 'clear', false]);
  });
});

describe('a runner set', () => {
  const working = [runnerSet('ci-l-b'), listener('ci-l-b'), listenerPod('ci-l-b', { startedAt: DEPLOYED_AT })];
  const deleted = (at: number, set = runnerSet('ci-l-a')) => ({
    ...set,
    metadata: { ...set.metadata, deletionTimestamp: isoTime(at) },
  });

  it('that its finalizer holds is not clear', () => {
    expect(holding('arc-runners', [deleted(T0 - 20), ...working]).verdicts()).toEqual(['healthy', 'under-way', false]);
    expect(holding('arc-runners', [deleted(T0 - HOUR), ...working]).verdicts()).toEqual([
      'degraded',
      'degraded',
      false,
    ]);
    const alone = holding('arc-runners', [deleted(T0 - HOUR)]);
    expect(alone.verdicts()).toEqual(['broken', 'broken', true]);
    expect(alone.diagnosis().causes).toMatchObject([{ kind: 'stuck-deleting' }]);
  });

  it('that is outdated has too old a runner image, which heal-arc does not fix', () => {
    const prod = holding('arc-runners', [withStatus(runnerSet('ci-l-a'), { phase: 'Outdated' })]);
    expect(prod.verdicts()).toEqual(['broken', 'broken', true]);
    for (const said of [prod.finding('unhealthy'), prod.diagnosis()].map((each) => JSON.stringify(each))) {
      expect(said).toContain('runner image that is too old');
      expect(said).not.toContain('heal-arc');
    }
  });

  it('that the controller has deleted, with all the others, is missing', () => {
    const controller = workload('Deployment', 'arc-systems', 'arc-gha-rs-controller', { desired: 1, release: 'arc' });
    expect(holding('arc-runners', [controller]).verdicts()).toEqual(['broken', 'broken', true]);
  });

  it('whose listener is for an earlier registration takes no jobs', () => {
    const [set, stale, itsPod] = working;
    const prod = holding('arc-runners', [set, { ...stale, spec: { ...stale.spec, runnerScaleSetId: 987654 } }, itsPod]);
    expect(prod.verdicts()).toEqual(['broken', 'broken', true]);
  });
});

describe('a CronJob', () => {
  const cronJob = (succeededAgo: number, { active = [], suspend = false } = {}) =>
    deployed({
      apiVersion: 'batch/v1',
      kind: 'CronJob',
      metadata: { namespace: 'arc-runners', name: 'zombie-cleanup' },
      spec: { suspend },
      status: { active, lastScheduleTime: isoTime(T0 - 120), lastSuccessfulTime: isoTime(T0 - succeededAgo) },
    });

  it.each([
    ['whose last run succeeded', cronJob(60), ['healthy', 'clear', false]],
    ['that is running', cronJob(HOUR, { active: [{}] }), ['healthy', 'clear', false]],
    ['that failed once', cronJob(HOUR), ['unknown', 'under-way', false]],
    ['that has failed for hours', cronJob(4 * HOUR), ['broken', 'broken', true]],
    ['that is suspended', cronJob(60, { suspend: true }), ['degraded', 'degraded', false]],
  ])('%s', (_, object, verdicts) => {
    expect(holding('zombie-cleanup', [object]).verdicts()).toEqual(verdicts);
  });

  it("doesn't recover by trying again", () => {
    const prod = holding('zombie-cleanup', [cronJob(4 * HOUR)]);
    prod.holds([cronJob(4 * HOUR, { active: [{}] })]);
    expect([prod.health('zombie-cleanup'), prod.kinds()]).toEqual(['broken', ['unhealthy']]);
  });

  it('is not checked under a role that lacks the kind, at no cost to other modules', () => {
    const prod = watched('keda', ['zombie-cleanup']);
    prod.holds([keda({}), cronJob(4 * HOUR)], { 'cronjobs.batch': 'forbidden' });
    expect([prod.health('keda'), prod.health('zombie-cleanup'), prod.kinds()]).toEqual(['healthy', 'unknown', []]);
  });
});

it.each([
  [[condition('Ready', 'True'), condition('Active', 'False')], 'healthy', 'clear'],
  [[condition('Ready', 'False')], 'degraded', 'degraded'],
  [[condition('Ready', 'True'), condition('Fallback', 'True')], 'degraded', 'degraded'],
])("buildkit goes by its scaler's conditions: %#", (conditions, health, verdict) => {
  const scaler = {
    kind: 'ScaledObject',
    metadata: { namespace: 'buildkit', name: 'buildkitd' },
    status: { conditions },
  };
  const prod = holding('buildkit', [workload('Deployment', 'buildkit', 'buildkitd', { desired: 2 }), scaler], ['keda']);
  prod.wait(10 * MINUTE);
  expect(prod.verdicts()).toEqual([health, verdict, false]);
});

it('takes one memory kill of six hours ago, among forty exporters, for noise', () => {
  const exporters = (status) => [
    workload('DaemonSet', 'monitoring', 'node-exporter', { desired: 40 }),
    ...times(40, (n) =>
      pod('monitoring', `exporter-${n}`, {
        startedAt: DEPLOYED_AT,
        owner: 'DaemonSet/node-exporter',
        ...(n === 0 && { status }),
      }),
    ),
  ];
  const once = holding('monitoring', exporters(lastExit('OOMKilled', 137, T0 - 6 * HOUR, 1)));
  expect(once.verdicts()).toEqual(['healthy', 'clear', false]);
  expect(once.diagnosis().noise).toEqual([{ what: expect.stringContaining('killed for memory'), count: 1 }]);
  const often = holding('monitoring', exporters(lastExit('OOMKilled', 137, T0 - 2 * HOUR, 9)));
  expect(often.diagnosis()).toMatchObject({ verdict: 'degraded', causes: [{ kind: 'out-of-memory' }] });
});

it('times an uninstall from its own beginning, not from that of the revision', () => {
  const revision = helmRevision('keda', 'keda', 3, 'uninstalling', T0 - 21 * MINUTE);
  revision.metadata.labels.modifiedAt = String(T0 - 10);
  const prod = holding('keda', [keda({}), revision]);
  expect(prod.diagnosis()).toMatchObject({ verdict: 'under-way', causes: [] });
  prod.wait(HOUR);
  expect(prod.diagnosis().causes).toMatchObject([{ kind: 'helm-pending' }]);
});
