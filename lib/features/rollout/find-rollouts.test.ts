import { expect, test } from 'vitest';
import { AuditLog } from '@/lib/adapters/demo/audit-log';
import { looseClustersFile, startedRepository } from '@/lib/adapters/git/opened-repository.fixture';
import { momentOf } from '@/lib/core/audit-log/story.fixture';
import { check, ciOf, deployJob } from '@/lib/core/ci/job.fixture';
import { HOUR, isoTime } from '@/lib/core/time/time';
import { fleetOf } from '@/lib/server/git-fleet.fixture';
import { findRollouts } from './find-rollouts';
import { rolloutHeadline } from './headline';

const table = ({ rollouts }) =>
  rollouts.map(({ commit, stops }) => [commit, ...stops.map(({ state, detail }) => [state, detail].join(' ').trim())]);

test("a commit's way across the clusters, from the records alone", async () => {
  const fleet = await fleetOf(looseClustersFile());
  fleet.deployAll('staging', 'aaaaaaa');
  fleet.deployAll('staging', 'bbbbbbb');
  fleet.deployAll('prod-a', 'bbbbbbb1');
  fleet.deployAll('staging', 'ccccccc', { at: 'keda', status: 'failed' });
  fleet.deployAll('prod-a', 'ccccccc', { at: 'arc', status: 'started' });
  expect(table(await fleet.rollout())).toEqual([
    ['ccccccc', 'failed keda', 'running arc', 'unknown'],
    ['bbbbbbb1', 'done', 'done', 'unknown'],
    ['aaaaaaa', 'done', 'skipped', 'unknown'],
  ]);

  const newest = async () => table(await fleet.rollout({ limit: '1' }));
  fleet.wait(HOUR);
  fleet.deploy('staging', 'keda', 'ccccccc');
  fleet.deploy('prod-b', 'keda', 'unknown');
  expect(await newest()).toEqual([['ccccccc', 'partial 5 modules', 'stale arc', 'not-yet']]);
  fleet.deploy('staging', 'buildkit', 'ccccccc');
  fleet.deployAll('prod-a', 'ccccccc');
  fleet.deploy('prod-b', 'keda', 'aaaaaaa');
  expect(await newest()).toEqual([['ccccccc', 'done', 'done', 'not-yet']]);
  await expect(fleet.rollout({ environment: 'moon' })).rejects.toMatchObject({ status: 404 });
});

test('a cluster whose records of that time are gone is unknown, and never skipped or not yet reached', async () => {
  const fleet = await fleetOf(looseClustersFile());
  const then = fleet.deployAll('staging', 'aaaaaaa');
  const cluster = new AuditLog();
  for (let n = 1; n <= 60; n++) {
    for (const name of ['deploy', 'deploy-base', 'arc', 'arc-runners', 'arc-runners-h100', 'keda', 'buildkit']) {
      const event = { name, commit: 'bbbbbbb', branch: 'main', user: 'runner', cluster: 'prod-a', duration: 1 };
      const scope = name.startsWith('deploy') ? 'cmd' : 'module';
      cluster.write({ ...event, scope, status: 'completed', at: then + n * HOUR });
    }
  }
  fleet.wait(61 * HOUR);
  fleet.dashboard.collector.sinkFor('prod-a', 'live').listed(cluster.readAll());
  for (const query of [{}, { at: isoTime(then + 60) }]) {
    expect(table(await fleet.rollout(query)).at(-1), query.at).toEqual(['aaaaaaa', 'done', 'unknown', 'unknown']);
  }
  const past = findRollouts(fleet.dashboard.repository, fleet.dashboard.store.moment(then + 60), { limit: 10 });
  expect(rolloutHeadline(past).headline).toBe('aaaaaaa has reached the one cluster that we can see.');
  const { cells } = fleet.dashboard.store.moment(then + 60).state('prod-a');
  expect(new Set(cells.map(({ state }) => state))).toEqual(new Set(['unknown']));
});

test('of many tries from one branch, only the newest shows', async () => {
  const fleet = await fleetOf(looseClustersFile());
  fleet.deployAll('staging', 'aaaaaaa');
  for (const commit of ['bbbbbbb', 'ccccccc']) fleet.deploy('staging', 'keda', commit, { branch: 'try' });
  expect((await fleet.rollout()).rollouts.map(({ commit }) => commit)).toEqual(['ccccccc', 'aaaaaaa']);
});

test('with the repository, a cluster that has its changes needs no deploy, and merged work is listed', async () => {
  const { git, first } = startedRepository();
  const tuned = git.commit('Tune keda', { 'modules/keda/values.yaml': 'two' });
  const docs = git.commit('Explain', { 'README.md': 'x' });
  git.commit('Tune arc', { 'modules/arc/deploy.sh': 'two' });
  git.commit('Explain more', { 'README.md': 'y' });
  const fleet = await fleetOf(git.clustersFile);
  fleet.deployAll('prod-b', first);
  fleet.deployAll('prod-a', tuned);
  fleet.deployAll('staging', docs);
  const body = await fleet.rollout();
  expect(table(body)).toEqual([
    [docs, 'done', 'covered', 'not-yet'],
    [tuned, 'covered', 'done', 'not-yet'],
    [first, 'covered', 'covered', 'done'],
  ]);
  expect(body.undeployed.map(({ subject }) => subject)).toEqual(['Tune arc']);
});

test('a job that waits, one that touched nothing and failed tests show on the way', () => {
  const seen = { staging: null, prod: null };
  const onProd = (...jobs) => {
    const moment = momentOf([], {
      seen,
      ci: ciOf([deployJob(100), ...jobs.map(([at, story]) => deployJob(at, { cluster: 'prod', ...story }))]),
    });
    return table({ rollouts: findRollouts(null, moment, { limit: 1 }) })[0][2];
  };
  const lint = { ends: ['Lint', 'failure'] };
  expect(onProd([1000, { ends: ['Lint', null], waiting: 'approval', startedAt: null }])).toBe(
    'not-yet waiting for approval',
  );
  expect(onProd([1000, lint])).toBe('not-yet its job failed before deploying');
  expect(onProd([1000, {}], [5000, lint])).toBe('done');
  expect(onProd([1000, { checks: [check('Smoke tests', 1300, 'failure')] }])).toBe('done tests failed');
  delete seen.prod;
  expect(onProd([1000, {}])).toBe('not-yet no record of its job');
});
