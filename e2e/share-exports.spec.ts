import { expect } from '@playwright/test';
import { parse } from 'csv-parse/sync';
import { marked } from 'marked';
import { writeFileSync } from 'node:fs';
import { sizeOf } from '@/lib/adapters/canvas/picture.fixture';
import { saveDump } from './harness/dump-text';
import { FROZEN_DEMO, type Product, sharedProduct } from './harness/product';
import { SAMPLE_DUMPS } from './harness/sample-fleet';
import { allRuns, getJson, test } from './harness/workspace';

const NOW = ['--now', '2026-08-21T23:00:00Z'];
const get = ({ url }: Product, path: string) => fetch(`${url}/api/v1/export/${path}`);
const text = async (product: Product, path: string) => (await get(product, path)).text();
const sheet = async (product: Product, path: string) =>
  parse<Record<string, string>>(await text(product, path), { columns: true });

/** Kept with the test's results, to be looked at. */
async function picture(product: Product, path: string) {
  const png = Buffer.from(await (await get(product, path)).arrayBuffer());
  writeFileSync(test.info().outputPath(`${path.replace(/\W+/g, '-').slice(0, 60)}.png`), png);
  return sizeOf(png);
}

test('the exports of the sample fleet say what the API says, now and in the past', async () => {
  const product = await sharedProduct(SAMPLE_DUMPS);
  for (const query of ['', 'at=2026-03-12T16:25:00Z&baseline=core-prod-aws-uw2']) {
    const { cells } = await getJson(product, `fleet?${query}`);
    const lines = await sheet(product, `matrix.csv?removed=1&${query}`);
    expect(
      lines.map((line) => [line.cluster, line.module, line.state, line.drift, line.good_commit].join()).sort(),
    ).toEqual(
      cells.map((cell) => [cell.cluster, cell.module, cell.state, cell.drift, cell.good?.commit].join()).sort(),
    );
  }
  const matrix = await text(product, 'matrix.md');
  expect(matrix).toContain(
    '| arc · staging is split | `e17d8b4` 9h | `3f6a2c8` ≠ 7h | `e17d8b4` 8h | `e17d8b4` 4h | `e17d8b4` 7m | `e17d8b4` 1h | ? | ? |',
  );
  expect(matrix).toContain("Can't be read (no access): ext-prod-aws-an1 and ext-prod-aws-as1.");

  const [{ runId }] = (await getJson(product, 'fleet')).failures;
  expect(await text(product, `runs/${runId}.md`)).toContain('**Last good:** `c90f3a6`');
  const earlier = await text(product, `runs/${runId}.md?at=2026-03-12T16:25:00Z`);
  expect(earlier).toMatch(/\| \[monitoring\]\(\S+\) \| running \|/);
  expect(earlier).not.toMatch(/failed (on|at)|\| failed|still open|16:32/);
  for (const path of [
    'matrix.png',
    'timeline.png',
    `runs/${runId}.png`,
    'matrix.png?at=2026-03-12T16:25:00Z&environment=prod',
  ]) {
    expect((await picture(product, path)).width).toBeGreaterThan(2000);
  }
});

test('names in any script, formulas and markup stay text', async ({ workspace }) => {
  const people = ['=SUM(A1:A9)', '山田 🚀', 'مستخدم', '<b>@oncall</b> | [a](b)', '"a,b"', 'नमस्ते 𓀀'];
  const deploys = people.map((user, n) => ({
    ...{ module: 'arc', commit: 'aaa1111', user, branch: `-${user}`, at: `2026-08-20T1${n}:00:00Z` },
    status: 'failed' as const,
  }));
  const cluster = 'prod-東京-🚀';
  const product = await workspace.serve(['--dumps', saveDump(workspace.path('dumps'), cluster, deploys), ...NOW]);
  const lines = (await sheet(product, 'timeline.csv')).toReversed();
  expect(lines.map(({ user }) => user)).toEqual([`'${people[0]}`, ...people.slice(1)]);
  expect(lines.map(({ branch }) => branch)).toEqual(people.map((user) => `'-${user}`));
  const html = marked.parse(await text(product, 'timeline.md'));
  expect(html).toContain('山田 🚀');
  expect(html).not.toMatch(/<b>|href="b"/);
  const run = `runs/${encodeURIComponent(lines[1].id)}`;
  expect(await text(product, `${run}.md`)).toContain(`## arc failed on ${cluster}.`);
  for (const path of ['matrix.png', 'timeline.png', `${run}.png`])
    expect((await picture(product, path)).width).toBeGreaterThan(2000);
});

test('a large fleet is whole in CSV, and its pictures stay small @slow', async ({ workspace }) => {
  const deploys = Array.from({ length: 60 }, (_, n) => ({
    ...{
      module: `module-${n}`,
      commit: 'aaa1111',
      at: new Date(Date.UTC(2026, 7, 20, 0, 5 * n)).toISOString().replace('.000', ''),
    },
  }));
  for (let n = 0; n < 60; n++) {
    const last = {
      module: 'module-59',
      commit: 'bbb2222',
      at: '2026-08-21T10:00:00Z',
      status: n % 25 ? ('completed' as const) : ('failed' as const),
    };
    saveDump(workspace.path('dumps'), `ci-${n < 10 ? 'staging' : 'prod'}-${n}`, [...deploys, last]);
  }
  const product = await workspace.serve(['--dumps', workspace.path('dumps'), ...NOW]);
  expect(await sheet(product, 'matrix.csv?page=2')).toHaveLength((await getJson(product, 'fleet')).cells.length);
  const ids = (await sheet(product, 'timeline.csv?limit=5')).map(({ id }) => id);
  expect(ids).toHaveLength(60 * 61);
  expect(ids).toEqual((await allRuns(product)).map(({ id }) => id));
  expect((await get(product, 'timeline.csv')).headers.get('transfer-encoding')).toBe('chunked');
  for (const path of ['matrix.png', 'matrix.png?environment=prod', 'timeline.png?limit=1000']) {
    const { width, height } = await picture(product, path);
    expect(width, path).toBeLessThan(7400);
    expect(height, path).toBeLessThan(4500);
  }
});

test('what there is not is refused by name', async () => {
  const product = await sharedProduct(FROZEN_DEMO);
  const [{ runId }] = (await getJson(product, 'fleet')).failures;
  for (const [path, status, words] of [
    ['matrix.pdf', 404, 'no such export'],
    [`runs/${runId}.pdf`, 404, 'no such export'],
    ['runs/nothing.md', 404, 'not the id of a run'],
    ['matrix.png?at=noon', 400, 'at=noon is no time'],
    ['matrix.csv?baseline=nowhere', 404, 'no cluster named nowhere'],
    ['matrix.png?module=nothing', 404, 'nothing'],
    ['matrix.png?environment=nowhere', 404, 'nowhere'],
    ['timeline.png?user=nobody', 404, 'nobody'],
    ['timeline.csv?status=fine', 400, 'is no status'],
  ] as const) {
    const response = await get(product, path);
    expect([response.status, (await response.json()).error.message], path).toEqual([
      status,
      expect.stringContaining(words),
    ]);
  }
});
