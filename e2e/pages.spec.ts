import { expect, test, type Page } from '@playwright/test';
import { axe } from './harness/axe';
import { FROZEN_DEMO, type Product, sharedProduct, startProduct } from './harness/product';
import { SAMPLE_DUMPS } from './harness/sample-fleet';

const FAILED_RUN = '/runs/core-prod-aws-ec1_deploy_20260312T160000Z';
const heading = (page: Page) => page.getByRole('heading', { level: 1 });
const cellOf = (page: Page, module: string, cluster: string) =>
  page.locator(`tr[data-module="${module}"] td[data-cluster="${cluster}"]`);

async function expectSound(page: Page, url: string) {
  const errors: string[] = [];
  const note = (error: Error) => errors.push(error.message);
  page.on('pageerror', note);
  await page.goto(url);
  await expect(heading(page)).toBeVisible();
  const { violations } = await axe(page).analyze();
  const serious = violations.filter(({ impact }) => impact === 'serious' || impact === 'critical');
  expect(
    serious.map(({ id, nodes }) => `${id}: ${nodes[0].html}`),
    url,
  ).toEqual([]);
  expect(await page.evaluate(() => document.documentElement.scrollWidth - innerWidth), url).toBeLessThanOrEqual(0);
  expect(errors, url).toEqual([]);
  page.off('pageerror', note);
}

test.describe('on the sample fleet', () => {
  let product: Product;
  test.beforeAll(async () => void (product = await sharedProduct(SAMPLE_DUMPS)));

  for (const [colorScheme, width] of [
    ['light', 1440],
    ['dark', 390],
  ] as const) {
    test(`axe finds nothing serious, and nothing overflows: ${colorScheme}, ${width} px @slow`, async ({ page }) => {
      test.slow();
      await page.emulateMedia({ colorScheme });
      await page.setViewportSize({ width, height: 900 });
      const clusters = ['/clusters/core-staging-aws-ec1', '/clusters/ext-prod-aws-an1'];
      const paths = [
        '/',
        '/?at=2026-03-05T12:45:00Z',
        '/timeline',
        '/failures',
        FAILED_RUN,
        '/modules/monitoring',
        '/versions',
        '/incident',
        '/promotion',
      ];
      for (const path of [...paths, ...clusters, '/runs/nonsense']) await expectSound(page, product.url + path);
    });
  }

  test('the matrix answers first, fits 1440 px, and keeps its filters in the URL', async ({ page }) => {
    await page.goto(product.url);
    await expect(heading(page)).toHaveText('A deploy failed in prod. One is running, and two are stale.');
    await page.locator('summary', { hasText: /^\d+ more/ }).click();
    await expect(page.getByText('Step 7 of 13, arc-runners')).toBeVisible();
    await expect(page.getByText('keda: no sign of life since 09:14 UTC')).toBeVisible();
    await expect(page.getByRole('link', { name: 'ext-prod-aws-as1', exact: true })).toBeInViewport({ ratio: 1 });

    await page.getByLabel('Environment').selectOption('prod');
    await expect(page).toHaveURL(/environment=prod/);
    await page.getByLabel('Baseline', { exact: true }).selectOption('core-prod-aws-ec1');
    await expect(page).toHaveURL(/baseline=core-prod-aws-ec1/);
    await page.getByRole('button', { name: 'Only differences' }).click();
    await expect(page).toHaveURL(/differences=1/);
    await page.reload();
    await expect(page.locator('tbody th').first()).toHaveText(/^arc-runners/);
    await expect(page.getByRole('rowheader', { name: /^nodepools/ }).first()).toBeVisible();
    await expect(page.getByRole('button', { name: 'Only differences' })).toHaveAttribute('aria-pressed', 'true');
    await expect(page.getByRole('link', { name: 'core-staging-aws-uw2', exact: true })).toBeHidden();
  });

  test('the keyboard alone reaches a cell, its details and its run', async ({ page }) => {
    await page.goto(product.url, { waitUntil: 'load' });
    await expect(async () => {
      await cellOf(page, 'logging', 'core-prod-aws-ec1').getByRole('link').first().focus();
      await page.keyboard.press('ArrowUp');
      await expect(page.locator(':focus')).toHaveAccessibleName(/monitoring on core-prod-aws-ec1/, { timeout: 1000 });
    }).toPass();
    await page.keyboard.press('Space');
    const details = page.getByRole('group', { name: 'monitoring on core-prod-aws-ec1' });
    await expect(details).toContainText(/Latest e17d8b4.*Last good c90f3a6/);
    await expect(details.getByRole('link', { name: 'Is it healthy now?' })).toBeInViewport();
    await page.keyboard.press('Escape');
    await expect(details).toBeHidden();
    await page.keyboard.press('Enter');
    await expect(page).toHaveURL(product.url + FAILED_RUN);
    await expect(page.getByRole('region', { name: 'What runs there' })).toContainText(/Never reached\s*logging/);
    await page.getByText('The same commit elsewhere').click();
    await expect(page.getByRole('region', { name: 'The same commit elsewhere' })).toContainText(
      /core-prod-aws-ew1\s*on its way there now.*core-prod-aws-uw2\s*completed/,
    );
  });

  test('the past is marked, leaks nothing, and steps from deploy to deploy', async ({ page }) => {
    await page.goto(`${product.url}/?at=2026-03-12T16:25:00Z`);
    await expect(page.getByText('The past: as it stood at 2026-03-12 16:25:00 UTC.')).toBeVisible();
    const cell = cellOf(page, 'monitoring', 'core-prod-aws-ec1');
    await expect(cell).toContainText('running');
    await page.getByRole('button', { name: 'Next deploy' }).click();
    await expect(cell).toContainText('failed');
    await expect(page).toHaveURL(/at=2026-03-12T16:32:00Z/);
    await page.getByRole('textbox', { name: 'At' }).fill('2026-03-11');
    await page.keyboard.press('Enter');
    await expect(page.getByText('The past: as it stood at 2026-03-11 00:00:00 UTC.')).toBeVisible();
    await expect(cell).toContainText('c90f3a6');
    await cell.getByRole('link').first().click();
    await expect(page).toHaveURL(/\/runs\/.*at=2026-03-11$/);
    await page.getByRole('link', { name: 'Back to now' }).click();
    await expect(page.locator('main')).toBeFocused();
    await expect(page.getByText('The past:')).toBeHidden();
  });

  test('the timeline draws a lane per cluster, filters, and leads to a run', async ({ page }) => {
    await page.goto(`${product.url}/timeline`);
    await expect(heading(page)).toHaveText('40 runs: three failed, one running and two stale.');
    await page.getByText('All time', { exact: true }).click();
    await expect(heading(page)).toHaveText('54 runs: four failed, one running and two stale.');
    await expect(page.locator('.recharts-scatter-symbol')).toHaveCount(54);
    const chart = await page.getByRole('img', { name: /lane per cluster/ }).boundingBox();
    await page.mouse.move(chart.x + chart.width * 0.5, chart.y + 20);
    await page.mouse.down();
    await page.mouse.move(chart.x + chart.width * 0.75, chart.y + 20, { steps: 3 });
    await page.mouse.up();
    await expect(heading(page)).toHaveText('Six runs: all completed.');
    await page.getByRole('link', { name: 'Clear filters' }).click();
    await expect(heading(page)).toContainText('40 runs');
    await page.getByText('All time', { exact: true }).click();
    await expect(heading(page)).toContainText('54 runs');
    await page.getByRole('combobox', { name: 'User' }).fill('dev1');
    await page.keyboard.press('Enter');
    await expect(heading(page)).toHaveText('Five runs: one stale.');
    await page.goto(`${product.url}/timeline?status=failed&cluster=core-prod-aws-ec1&from=2026-03-12`);
    await page.locator('.recharts-scatter-symbol').click();
    await expect(page).toHaveURL(product.url + FAILED_RUN);
  });

  test('what is unknown gets a 404 that helps, and a bad time says how to write one', async ({ page }) => {
    const cases = [
      ['/clusters/core-prod-ec1', 'There is no cluster named core-prod-ec1.', 'core-prod-aws-ec1'],
      ['/modules/monitorng', 'There is no module named monitorng.', 'monitoring'],
      ['/runs/core-prod-aws-ec1_deploy_20260312T120000Z', 'There is no such run.', 'full deploy, failed'],
      [`${FAILED_RUN}/extra`, 'There is no such page.', 'The matrix'],
    ];
    for (const [path, title, firstSuggestion] of cases) {
      expect((await page.goto(product.url + path)).status()).toBe(404);
      await expect(heading(page)).toHaveText(title);
      await expect(page.getByRole('list', { name: 'Try instead' }).getByRole('link').first()).toContainText(
        firstSuggestion,
      );
    }
    await page.goto(`${product.url}/?at=soon`);
    await expect(page.getByText('at=soon is no time. Write it like')).toBeVisible();
  });

  test('a filter is refused with one status by a page, its export and its route', async ({ request }) => {
    const cases = [
      ['environment=production', 404, 'Did you mean prod?'],
      ['module=monitorng', 404, 'Did you mean monitoring?'],
      ['at=soon', 400, 'is no time'],
      ['from=2026-03-12&to=2026-03-10', 400, 'Swap them'],
      ['environment=prod', 200, 'core-prod-aws-ec1'],
    ] as const;
    for (const [query, status, words] of cases) {
      for (const path of ['/timeline', '/api/v1/export/timeline.md', '/api/v1/runs']) {
        const answer = await request.get(`${product.url}${path}?${query}`);
        expect([answer.status(), await answer.text()], `${path}?${query}`).toEqual([
          status,
          expect.stringContaining(words),
        ]);
      }
    }
  });
});

