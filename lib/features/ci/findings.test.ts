import { expect, it } from 'vitest';
import { cellIn, fullDeploy, momentOf, step, T0 } from '@/lib/core/audit-log/story.fixture';
import { check, ciOf, deployJob, drainJob } from '@/lib/core/ci/job.fixture';
import { presenceOf } from '@/lib/core/fleet/finding-rule';
import { CI_RULES } from './findings';

const [checksFailed, unconfirmed, staleListeners, drainedByCi] = CI_RULES;

/** On a cluster that only CI tells of. */
const stateOf = (rule, jobs, at?) =>
  momentOf([], { ci: ciOf(jobs), at, seen: { staging: null }, findingRules: [rule] }).state('staging');
const found = (rule, jobs, at?) => stateOf(rule, jobs, at).findings.map((f) => f.message);
const tested = (at, ...conclusions) =>
  deployJob(at, {
    heldBack: ['prod'],
    checks: conclusions.map((word, n) => check('Smoke tests', at + 300 + n * 100, word)),
  });

it('failed tests name who deployed what, and the clusters that were held back', () => {
  const told = 'Smoke tests failed at 2026-01-01 00:22:40 UTC, after dev-a deployed aaaaaaa.';
  expect(found(checksFailed, [tested(1000, 'failure')])).toEqual([`${told} That held back prod.`]);
  expect(found(checksFailed, [tested(1000, 'failure')], 1330)).toEqual([]);
});

it.each([
  ['a later deploy with no tests', [tested(1000, 'failure'), tested(5000)], 1],
  ['later tests that still run', [tested(1000, 'failure'), tested(5000, null)], 1],
  ['later tests that were cancelled', [tested(1000, 'failure'), tested(5000, 'cancelled')], 1],
  ['a re-run that is under way', [tested(1000, 'failure', null)], 1],
  ['a re-run that passed', [tested(1000, 'failure', 'success')], 0],
  ['later tests that passed', [tested(1000, 'failure'), tested(5000, 'success')], 0],
])('failed tests, then %s', (_, jobs, count) => {
  expect(found(checksFailed, jobs)).toHaveLength(count);
});

const slowly = (at, results) =>
  deployJob(at, {
    checks: [
      check('Smoke tests', at + 300, 'success'),
      ...Object.entries(results).map(([name, word]) => ({ ...check(name, at + 400, word as string), slow: true })),
    ],
  });

it('a slow test that failed stands until that test passes, or has left the workflow', () => {
  const failed = slowly(1000, { 'Load tests': 'success', 'Janitor e2e tests': 'failure' });
  const later = (count, results) => [failed, ...[5000, 9000, 13_000].slice(0, count).map((at) => slowly(at, results))];
  expect(found(checksFailed, [failed])).toEqual([
    'Janitor e2e tests failed at 2026-01-01 00:24:20 UTC, after dev-a deployed aaaaaaa. Slow tests hold no merge back.',
  ]);
  expect(found(checksFailed, later(3, {}))).toHaveLength(1);
  expect(found(checksFailed, later(3, { 'Load tests': 'success', 'Janitor e2e tests': 'cancelled' }))).toHaveLength(1);
  expect(found(checksFailed, later(2, { 'Load tests': 'success' }))).toHaveLength(1);
  expect(found(checksFailed, later(3, { 'Load tests': 'success' }))).toEqual([]);
  expect(found(checksFailed, later(1, { 'Janitor e2e tests': 'success' }))).toEqual([]);
});

it('a successful job that its cluster has no record of closes nothing, and is a finding until a real deploy', () => {
  const failure = fullDeploy(1000, { ends: ['arc', 'failed'] });
  const claim = deployJob(5000, { commit: 'b'.repeat(40) });
  const momentWith = (events, setting = {}) =>
    momentOf(events, { ci: ciOf([claim]), findingRules: [unconfirmed], ...setting });
  const moment = momentWith(failure);
  expect(cellIn(moment, 'arc')).toMatchObject({ state: 'failed', good: null });
  expect(moment.state('staging').failures).toHaveLength(1);
  expect(moment.state('staging').findings).toMatchObject([
    { kind: 'unconfirmed-deploy', message: expect.stringMatching(/dev-a deployed bbbbbbb .* holds no record/) },
  ]);

  const presence = (events, setting?) => presenceOf(momentWith(events, setting).state('staging'), 'unconfirmed-deploy');
  expect(presence(failure, { seen: { staging: 9000 } })).toBe('present');
  expect(presence([...failure, ...step('arc', 9000)])).toBe('present');
  expect(presence([...failure, ...fullDeploy(9000)])).toBe('absent');
  expect(presence([...failure, ...fullDeploy(5000, { commit: 'bbbbbbb' })])).toBe('absent');
  expect(cellIn(momentWith(failure, { seen: { staging: 3000 } }), 'arc').state).toBe('ok');
});

