import { afterAll, beforeAll, expect, test, vi } from 'vitest';
import { markdownOf } from '@/lib/core/document/markdown';
import { outlineOf } from '@/lib/core/document/outline';
import { everyRow } from '@/lib/core/document/paper';
import { openDashboard } from './dashboard';
import { blocksIn, rowsIn } from './pages.fixture';

const dashboard = await openDashboard({ demo: true, demoSize: 40, now: '2026-08-21T23:00:00Z' }, { serving: true });
afterAll(() => dashboard.close());

const { features, store } = dashboard;
// The demo's workloads are read a moment after its start.
beforeAll(
  () => vi.waitFor(() => expect(store.moment().liveFindings('ci-prod-usw2', 0)).toHaveLength(2), 30_000),
  40_000,
);

const paper = (name: string, query = '') => features.pages.onPaper(name, new URLSearchParams(query));
const markdown = async (name: string) => markdownOf(outlineOf(await paper(name)));

test.each([
  ['changes', 'Deploys, newest first'],
  ['incident', 'What was deployed'],
])('%s tells a rollout once, and still counts and leads to each of its runs', async (name, title) => {
  const page = await paper(name);
  const [table] = blocksIn(
    blocksIn(page, 'section').find((one) => one.title === title),
    'table',
  );
  const links = everyRow(table).map(({ fields }) => /"(\/runs\/.*?)"/.exec(JSON.stringify(fields))[1]);
  expect(page.heading).toMatch(new RegExp(`^${new Set(links).size} deploys ran`));
  expect(table.rows.length).toBeLessThan(links.length / 2);
  const folds = table.rows.filter(({ folded }) => folded);
  expect(folds).toHaveLength(1);
  expect(folds[0].folded.rows.length).toBeGreaterThan(20);
  expect(JSON.stringify(folds)).not.toMatch(/failed|running/);
});

test('the changes and the incident report name the same changes by hand, a drain by its workflow too', async () => {
  for (const name of ['changes', 'incident']) {
    const text = await markdown(name);
    expect(text, name).toContain('ci-prod-use2 and partner-prod-use1 were changed by hand.');
    expect(text, name).toMatch(/demo-oncall drained partner-prod-use1\..*Still so/);
  }
});

test('the versions that differ are among the few columns that a window holds', async () => {
  const [{ columns }] = blocksIn(await paper('versions'), 'table');
  expect(columns.slice(1)).toHaveLength(8);
  expect(columns).toEqual(expect.arrayContaining(['ci-prod-usw2', 'gpu-prod-use2']));
});

test("a module that is down leads its page, and stands with the failures in a promotion's way", async () => {
  expect((await paper('module', 'name=arc-runners')).heading).toMatch(/^arc-runners is broken on ci-prod-usw2/);
  const inTheWay = blocksIn(await paper('promotion'), 'section').find(({ title }) => title === 'In the way');
  const [{ rows }] = blocksIn(inTheWay, 'table');
  const marked = rowsIn(inTheWay).map(([what], n) => `${rows[n].fields[0].mark} ${what}`);
  expect(marked.slice(0, 4)).toEqual([
    'failed Open failure',
    'failed Open failure',
    'failed Unhealthy modules',
    'differs Hotfix',
  ]);
});

test("a cluster's heading keeps what it is apart from what goes on there", async () => {
  const heading = async (id: string) => (await paper('cluster', `id=${id}`)).heading;
  expect(await heading('ci-prod-use1')).toBe(
    'ci-prod-use1 is about to lose a hotfix or rollback. A deploy is running.',
  );
  expect(await heading('ci-prod-use2')).toMatch(
    /^On ci-prod-use2, monitoring failed.*\. It has been changed by hand\.$/,
  );
});
