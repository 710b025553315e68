import { describe, expect, it } from 'vitest';
import { HOUR } from '@/lib/core/time/time';
import { parseRunId, runId } from './run-id';
import { fullDeploy, momentOf, pair, runsIn, step, T0 } from './story.fixture';

const outline = (events, setting = {}) =>
  runsIn(momentOf(events, setting)).map(({ kind, status, inferred, attempts }) =>
    [inferred ? 'inferred' : kind, status, ...attempts.map((a) => `${a.module}:${a.status}`)].join(' '),
  );
const without = (events, lost) => events.filter((event) => !Object.entries(lost).every(([k, v]) => event[k] === v));

describe('attempts', () => {
  it("joins the two scopes, and takes the module scope's times", () => {
    const [run, ...rest] = runsIn(momentOf(step('arc', 0)));
    expect(rest).toEqual([]);
    expect(run.attempts).toMatchObject([{ startedAt: T0 + 2, finishedAt: T0 + 62, durationSeconds: 60 }]);
  });

  it('lets the cmd scope fill in for a lost finish', () => {
    const [run] = runsIn(momentOf(without(step('arc', 0, 'failed'), { scope: 'module', status: 'failed' })));
    expect(run).toMatchObject({ status: 'failed', startedAt: T0 + 2, finishedAt: T0 + 64 });
  });

  it('keeps apart the scopes of two users, and scopes more than 30 s apart', () => {
    const inner = pair('module', 'arc', 0, 100, 'completed');
    expect(
      outline([...inner, ...pair('cmd', 'deploy-module-arc', 0, 100, 'completed', { user: 'dev-a' })]),
    ).toHaveLength(2);
    expect(outline([...inner, ...pair('cmd', 'deploy-module-arc', -31, 140, 'completed')])).toHaveLength(2);
    expect(outline([...inner, ...pair('cmd', 'deploy-module-arc', -30, 140, 'completed')])).toHaveLength(1);
  });

  it('pairs a finish with a start within 5 s, and takes the commit from the finish', () => {
    const [start, finish] = pair('module', 'arc', 0, 100, 'completed');
    const paired = runsIn(momentOf([start, { ...finish, duration: 95, commit: 'bbbbbbb' }]));
    expect(paired).toMatchObject([{ startedAt: T0, commit: 'bbbbbbb' }]);
    expect(outline([start, { ...finish, duration: 94 }])).toEqual([
      'module abandoned arc:abandoned',
      'module completed arc:completed',
    ]);
  });

  it('finishes what began and ended in one second', () => {
    expect(outline(pair('module', 'arc', 0, 0, 'completed').reverse())).toEqual(['module completed arc:completed']);
  });

  it('tells quick retries apart', () => {
    const events = [0, 10, 20].flatMap((at) => step('arc', at, at < 20 ? 'failed' : 'completed', {}, 3));
    expect(outline(events).map((run) => run.split(' ')[1])).toEqual(['failed', 'failed', 'completed']);
  });

  it('counts silence up to the last look, not up to now', () => {
    const events = step('arc', 0, 'killed');
    expect(outline(events, { now: HOUR })).toEqual(['module running arc:running']);
    expect(outline(events, { now: HOUR + 3 })).toEqual(['module stale arc:stale']);
    expect(outline(events, { now: 9 * HOUR, seen: { staging: 600 } })).toEqual(['module running arc:running']);
  });
});