test('the demo is marked on every page, and the theme can be switched for good @slow', async ({ page }) => {
  const product = await sharedProduct(FROZEN_DEMO);
  await page.emulateMedia({ colorScheme: 'dark' });
  for (const path of ['/', '/timeline', '/failures', '/modules/logging']) {
    await expectSound(page, product.url + path);
    await expect(page.getByText('A simulated fleet.')).toBeVisible();
  }
  const background = () => page.evaluate(() => getComputedStyle(document.body).backgroundColor);
  const dark = await background();
  await page.getByRole('button', { name: /^Theme/ }).click();
  await page.reload();
  expect(await background()).not.toBe(dark);
});

test('a large fleet folds its environments, puts problems first, and keeps its headers in view @slow', async ({
  page,
}) => {
  const product = await startProduct(['--demo', '--demo-size', '120']);
  try {
    await expectSound(page, product.url);
    await page
      .getByRole('link', { name: /^All \d+ clusters/ })
      .last()
      .click();
    await expect(page.getByText(/problems first: page 1 of/)).toBeVisible();
    await expect(page.locator('tbody td:nth-child(2)[data-tone=failed]')).toHaveCount(1);
    await page.locator('tbody tr:last-child td:last-child').scrollIntoViewIfNeeded();
    await page.mouse.wheel(0, 2000);
    await expect(page.locator('thead tr:last-child th:last-child')).toBeInViewport();
    await expect(page.locator('tbody tr:last-child th')).toBeInViewport();
  } finally {
    await product.stop();
  }
});
