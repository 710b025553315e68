import { expect, type Page, test } from '@playwright/test';
import { mkdtempSync, readFileSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { axe } from './harness/axe';
import { saveDump } from './harness/dump-text';
import { FROZEN_DEMO, type Product, sharedProduct, startProduct } from './harness/product';
import { choose } from './harness/share-menu';

const deploy = (module: string, at: string, more = {}) => ({
  module,
  commit: 'aaaaaaa',
  at: `2026-08-${at}:00Z`,
  ...more,
});

let folder: string, product: Product;

test.beforeAll(async () => {
  folder = mkdtempSync(join(tmpdir(), 'deploy-audit-history-'));
  const tries = ['09:00', '10:00', '11:00', '12:00'].map((time) => deploy('keda', `14T${time}`, { user: 'dev-b' }));
  saveDump(folder, 'ci-staging', [deploy('arc', '03T10:00'), ...tries]);
  const dumps = saveDump(folder, 'ci-prod', [
    deploy('arc', '04T10:00', { status: 'failed' }),
    deploy('arc', '04T11:00', { status: 'failed' }),
    deploy('arc', '04T12:00'),
    deploy('keda', '13T10:00', { branch: 'fix/a-branch-with-a-long-name-that-needs-its-room' }),
    deploy('monitoring', '15T21:00', { status: 'failed' }),
  ]);
  product = await startProduct(['--dumps', dumps, '--now', '2026-08-16T12:00:00Z']);
});
test.afterAll(async () => {
  await product?.stop();
  rmSync(folder, { recursive: true });
});

const heading = (page: Page) => page.getByRole('heading', { level: 1 });
const runs = (page: Page) => page.getByRole('group', { name: 'Runs, newest first' }).getByRole('rowheader');

async function downloaded(page: Page, item: string) {
  const download = page.waitForEvent('download');
  await choose(page, item);
  return readFileSync(await (await download).path(), 'utf8');
}

test('the history opens on the last week, folds tries, and shares what it shows', async ({ page }) => {
  const { url } = product;
  await page.goto(`${url}/timeline`);
  await expect(heading(page)).toHaveText('Six runs: one failed.');
  await expect(runs(page)).toHaveText([/monitoring/, /keda.*3 earlier tries/, /keda/]);
  expect((await downloaded(page, 'Download CSV')).trim().split('\n')).toHaveLength(1 + 6);
  await page.getByRole('button', { name: '3 earlier tries' }).click();
  await expect(runs(page)).toHaveCount(6);
  expect((await axe(page).analyze()).violations).toEqual([]);

  await page.goto(`${url}/timeline?from=2026-08-08&to=2026-08-14&user=dev-b`);
  await expect(heading(page)).toHaveText('Four runs: all completed.');
  expect(await downloaded(page, 'Download Markdown')).toMatch(/^## Four runs.*to 2026-08-14 23:59 UTC/s);
});

test('a range inside a deploy holds it, and its bar runs off the edge', async ({ page }) => {
  const { url } = product;
  await page.goto(`${url}/timeline?from=2026-08-15T21:00:15Z&to=2026-08-15T21:00:30Z`);
  await expect(runs(page)).toHaveText([/monitoring/]);
  const chart = page.getByRole('img', { name: /over time/ });
  await expect(chart.locator('[data-runs-on]')).toBeVisible();
  await expect(chart.locator('use')).toHaveCount(0);
  expect(await downloaded(page, 'Download Markdown')).toContain('monitoring');
});

test("a month's audit is one link, and says what it couldn't check", async ({ page }) => {
  const { url } = product;
  await page.goto(`${url}/timeline`);
  await page.getByLabel('Audit', { exact: true }).selectOption('any');
  await page.getByRole('button', { name: 'August' }).click();
  await expect(page).toHaveURL(`${url}/timeline?exception=any&from=2026-08-01&to=2026-08-31`);
  await expect(heading(page)).toHaveText('One of five prod deploys is an exception.');
  await expect(runs(page)).toHaveText([/keda.*off main/]);
  await expect(page.getByRole('main')).toContainText("couldn't be checked in 5 runs: that takes --github");
  const [header, ...lines] = (await downloaded(page, 'Download CSV')).trim().split('\n');
  expect(header).toContain('exceptions,not_checked');
  expect(lines).toEqual(Array(5).fill(expect.stringContaining("couldn't be checked")));
  expect(lines.filter((line) => line.includes('off-main'))).toEqual([expect.stringContaining('keda')]);
});

test('Insights opens on prod, and a bar opens its own runs', async ({ page }) => {
  const { url } = product;
  await page.goto(`${url}/insights?environment=all`);
  await expect(heading(page)).toHaveText(/^10 deploys since/);
  await page.goto(`${url}/insights`);
  await expect(heading(page)).toHaveText(/^Five deploys to prod/);
  expect(await downloaded(page, 'Download Markdown')).toMatch(/^## Five deploys to prod/);
  const recovery = page.getByRole('region', { name: 'Time from failure to the next success' });
  await expect(recovery).toContainText('1 failure');
  await recovery.locator('.recharts-bar-rectangle path').first().click();
  await expect(heading(page)).toHaveText('One run: failed.');
  await expect(page.getByRole('main')).toContainText('2026-08-04 10:00');
});

test('no column of the printed timeline is cut off', async ({ page }) => {
  const { url } = await sharedProduct(FROZEN_DEMO);
  await page.emulateMedia({ media: 'print' });
  await page.setViewportSize({ width: 703, height: 900 });
  await page.goto(`${url}/timeline`);
  const cutOff = await page
    .locator('main table :is(td, th), main table td > *')
    .evaluateAll((cells) =>
      cells
        .filter(
          (cell) =>
            cell.getBoundingClientRect().right > innerWidth ||
            cell.scrollWidth > cell.clientWidth + 1 ||
            cell.scrollHeight > cell.clientHeight + 2,
        )
        .map((cell) => cell.textContent),
    );
  await expect(runs(page)).not.toHaveCount(0);
  expect(cutOff).toEqual([]);
});
