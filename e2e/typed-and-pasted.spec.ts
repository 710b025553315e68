import { expect, type Page } from '@playwright/test';
import { axe } from './harness/axe';
import { dumpText, saveDump } from './harness/dump-text';
import { startGitHub } from './harness/github-stand-in';
import { FROZEN_DEMO, type Product, sharedProduct } from './harness/product';
import { SAMPLE_DUMPS } from './harness/sample-fleet';
import { allRuns, getJson, test } from './harness/workspace';

const heading = (page: Page) => page.getByRole('heading', { level: 1 });
const field = (page: Page, name: string) => page.getByLabel(name, { exact: true });

async function open(page: Page, { url }: Product, path: string) {
  const streaming = page.waitForRequest('**/api/v1/stream');
  await page.goto(url + path);
  await streaming;
}

async function enter(page: Page, name: string, text: string) {
  await field(page, name).fill(text);
  await page.keyboard.press('Enter');
}

async function search(page: Page, text: string) {
  const dialog = page.getByRole('dialog', { name: 'Search' });
  if (!(await dialog.isVisible())) await page.keyboard.press('Control+k');
  await dialog.getByRole('combobox').fill(text);
  return dialog;
}

// It is 23:00 UTC on Friday, August 21: already Saturday in Berlin, and in Tokyo.
for (const [timezoneId, text, offer, time] of [
  ['Europe/Berlin', '23:45', '23:45 GMT+2', '2026-08-21 21:45:00 UTC'],
  ['Asia/Tokyo', 'yesterday 2:45pm', '14:45 GMT+9', '2026-08-21 05:45:00 UTC'],
  ['America/Los_Angeles', 'yesterday 2:45pm', '14:45 PDT', '2026-08-20 21:45:00 UTC'],
]) {
  test.describe(() => {
    test.use({ timezoneId });
    test(`in ${timezoneId}, "${text}" is on that zone's day`, async ({ page }) => {
      await open(page, await sharedProduct(FROZEN_DEMO), '/failures');
      await enter(page, 'At', text);
      await page.getByRole('button', { name: `I meant ${offer}` }).click();
      await expect(page.getByText(`The past: as it stood at ${time}.`)).toBeVisible();
      await expect(field(page, 'At')).toBeFocused();
    });
  });
}

test('a time is read with a short offset, a spoken zone or no year', async ({ page }) => {
  await open(page, await sharedProduct(FROZEN_DEMO), '/failures');
  for (const text of ['21:30Z', '14:30 Pacific', '2026-08-21 14:30:00-07']) {
    await enter(page, 'At', text);
    await expect(field(page, 'At')).toHaveValue('2026-08-21 21:30:00 UTC');
  }
  await enter(page, 'At', 'Feb 10 14:30');
  await expect(field(page, 'At')).toHaveValue('2026-02-10 14:30:00 UTC');
});

test("a commit is found however it is pasted, and another repository's is refused by name", async ({ page }) => {
  const demo = await sharedProduct(FROZEN_DEMO);
  const { info } = await getJson(demo, 'commits/main');
  const [number, forge] = [info.pullRequest, 'https://github.com/demo/ci-infra'];
  const foreign = `https://github.com/pytorch/pytorch/pull/${number}`;
  const refusal = 'That is in pytorch/pytorch, and this fleet is deployed from demo/ci-infra.';

  await open(page, demo, '/compare');
  await enter(page, 'or against', `PR ${number}`);
  await expect(page).toHaveURL(new RegExp(`to=${number}`));
  await expect(heading(page)).toContainText(`#${number}`);
  for (const name of ['or against', 'Is my fix everywhere?']) {
    await enter(page, name, foreign);
    await expect(page.getByRole('main').getByRole('alert').last()).toHaveText(refusal);
    await expect(field(page, name)).toHaveValue(foreign);
    await expect(field(page, name)).toBeFocused();
  }
  expect((await axe(page).analyze()).violations).toEqual([]);

  const run = (await allRuns(demo, 'status=failed')).find(({ ci }) => ci);
  for (const [text, name] of [
    [`PR ${number}`, number],
    [run.ci.url, run.commit],
    [`${forge}/pull/${number}/files`, number],
  ]) {
    await enter(page, 'Is my fix everywhere?', text);
    await expect(page).toHaveURL(new RegExp(`/commits/${name}`));
  }
  const dialog = await search(page, foreign);
  await expect(dialog.getByRole('status')).toHaveText(refusal);
  await expect(dialog.getByRole('option')).toHaveCount(0);

  for (const path of [`/commits/${encodeURIComponent(foreign)}`, `/compare?to=${foreign}`, `/plan?ref=${foreign}`]) {
    await page.goto(demo.url + path);
    await expect(page.getByRole('main'), path).toContainText(refusal);
  }
});

