import { expect, it, onTestFinished } from 'vitest';
import { pictureOf } from '@/lib/adapters/canvas/layout';
import { clustersYaml, TestRepository } from '@/lib/adapters/git/repository.fixture';
import { isoTime } from '@/lib/core/time/time';
import { fleetOf } from '@/lib/server/git-fleet.fixture';
import { formsOf, rowsIn } from '@/lib/server/pages.fixture';
import { incidentPage } from './page';

async function setUp(yaml = clustersYaml(), tools = []) {
  const repository = new TestRepository();
  onTestFinished(() => repository.remove());
  const first = repository.commit('Begin', { 'clusters.yaml': yaml });
  const last = repository.commit('Scale faster', { 'modules/keda/values.yaml': 'a' });
  const fleet = await fleetOf(repository.clustersFile);
  const matrixAt = () => ({ kind: 'list', items: [] });
  const page = incidentPage({ ...fleet.dashboard, keptDiagnosis: () => null, matrixAt, tools: () => tools });
  return { ...fleet, first, last, report: formsOf(fleet.dashboard, page).paper };
}

const partOf = ({ blocks }, title) => blocks.find((block) => block.title === title);

it('credits a window only with what landed in it, and marks the rest of a deploy that overlaps it', async () => {
  const { deployAll, first, last, report } = await setUp();
  deployAll('prod-a', first);
  // Of its six steps of a minute each, keda is the last but one.
  const end = deployAll('prod-a', last);
  const told = async (from, to) => {
    const page = await report({ from: isoTime(end + from), to: isoTime(end + to) });
    return [rowsIn(partOf(page, 'What was deployed')).join(), rowsIn(partOf(page, 'What that shipped'))[0][2]];
  };
  const [early, whereEarly] = await told(-400, -200);
  expect(early).toMatch(/went on after the window.*no module changed in the window/);
  expect(whereEarly).toBe('after the window on prod-a');
  expect(await told(-400, 0)).toEqual([expect.stringContaining('Scale faster'), 'prod-a']);
  expect(await told(-10, 0)).toEqual([expect.stringContaining('began before'), 'before the window on prod-a']);
});

it('names every cluster that a commit went to, prod first', async () => {
  const ids = [...Array.from({ length: 12 }, (_, n) => `staging-${n}`), 'prod-a', 'prod-b', 'prod-c'];
  const yaml = `clusters:\n${ids.map((id) => `  ${id}: { modules: [keda] }\n`).join('')}`;
  const { deploy, first, last, report } = await setUp(yaml);
  const from = ids.map((id) => deploy(id, 'keda', first)).at(-1) + 1;
  for (const id of ids) deploy(id, 'keda', last);
  const [[, , where]] = rowsIn(partOf(await report({ from: isoTime(from) }), 'What that shipped'));
  expect(where.split(/, | and /)).toEqual([...ids.slice(12), ...ids.slice(0, 12)]);
});

it('keeps the failures, the rollbacks and the newest in a picture with no room for every deploy', async () => {
  const { deploy, lock, first, last, report } = await setUp();
  const from = deploy('prod-a', 'keda', last) + 1;
  deploy('prod-a', 'keda', first);
  deploy('prod-a', 'arc', last, { status: 'failed' });
  for (let n = 10; n < 50; n++) deploy('prod-a', `extra-${n}`, first);
  lock('prod-a', [
    [last, '2.2.0'],
    [first, '2.1.0'],
  ]);
  for (const commit of [first, last]) deploy('prod-a', 'arc-runners', commit);
  const { panels } = pictureOf(await report({ from: isoTime(from) }));
  const drawn = JSON.stringify(panels.find(({ columns }) => columns?.[0].group === 'What was deployed'));
  for (const kept of ['"rollback"', '"failed"', 'extra-49', 'runner image 2.2.0']) expect(drawn).toContain(kept);
  expect(drawn).not.toContain('extra-10');
});

it('links to other tools with its window, once for each cluster in scope where a tool takes one', async () => {
  const { deployAll, first, report } = await setUp(
    'clusters: { staging-a: {}, prod-a: { modules: [keda] }, prod-b: {} }',
    [
      { name: 'Graphs', url: 'https://g.example/d?c={{cluster}}&from={{fromMs}}' },
      { name: 'Pages', url: 'https://p.example/?until={{to}}' },
    ],
  );
  const to = deployAll('prod-a', first);
  const page = await report({ environment: 'prod', from: isoTime(to - 600), to: isoTime(to) });
  const graphs = (label) => ({ label, href: `https://g.example/d?c=${label}&from=${to - 600}000` });
  expect(partOf(page, 'This window in other tools').blocks[0].items).toEqual([
    { name: 'Graphs', text: [graphs('prod-a'), ', ', graphs('prod-b')] },
    { name: 'Pages', text: [{ label: 'Open', href: `https://p.example/?until=${encodeURIComponent(isoTime(to))}` }] },
  ]);
});
