import { expect, it, onTestFinished } from 'vitest';
import { clustersYaml, TestRepository } from '@/lib/adapters/git/repository.fixture';
import { markdownOf } from '@/lib/core/document/markdown';
import { outlineOf } from '@/lib/core/document/outline';
import { HOUR, WEEK } from '@/lib/core/time/time';
import { insightsPage } from '@/lib/features/insights/page';
import { timelinePage } from '@/lib/features/timeline/page';
import { fleetOf } from './git-fleet.fixture';
import { blocksIn, formsOf, rowsIn } from './pages.fixture';

async function setUp() {
  const repository = new TestRepository();
  onTestFinished(() => repository.remove());
  repository.commit('Begin', { 'clusters.yaml': clustersYaml() });
  const fleet = await fleetOf(repository.untrackedClustersFile());
  fleet.deployAll('staging', 'aaaaaaa');
  fleet.deploy('staging', 'arc', 'bbbbbbb');
  for (const status of ['failed', 'failed', 'completed', 'completed'])
    fleet.deploy('prod-a', 'arc', 'aaaaaaa', { status });
  fleet.deploy('prod-a', 'keda', 'ccccccc', { status: 'failed' });
  fleet.wait(WEEK - 9 * HOUR);
  // It begins on Sunday, and reaches prod on Monday.
  fleet.deploy('prod-b', 'arc', 'bbbbbbb', { seconds: 2 * HOUR });
  return fleet;
}

it('each bar of Insights opens the runs that it counts, and no others', async () => {
  const { dashboard } = await setUp();
  const page = await formsOf(dashboard, insightsPage(dashboard.store)).screen();
  const timeline = formsOf(dashboard, timelinePage(dashboard.repository)).screen;
  const opened = async ({ href }) =>
    rowsIn(await timeline(href.split('?')[1])).filter(({ length }) => length > 1).length;
  const counts = blocksIn(page, 'custom').map(({ data }) => Promise.all(data.points.map(opened)));
  expect(await Promise.all(counts)).toEqual([[6, 0], [3, 0], [1, 0], [1, 1], [3]]);
  expect(page.blocks.map(({ aside }) => Number.parseInt(aside[0]))).toEqual([6, 6, 1, 2, 3]);
});

it('Insights and its report open on prod, and its API on the whole fleet', async () => {
  const { dashboard, insights } = await setUp();
  const { paper } = formsOf(dashboard, insightsPage(dashboard.store));
  const report = async (query) => markdownOf(outlineOf(await paper(query)));
  expect(insights().deploys).toMatchObject({ completed: 5, failed: 3 });
  expect(await report({})).toMatch(/^## Six deploys to prod.*Filters: environment prod/s);
  expect(await report({ environment: 'all' })).toMatch(/^## Eight deploys.*insights\?environment=all/s);
});