describe('full deploys', () => {
  const whole = 'base:completed arc:completed arc-runners:completed logging:completed';

  it("holds its own user's attempts, and no one else's", () => {
    const events = [...fullDeploy(0), ...step('keda', 100, 'completed', { user: 'dev-a' })];
    expect(outline(events)).toEqual([`deploy completed ${whole}`, 'module completed keda:completed']);
  });

  it('completes a step whose finishes were both lost', () => {
    for (const module of ['arc', 'logging']) {
      const events = fullDeploy(0).filter(({ name, status }) => !(name.endsWith(module) && status === 'completed'));
      expect(outline(events)).toEqual([`deploy completed ${whole}`]);
    }
  });

  it('is failed and ended by a failed step, with no finish of its own', () => {
    const events = [
      ...without(fullDeploy(0, { ends: ['arc', 'failed'] }), { name: 'deploy', status: 'failed' }),
      ...step('logging', 150),
    ];
    expect(outline(events)).toEqual(['deploy failed base:completed arc:failed', 'module completed logging:completed']);
  });

  it('takes in what follows within two minutes, and nothing later', () => {
    const begun = [...pair('cmd', 'deploy', 0, 0, 'killed'), ...step('base', 2)];
    expect(outline([...begun, ...step('arc', 184)])).toEqual(['deploy stale base:completed arc:completed']);
    expect(outline([...begun, ...step('arc', 185)])).toEqual([
      'deploy stale base:completed',
      'module completed arc:completed',
    ]);
  });

  it("doesn't complete what was killed just before it began", () => {
    const events = [...step('logging', 995, 'killed'), ...fullDeploy(1000, { ends: ['base', 'failed'] })];
    expect(outline(events)).toEqual(['module stale logging:stale', 'deploy failed base:failed']);
  });

  it('ends where its user begins again', () => {
    const first = fullDeploy(0, { ci: true, ends: ['arc', 'completed'] }).filter(({ name }) => name !== 'deploy');
    const again = [
      ...step('base', 140, 'completed', {}, 30),
      ...step('arc', 176, 'completed', {}, 30),
      ...step('arc-runners', 212, 'failed'),
    ];
    expect(outline([...first, ...again])).toEqual([
      'inferred unrecorded base:completed arc:completed',
      'inferred failed base:completed arc:completed arc-runners:failed',
    ]);
  });

  it('takes another commit after an unfinished step for a new run', () => {
    const events = [
      ...fullDeploy(0, { ends: ['base', 'killed'] }),
      ...step('logging', 60, 'completed', { commit: 'bbbbbbb' }),
    ];
    expect(outline(events)).toEqual(['deploy stale base:stale', 'module completed logging:completed']);
  });

  it('leaves a killed step unfinished when its user then deploys any but the very next module', () => {
    const killed = fullDeploy(0, { ends: ['arc', 'killed'] });
    const then = (module) => [...killed, ...step(module, killed.at(-1).at - T0 + 90)];
    expect(outline(then('logging'))).toEqual([
      'deploy stale base:completed arc:stale',
      'module completed logging:completed',
    ]);
    expect(outline(then('arc-runners'))).toEqual(['deploy stale base:completed arc:completed arc-runners:completed']);
  });

  it('completes a step with no finish in a failed deploy only if the very next step followed', () => {
    const failed = fullDeploy(0, { ends: ['logging', 'failed'] }).filter(
      ({ name, status }) => !(name.endsWith('arc') && status === 'completed'),
    );
    expect(outline(failed)[0]).toContain(' arc:completed ');
    expect(outline(failed.filter(({ name }) => !name.endsWith('arc-runners')))[0]).toContain(' arc:stale ');
  });

  it('is abandoned by a later full deploy, or once its unfinished step is', () => {
    const killed = fullDeploy(0, { ends: ['arc', 'killed'] });
    expect(outline(killed)[0]).toBe('deploy stale base:completed arc:stale');
    expect(outline([...killed, ...step('arc', 2 * HOUR)])[0]).toBe('deploy abandoned base:completed arc:abandoned');
    expect(outline([...killed, ...fullDeploy(2 * HOUR, { ends: ['base', 'failed'] })])[0]).toMatch(/^deploy abandoned/);
  });

  it('is inferred in CI from base and the first module', () => {
    const events = fullDeploy(0, { ci: true, ends: ['arc-runners', 'killed'] });
    expect(outline(events, { now: 200 })).toEqual([
      'inferred running base:completed arc:completed arc-runners:running',
    ]);
    expect(outline([...step('base', 0), ...step('logging', 70)])).toHaveLength(2);
  });

  it('stays running for five minutes after a completed step when inferred, and is then unrecorded', () => {
    const events = without(fullDeploy(0, { ci: true }), { name: 'deploy' });
    expect(outline(events, { now: 274 + 300 })).toEqual([`inferred running ${whole}`]);
    expect(outline(events, { now: 274 + 301 })).toEqual([`inferred unrecorded ${whole}`]);
  });
});

describe('ids', () => {
  it('survive any name', () => {
    const parts = { cluster: 'arn:aws:eks:us-east-2:1:cluster/a_b.c', what: 'ünï~😀', startedAt: T0 };
    expect(encodeURIComponent(runId(parts))).toBe(runId(parts));
    expect(parseRunId(runId(parts))).toEqual(parts);
  });

  it('lead to the full deploy from every id that it had on the way', () => {
    const events = fullDeploy(0, { ci: true }).sort((a, b) => a.at - b.at);
    const shown = new Set(events.flatMap((_, n) => runsIn(momentOf(events.slice(0, n + 1))).map(({ id }) => id)));
    expect([...shown]).toEqual([
      'staging_base_20260101T000002Z',
      'staging_deploy_20260101T000002Z',
      'staging_deploy_20260101T000000Z',
    ]);
    const end = momentOf(events);
    for (const id of shown) expect(end.run(id)?.id).toBe('staging_deploy_20260101T000000Z');
  });

  it('lead on after a rename, with or without an alias', () => {
    const events = step('arc', 0, 'completed', { cluster: 'old' });
    for (const aliases of [['old'], []]) {
      const moment = momentOf({ new: events }, { clusters: [{ id: 'new', aliases }] });
      expect(moment.run('old_arc_20260101T000002Z')?.id).toBe('new_arc_20260101T000002Z');
    }
  });

  it('stay with their user when two begin in one second', () => {
    for (const outcome of ['killed', 'completed']) {
      const events = [...step('arc', 0, outcome, { user: 'dev-a' }), ...step('arc', 0, 'killed', { user: 'dev-b' })];
      expect(momentOf(events).run('staging_arc_20260101T000002Z').user).toBe('dev-a');
    }
  });

  it('lead nowhere for a run that never was', () => {
    const moment = momentOf(step('arc', 0));
    for (const id of ['staging_arc_20260101T010000Z', 'prod_arc_20260101T000002Z', 'nonsense'])
      expect(moment.run(id)).toBeNull();
  });
});
