import { expect } from '@playwright/test';
import { axe } from './harness/axe';
import { saveDump } from './harness/dump-text';
import { FROZEN_DEMO, sharedProduct } from './harness/product';
import { PROD, saveTwoClusters, TWO_CLUSTERS_NOW } from './harness/two-clusters';
import { getJson, test } from './harness/workspace';

const serve = (workspace) =>
  workspace.serve(['--dumps', saveTwoClusters(workspace.path('dumps')), '--now', TWO_CLUSTERS_NOW]);

test('the keyboard alone finds a cluster, module, user, branch and commit', async ({ workspace, page }) => {
  const { url } = await serve(workspace);
  const complaints = [];
  page.on('console', (message) => message.type() === 'error' && complaints.push(message.text()));
  const stream = page.waitForRequest('**/api/v1/stream');
  await page.goto(url);
  await stream;
  const dialog = page.getByRole('dialog', { name: 'Search' });

  await page.keyboard.press('/');
  await page.keyboard.type('prod');
  await expect(dialog.getByRole('combobox')).toHaveValue('prod');
  await expect(dialog.getByRole('option')).toHaveText([/ci-prod/]);
  expect((await axe(page).include('dialog').analyze()).violations).toEqual([]);
  await page.keyboard.type('/none');
  await expect(dialog).toContainText('Nothing matches');
  await page.keyboard.press('Escape');
  await expect(dialog).toBeHidden();

  for (const [typed, path] of [
    ['staging', '/clusters/ci-staging'],
    ['ked', '/modules/keda'],
    ['dev-a', '/timeline?user=dev-a'],
    ['fix/', '/timeline?branch=fix%2F%3Cb%3E%26x'],
    [`bbbbbbb${'0'.repeat(33)}`, '/commits/bbbbbbb'],
  ]) {
    await page.keyboard.press('Control+k');
    await expect(dialog).toBeVisible();
    await page.keyboard.type(typed);
    await page.keyboard.press('Enter');
    await expect(page).toHaveURL(url + path);
  }
  await expect(page.getByRole('main')).toContainText('ci-staging');

  await page.getByRole('button', { name: 'Search' }).click();
  await expect(dialog.getByRole('option').first()).toContainText('ci-prod');
  await page.keyboard.press('ArrowDown');
  await page.keyboard.press('Enter');
  await expect(page).toHaveURL(`${url}/clusters/ci-staging`);
  expect(complaints).toEqual([]);
});

test('one moment gives the deploys before it, and two the cells that differ', async ({ workspace, page }) => {
  const { url } = await serve(workspace);
  await page.goto(`${url}/changes`);
  const heading = page.getByRole('heading', { level: 1 });
  const deploys = page.getByRole('region', { name: 'Deploys' }).locator('tbody tr');
  await expect(heading).toHaveText('Two deploys ran on two clusters in the last six hours. One failed.');
  await expect(deploys).toHaveText([/arc on ci-prod.*failed.*aaaaaaa → bbbbbbb/, /arc on ci-staging.*by dev-a/]);
  expect((await axe(page).analyze()).violations).toEqual([]);

  saveDump(workspace.path('dumps'), 'ci-prod', [...PROD, { ...PROD[1], at: '2026-08-02T13:00:00Z' }]);
  await expect(deploys.first()).toContainText(/keda on ci-prod.*Deployed again, unchanged: keda/);

  await page.getByLabel('Before', { exact: true }).fill('2026-08-02 12:00:30');
  await page.keyboard.press('Enter');
  await expect(deploys.first()).toContainText(/arc on ci-prod.*running/);
  await expect(page.getByRole('main')).not.toContainText('failed');

  await page.getByRole('button', { name: 'Compare two moments' }).click();
  await expect(heading).toHaveText('Two cells on two clusters changed between 06:00 UTC and 12:00 UTC.');
  await expect(page.getByRole('row', { name: /arc on ci-prod/ })).toContainText(
    /aaaaaaa.*bbbbbbb.*running.*last good aaaaaaa/,
  );
  expect((await axe(page).analyze()).violations).toEqual([]);

  await page.goto(`${url}/changes?from=2026-08-01&to=2026-08-02`);
  await expect(page.getByLabel('To', { exact: true })).toHaveValue('2026-08-02 23:59:59 UTC');
});

test('search finds what people paste, also on a slow link', async ({ page }) => {
  const product = await sharedProduct(FROZEN_DEMO);
  const { runs } = await getJson(product, 'runs?status=completed&cluster=ci-prod-usw2');
  const run = runs.find(({ ci }) => ci);
  await expect.poll(async () => (await getJson(product, 'search?q=karpenter 1.')).results[0]?.kind).toBe('version');
  const stream = page.waitForRequest('**/api/v1/stream');
  await page.goto(`${product.url}/failures`);
  await stream;
  await page.route('**/api/v1/search*', (route) => void setTimeout(() => route.continue().catch(() => {}), 500));

  for (const [pasted, path] of [
    ['@Dev-B', '/timeline?user=dev-b'],
    [run.id, `/runs/${run.id}`],
    ['origin/main', '/timeline?branch=main'],
    [run.ci.url, `/runs/${run.id}`],
    ['karpenter 1.', '/versions?module=karpenter'],
    ['PR 1024', '/commits/1024'],
  ]) {
    await page.keyboard.press('Control+k');
    await page.getByRole('dialog').getByRole('combobox').fill(pasted);
    await page.keyboard.press('Enter');
    await expect(page, pasted).toHaveURL(product.url + path);
  }
});
