import { expect, type Page } from '@playwright/test';
import { readFileSync } from 'node:fs';
import { axe } from './harness/axe';
import { FROZEN_DEMO, runCli, sharedProduct } from './harness/product';
import { choose, hydrated } from './harness/share-menu';
import { getJson, test } from './harness/workspace';

const heading = (page: Page) => page.getByRole('heading', { level: 1 });
const card = (page: Page, name: string | RegExp) => page.getByRole('region', { name });
const rows = (page: Page, name: string | RegExp) => card(page, name).locator('tbody tr');

async function sharedMarkdown(page: Page) {
  const download = page.waitForEvent('download');
  await choose(page, 'Download Markdown');
  return readFileSync(await (await download).path(), 'utf8');
}

test("the demo's promotion leads to a comparison with main, a rollback's preview and a commit, and each is shared", async ({
  page,
}) => {
  const product = await sharedProduct(FROZEN_DEMO);
  await page.goto(`${product.url}/promotion`);
  await expect(heading(page)).toContainText('A prod deploy would ship');
  for (const word of ['Open failure', 'Hotfix', 'Rollback', 'Awaits approval']) {
    await expect(card(page, 'In the way')).toContainText(word);
  }
  await expect(rows(page, 'Commits that would ship').filter({ hasText: 'NVLink' })).toContainText(
    'no staging for nodepools-h100',
  );
  const { violations } = await axe(page).analyze();
  expect(violations.filter(({ impact }) => impact === 'serious' || impact === 'critical')).toEqual([]);
  expect(await sharedMarkdown(page)).toContain('### Commits that would ship');

  await card(page, /^Clusters/)
    .getByRole('link', { name: 'nodepools-h100' })
    .click();
  await expect(heading(page)).toContainText('gpu-prod-use2 is behind main');
  await hydrated(page);
  // Git answers, and says so, while the page that asked is still on its way.
  await page.route(/\/compare\?.*1210.*_rsc=/, async (route) => {
    const response = await route.fetch();
    await getJson(product, 'compare?from=gpu-prod-use2&to=1210');
    await page.waitForTimeout(500);
    await route.fulfill({ response });
  });
  await page.getByLabel('or against').fill('#1210');
  await page.keyboard.press('Enter');
  await expect(heading(page)).toContainText('Deploying #1210 to gpu-prod-use2 would undo');
  expect(await sharedMarkdown(page)).toContain('A deploy of');

  await page.goto(`${product.url}/commits/main`);
  await expect(heading(page)).toContainText('is not deployed anywhere');
  expect(await sharedMarkdown(page)).toContain('lacks it');

  for (const file of ['promotion', 'compare', 'rollout', 'commits/main']) {
    const picture = await fetch(`${product.url}/api/v1/export/${file}.png`);
    expect(picture.headers.get('content-type')).toBe('image/png');
  }
  const printed = await runCli(['promotion', '--json', ...FROZEN_DEMO]);
  expect(JSON.parse(printed.stdout)).toEqual(await getJson(product, 'promotion'));
});

test('on 200 clusters the problems come first, and every cluster can be reached @slow', async ({ page, workspace }) => {
  const product = await workspace.serve([...FROZEN_DEMO, '--demo-size', '200']);
  const { commits, clusters } = await getJson(product, 'promotion');
  const { sha } = commits.find(({ modules }) => modules.includes('logging'));

  await page.goto(`${product.url}/commits/${sha}`);
  const reach = rows(page, 'Which clusters have its change');
  await expect(reach.first()).toContainText('lacks it');
  await card(page, 'Which clusters have its change').getByRole('link', { name: 'Show all 200' }).click();
  await expect(reach).toHaveCount(200);

  await page.goto(`${product.url}/rollout`);
  await page
    .getByRole('link', { name: /\d+ failed/ })
    .first()
    .click();
  await expect(rows(page, /on each cluster/)).toHaveCount(200);
  await expect(rows(page, /on each cluster/).first()).toContainText('failed');

  await page.goto(`${product.url}/promotion`);
  await expect(card(page, /^Clusters/)).toContainText('open failure');
  await card(page, /^Clusters/)
    .getByRole('link', { name: /Show all/ })
    .click();
  await expect(rows(page, /^Clusters/)).toHaveCount(clusters.length);
});

test("the demo's promotion ends with steps, and a completed run has a way back", async ({ page }) => {
  const product = await sharedProduct(FROZEN_DEMO);
  await page.goto(`${product.url}/promotion`);
  await expect(card(page, 'To do with this deploy')).toContainText('gh workflow run osdc-deploy-prod.yml --ref main');

  const { runs } = await getJson(product, 'runs?cluster=gpu-prod-use2&status=completed');
  await page.goto(`${product.url}/runs/${runs.find(({ kind }) => kind === 'deploy').id}`);
  await page.getByRole('heading', { name: 'Undo this run' }).click();
  await expect(card(page, 'Undo this run')).toContainText(/Revert #\d+[^]*gh workflow run[^]*Or from a laptop/);
  await page.getByRole('link', { name: 'The whole plan' }).click();
  await expect(heading(page)).toContainText('Going back would undo');
});
