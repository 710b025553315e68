import { expect, it } from 'vitest';
import { T0 } from '@/lib/core/audit-log/story.fixture';
import { compactorTestMayRun } from './compactor-test';
import { check, deployJob } from './job.fixture';

const load = (conclusion) => check('Load tests', 2000, conclusion);

it.each([
  ['ran for a minute', [load('success'), check('Compactor e2e tests', 2100, 'success')], [false, true, false, false]],
  ['never ended', [load('success'), check('Compactor e2e tests', 2100, null)], [false, true, true, false]],
  ["is next, and GitHub doesn't show it yet", [load('success')], [false, true, true, false]],
  ['was skipped after failed load tests', [load('failure')], [false, false, false, false]],
])('a compactor test that %s', (_, checks, expected) => {
  const jobs = [deployJob(1000, { checks })];
  expect([1800, 2130, 3000, 5000].map((at) => compactorTestMayRun(jobs, T0 + at))).toEqual(expected);
});
