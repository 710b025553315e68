import { expect, it, onTestFinished } from 'vitest';
import { clustersYaml, TestRepository } from '@/lib/adapters/git/repository.fixture';
import { DAY, HOUR, isoTime, WEEK } from '@/lib/core/time/time';
import { fleetOf } from '@/lib/server/git-fleet.fixture';
import { runsAnswer } from './api';
import { takeTimeline, timelinePicture } from './export';
import { timelinePageView } from './page-view';
import { timelineSheet } from './sheet';

async function setUp() {
  const repository = new TestRepository();
  onTestFinished(() => repository.remove());
  const commit = repository.commit('Begin', { 'clusters.yaml': clustersYaml() });
  const fleet = await fleetOf(repository.untrackedClustersFile());
  return {
    ...fleet,
    deploy: (module, how) => fleet.deploy('prod-a', module, commit, how),
    deployAll: () => fleet.deployAll('prod-a', commit),
    page: (query = {}) => timelinePageView(fleet.dashboard, new URLSearchParams(query)),
    api: async (query) => (await runsAnswer(fleet.dashboard, new URLSearchParams(query))).runs,
  };
}

const subjects = ({ rows }) => rows.map(({ subject }) => subject);

it('opens on the last week, or on the last one with runs, and leads on to older ones', async () => {
  const { deploy, wait, page, api } = await setUp();
  deploy('arc');
  wait(2 * WEEK);
  deploy('keda');
  expect(subjects(page())).toEqual(['keda']);
  expect(page().shown.from).toBe('2026-08-17T00:00:00Z');
  expect(subjects(page({ cursor: page().next }))).toEqual(['arc']);
  expect(subjects(page({ module: 'arc' }))).toEqual(['arc']);
  expect([await api({}), await api(page().shown)]).toMatchObject([{ length: 2 }, { length: 1 }]);
  wait(3 * WEEK);
  expect(subjects(page())).toEqual(['keda']);
});

it('counts the last day and a deploy that spans the range, on the page, in the API and in the CSV', async () => {
  const { dashboard, deploy, page, api } = await setUp();
  const end = deploy('arc', { seconds: HOUR, status: 'failed' });
  const day = isoTime(end).slice(0, 10);
  for (const range of [
    { from: day, to: day },
    { from: isoTime(end - 1800), to: isoTime(end - 900) },
  ]) {
    expect(subjects(page(range))).toEqual(['arc']);
    expect(await api(range)).toHaveLength(1);
    expect((await timelineSheet(dashboard, new URLSearchParams(range)).batches.next()).value).toHaveLength(1);
  }
  const began = { from: isoTime(end - 1800), range: 'began' };
  expect([page(began).rows, await api(began)]).toEqual([[], []]);
  expect(subjects(page({ from: isoTime(end + 1) }))).toEqual([]);
});

it("doesn't mark a failure in a picture that ends before it", async () => {
  const { dashboard, deploy } = await setUp();
  const end = deploy('arc', { seconds: HOUR, status: 'failed' });
  const barUpTo = async (to) => {
    const taken = await takeTimeline(dashboard, new URLSearchParams({ cluster: 'prod-a', to: isoTime(to) }));
    return timelinePicture(taken).panels[0].lanes[0].bars[0];
  };
  expect(await barUpTo(end - 900)).toMatchObject({ to: 1, runsOn: true, glyph: null });
  expect(await barUpTo(end)).toMatchObject({ runsOn: false, glyph: 'failed' });
});

it("folds one person's many tries at one module, and no others", async () => {
  const { deploy, deployAll, wait, page } = await setUp();
  for (const module of ['arc', 'arc', 'keda', 'keda']) deploy(module);
  deployAll();
  deploy('keda');
  wait(2 * DAY);
  for (const status of ['completed', 'failed', 'completed']) deploy('keda', { status });
  deploy('arc');
  deploy('keda');
  const { rows, folds } = page();
  expect(folds).toEqual([
    { id: rows[0].id, earlier: rows.slice(2, 5).map(({ id }) => id), words: '3 earlier tries, 1 failed' },
  ]);
});