test("search finds a hash as its page tells it, a row of our own and an image's tag", async ({ page }) => {
  const demo = await sharedProduct(FROZEN_DEMO);
  const { info } = await getJson(demo, 'commits/main');
  const { summary } = await getJson(demo, `commits/${info.sha}`);
  await open(page, demo, '/timeline');
  const row = page
    .getByRole('group', { name: 'Runs, newest first' })
    .getByRole('row')
    .filter({ hasText: 'full deploy' })
    .first();
  const [copied, href] = [await row.innerText(), await row.getByRole('link').first().getAttribute('href')];

  const dialog = await search(page, info.sha.slice(0, 7));
  await expect(dialog.getByRole('option')).toContainText([summary]);
  const { name } = (await getJson(demo, 'search?q=runner image')).results.find(({ kind }) => kind === 'version');
  await search(page, `ghcr.io/actions/actions-runner:${name.split(' ').at(-1)}`);
  await expect(dialog.getByRole('option')).toContainText([name]);
  await search(page, copied);
  await page.keyboard.press('Enter');
  await expect(page).toHaveURL(demo.url + href);
});

test('a search in the past finds only what there was', async ({ page }) => {
  const [sample, run] = [await sharedProduct(SAMPLE_DUMPS), 'core-prod-aws-ec1_deploy_20260312T160000Z'];
  await open(page, sample, '/?at=2026-03-12T15:00:00Z');
  await expect(await search(page, run)).toContainText('Nothing matches');
  await open(page, sample, '/?at=2026-03-12T16:05:00Z');
  await expect((await search(page, run)).getByRole('option')).toContainText(['running']);
});

test("the arrows say how each run stands, and call no running one's last record its end", async ({ page }) => {
  await open(page, await sharedProduct(FROZEN_DEMO), '/failures');
  await page.getByRole('button', { name: 'Previous deploy' }).click();
  await expect(page.getByRole('group', { name: 'Time', exact: true }).getByRole('status')).toHaveText(
    /^The last record of full deploy on \S+, which is still running\.$/,
  );
});

test('a filter that is refused keeps its text and the focus', async ({ page }) => {
  await open(page, await sharedProduct(SAMPLE_DUMPS), '/timeline');
  await enter(page, 'User', 'nobody');
  await expect(page.getByRole('link', { name: 'Open this page without its filters' })).toBeVisible();
  await expect(field(page, 'User')).toHaveValue('nobody');
  await expect(field(page, 'User')).toBeFocused();
});

test('a note and the focus outlast new cards', async ({ page, workspace }) => {
  const failed = (module, day) => ({
    module,
    commit: '1111111',
    at: `2026-01-0${day}T00:00:00Z`,
    status: 'failed' as const,
  });
  const dumps = saveDump(workspace.path('dumps'), 'prod', [failed('arc', 1)]);
  await open(page, await workspace.serve(['--dumps', dumps, '--data', workspace.path('data')]), '/');
  const note = page.getByRole('dialog').getByLabel('Note');
  await page.getByRole('button', { name: 'Acknowledge: arc failed on prod' }).click();
  await page.keyboard.type('It can');

  saveDump(
    dumps,
    'prod',
    ['arc', 'keda', 'logging', 'monitoring'].map((module, n) => failed(module, n + 1)),
  );
  await expect(page.locator('h2', { hasText: 'monitoring failed on prod' })).toBeAttached();
  await page.keyboard.type(' wait');
  await expect(note).toHaveValue('It can wait');
  await expect(note).toBeFocused();
  await enter(page, 'Your name', 'dev-a');
  await expect(page.getByText('1 acknowledged')).toBeVisible();
  await expect(page.getByRole('main')).toBeFocused();
});

