import { expect } from '@playwright/test';
import { stringify } from 'yaml';
import { axe } from './harness/axe';
import { dumpText, saveDump } from './harness/dump-text';
import { allRuns, getJson, test } from './harness/workspace';

const deploys = [
  { module: 'arc', commit: 'aaaaaaa', at: '2026-08-01T10:00:00Z' },
  { module: 'keda', commit: 'bbbbbbb', at: '2026-08-02T10:00:00Z', status: 'failed' as const },
];
const dump = dumpText('partner', deploys);

function serve(workspace, settings = '{}') {
  const file = workspace.write(
    'clusters.yaml',
    `clusters: {staging: {}, partner: {accessible: false}}\ndashboard: ${settings}`,
  );
  const dumps = saveDump(workspace.path('dumps'), 'staging', deploys);
  const flags = ['--data', workspace.path('data'), '--now', '2026-08-10T00:00:00Z'];
  return workspace.serve(['--clusters', file, '--dumps', dumps, ...flags]);
}

async function post(product, body, { cluster = 'partner', query = '', headers = {} } = {}) {
  const response = await fetch(`${product.url}/api/v1/clusters/${cluster}/import?${query}`, {
    method: 'POST',
    body,
    headers,
  });
  const answer = await response.json();
  return response.ok ? answer : `${response.status} ${answer.error.code}`;
}

const partnerOf = async (product) => (await getJson(product, 'fleet')).clusters.find(({ id }) => id === 'partner');

test('a pasted dump is previewed, imported, marked, kept over a crash, and undone @slow', async ({
  workspace,
  page,
}) => {
  const product = await serve(workspace);
  await page.goto(`${product.url}/clusters/partner`, { waitUntil: 'load' });
  const section = page.getByRole('region', { name: 'Import a dump' });
  await expect(section).toContainText('kubectl get cm -n osdc-system');
  const preview = async (text) => {
    // Typing counts only once the page's script has taken over.
    await expect(async () => {
      await section.getByRole('textbox').clear();
      await section.getByRole('textbox').fill(text);
      await section.getByRole('button', { name: 'Preview' }).click({ timeout: 2000 });
    }).toPass();
  };

  await preview(dumpText('staging', deploys));
  await expect(section.getByRole('alert')).toContainText('This dump is of staging, not of partner');
  await preview(`$ kubectl get cm\n\`\`\`\n${dump}\n\`\`\``);
  await expect(section).toContainText('4 records of partner, 4 of them new');
  await expect(section.getByRole('row', { name: /keda/ })).toContainText('failed');
  expect((await axe(page).analyze()).violations).toEqual([]);
  expect(await allRuns(product, 'cluster=partner')).toEqual([]);

  const field = section.getByLabel('Dump made at');
  for (const [text, why] of [
    ['noonish', 'noonish'],
    ['2036-01-01 12:00', 'is in the future'],
    ['2026-08-01 12:00', 'is before its newest record'],
  ]) {
    await field.fill(text);
    await section.getByRole('button', { name: 'Import' }).click();
    await expect(section.getByRole('alert')).toContainText(why);
    const [above, below] = await Promise.all([field.boundingBox(), section.getByRole('alert').boundingBox()]);
    expect(Math.abs(below.y - above.y - above.height)).toBeLessThan(20);
  }
  await field.fill('2026-08-09 12:00');
  await section.getByRole('button', { name: 'Import' }).click();
  await expect(section).toContainText('Imported 4 new records');
  await expect(page.getByRole('main')).toContainText('aaaaaaa');

  await product.kill();
  const again = await serve(workspace);
  const marked = { access: 'dump', observedAt: '2026-08-09T12:00:00Z', importedAt: '2026-08-10T00:00:00Z' };
  expect(await partnerOf(again)).toMatchObject(marked);
  expect(await allRuns(again, 'cluster=partner')).toHaveLength(2);

  await page.goto(`${again.url}/clusters/partner`);
  await expect(page.getByRole('main')).toContainText(/imported/i);
  const buffer = Buffer.from(`\uFEFF${dump.replaceAll('\n', '\r\n')}`, 'utf16le');
  await expect(async () => {
    await section.getByLabel('Choose a file').setInputFiles({ name: 'out.txt', mimeType: 'text/plain', buffer });
    await expect(section).toContainText('4 records of partner, none of them new', { timeout: 5000 });
  }).toPass();

  await page.getByRole('button', { name: 'Undo import 1' }).click();
  await expect(page.getByRole('region', { name: 'Retracted records' })).toContainText('Import 1, of 4 records, undone');
  expect(await partnerOf(again)).toMatchObject({ access: 'no-access', observedAt: null, importedAt: null });
  expect(await allRuns(again, 'cluster=partner')).toEqual([]);
});

