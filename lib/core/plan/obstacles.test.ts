import { expect, test } from 'vitest';
import { fullDeploy, momentOf } from '@/lib/core/audit-log/story.fixture';
import { ciOf, deployJob } from '@/lib/core/ci/job.fixture';
import { obstaclesOn, obstaclesOnStaging } from './obstacles';

const inProd = { cluster: 'prod' };

function obstaclesWith(jobs) {
  const moment = momentOf(fullDeploy(1000, inProd), { ci: ciOf([deployJob(1000, inProd), ...jobs]) });
  return obstaclesOn({ fleet: moment }, moment.state('prod'), null);
}

test('a job that failed before it deployed is in the way, until a later one gets through', () => {
  const stopped = deployJob(5000, { ...inProd, ends: ['Lint', 'failure'] });
  expect(obstaclesWith([stopped])).toMatchObject([{ kind: 'job-failed', message: expect.stringContaining('at Lint') }]);
  expect(obstaclesWith([stopped, deployJob(9000, inProd)])).toEqual([]);
});

test('a deploy that waits for approval leads to its page', () => {
  const unstarted = { ends: ['Lint', null], status: 'waiting', startedAt: null, waiting: 'approval' };
  const job = deployJob(5000, { ...inProd, ...unstarted });
  expect(obstaclesWith([job])).toMatchObject([{ kind: 'approval', href: job.url }]);
});

test('what stands above the matrix is in the way; on staging, only if it concerns what would ship', () => {
  const moment = momentOf(fullDeploy(0, inProd));
  const finding = (kind, urgent, modules = []) => ({ kind, urgent, modules, message: kind, at: null, runId: null });
  const findings = [finding('drained', true), finding('misfiled', false), finding('unhealthy', true, ['keda'])];
  const cluster = { ...moment.state('prod'), findings };
  const messages = (obstacles) => obstacles.map(({ message }) => message);
  expect(messages(obstaclesOn({ fleet: moment }, cluster, null))).toEqual(['drained', 'unhealthy']);
  expect(messages(obstaclesOnStaging(cluster, new Set(['arc'])))).toEqual(['drained']);
  expect(messages(obstaclesOnStaging(cluster, new Set()))).toEqual([]);
});