test('a retry that fails as early as the first try has one card', async ({ page, workspace }) => {
  const github = await startGitHub();
  for (const at of [github.now() - 7200, github.now() - 3600]) {
    github
      .dispatch({ commit: 'a'.repeat(40), at })
      .deploy('prod', at, { at: at + 600, modules: ['arc'], failAt: 'base' });
  }
  const clusters = { staging: {}, prod: { modules: ['arc'], accessible: false } };
  const file = workspace.write('clusters.yaml', JSON.stringify({ clusters, dashboard: { github: github.settings } }));
  const dumps = saveDump(workspace.path('dumps'), 'staging', []);
  const product = await workspace.serve(['--clusters', file, '--dumps', dumps], github.env);
  await expect.poll(() => allRuns(product, 'status=failed&module=base')).toHaveLength(2);
  await page.goto(`${product.url}/clusters/prod`);
  await expect(page.getByRole('list', { name: 'Needs attention' }).locator('> li')).toHaveText([
    /base failed on prod.*Never reached: arc/,
  ]);
  await github.close();
});

test('an import is stored once, dates no word of CI, and says when it is undone', async ({ page, workspace }) => {
  const github = await startGitHub();
  const hoursAgo = (hours: number) => github.now() - hours * 3600;
  github
    .dispatch({ commit: 'a'.repeat(40), workflow: 'osdc-drain.yml', at: hoursAgo(1) })
    .drain('partner', { at: hoursAgo(1) });
  const clusters = { staging: {}, partner: { accessible: false } };
  const file = workspace.write('clusters.yaml', JSON.stringify({ clusters, dashboard: { github: github.settings } }));
  const deploys = [{ module: 'arc', commit: 'aaaaaaa', at: '2026-08-01T10:00:00Z' }];
  const dumps = saveDump(workspace.path('dumps'), 'staging', deploys);
  const product = await workspace.serve(
    ['--clusters', file, '--dumps', dumps, '--data', workspace.path('data')],
    github.env,
  );
  await open(page, product, '/clusters/partner');
  const section = page.getByRole('region', { name: 'Import a dump' });
  const card = page.getByRole('listitem').filter({ hasText: 'partner is drained' });
  await expect(card).toBeVisible();

  await section.getByRole('textbox').fill(dumpText('partner', deploys));
  await section.getByRole('button', { name: 'Preview' }).click();
  await page.route(
    /\/api\/view\/time|\/import\?/,
    (route) => void setTimeout(() => route.continue().catch(() => {}), 400),
  );
  await section.getByRole('button', { name: 'Import' }).dblclick();
  await expect(section.getByRole('status')).toHaveText('Imported 2 new records.');
  await expect(section.getByRole('textbox')).toBeFocused();
  const again = { method: 'POST', body: dumpText('partner', deploys) };
  const answer = await fetch(`${product.url}/api/v1/clusters/partner/import`, again);
  expect(await answer.json()).toMatchObject({ imported: true, importId: 1, newEvents: 0 });
  await expect(page.getByRole('button', { name: /^Undo import/ })).toHaveCount(1);

  await expect(heading(page)).toHaveText('partner is drained.');
  await expect(card).not.toContainText('As last seen');

  await page.getByRole('button', { name: 'Undo import 1' }).click();
  await expect(section.getByRole('status')).toHaveText('Import 1 was undone.');
  await github.close();
});
