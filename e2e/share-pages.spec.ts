import { readFileSync } from 'node:fs';
import { expect, type Page } from '@playwright/test';
import { sizeOf } from '@/lib/adapters/canvas/picture.fixture';
import { axe } from './harness/axe';
import { saveDump } from './harness/dump-text';
import { FROZEN_DEMO, type Product, sharedProduct, startProduct } from './harness/product';
import { choose, clipboard, hydrated, shareButton, told } from './harness/share-menu';
import { getJson, test } from './harness/workspace';

const NOW = '2026-08-21T23:00:00Z';
let demo: Product;

test.use({ permissions: ['clipboard-read', 'clipboard-write'] });
test.beforeAll(async () => void (demo = await sharedProduct(FROZEN_DEMO)));

async function downloaded(page: Page, item: string) {
  const [download] = await Promise.all([page.waitForEvent('download'), choose(page, item)]);
  return { name: download.suggestedFilename(), content: readFileSync(await download.path()) };
}

test('the menu works by keyboard, and its link keeps the filters and the moment @slow', async ({ page }) => {
  const errors: string[] = [];
  page.on('console', (message) => message.type() === 'error' && errors.push(message.text()));
  await page.goto(`${demo.url}/?environment=prod&utm_source=chat`);
  await hydrated(page);
  await shareButton(page).press('Enter');
  await expect(page.getByRole('menu')).toBeVisible();
  const { violations } = await axe(page).analyze();
  expect(violations.filter(({ impact }) => impact === 'serious' || impact === 'critical')).toEqual([]);
  await page.keyboard.press('Home');
  for (const name of ['Copy picture', 'Copy for an incident doc']) {
    await expect(page.getByRole('menuitem', { name })).toBeFocused();
    await page.keyboard.press('ArrowDown');
  }
  await page.getByRole('menuitem', { name: 'Copy link' }).and(page.locator(':focus')).press('Enter');
  await expect(told(page)).toContainText('as of 2026-08-21 23:00:00 UTC');
  await expect(shareButton(page)).toBeFocused();
  expect(String(await clipboard(page, 'text/plain'))).toBe(`${demo.url}/?environment=prod&at=${NOW}`);
  expect(errors).toEqual([]);
});

test("downloads follow the page's filters @slow", async ({ page }) => {
  await page.goto(`${demo.url}/timeline?status=failed`);
  const csv = await downloaded(page, 'Download CSV');
  expect(csv.name).toBe('deploy-audit-demo-timeline-2026-08-21T230000Z.csv');
  const { runs } = await getJson(demo, 'runs?status=failed');
  expect(String(csv.content).trim().split('\n')).toHaveLength(runs.length + 1);
  expect(String((await downloaded(page, 'Download Markdown')).content)).toContain('Filters: status failed.');
  expect(sizeOf((await downloaded(page, 'Download PNG')).content).width).toBeGreaterThan(2000);
});

test('the other pages have the menu too, and all that it offers can be had @slow', async ({ page }) => {
  const cluster = '/clusters/ci-prod-use2';
  for (const path of ['/incident', '/failures', cluster, '/modules/keda', `${cluster}/health/monitoring`]) {
    await page.goto(demo.url + path);
    await choose(page, 'Copy for an incident doc');
    await expect(told(page)).toContainText('Copied');
    expect(String(await clipboard(page, 'text/plain')), path).toContain(`(${demo.url}${path}`);
    expect(sizeOf((await downloaded(page, 'Download PNG')).content).width).toBeGreaterThan(2000);
    await shareButton(page).click();
    await expect(page.getByRole('menuitem', { name: /^Download/ })).toHaveCount(3);
  }
});

test("an incident report's link holds its window, and each matrix leads to its own moment @slow", async ({ page }) => {
  await page.goto(`${demo.url}/incident?environment=prod`);
  const { violations } = await axe(page).analyze();
  expect(violations.filter(({ impact }) => impact === 'serious' || impact === 'critical')).toEqual([]);
  await choose(page, 'Copy link');
  await expect(told(page)).toContainText('Copied');
  const link = String(await clipboard(page, 'text/plain'));
  expect(link).toBe(`${demo.url}/incident?environment=prod&from=2026-08-21T17:00:00Z&to=${NOW}&at=${NOW}`);
  await page.goto(link);
  await expect(page.getByRole('region', { name: 'What failed, and why' })).toContainText('monitoring failed');
  const keda = page.getByRole('region', { name: 'The matrix before' }).getByRole('link', { name: 'keda', exact: true });
  await expect(keda).toHaveAttribute('href', /at=2026-08-21T17:00:00Z/);
});

test('a download with the server down says that it failed @slow', async ({ page }) => {
  const product = await startProduct(['--demo', '--now', NOW]);
  await page.goto(`${product.url}/timeline`);
  await hydrated(page);
  await shareButton(page).click();
  await expect(page.getByRole('menu')).toBeVisible();
  await product.stop();
  await page.getByRole('menuitem', { name: 'Download CSV' }).click();
  await expect(told(page)).toContainText("That didn't work. The server can't be reached.");
});