test('what is refused stores nothing', async ({ workspace }) => {
  const product = await serve(workspace);
  expect(await post(product, dump, { headers: { origin: 'https://elsewhere.example' } })).toBe('403 cross-site');
  expect(await post(product, dump, { headers: { 'sec-fetch-site': 'same-site' } })).toBe('403 cross-site');
  expect(await post(product, dump, { cluster: 'nowhere' })).toBe('404 not-found');
  expect(await post(product, dumpText('staging', deploys), { cluster: 'staging' })).toBe('409 import-not-needed');
  expect(await post(product, dump + ' '.repeat(5 * 2 ** 20))).toBe('413 too-large');
  expect(await post(product, dump, { query: 'takenAt=yesterday' })).toBe('400 bad-request');
  expect(await post(product, dumpText('stranger', deploys))).toBe('422 wrong-cluster');
  for (const body of [undefined, dump.slice(0, 400), dumpText('partner', [])]) {
    expect(await post(product, body)).toBe('422 bad-dump');
  }
  expect(await partnerOf(product)).toMatchObject({ access: 'no-access', observedAt: null });
  expect(await allRuns(product, 'cluster=partner')).toEqual([]);
});

test('an older dump adds history, and makes nothing look fresher', async ({ workspace }) => {
  const product = await serve(workspace);
  await post(product, dump, { query: 'takenAt=2026-08-03T00:00:00Z' });
  const older = dumpText('partner', [{ module: 'arc', commit: 'ccccccc', at: '2026-07-01T10:00:00Z' }]);
  expect(await post(product, older)).toMatchObject({ imported: true, outdated: true, newEvents: 2 });
  expect(await partnerOf(product)).toMatchObject({ observedAt: '2026-08-03T00:00:00Z' });
  expect(await allRuns(product, 'cluster=partner')).toHaveLength(3);
});

test('others are answered while a paste at the limit is parsed, and its problems are summed up @slow', async ({
  workspace,
}) => {
  const product = await serve(workspace);
  const entries = 'nonsense\n'.repeat(200_000) + JSON.parse(dump).items[0].data.entries;
  const history = { kind: 'ConfigMap', metadata: { name: 'osdc-deploy-module-history-arc' }, data: { entries } };
  const yaml = stringify({ items: [{ ...history, padding: Array(60_000).fill('x') }], kind: 'List' });
  let answered = 0;
  let result;
  void post(product, yaml, { query: 'preview=true' }).then((answer) => (result = answer));
  for (; !result; answered++) await fetch(`${product.url}/healthz`);
  expect(answered).toBeGreaterThan(30);
  expect(result).toMatchObject({ events: 2, problems: expect.arrayContaining(['and 199980 more']) });
  expect(result.problems).toHaveLength(21);
});

test('a setting turns it off, and the demo takes none', async ({ workspace, page }) => {
  const product = await serve(workspace, '{allowImport: false}');
  expect(await post(product, dump)).toBe('403 import-disabled');
  await page.goto(`${product.url}/clusters/partner`);
  const section = page.getByRole('region', { name: 'Import a dump' });
  await expect(section).toContainText('Importing is turned off');
  await expect(section.getByRole('textbox')).toHaveCount(0);
  expect(await post(await workspace.serve(['--demo']), dump)).toBe('403 import-disabled');
});
