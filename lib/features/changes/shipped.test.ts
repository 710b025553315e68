import { expect, it, onTestFinished } from 'vitest';
import { clustersYaml, TestRepository } from '@/lib/adapters/git/repository.fixture';
import { markdownOf } from '@/lib/core/document/markdown';
import { outlineOf } from '@/lib/core/document/outline';
import { isoTime } from '@/lib/core/time/time';
import { fleetOf } from '@/lib/server/git-fleet.fixture';
import { formsOf, rowsIn } from '@/lib/server/pages.fixture';
import { changesAnswer } from './api';
import { changesPage } from './page';

it('lets the modules that were merely deployed again recede, in both ways of looking', async () => {
  const repository = new TestRepository();
  onTestFinished(() => repository.remove());
  const first = repository.commit('Begin', { 'clusters.yaml': clustersYaml() });
  repository.commit('Scale faster', { 'modules/keda/values.yaml': 'a' });
  const last = repository.commit('Tidy', { 'docs/a.md': 'a' });
  const { dashboard, deployAll } = await fleetOf(repository.clustersFile);
  const from = isoTime(deployAll('prod-a', first) + 1);
  deployAll('prod-a', last);
  const { paper, sheet } = formsOf(dashboard, changesPage(dashboard));
  const report = async (query) => markdownOf(outlineOf(await paper(query)));

  const deploys = await report({ hours: '1' });
  expect(deploys).toContain('It changed **keda**, with one commit.');
  expect(deploys).toMatch(/Scale faster.*Deployed again, unchanged: base, arc, /s);
  expect(await report({ from })).toMatch(
    /^## One cell on one cluster changed.*Five others were merely deployed again/s,
  );

  const { runs, cells } = await changesAnswer(dashboard, new URLSearchParams({ from }), async () => {});
  expect(runs[0].attempts.filter(({ change }) => change !== 'redeployed')).toMatchObject([{ module: 'keda' }]);
  expect(cells.filter(({ redeployed }) => !redeployed)).toMatchObject([{ module: 'keda' }]);
  const { value: rows } = await (await sheet({ from })).batches.next();
  expect(rows.filter((row) => row.includes('changed')).map((row) => row[2])).toEqual(['keda']);
});

it('calls a rollback one, though the module is the same at both commits and was deployed again later', async () => {
  const repository = new TestRepository();
  onTestFinished(() => repository.remove());
  const first = repository.commit('Begin', { 'clusters.yaml': clustersYaml() });
  const last = repository.commit('Tidy', { 'docs/a.md': 'a' });
  const { dashboard, deploy } = await fleetOf(repository.clustersFile);
  const [from, at] = [last, first, last].map((commit) => isoTime(deploy('prod-a', 'keda', commit) + 1));
  const { paper } = formsOf(dashboard, changesPage(dashboard));

  const page = await paper({ hours: '2' });
  expect(page.lead.join('')).toContain('They rolled back keda.');
  expect(rowsIn(page).map(([, changes]) => changes)).toEqual([
    'Deployed again, unchanged: keda.',
    expect.stringContaining('A rollback of keda, with nothing changed'),
  ]);
  expect(rowsIn(await paper({ from, at }))[0][2]).toContain('rollback');
});
