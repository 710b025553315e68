import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { expect, test, type BrowserContext } from '@playwright/test';
import { axe } from './harness/axe';
import { saveDump } from './harness/dump-text';
import { openStream, send } from './harness/http';
import { signInAs, startIdentityProvider } from './harness/identity-provider';
import { startProduct, type Product } from './harness/product';
import { settingsFlag } from './harness/settings-file';

let provider: Awaited<ReturnType<typeof startIdentityProvider>>;
let product: Product;
const token = 't'.repeat(32);

function start(oidc: object = {}, env: object = {}, sources = ['--demo']): Promise<Product> {
  const auth = { mode: 'oidc', oidc: { ...provider.settings, ...oidc } };
  return startProduct([...sources, '--log-level=debug', ...settingsFlag({ auth })], {
    ...provider.env,
    DEPLOY_AUDIT_TOKENS: token,
    ...env,
  });
}

async function cookieOf(context: BrowserContext) {
  const session = (await context.cookies()).find(({ name }) => name === 'deploy_audit_session')!;
  return { cookie: `${session.name}=${session.value}` };
}

test.beforeAll(async () => {
  provider = await startIdentityProvider();
  product = await start();
});
test.beforeEach(() => provider.register(product.url));
test.afterAll(async () => {
  await product?.stop();
  provider?.stop();
});

test('a failed-deploy link survives the login with its query', async ({ page, context }) => {
  const { body } = await send(product.url, '/api/v1/fleet', { headers: { authorization: `Bearer ${token}` } });
  const { failures, asOf } = JSON.parse(body);
  const link = `${product.url}/runs/${encodeURIComponent(failures[0].runId)}?at=${encodeURIComponent(asOf)}`;
  await page.goto(link);
  await signInAs(page, 'oncall');
  await expect(page).toHaveURL(link);
  await expect(page.getByRole('heading', { level: 1 })).toContainText(failures[0].step);
  await expect(page.getByText('oncall@example.org')).toBeVisible();

  const [session, ...others] = await context.cookies(`${product.url}/auth/callback`);
  expect(session).toMatchObject({ httpOnly: true, sameSite: 'Lax' });
  expect(others).toEqual([]);
  for (const secret of [session.value, token, 'code=', ...Object.values(provider.env)]) {
    expect(product.output()).not.toContain(secret);
  }
});

test('two tabs sign in at once, and each reaches its own page', async ({ context }) => {
  const [first, second] = [await context.newPage(), await context.newPage()];
  await first.goto(`${product.url}/failures`);
  await second.goto(`${product.url}/timeline?status=failed`);
  await signInAs(first, 'contractor');
  await expect(first).toHaveURL(`${product.url}/failures`);
  await signInAs(second, 'contractor');
  await expect(second).toHaveURL(`${product.url}/timeline?status=failed`);
});

test('an account that is not allowed is told why, and may switch', async ({ page }) => {
  await page.goto(`${product.url}/failures`);
  await signInAs(page, 'outsider');
  await expect(page.getByText('outsider@example.net is in none of the allowed domains or groups')).toBeVisible();
  expect((await axe(page).analyze()).violations).toEqual([]);

  await page.getByRole('link', { name: 'Use another account' }).click();
  await signInAs(page, 'unverified');
  await expect(page.getByText('unverified@example.org is verified')).toBeVisible();
  expect((await page.request.get(`${product.url}/api/v1/fleet`)).status()).toBe(401);

  await page.getByRole('link', { name: 'Use another account' }).click();
  await signInAs(page, 'oncall');
  await expect(page).toHaveURL(`${product.url}/failures`);
});

test("a provider's answer is good only in the browser that asked", async ({ page }) => {
  await page.goto(product.url);
  const callback = page.waitForRequest(/\/auth\/callback\?/);
  await signInAs(page, 'oncall');
  const { pathname, search } = new URL((await callback).url());
  const answer = await send(product.url, pathname + search);
  expect([answer.status, answer.headers['set-cookie']]).toEqual([400, undefined]);
});

