import { describe, expect, it } from 'vitest';
import { cellIn, fullDeploy, momentOf, pair, runsIn, step, T0 } from '@/lib/core/audit-log/story.fixture';
import { DAY, HOUR } from '@/lib/core/time/time';

const kinds = (moment, cluster = 'staging') => moment.state(cluster).findings.map(({ kind, urgent }) => [kind, urgent]);
const failures = (moment) => moment.state('staging').failures.map(({ step, notReached }) => [step, notReached]);
const versions = (...commits) => commits.flatMap((commit, n) => step('arc', n * HOUR, 'completed', { commit }));
const [A, B] = ['aaaaaaa', 'bbbbbbb'];

describe('cells', () => {
  it('keep the last good version apart from the latest attempt', () => {
    const cell = cellIn(momentOf([...step('arc', 0), ...step('arc', HOUR, 'failed', { commit: B })]), 'arc');
    expect(cell).toMatchObject({ state: 'failed', good: { commit: A }, latest: { commit: B } });
  });

  it('are never, removed or unknown', () => {
    const moment = momentOf(step('dropped', 0, 'failed'), { seen: { prod: null } });
    expect(
      [cellIn(moment, 'arc'), cellIn(moment, 'dropped'), cellIn(moment, 'arc', 'prod')].map((c) => c.state),
    ).toEqual(['never', 'removed', 'unknown']);
    expect(failures(moment)).toEqual([]);
  });

  it('are never removed on a cluster with no list', () => {
    const moment = momentOf(step('constructor', 0), { clusters: [{ id: 'staging', modules: null }] });
    expect(moment.state('staging').cells.map(({ module, state }) => [module, state])).toEqual([
      ['base', 'never'],
      ['constructor', 'ok'],
    ]);
  });

  it.each([
    [[A, B], []],
    [[A, B, A], ['rollback']],
    [[A, B, `${A}a`, A], ['rollback']],
    [[A, B, A, B], []],
    [[A, 'unknown', A], []],
    [[A, B, 'unknown'], ['unknown-commit']],
  ])('flag %j as %j', (commits, flags) => {
    expect(cellIn(momentOf(versions(...commits)), 'arc').flags).toEqual(flags);
  });

  it('go by ancestry where the repository knows it', () => {
    const repo = { isAncestor: (older, newer) => older === A && newer === B, isOnMain: (commit) => commit !== A };
    expect(cellIn(momentOf(versions(B, A), { repo }), 'arc').flags).toEqual(['rollback', 'off-main']);
    expect(cellIn(momentOf(versions(B, A, B), { repo }), 'arc').flags).toEqual([]);
  });

  it.each([
    ['detached', []],
    ['master', []],
    ['gh-readonly-queue/main/pr-7-0123abc', []],
    ['dev-a/fix', ['off-main']],
  ])('flag the branch %s as %j', (branch, flags) => {
    expect(cellIn(momentOf(step('arc', 0, 'completed', { branch })), 'arc').flags).toEqual(flags);
  });
});

describe('drift', () => {
  const clusters = ['x', 'prod-1', 'prod-2', 'staging-1', 'staging-2', 'dev'].map((id) => ({ id }));
  const commits = { 'staging-1': 'unknown', 'staging-2': A, 'prod-1': `${A}0`, 'prod-2': B };
  const moment = momentOf(
    Object.entries(commits).flatMap(([cluster, commit]) => step('arc', 0, 'completed', { cluster, commit })),
    { clusters },
  );
  const drifts = (baseline?) => moment.fleet(baseline).clusters.map(({ id, cells }) => `${id} ${cells[1].drift}`);

  it('is measured against the leftmost known version, in promotion order', () => {
    expect(drifts()).toEqual([
      'dev null',
      'staging-1 unknown',
      'staging-2 baseline',
      'prod-1 same',
      'prod-2 different',
      'x null',
    ]);
  });

  it('puts the chosen baseline first, where it has a version', () => {
    expect(drifts('prod-2').slice(2, 5)).toEqual(['staging-2 different', 'prod-1 different', 'prod-2 baseline']);
    expect(drifts('dev')).toEqual(drifts());
  });
});

