import { expect, test } from 'vitest';
import { fullDeploy, momentOf } from '@/lib/core/audit-log/story.fixture';
import { ciOf } from '@/lib/core/ci/job.fixture';
import { calmBasis } from './calm-basis';

const WATCHED = { notChecked: null, health: [{ module: 'arc', health: 'healthy' }] };

test.each([
  [false, [], ', by the audit log alone'],
  [true, [], ', by the audit log and CI'],
  [false, ['staging', 'prod'], ', by the audit log and the workloads'],
  [true, ['staging'], ', as far as we can see'],
  [true, ['staging', 'prod'], ''],
])('with CI %s and the workloads of %j, nothing needs attention%s', (withCi, watched, words) => {
  const moment = momentOf([...fullDeploy(0), ...fullDeploy(0, { cluster: 'prod' })], {
    ci: withCi ? ciOf([]) : undefined,
  });
  const { clusters } = moment.fleet();
  moment.liveSummary = (id) => (watched.includes(id) ? WATCHED : null);
  expect(calmBasis(clusters, moment)).toBe(words);
});
