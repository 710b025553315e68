import { expect, type Page, test } from '@playwright/test';
import { type Product, sharedProduct } from './harness/product';
import { SAMPLE_DUMPS } from './harness/sample-fleet';

const FAILED_RUN = '/runs/core-prod-aws-ec1_deploy_20260312T160000Z';
const PAST = 'at=2026-03-12T16:25:00Z';
const heading = (page: Page) => page.getByRole('heading', { level: 1 });
const field = (page: Page, name: string) => page.getByLabel(name, { exact: true });
const queryOf = (page: Page) => () => Object.fromEntries(new URL(page.url()).searchParams);

let product: Product;
test.beforeAll(async () => void (product = await sharedProduct(SAMPLE_DUMPS)));
test.use({ timezoneId: 'America/Los_Angeles' });

async function open(page: Page, path: string) {
  const streaming = page.waitForRequest('**/api/v1/stream');
  await page.goto(product.url + path);
  await streaming;
}

/** Every page and view takes this much longer to come. */
const slowLink = (page: Page) =>
  page.route(/_rsc=|\/api\/view\//, (route) => void setTimeout(() => route.continue().catch(() => {}), 700));

async function enter(page: Page, name: string, text: string) {
  await field(page, name).fill(text);
  await page.keyboard.press('Enter');
}

test('a pasted time is read in a field and in a URL, and shown as the UTC time that was taken @slow', async ({
  page,
}) => {
  for (const text of ['Mar 12, 2026 at 9:30 AM PDT', '2026-03-12 16:30:00 +0000 UTC', 'now-90m']) {
    await open(page, `/failures?environment=prod&at=${text}`);
    await expect(page).toHaveURL(`${product.url}/failures?environment=prod&at=2026-03-12T16:30:00Z`);
  }
  for (const text of ['2026-03-12 09:30 PDT', '1773333000000', '03-12 16:30 UTC']) {
    await enter(page, 'At', text);
    await expect(field(page, 'At')).toHaveValue('2026-03-12 16:30:00 UTC');
  }

  await enter(page, 'At', 'Mar 12 9:30');
  await expect(page.getByText('The past: as it stood at 2026-03-12 09:30:00 UTC.')).toBeVisible();
  await page.getByRole('button', { name: 'I meant 09:30 PDT' }).click();
  await expect(page.getByText('The past: as it stood at 2026-03-12 16:30:00 UTC.')).toBeVisible();

  await field(page, 'At').fill('03/04/2026 10:00');
  await heading(page).click();
  await expect(page.getByRole('banner').getByRole('alert')).toContainText('03 may be the day or the month');
  await expect(field(page, 'At')).toHaveValue('03/04/2026 10:00');

  await enter(page, 'At', 'tomorrow 10:00 UTC');
  await expect(page.getByText('2026-03-13 10:00:00 UTC is in the future, so this is the present.')).toBeVisible();
});

test('in the past, every link but "Back to now" stays there @slow', async ({ page }) => {
  await open(page, `/?${PAST}`);
  const tabs = await page
    .getByRole('banner')
    .getByRole('link')
    .evaluateAll((links) => links.map((a) => a.pathname));
  const others = ['/changes', '/versions', '/compare', '/rollout', '/modules/keda', '/clusters/core-prod-aws-ec1'];
  for (const path of new Set([...tabs, ...others, '/commits/e17d8b4', FAILED_RUN])) {
    await page.goto(`${product.url}${path}?${PAST}`);
    await expect(page.getByText('The past: as it stood at'), path).toHaveCount(1);
    await expect(page.getByRole('group', { name: 'Time', exact: true })).toBeVisible();
    const leaving = page.locator('a[href^="/"]:not([href*="at="], [href^="/api/"])');
    await expect(leaving, path).toHaveText(['Back to now']);
  }
});

test('the badge, a search, the commit finder and a chart stay in the past too @slow', async ({ page }) => {
  const failures = page.getByRole('navigation', { name: 'Pages' }).getByRole('link', { name: 'Failures' });
  await open(page, '/compare?at=2026-03-12T17:00:00Z');
  await expect(failures).toHaveText(/Failures\s*1 open/);
  await enter(page, 'At', '2026-03-12T16:25:00Z');
  await expect(failures).toHaveText('Failures');

  await page.getByLabel('Is my fix everywhere?').fill('e17d8b4');
  await page.keyboard.press('Enter');
  await expect(page).toHaveURL(`${product.url}/commits/e17d8b4?${PAST}`);
  await page.keyboard.press('Control+k');
  await page.getByRole('dialog').getByRole('combobox').fill('dev1');
  await page.getByRole('option', { name: /^dev1/ }).click();
  await expect(page).toHaveURL(`${product.url}/timeline?user=dev1&${PAST}`);
  await page.locator('.recharts-scatter-symbol').last().click();
  await expect(page).toHaveURL(new RegExp(`/runs/.*${PAST}`));
});

test('on a slow link, filters that are changed in a row all hold @slow', async ({ page }) => {
  await open(page, '/timeline?status=completed&module=keda');
  await slowLink(page);
  await page.getByRole('link', { name: 'Clear filters' }).click();
  await field(page, 'Environment').selectOption('prod');
  await field(page, 'Module').selectOption('monitoring');
  await field(page, 'User').fill('Dev1');
  await page.getByRole('button', { name: 'Last week' }).click();
  await expect(page.locator('main')).toHaveAttribute('aria-busy', 'true');
  await expect.poll(queryOf(page)).toMatchObject({ environment: 'prod', module: 'monitoring', user: 'dev1' });
  expect(queryOf(page)()).toHaveProperty('from');
  expect(queryOf(page)()).not.toHaveProperty('status');
  await expect(heading(page)).toContainText('One run');

  await enter(page, 'To', 'Mar 11 2026 10:00 UTC');
  await field(page, 'Status').selectOption('completed');
  await expect.poll(queryOf(page)).toMatchObject({ to: '2026-03-11T10:00:00Z', status: 'completed', user: 'dev1' });
});

test('on a slow link, "Previous deploy" stays put, and two presses are two steps @slow', async ({ page }) => {
  await open(page, '/');
  const previous = page.getByRole('button', { name: 'Previous deploy' });
  const place = await previous.boundingBox();
  await previous.click();
  await expect(page.getByText('The past:')).toBeVisible();
  expect(await previous.boundingBox()).toEqual(place);
  await previous.click();
  await expect(page).toHaveURL(/at=2026-03-12T16:32:00Z/);

  await open(page, '/');
  await slowLink(page);
  await previous.dblclick();
  await expect(page).toHaveURL(/at=2026-03-12T16:32:00Z/);
});

test("the user filter offers names, and a click on a user's name keeps the other filters @slow", async ({ page }) => {
  await open(page, '/timeline?environment=prod');
  await field(page, 'User').focus();
  await expect(page.locator('datalist option[value=dev2]')).toBeAttached();
  await page.getByRole('link', { name: 'dev1', exact: true }).first().click();
  await expect.poll(queryOf(page)).toEqual({ environment: 'prod', user: 'dev1' });
});

test('with To before From, the fields stay, with the reason @slow', async ({ page }) => {
  await open(page, '/changes?from=2026-03-11T00:00:00Z');
  await enter(page, 'To', '2026-03-10 12:00');
  await expect(heading(page)).toHaveText('To is before From.');
  await expect(field(page, 'To')).toHaveValue('2026-03-10 12:00:00 UTC');
  await enter(page, 'From', '2026-03-09');
  await expect(heading(page)).not.toHaveText('To is before From.');
  expect(queryOf(page)()).toEqual({ from: '2026-03-09', at: '2026-03-10T12:00:00Z' });
});

test('an unknown name is an error with a suggestion on pages and in the API @slow', async ({ page }) => {
  for (const path of ['/', '/timeline', '/changes', '/insights', '/rollout', '/modules/keda', '/failures']) {
    await page.goto(`${product.url}${path}?environment=production`);
    await expect(heading(page), path).toHaveText('There is no environment named production.');
  }
  await page.getByRole('list', { name: 'Try instead' }).getByRole('link', { name: 'prod', exact: true }).click();
  await expect(heading(page)).toHaveText('One failure is open.');
  const answer = await page.request.get(`${product.url}/api/v1/runs?environment=production`);
  expect(answer.status()).toBe(404);
  expect((await answer.json()).error.message).toContain('Did you mean prod?');
});

test('a page whose refresh fails says so, and tries again @slow', async ({ page }) => {
  // The stream is up, and is ahead of the page.
  await page.addInitScript(() => {
    window.EventSource = class {
      constructor() {
        setTimeout(() => this.onmessage({ data: '{"version":1}' }));
      }
      addEventListener() {}
      close() {}
    };
  });
  const notice = page.getByText("Can't refresh.");
  for (const answer of [{ status: 404 }, { status: 502 }, { status: 200, body: '<p>Join the guest network' }]) {
    await page.route('**/api/view/matrix*', (route) => route.fulfill(answer));
    await page.goto(product.url);
    await expect(notice).toBeVisible();
    await page.unrouteAll();
  }
  await expect(notice).toBeHidden();
});

test('a page whose scripts never come says that it is not live @slow', async ({ page }) => {
  await page.route('**/_next/static/**/*.js*', (route) => route.fulfill({ status: 502 }));
  await page.goto(product.url);
  const notice = page.getByText("This page isn't live.");
  await expect(notice).toBeHidden();
  await page.evaluate(() => document.querySelector('.appears-late').getAnimations()[0].finish());
  await expect(notice).toBeVisible();
});

test('the links in an export of the past stay in the past @slow', async ({ request }) => {
  for (const name of ['matrix.md', 'matrix.csv', 'timeline.md', 'timeline.csv', `${FAILED_RUN.slice(1)}.md`]) {
    const text = await (await request.get(`${product.url}/api/v1/export/${name}?${PAST}`)).text();
    const links = text.match(new RegExp(`${product.url}[^\\s)>]*`, 'g'));
    expect(links.length, name).toBeGreaterThan(1);
    expect(links.filter((link) => !/[?&]at=/.test(link))).toEqual([]);
  }
});
