import { afterAll, beforeAll, expect, test, vi } from 'vitest';
import { markdownOf } from '@/lib/core/document/markdown';
import { openDashboard } from './dashboard';

const dashboard = await openDashboard({ demo: true, demoSize: 40, now: '2026-08-21T23:00:00Z' }, { serving: true });
afterAll(() => dashboard.close());

const { features, store } = dashboard;
// The demo's workloads are read a moment after its start.
beforeAll(() => vi.waitFor(() => expect(store.moment().signs('ci-prod-usw2', 0)).toHaveLength(2), 30_000), 40_000);

const query = (text = '') => new URLSearchParams(text);
const markdown = async (name: string) => markdownOf((await features[name].exports[0].take(query())).report());

test('the changes tell a rollout once, and still lead to each of its runs', async () => {
  const { runs, total } = features.changes.views.changes(query());
  const ids = runs.flatMap(({ id, alike }) => [id, ...alike.map((one) => one.id)]);
  expect(new Set(ids).size).toBe(total);
  expect(runs.length).toBeLessThan(total / 2);
  expect(runs.filter(({ alike }) => alike.length > 0).map(({ status }) => status)).toEqual(['completed']);
  const { alike } = runs.find((run) => run.alike.length > 0);
  expect(await markdown('changes')).toContain(`The same ran ${alike.length} times before`);
});

test('the incident report has one row for a rollout, and counts every deploy', () => {
  const { heading, tables, notes } = features.incident.views.incident(query());
  const rows = tables.find(({ title }) => title === 'What was deployed').rows.map((row) => JSON.stringify(row));
  const counts = rows.map((row) => Number(/, (\d+) times/.exec(row)?.[1] ?? 1));
  expect(Math.max(...counts)).toBeGreaterThan(20);
  expect(heading).toMatch(new RegExp(`^${counts.reduce((a, b) => a + b)} deploys ran`));
  expect(rows.filter((row) => row.includes('tests failed'))).toHaveLength(1);
  expect(notes.join()).not.toContain('stop at');
});

test('the changes and the incident report name the same changes by hand, a drain by its workflow too', async () => {
  for (const name of ['changes', 'incident']) {
    const text = await markdown(name);
    expect(text, name).toContain('ci-prod-use2 and partner-prod-use1 were changed by hand.');
    expect(text, name).toMatch(/demo-oncall drained partner-prod-use1\..*Still so/);
  }
});

test('the versions that differ are among the few columns that a window holds', () => {
  const { columns } = features.versions.views.versions(query());
  expect(columns).toHaveLength(8);
  expect(columns.map(({ id }) => id)).toEqual(expect.arrayContaining(['ci-prod-usw2', 'gpu-prod-use2']));
});

test("a module that is down leads its page, and stands with the failures in a promotion's way", () => {
  expect(features.module.views.module(query('name=arc-runners')).heading).toMatch(
    /^arc-runners is broken on ci-prod-usw2/,
  );
  const [{ rows }] = features.promotion.views.promotion(query()).tables;
  const marked = rows.map(([{ mark, lines }]) => `${mark} ${lines[0][0].label}`);
  expect(marked.slice(0, 4)).toEqual([
    'failed Open failure',
    'failed Open failure',
    'failed Unhealthy modules',
    'differs Hotfix',
  ]);
});

test("a cluster's heading keeps what it is apart from what goes on there", () => {
  const heading = (id: string) => features.cluster.views.cluster(query(`id=${id}`)).heading;
  expect(heading('ci-prod-use1')).toBe('ci-prod-use1 is about to lose a hotfix or rollback. A deploy is running.');
  expect(heading('ci-prod-use2')).toMatch(/^On ci-prod-use2, monitoring failed.*\. It has been changed by hand\.$/);
});
