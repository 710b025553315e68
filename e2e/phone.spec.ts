import { expect, test } from '@playwright/test';
import { type Product, startProduct } from './harness/product';

test.use({ hasTouch: true, viewport: { width: 390, height: 844 } });

let product: Product;
test.beforeAll(async () => void (product = await startProduct(['--demo', '--demo-size', '40'])));
test.afterAll(() => product?.stop());

test('no list needs scrolling sideways @slow', async ({ page }) => {
  const { runs } = await (await page.request.get(`${product.url}/api/v1/runs?status=failed&limit=1`)).json();
  const [{ id, commit, cluster }] = runs;
  const paths = ['/failures', '/timeline', '/incident', '/promotion', '/rollout', '/changes?from=now-6h'];
  for (const path of [...paths, `/runs/${id}`, `/commits/${commit}`, `/clusters/${cluster}`, '/modules/arc']) {
    await page.goto(product.url + path);
    for (const fold of await page.locator('main section > details').all())
      await fold.evaluate((details: HTMLDetailsElement) => (details.open = true));
    const tables = page.locator('[role=group]:has(> .data-table)');
    await expect(tables.first(), path).toBeVisible();
    const tooWide = await tables.evaluateAll((all) =>
      all.filter((one) => one.scrollWidth > one.clientWidth).map((one) => one.ariaLabel),
    );
    expect(tooWide, path).toEqual([]);
  }
});

test("the timeline shows the filters in force, and the rest when they're asked for", async ({ page }) => {
  await page.goto(`${product.url}/timeline?status=failed`, { waitUntil: 'load' });
  await expect(page.getByRole('combobox', { name: 'Status' })).toBeVisible();
  await expect(page.getByRole('combobox', { name: 'Environment' })).toBeHidden();
  await page.getByRole('button', { name: 'Filters…' }).tap();
  await page.getByRole('combobox', { name: 'Environment' }).selectOption('prod');
  await expect(page).toHaveURL(/status=failed.*environment=prod/);
});

test('a rollout is folded in the changes, and opens on its runs', async ({ page }) => {
  await page.goto(`${product.url}/changes`);
  const folded = page.getByRole('row').filter({ hasText: 'The same.' });
  await expect(folded).toHaveCount(0);
  await page.getByRole('button', { name: /the same in \d+ earlier runs/ }).tap();
  await folded.getByRole('link').first().tap();
  await expect(page).toHaveURL(/\/runs\//);
});

test("a long filter doesn't widen the page", async ({ page }) => {
  await page.goto(`${product.url}/timeline?user=${'long-'.repeat(16)}`);
  await expect(page.getByLabel('User')).toBeVisible();
  expect(await page.evaluate(() => document.documentElement.scrollWidth)).toBe(390);
});
