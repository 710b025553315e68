import { expect } from '@playwright/test';
import { axe } from './harness/axe';
import { saveDump } from './harness/dump-text';
import { runCli } from './harness/product';
import { settingsFlag } from './harness/settings-file';
import { getJson, test } from './harness/workspace';

const failed = { module: 'arc', commit: '1111111', at: '2026-01-01T00:00:00Z', status: 'failed' as const };
const NOTE = 'A declined plan <b>`x`</b>';

test('a failure is acknowledged, outlasts a crash, is undone, and comes back with news @slow', async ({
  page,
  workspace,
}) => {
  const dumps = saveDump(workspace.path('dumps'), 'prod', [failed]);
  const args = ['--dumps', dumps, '--data', workspace.path('data')];
  let product = await workspace.serve(args);
  const heading = page.getByRole('heading', { level: 1 });
  const dialog = page.getByRole('dialog');
  const openDialog = () =>
    // A click counts only once the page's script has taken over.
    expect(async () => {
      await page.getByRole('button', { name: 'Acknowledge: arc failed on prod' }).click();
      await expect(dialog).toBeVisible({ timeout: 2000 });
    }).toPass();

  await page.goto(product.url);
  await openDialog();
  await dialog.getByLabel('Note').fill(NOTE);
  await dialog.getByLabel('Your name').fill('dev-a');
  expect((await axe(page).analyze()).violations).toEqual([]);
  await page.keyboard.press('Enter');
  await expect(heading).toContainText('Nothing new needs attention');
  await expect(page.locator('tr[data-module=arc] td')).toContainText('failed');

  await product.kill();
  const status = await runCli(['status', '--check', ...args]);
  expect(status).toMatchObject({ code: 1, stdout: expect.stringContaining('Acknowledged by dev-a') });
  product = await workspace.serve([...args, '--port', new URL(product.url).port]);
  expect((await getJson(product, 'fleet')).failures).toMatchObject([{ acknowledged: { by: 'dev-a', note: NOTE } }]);
  expect(await (await fetch(`${product.url}/metrics`)).text()).toMatch(/^deploy_audit_open_failures\{.*\} 1$/m);

  await page.goto(`${product.url}/failures`, { waitUntil: 'load' });
  await expect(heading).toHaveText('One failure is open, and acknowledged.');
  const list = page.getByRole('list', { name: 'Acknowledged' });
  await expect(list).toContainText(NOTE);
  await expect(async () => {
    await list
      .getByRole('button', { name: 'Undo' })
      .click({ timeout: 2000 })
      .catch(() => null);
    await expect(heading).toHaveText('One failure is open.', { timeout: 2000 });
  }).toPass();

  await page.getByRole('link', { name: 'Open run' }).click();
  await expect(heading).toHaveText('arc failed on prod.');
  await openDialog();
  await expect(dialog.getByLabel('Your name')).toHaveValue('dev-a');
  await dialog.getByRole('button', { name: 'Acknowledge' }).click();
  await expect(page.getByRole('region', { name: 'Acknowledged' })).toContainText('By dev-a (not signed in)');

  saveDump(dumps, 'prod', [failed, { ...failed, at: '2026-01-02T00:00:00Z' }]);
  await page.goto(product.url);
  await expect(heading).toHaveText('A deploy failed in prod.');
});

test("another site can't acknowledge, a login signs it, and a setting turns it off", async ({ page, workspace }) => {
  const args = ['--dumps', saveDump(workspace.path('dumps'), 'prod', [failed])];
  const post = async ({ url }, headers = {}) => {
    const path = '/api/v1/clusters/prod/acknowledgements/prod_arc_20260101T000000Z?by=dev-a';
    const body = await (await fetch(url + path, { method: 'POST', body: 'later', headers })).json();
    return body.error?.code ?? body.acknowledged;
  };
  const open = await workspace.serve(args);
  expect(await post(open, { origin: 'http://localhost:1' })).toBe('cross-site');
  expect((await getJson(open, 'fleet')).failures[0].acknowledged).toBeUndefined();

  const proxy = { header: 'X-Forwarded-Email', trustedAddresses: ['127.0.0.1'] };
  const proxied = await workspace.serve([...args, ...settingsFlag({ auth: { mode: 'proxy', proxy } })]);
  expect(await post(proxied, { 'x-forwarded-email': 'dev-b@example.org' })).toMatchObject({
    by: 'dev-b@example.org',
    signedIn: true,
  });

  const off = await workspace.serve([...args, ...settingsFlag({ allowAcknowledge: false })]);
  expect(await post(off)).toBe('turned-off');
  await page.goto(off.url);
  await expect(page.getByRole('link', { name: 'Open run' })).toBeVisible();
  await expect(page.getByRole('button', { name: /Acknowledge/ })).toHaveCount(0);
});
