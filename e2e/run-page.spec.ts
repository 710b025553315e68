import { expect, test } from '@playwright/test';
import { FROZEN_DEMO, type Product, sharedProduct } from './harness/product';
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

test('a printed run is one column, with no command folded away', async ({ page }) => {
  await page.goto(product.url + FAILED_RUN);
  const folded = page.getByRole('region', { name: 'Next commands' }).locator('code').last();
  await expect(folded).toBeHidden();
  await page.emulateMedia({ media: 'print' });
  await expect(folded).toBeVisible();
  const titles = ['What runs there', 'What next', 'Steps', 'The run', 'The same commit elsewhere'];
  const boxes = await Promise.all(titles.map((name) => page.getByRole('region', { name, exact: true }).boundingBox()));
  expect(boxes.toSorted((a, b) => a.y - b.y)).toEqual(boxes);
  expect(new Set(boxes.map(({ x, width }) => `${x} ${width}`)).size).toBe(1);
});

test("a run's steps fit a phone", async ({ page }) => {
  await page.setViewportSize({ width: 390, height: 844 });
  await page.goto(product.url + FAILED_RUN);
  await page.getByRole('heading', { name: 'Steps' }).click();
  const steps = page.getByRole('group', { name: 'Steps' });
  await expect(steps).toContainText(/monitoring\s*failed/);
  expect(await steps.evaluate((table) => table.scrollWidth - table.clientWidth)).toBe(0);
});

for (const [screen, viewport] of Object.entries({
  desk: { width: 1440, height: 900 },
  phone: { width: 390, height: 844 },
})) {
  test(`on a ${screen}, a failure's first screen has why, what runs and the next step, in under 350 words`, async ({
    page,
  }) => {
    const demo = await sharedProduct(FROZEN_DEMO);
    const { failures } = await (await fetch(`${demo.url}/api/v1/fleet`)).json();
    expect(failures.length).toBeGreaterThan(1);
    await page.setViewportSize(viewport);
    for (const { runId } of failures) {
      await page.goto(`${demo.url}/runs/${encodeURIComponent(runId)}`);
      const card = (name: string) => page.getByRole('region', { name });
      await expect(page.getByRole('heading', { level: 1 })).toContainText('failed');
      for (const part of [card('Why it failed'), card('What runs there'), card('What next').locator('p').first()])
        await expect(part).toBeInViewport({ ratio: 1 });
      // Where another deploy is waiting on the cluster, the step is a link to that, and no command.
      const wait = card('What next')
        .locator('p', { hasText: /^Wait: / })
        .getByRole('link');
      await expect(
        card('What next').getByRole('button', { name: 'Copy the command' }).or(wait).first(),
      ).toBeInViewport();
      await expect(page.getByRole('heading', { name: 'Undo this run' })).toBeVisible();
      expect((await page.locator('body').innerText()).match(/\S*\w\S*/g).length).toBeLessThan(350);
    }
  });
}

test('a failure of which only the records tell has no card for what is missing', async ({ page }) => {
  await page.goto(product.url + FAILED_RUN);
  await expect(page.getByRole('main')).toContainText("We can't see why.");
  await expect(page.getByRole('heading', { level: 2 }).first()).toHaveText('What runs there');
  expect((await page.locator('body').innerText()).match(/\S*\w\S*/g).length).toBeLessThan(350);
});

for (const finding of ['is about to lose a hotfix or rollback', 'has mismatched ARC charts']) {
  test(`the run of a cluster that ${finding} leads with that`, async ({ page }) => {
    const demo = await sharedProduct(FROZEN_DEMO);
    await page.goto(`${demo.url}/failures`);
    const card = page
      .getByRole('listitem')
      .filter({ has: page.getByRole('heading', { name: finding }) })
      .first();
    const message = await card.locator('p').first().innerText();
    await card.getByRole('link', { name: 'Open run' }).click();
    await expect(page).toHaveURL(/\/runs\//);
    await expect(page.getByRole('heading', { level: 1 })).toContainText(finding);
    await expect(page.getByText(message)).toBeInViewport();
  });
}