test('signing out ends the session and its streams', async ({ page, context }) => {
  await page.goto(product.url);
  await signInAs(page, 'oncall');
  await expect(page.getByRole('button', { name: 'Sign out' })).toBeVisible();
  const headers = await cookieOf(context);
  const stream = await openStream(product.url, headers);
  expect([stream.status, stream.isOpen()]).toEqual([200, true]);

  await page.getByRole('button', { name: 'Sign out' }).click();
  await expect(page.getByRole('heading', { name: 'You are signed out' })).toBeVisible();
  await expect.poll(stream.isOpen).toBe(false);
  expect((await send(product.url, '/api/v1/fleet', { headers })).status).toBe(401);
});

test('a cookie that was signed out is refused by a server on the same archive, and after a restart @slow', async ({
  page,
  context,
}) => {
  const dir = mkdtempSync(join(tmpdir(), 'deploy-audit-login-'));
  const dumps = saveDump(join(dir, 'dumps'), 'prod', [
    { module: 'arc', commit: 'aaa1111', at: '2026-01-01T00:00:00Z' },
  ]);
  const serve = () => start({}, {}, ['--dumps', dumps, '--data', join(dir, 'data')]);
  const servers = [await serve(), await serve()];
  try {
    provider.register(servers[0].url);
    await page.goto(servers[0].url);
    await signInAs(page, 'oncall');
    await expect(page.getByRole('button', { name: 'Sign out' })).toBeVisible();
    const headers = await cookieOf(context);
    const statusAt = async ({ url }: Product) => (await send(url, '/api/v1/fleet', { headers })).status;
    expect(await statusAt(servers[1])).toBe(200);
    await page.getByRole('button', { name: 'Sign out' }).click();
    await expect(page.getByRole('heading', { name: 'You are signed out' })).toBeVisible();
    expect(await statusAt(servers[1])).toBe(401);
    await servers[0].stop();
    servers[0] = await serve();
    expect(await statusAt(servers[0])).toBe(401);
  } finally {
    await Promise.all(servers.map((server) => server.stop()));
    rmSync(dir, { recursive: true });
  }
});

test('a session holds on another replica, but not under other rules or another secret @slow', async ({
  page,
  context,
}) => {
  await page.goto(product.url);
  await signInAs(page, 'contractor');
  await expect(page.getByText('contractor@example.net')).toBeVisible();
  const headers = await cookieOf(context);
  const statuses = [];
  for (const [oidc, env] of [[], [{ allowedGroups: [] }], [{}, { DEPLOY_AUDIT_SESSION_SECRET: 's'.repeat(32) }]]) {
    const other = await start(oidc, env);
    statuses.push((await send(other.url, '/api/v1/fleet', { headers })).status);
    await other.stop();
  }
  expect(statuses).toEqual([200, 401, 401]);
});

test('a session expires, which ends its stream, and the open page asks for a new login @slow', async ({
  page,
  context,
}) => {
  const brief = await start({ sessionLength: '15s' });
  try {
    provider.register(brief.url);
    await page.goto(`${brief.url}/failures`);
    await signInAs(page, 'oncall');
    await page.waitForURL(`${brief.url}/failures`, { waitUntil: 'commit' });
    const headers = await cookieOf(context);
    const stream = await openStream(brief.url, headers);
    expect([stream.status, stream.isOpen()]).toEqual([200, true]);
    await context.clearCookies({ domain: 'localhost' });

    await expect.poll(stream.isOpen).toBe(false);
    expect((await send(brief.url, '/api/v1/fleet', { headers })).status).toBe(401);
    await expect(page.getByText('Your session has ended.')).toBeVisible();
    await page.getByRole('button', { name: 'Sign in again' }).click();
    await signInAs(page, 'oncall');
    await expect(page).toHaveURL(`${brief.url}/failures`);
  } finally {
    await brief.stop();
  }
});

test('a provider that is down or refuses the client is named, and the login recovers', async ({ page }) => {
  const down = await startIdentityProvider();
  const other = await start(down.settings, { DEPLOY_AUDIT_OIDC_CLIENT_SECRET: 'mistyped' });
  try {
    await page.goto(other.url);
    await expect(page.getByText(`The login at ${down.settings.issuer}/ failed`)).toBeVisible();
    down.register(other.url);
    await page.getByRole('link', { name: 'Try again' }).click();
    await signInAs(page, 'oncall');
    await expect(page.getByText(/invalid_client|refused the client id or secret/)).toBeVisible();
  } finally {
    await other.stop();
    down.stop();
  }
});
