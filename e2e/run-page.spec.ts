import { expect, test } from '@playwright/test';
import { type Product, sharedProduct } from './harness/product';
import { SAMPLE_DUMPS } from './harness/sample-fleet';

const FAILED_RUN = '/runs/core-prod-aws-ec1_deploy_20260312T160000Z';

let product: Product;
test.beforeAll(async () => void (product = await sharedProduct(SAMPLE_DUMPS)));

test('a step far past its usual time is overdue, on the matrix and on its page', async ({ page }) => {
  await page.goto(`${product.url}/?at=2026-03-12T14:52:00Z`);
  await expect(page.getByRole('heading', { name: 'An overdue deploy on core-prod-aws-uw2' })).toBeVisible();
  const cell = page.locator('tr[data-module="nodepools"] td[data-cluster="core-prod-aws-uw2"]');
  await expect(cell.locator('use')).toHaveAttribute('href', '#glyph-stale');
  await cell.getByRole('link', { name: /overdue/ }).click();
  await expect(page.getByRole('heading', { level: 1 })).toHaveText(/is overdue\.$/);
  await expect(page.getByText('With no sign of life it turns stale at 15:00 UTC.')).toBeVisible();
});

test('a printed run is one column, cause first, with no command folded away', async ({ page }) => {
  await page.goto(product.url + FAILED_RUN);
  const folded = page.locator('main details code').first();
  await expect(folded).toBeHidden();
  await page.emulateMedia({ media: 'print' });
  await expect(folded).toBeVisible();
  const titles = ['No diagnosis', 'What runs there', 'The run', 'The same commit elsewhere', 'Steps'];
  const boxes = await Promise.all(titles.map((name) => page.getByRole('region', { name, exact: true }).boundingBox()));
  expect(boxes.toSorted((a, b) => a.y - b.y)).toEqual(boxes);
  expect(new Set(boxes.map(({ x, width }) => `${x} ${width}`)).size).toBe(1);
});

test("a run's steps fit a phone", async ({ page }) => {
  await page.setViewportSize({ width: 390, height: 844 });
  await page.goto(product.url + FAILED_RUN);
  const steps = page.getByRole('group', { name: 'Steps' });
  await expect(steps).toContainText(/monitoring\s*failed/);
  expect(await steps.evaluate((table) => table.scrollWidth - table.clientWidth)).toBe(0);
});