it("the tests of a job that its cluster has no record of close no earlier tests' failure", () => {
  const ci = ciOf([tested(1000, 'failure'), tested(5000, 'success')]);
  const { findings } = momentOf(fullDeploy(1000), { ci, findingRules: [checksFailed] }).state('staging');
  expect(findings).toMatchObject([{ kind: 'checks-failed' }]);
});

const warned = (at, more = {}) => deployJob(at, { log: { ...deployJob(at).log, staleListeners: true, ...more } });

it.each([
  ['nothing', [], 'present'],
  ['the banner again', [warned(5000)], 'present'],
  ['a deploy that failed before the controller', [deployJob(5000, { ends: ['base', 'failure'] })], 'present'],
  ['a deploy whose log is gone', [deployJob(5000, { noLog: true })], 'not-seen'],
  ['a deploy whose log was read in part', [warned(5000, { staleListeners: false, truncated: true })], 'not-seen'],
  ['a deploy without it', [deployJob(5000)], 'absent'],
])('the stale-listener banner, then %s', (_, later, presence) => {
  const state = stateOf(staleListeners, [warned(1000), ...later]);
  expect(presenceOf(state, 'stale-listeners')).toBe(presence);
  expect(state.findings.map(({ at }) => at)).toEqual(presence === 'absent' ? [] : [T0 + 1136]);
});

it('a resume that failed is said to have failed, and not to have left every runner set drained', () => {
  const jobs = [drainJob('drain', 100), drainJob('undrain', 900, 'failure')];
  expect(found(drainedByCi, jobs)).toEqual([
    'dev-a tried to resume staging at 2026-01-01 00:15:00 UTC, and that step failed. After the drain of ' +
      "2026-01-01 00:01:40 UTC, some runner sets may still take no jobs; the job's log names them.",
  ]);
  expect(found(drainedByCi, [...jobs, drainJob('drain', 2000)])[0]).toContain('It takes no jobs');
});

it.each([
  ['a drain', [drainJob('drain', 100)], 1],
  ['a drain that failed while it waited', [drainJob('drain', 100, 'failure')], 1],
  ['a taint alone', [drainJob('drain', 100, 'success', true)], 0],
  ['a deploy since', [drainJob('drain', 100), deployJob(5000)], 1],
  ['an untaint since', [drainJob('drain', 100), drainJob('undrain', 900, 'success', true)], 1],
  ['a failed resume', [drainJob('drain', 100), drainJob('undrain', 900, 'failure')], 1],
  ['a resume', [drainJob('drain', 100), drainJob('undrain', 900)], 0],
])('drained, after %s', (_, jobs, count) => {
  expect(found(drainedByCi, jobs)).toHaveLength(count);
});

it('a drain shows in the past from its start until its resume had ended', () => {
  const jobs = [drainJob('drain', 100), drainJob('undrain', 900)];
  expect([99, 100, 930, 960].map((at) => found(drainedByCi, jobs, at).length)).toEqual([0, 1, 1, 0]);
});

it('a rule that has read the runner sets decides before the workflows, and with GitHub off nothing is checked', () => {
  const stateBy = (ci, ...findingRules) => momentOf([], { ci, findingRules }).state('staging');
  const ci = ciOf([drainJob('drain', 100)]);
  expect(stateBy(ci, { kind: 'drained', check: () => ({ finding: null }) }, drainedByCi).findings).toEqual([]);
  expect(stateBy(ci, { kind: 'drained', check: () => null }, drainedByCi).findings).toHaveLength(1);
  expect(stateBy(undefined, checksFailed).notSeen).not.toHaveProperty('checks-failed');
});
