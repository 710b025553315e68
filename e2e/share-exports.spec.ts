import { expect } from '@playwright/test';
import { parse } from 'csv-parse/sync';
import { writeFileSync } from 'node:fs';
import { sizeOf } from '@/lib/adapters/canvas/picture.fixture';
import { saveDump } from './harness/dump-text';
import type { Product } from './harness/product';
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
