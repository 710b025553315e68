import { expect, test } from 'vitest';
import { insightsHeadline } from './page';

test.each([
  [42, 6, 3, '51 deploys since 1970-01-01, and 6 of the 48 that finished failed (13%).'],
  [42, 6, 0, '48 deploys since 1970-01-01, and 6 failed (13%).'],
  [42, 0, 3, '45 deploys since 1970-01-01, and none of the 42 that finished failed.'],
  [0, 0, 3, 'Three deploys since 1970-01-01, and none finished.'],
])('%i completed, %i failed, %i unfinished: the rate names what it is of', (completed, failed, unfinished, told) => {
  const deploys = { completed, failed, unfinished, failureRate: failed / (completed + failed) || null };
  const insights = { from: 0, deploys, recovery: { median: null }, lag: { median: null } };
  expect(insightsHeadline(insights, null).heading).toBe(told);
});
