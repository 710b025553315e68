import fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import { memory } from '@/lib/adapters/archive/archive.fixture';
import { firstReleaseHolding } from '@/lib/adapters/archive/released.fixture';
import { lengthOf } from '@/lib/core/audit-log/progress';
import { fullDeploy, MODULES, step, T0 } from '@/lib/core/audit-log/story.fixture';
import { clusterNamed } from '@/lib/core/catalogue/cluster';
import { followUpOf } from '@/lib/core/fleet/follow-up';
import { DAY, HOUR } from '@/lib/core/time/time';
import { cellOf, EXPIRED, kindsOf, startOn, written } from '@/lib/server/archived.fixture';

const YEAR = 365 * DAY;
const B = { commit: 'bbbbbbb' };
const spec = { ...clusterNamed('staging'), modules: MODULES };

/** What was written at 1 h and at 1 h 30, by the true clock. */
const SKEWED = {
  'a good deploy dated 8 h ahead, then a failure': [step('arc', 9 * HOUR), step('arc', 1.5 * HOUR, 'failed', B)],
  'a failure from a clock an hour slow': [step('arc', HOUR), step('arc', HOUR / 2, 'failed', B)],
  'a start dated next year, then a failure': [step('arc', YEAR, 'killed'), step('arc', 1.5 * HOUR, 'failed', B)],
};

function expectOpenFailure(server) {
  const state = server.state();
  expect(cellOf(state)).toMatchObject({ state: 'failed', latest: B });
  expect(state).toMatchObject({ failures: [{ step: 'arc' }], inFlight: [] });
  expect(kindsOf(state)).toEqual(['clock-skew']);
}

describe.each(Object.entries(SKEWED))('%s', (_, [first, second]) => {
  it.each([2 * HOUR, 2 * YEAR])('is an open failure when first read at %i, and after a restart', (now) => {
    const server = startOn(undefined, { now });
    server.sink().listed(written([...first, ...second]));
    expectOpenFailure(server);
    server.stop();
    expectOpenFailure(startOn(server.dir, { now }));
  });

  it('alerts once when watched, recovers only with the real fix, and keeps the recorded times', () => {
    const server = startOn(null, { now: HOUR + 70 });
    server.watch(first);
    expect(server.alerts()).toEqual([]);
    const before = server.picture();
    server.setNow(1.5 * HOUR + 70);
    server.watch(second);
    expectOpenFailure(server);
    expect(server.alerts()).toEqual(['failed']);
    expect(cellOf(server.state()).latest.finishedAt).toBe(second[3].at);
    expect(server.picture(HOUR + 70).runs).toEqual(before.runs);
    expect(server.picture(1.5 * HOUR + 70).runs).toEqual(server.picture().runs);

    server.setNow(2 * HOUR + 70);
    server.watch(step('arc', 2 * HOUR));
    expect([cellOf(server.state()).state, server.alerts()]).toEqual(['ok', ['recovered']]);
    const moment = server.store.moment();
    const [failed] = moment.runs({ status: 'failed', limit: 1 }).runs;
    expect(followUpOf(failed, moment)).toMatchObject({ kind: 'fixed', at: T0 + 2 * HOUR + 62 });
  });

  it("is put right in the first release's archive, once the cluster shows the order", () => {
    const dir = firstReleaseHolding([...first, ...second], memory({ spec, observedAt: T0 + 2 * YEAR }));
    const server = startOn(dir, { now: 2 * YEAR });
    expect(cellOf(server.state()).state).not.toBe('failed');
    server.sink().listed(written([...first, ...second]));
    server.stop();
    expectOpenFailure(startOn(dir, { now: 2 * YEAR }));
  });
});

it("a record in the first release's archive that is dated after our last look closes no failure, until a read shows that it does", () => {
  const [good, failure] = [step('arc', 9 * HOUR), step('arc', HOUR, 'failed', B)];
  const dir = firstReleaseHolding([...good, ...failure], memory({ spec, observedAt: T0 + 2 * HOUR }));
  const server = startOn(dir);
  expectOpenFailure(server);
  server.sink().listed(written([...failure, ...good]));
  expect(cellOf(server.state()).state).toBe('ok');
});

it('a failed finish whose duration is "soon" is a failure, of unknown length', () => {
  const server = startOn(null);
  const data = { status: 'failed', duration: 'soon', timestamp: '2026-01-01T01:00:00Z', cluster: 'staging' };
  const others = written(step('arc', 0)).filter(({ name }) => name !== 'osdc-deploy-module-finish-arc');
  server.sink().listed([...others, { name: 'osdc-deploy-module-finish-arc', data }]);
  expect(cellOf(server.state())).toMatchObject({ state: 'failed', latest: { durationSeconds: null } });
  expect(lengthOf(server.state().failures[0].run, server.store.moment().history('staging'))).toBeNull();
});

it('a finish ConfigMap is the newest finish, though its history line was lost', () => {
  const server = startOn(null);
  const latest = written(step('arc', 0, 'failed', B)).filter(({ name }) => name.includes('-finish-'));
  server.sink().listed([...written(step('arc', HOUR)).filter(({ name }) => !name.includes('-finish-')), ...latest]);
  expectOpenFailure(server);
});