describe('failures', () => {
  const failed = fullDeploy(0, { ends: ['arc', 'failed'] });

  it('are one per run, named after the innermost step', () => {
    expect(failures(momentOf(failed))).toEqual([['arc', ['arc-runners', 'logging']]]);
    expect(kinds(momentOf(failed))).toEqual([]);
  });

  it('stay open while a retry runs, and close when it finishes', () => {
    expect(failures(momentOf([...failed, ...step('arc', HOUR, 'killed')]))).toHaveLength(1);
    expect(failures(momentOf([...failed, ...step('arc', HOUR, 'failed')]))).toEqual([['arc', []]]);
    expect(failures(momentOf([...failed, ...step('arc', HOUR)]))).toEqual([]);
  });

  it('blame the deploy when no step failed, until the next full deploy ends', () => {
    const events = [...pair('cmd', 'deploy', 0, 80, 'failed'), ...step('base', 2)];
    expect(failures(momentOf([...events, ...step('base', HOUR)]))).toEqual([
      ['deploy', ['arc', 'arc-runners', 'logging']],
    ]);
    expect(failures(momentOf([...events, ...fullDeploy(HOUR)]))).toEqual([]);
  });

  it('go by which full deploy finished last', () => {
    const events = [...pair('cmd', 'deploy', 0, 1000, 'failed', { user: 'dev-a' }), ...fullDeploy(100)];
    expect(failures(momentOf(events))).toMatchObject([['deploy', expect.anything()]]);
  });

  it('count what was not reached from the failed step, whatever else its user did meanwhile', () => {
    expect(failures(momentOf([...failed, ...step('logging', 10, 'completed', {}, 20)]))).toEqual([
      ['arc', ['arc-runners']],
    ]);
  });

  it('leave a finding when a deploy went silent at a module that was then removed', () => {
    const events = fullDeploy(0, { ci: true, ends: ['arc-runners', 'killed'] });
    const moment = momentOf(events, { clusters: [{ id: 'staging', modules: ['arc', 'logging'] }] });
    expect(moment.state('staging')).toMatchObject({ inFlight: [], findings: [{ modules: ['logging'] }] });
  });

  it('leave a finding until each unreached module has a newer attempt', () => {
    const retried = [...failed, ...step('arc', HOUR), ...step('arc-runners', 2 * HOUR)];
    expect(momentOf(retried).state('staging').findings).toMatchObject([
      { kind: 'not-reached', modules: ['logging'], urgent: true },
    ]);
    expect(kinds(momentOf([...retried, ...step('logging', 3 * HOUR)]))).toEqual([]);
  });

  it('advise no second full deploy while one is on its way to those modules', () => {
    const again = fullDeploy(DAY - 900, { ends: ['arc-runners', 'killed'] });
    const [{ message }] = momentOf([...failed, ...again]).state('staging').findings;
    expect(message).toMatch(/never reached logging. The one that is running has yet to reach it.$/);
  });
});