test('with no clipboard API, as on plain HTTP, the report is still copied and the picture is downloaded @slow', async ({
  page,
}) => {
  await page.addInitScript(() => Reflect.deleteProperty(window, 'ClipboardItem'));
  await page.goto(demo.url);
  await choose(page, 'Copy for an incident doc');
  await expect(told(page)).toContainText('Copied.');
  expect(String(await clipboard(page, 'text/plain'))).toContain('### Needs attention');
  expect(String(await clipboard(page, 'text/html'))).toContain('<table');
  expect((await downloaded(page, 'Copy picture')).name).toMatch(/\.png$/);
  await expect(told(page)).toContainText('so it was downloaded');
});

test("a refusal shows the server's reason @slow", async ({ page }) => {
  await page.route('**/export/**', (route) =>
    route.fulfill({ status: 503, json: { error: { message: 'Too many.' } } }),
  );
  await page.goto(demo.url);
  await choose(page, 'Copy picture');
  await expect(told(page)).toContainText("That didn't work. Too many.");
});

/** How much of the display's width or height the wall fills; 0 when some of it is cut off. */
function filled(page: Page) {
  return page.evaluate(() => {
    const [table, last] = ['.matrix', 'body > footer'].map((part) =>
      document.querySelector(part).getBoundingClientRect(),
    );
    if (table.right > innerWidth || last.bottom > innerHeight + 1) return 0;
    const squeezed =
      document.querySelector('.matrix').clientWidth <
      parseFloat(getComputedStyle(document.querySelector('.matrix')).minWidth) + 30;
    return squeezed || document.body.clientWidth < 920 ? table.right / innerWidth : last.bottom / innerHeight;
  });
}

test('the wall screen fits any display, stays live, and is left by Escape or its link @slow', async ({
  page,
  workspace,
}) => {
  const deploys = (count: number) =>
    Array.from({ length: count }, (_, n) => ({ module: `module-${n}`, commit: 'aaa1111', at: '2026-08-20T10:00:00Z' }));
  for (const cluster of ['staging', 'prod-a', 'prod-b']) saveDump(workspace.path('dumps'), cluster, deploys(12));
  const product = await workspace.serve(['--dumps', workspace.path('dumps')]);
  await page.goto(`${product.url}/?environment=prod`);
  await choose(page, 'Wall screen');
  await expect(page.getByRole('contentinfo')).toContainText('Filters: environment prod');
  await expect(page.getByRole('navigation')).toBeHidden();
  for (const [width, height] of [
    [3840, 2160],
    [1080, 1920],
    [800, 480],
    [1920, 1080],
  ]) {
    await page.setViewportSize({ width, height });
    await expect.poll(() => filled(page), `${width} by ${height}`).toBeGreaterThan(0.9);
  }

  saveDump(workspace.path('dumps'), 'prod-a', [
    ...deploys(40),
    { module: 'arc', commit: 'bbb2222', at: '2026-08-20T12:00:00Z', status: 'failed' },
  ]);
  await expect(page.getByRole('heading', { name: 'arc failed on prod-a' })).toBeInViewport({ ratio: 0.99 });
  await expect.poll(() => filled(page)).toBeGreaterThan(0.9);

  await page.keyboard.press('Escape');
  await expect(page).toHaveURL(`${product.url}/?environment=prod`);
  await page.goto(`${product.url}/?wall=1`);
  await page.getByRole('link', { name: 'Leave the wall screen' }).click();
  await expect(shareButton(page)).toBeVisible();
});

test('on paper nothing is cut off, and the page carries its link @slow', async ({ page }) => {
  const [{ runId }] = (await getJson(demo, 'fleet')).failures;
  // The width of an A4 sheet within its margins, upright or on its side.
  for (const [path, width] of [
    ['/', 1032],
    ['/timeline', 703],
    [`/runs/${runId}`, 703],
  ] as const) {
    await page.emulateMedia({ media: 'print' });
    await page.setViewportSize({ width, height: 900 });
    await page.goto(demo.url + path);
    const range = path === '/timeline' ? 'from=[^&]+&range=began&' : '';
    await expect(page.locator('.printed-link')).toHaveText(new RegExp(`^${demo.url}${path}\\?${range}at=${NOW}$`));
    await expect(page.locator('.printed-link')).toBeVisible();
    await expect(shareButton(page)).toBeHidden();
    const right = await page.evaluate(() => document.querySelector('main table').getBoundingClientRect().right);
    expect(right, path).toBeLessThanOrEqual(width);
  }
  await page.goto(demo.url);
  await hydrated(page);
  const pdf = (await page.pdf({ format: 'A4', preferCSSPageSize: true })).toString('latin1');
  const sheets = [...pdf.matchAll(/\/MediaBox \[0 0 ([\d.]+) ([\d.]+)\]/g)].map(
    ([, wide, high]) => Number(wide) > Number(high),
  );
  expect(sheets, 'one sheet, on its side').toEqual([true]);
});