it('a slow clock is noticed though the history was reset', () => {
  const server = startOn(null);
  server.sink().listed(written(step('arc', HOUR)));
  server.sink().listed(written(step('arc', 0, 'failed', B)).filter(({ name }) => !name.includes('-history-')));
  expectOpenFailure(server);
});

it('no clock is blamed for a lost write, a restored etcd or an older dump', () => {
  const [failure, fix] = [step('arc', 0, 'failed', B), step('arc', HOUR)];
  const isFinish = ({ name }) => name.includes('-finish-');
  const lostWrite = [
    ...written([...failure, ...fix]).filter((one) => !isFinish(one)),
    ...written(failure).filter(isFinish),
  ];
  for (const [access, reads] of [
    ['live', [lostWrite]],
    ['live', [written([...failure, ...fix]), written(failure)]],
    ['dump', [written(fix), written(failure)]],
  ] as const) {
    const server = startOn(null);
    for (const read of reads) server.sink('staging', access).listed(read);
    expect([cellOf(server.state()).state, kindsOf(server.state())]).toEqual(['ok', []]);
  }
});

it('a start from the future goes stale an hour after we read it', () => {
  const server = startOn(null, { now: HOUR });
  server.watch(step('arc', YEAR, 'killed'));
  expect(cellOf(server.state()).state).toBe('running');
  server.setNow(2.1 * HOUR);
  server.sink().confirmed();
  expect(cellOf(server.state()).state).toBe('stale');
});

it("a full deploy from a slow clock leaves what it didn't reach on the page", () => {
  const server = startOn(null);
  const failed = fullDeploy(0, { ...B, user: 'dev-a', ends: ['arc', 'failed'] });
  server.sink().listed(written([...fullDeploy(HOUR), ...failed, ...step('arc', 2 * HOUR)]));
  expect(server.state().findings[0]).toMatchObject({ kind: 'not-reached', modules: ['arc-runners', 'logging'] });
});

describe('a frozen clock', () => {
  it('that was once set to tomorrow leaves the true age', () => {
    const server = startOn(undefined, { now: 2 * DAY, wall: DAY });
    server.sink().listed(written(step('arc', 0)));
    server.stop();
    const later = startOn(server.dir, { now: 3 * DAY });
    later.sink().lost(EXPIRED);
    expect(later.state().observedAt).toBe(T0 + DAY);
  });

  it("that left tomorrow in the first release's archive gives way to the last look that can be true", () => {
    const watched = [HOUR, 2 * DAY].map((from) => ({ from: T0 + from, to: T0 + from + 60 }));
    const dir = firstReleaseHolding(step('arc', 0), memory({ spec, observedAt: T0 + 2 * DAY + 60, watched }));
    const server = startOn(dir);
    expect(server.state().observedAt).toBe(T0 + HOUR + 60);
    server.stop();
    expect(startOn(dir, { now: 3 * DAY }).state().observedAt).toBe(T0 + HOUR + 60);
  });

  it('that replays an earlier time blames no clock for good', () => {
    const server = startOn(undefined, { now: HOUR, wall: DAY });
    server.sink('staging', 'dump').listed(written([...step('arc', 0), ...step('arc', 5 * HOUR, 'failed')]));
    server.stop();
    expect(kindsOf(startOn(server.dir).state())).toEqual([]);
  });
});

it('whatever the clocks say, the deploy that was written last decides, and a contradiction is a finding', () => {
  const deed = fc.record({
    outcome: fc.constantFrom('completed', 'failed', 'failed', 'killed'),
    skew: fc.constantFrom(0, 0, 0, -YEAR, -8 * HOUR, -HOUR - 200, 200, HOUR + 400, 8 * HOUR, YEAR),
    read: fc.constantFrom('watched', 'listed', 'dumped', 'missed'),
  });
  const property = fc.property(fc.array(deed, { minLength: 1, maxLength: 8 }), (deeds) => {
    const server = startOn(null, { now: 0 });
    const all = [];
    let open = false;
    deeds.forEach(({ outcome, skew, read }, n) => {
      const events = step('arc', n * HOUR + n + skew, outcome, { commit: `c0ffee${n}`, user: `dev-${n}` });
      server.setNow(n * HOUR + 100);
      for (const event of events) {
        all.push(event);
        if (read !== 'watched') continue;
        const changed = written(all).filter(({ name }) => name.startsWith(`osdc-deploy-${event.scope}-`));
        for (const configMap of changed) server.sink().changed(configMap);
      }
      if (outcome !== 'killed') open = outcome === 'failed';
      if (read === 'missed') return;
      if (read !== 'watched') server.sink('staging', read === 'listed' ? 'live' : 'dump').listed(written(all));
      const state = server.state();
      expect(cellOf(state).latest.commit).toBe(`c0ffee${n}`);
      expect(state.failures).toHaveLength(open ? 1 : 0);
      if (open) expect(server.alerts()).not.toContain('recovered');
      const starts = all.filter(({ scope, status }) => scope === 'module' && status === 'started');
      if (starts.some(({ at }, place) => at < starts[place - 1]?.at)) expect(kindsOf(state)).toContain('clock-skew');
      if (deeds.every(({ skew }) => !skew)) expect(kindsOf(state)).toEqual([]);
    });
    server.stop();
  });
  fc.assert(property, { seed: 20260821, numRuns: 150 });
});
