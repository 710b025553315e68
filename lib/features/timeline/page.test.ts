import { expect, it, onTestFinished } from 'vitest';
import { pictureOf } from '@/lib/adapters/canvas/layout';
import { clustersYaml, TestRepository } from '@/lib/adapters/git/repository.fixture';
import { DAY, HOUR, isoTime, WEEK } from '@/lib/core/time/time';
import { fleetOf } from '@/lib/server/git-fleet.fixture';
import { blocksIn, formsOf, rowsIn } from '@/lib/server/pages.fixture';
import { runsAnswer } from './api';
import { timelinePage } from './page';

async function setUp() {
  const repository = new TestRepository();
  onTestFinished(() => repository.remove());
  const commit = repository.commit('Begin', { 'clusters.yaml': clustersYaml() });
  const fleet = await fleetOf(repository.untrackedClustersFile());
  const { paper, sheet } = formsOf(fleet.dashboard, timelinePage(fleet.dashboard.repository));
  return {
    ...fleet,
    sheet,
    deploy: (module, how) => fleet.deploy('prod-a', module, commit, how),
    deployAll: () => fleet.deployAll('prod-a', commit),
    page: paper,
    api: async (query) => (await runsAnswer(fleet.dashboard, new URLSearchParams(query))).runs,
  };
}

const subjects = (page) =>
  rowsIn(page)
    .filter(({ length }) => length > 1)
    .map(([run]) => run.split(' ')[0]);

it('opens on the last week, or on the last one with runs, and leads on to older ones', async () => {
  const { deploy, wait, page, api } = await setUp();
  deploy('arc');
  wait(2 * WEEK);
  deploy('keda');
  expect(subjects(await page())).toEqual(['keda']);
  expect((await page()).query.from).toBe('2026-08-17T00:00:00Z');
  expect(subjects(await page({ cursor: (await page()).next }))).toEqual(['arc']);
  expect(subjects(await page({ module: 'arc' }))).toEqual(['arc']);
  expect([await api({}), await api((await page()).query)]).toMatchObject([{ length: 2 }, { length: 1 }]);
  wait(3 * WEEK);
  expect(subjects(await page())).toEqual(['keda']);
});

it('counts the last day and a deploy that spans the range, on the page, in the API and in the CSV', async () => {
  const { deploy, page, sheet, api } = await setUp();
  const end = deploy('arc', { seconds: HOUR, status: 'failed' });
  const day = isoTime(end).slice(0, 10);
  for (const range of [
    { from: day, to: day },
    { from: isoTime(end - 1800), to: isoTime(end - 900) },
  ]) {
    expect(subjects(await page(range))).toEqual(['arc']);
    expect(await api(range)).toHaveLength(1);
    expect((await (await sheet(range)).batches.next()).value).toHaveLength(1);
  }
  const began = { from: isoTime(end - 1800), range: 'began' };
  expect([subjects(await page(began)), await api(began)]).toEqual([[], []]);
  expect(subjects(await page({ from: isoTime(end + 1) }))).toEqual([]);
});

it("doesn't mark a failure in a picture that ends before it", async () => {
  const { page, deploy } = await setUp();
  const end = deploy('arc', { seconds: HOUR, status: 'failed' });
  const barUpTo = async (to) => {
    return pictureOf(await page({ cluster: 'prod-a', to: isoTime(to) })).panels[0].lanes[0].bars[0];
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
  const { rows } = blocksIn(await page(), 'table')[0];
  expect(rows.flatMap(({ folded }, n) => (folded ? [[n, folded.label, folded.rows.length]] : []))).toEqual([
    [0, '3 earlier tries, 1 failed', 3],
  ]);
});
