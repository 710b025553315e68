import { expect, it } from 'vitest';
import { momentOf } from '@/lib/core/audit-log/story.fixture';
import { check, ciOf, deployJob, drainJob } from '@/lib/core/ci/job.fixture';
import { checksFailedRule as checksFailed, drainedByCiRule as drainedByCi } from './findings';

const found = (rule, jobs, at?) =>
  momentOf([], { ci: ciOf(jobs), at, findingRules: [rule] })
    .state('staging')
    .findings.map((f) => f.message);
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