describe('whose record', () => {
  it('counts an alias silently, and another name with a finding', () => {
    const events = { staging: step('arc', 0, 'completed', { cluster: 'old' }) };
    expect(kinds(momentOf(events, { clusters: [{ id: 'staging', aliases: ['old'] }] }))).toEqual([]);
    expect(kinds(momentOf(events))).toEqual([['other-name', false]]);
    expect(cellIn(momentOf(events), 'arc').state).toBe('ok');
  });

  it('counts a misfiled start for the cluster that it names, once that has been seen since', () => {
    const events = { staging: step('base', HOUR, 'killed', { cluster: 'prod' }) };
    expect(runsIn(momentOf(events))).toMatchObject([{ cluster: 'prod', status: 'stale' }]);
    for (const prod of [null, HOUR - 1]) {
      const moment = momentOf(events, { seen: { prod } });
      expect(runsIn(moment)).toEqual([]);
      expect(kinds(moment)).toEqual([['misfiled', false]]);
    }
  });

  it("counts another cluster's module for neither, and doubts the cell until a record of its own comes", () => {
    const staging = [...step('arc', 0), ...step('arc', HOUR, 'completed', { cluster: 'prod', commit: B })];
    const moment = momentOf({ staging });
    expect([cellIn(moment, 'arc').state, cellIn(moment, 'arc', 'prod').state]).toEqual(['unknown', 'never']);
    expect(kinds(moment)).toEqual([['wrong-cluster', true]]);
    const later = momentOf({ staging: [...staging, ...step('arc', 2 * HOUR)] });
    expect([cellIn(later, 'arc').state, kinds(later)]).toEqual(['ok', [['wrong-cluster', false]]]);
  });

  it("doesn't adopt the misfiled start of a cluster that was dropped from the file", () => {
    const moment = momentOf({ staging: step('base', 0, 'killed', { cluster: 'gone' }) }, { retired: ['gone'] });
    expect(moment.state('staging').inFlight).toEqual([]);
    expect(moment.fleet().clusters.map(({ id }) => id)).toEqual(['staging', 'prod']);
  });
});

describe('the past', () => {
  const events = [
    ...fullDeploy(0),
    ...step('dropped', HOUR),
    ...fullDeploy(2 * HOUR, { commit: B, ends: ['arc', 'failed'] }),
  ];

  it('shows what was running, and not how it ended', () => {
    const then = momentOf(events, { at: 2 * HOUR + 100 });
    expect(cellIn(then, 'arc')).toMatchObject({ state: 'running', good: { commit: A }, latest: { finishedAt: null } });
    expect(then.state('staging')).toMatchObject({
      failures: [],
      inFlight: [{ step: 'arc' }],
      observedAt: T0 + 2 * HOUR + 100,
    });
  });

  it('has a module as removed that main had dropped by then too', () => {
    const stateIf = (listed) => {
      const repo = { main: () => ({ sha: B }), isListed: () => listed };
      return cellIn(momentOf(events, { at: DAY - 1, repo }), 'dropped').state;
    };
    expect([false, true, null].map(stateIf)).toEqual(['removed', 'ok', 'ok']);
  });

  it("doesn't let today's list make a module removed or never", () => {
    expect(cellIn(momentOf(events, { at: DAY - 1 }), 'dropped').state).toBe('ok');
    expect(cellIn(momentOf(events, { at: 100 }), 'logging').state).toBe('unknown');
    expect(cellIn(momentOf(events, { at: 100 }), 'dropped')).toBeUndefined();
  });
});

describe('lists of runs', () => {
  const events = ['staging', 'prod'].flatMap((cluster) =>
    [0, 1, 2, 3, 4].flatMap((n) =>
      step('arc', n * HOUR, n === 2 ? 'failed' : 'completed', { cluster, commit: n ? A : B }),
    ),
  );
  const moment = momentOf(events);

  it('page through ties with nothing lost or repeated', () => {
    const ids = [];
    for (let page = moment.runs({ limit: 3 }); ; page = moment.runs({ limit: 3, after: page.next })) {
      ids.push(...page.runs.map(({ id }) => id));
      if (!page.next) break;
    }
    expect(ids).toEqual(
      runsIn(moment)
        .reverse()
        .map(({ id }) => id),
    );
    expect(ids).toHaveLength(10);
  });

  it.each([
    [{ cluster: 'prod' }, 5],
    [{ status: 'failed' }, 2],
    [{ commit: 'BBBB' }, 2],
    [{ commit: `${B}0123` }, 2],
    [{ from: T0 + HOUR + 2, to: T0 + 2 * HOUR + 2 }, 4],
    [{ module: 'arc-runners' }, 0],
    [{ user: 'dev-a' }, 0],
  ])('filter by %j', (filter, count) => {
    expect(moment.runs({ limit: 100, ...filter }).runs).toHaveLength(count);
  });
});
