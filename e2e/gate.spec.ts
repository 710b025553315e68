import { writeFileSync } from 'node:fs';
import { expect, test } from '@playwright/test';
import { stringify } from 'yaml';
import { send } from './harness/http';
import { startIdentityProvider } from './harness/identity-provider';
import { projectRoot, runCli, startProduct, type Product } from './harness/product';
import { builtAssets, builtRoutes, demoLinks } from './harness/routes';
import { settingsFlag } from './harness/settings-file';

const token = 't'.repeat(32);
const bearer = { authorization: `Bearer ${token}` };
const proxy = { header: 'X-Forwarded-Email', trustedAddresses: ['127.0.0.1'], signOutUrl: '/oauth2/sign_out' };
const HEALTH_CHECKS = ['/healthz', '/readyz'];
const startWith = (dashboard: object) =>
  startProduct(['--demo', ...settingsFlag(dashboard)], { DEPLOY_AUDIT_TOKENS: token });

for (const mode of ['oidc', 'proxy']) {
  test(`with ${mode}, no route of the build answers without a login @slow`, async () => {
    const provider = await startIdentityProvider();
    const product = await startWith({ auth: { mode, oidc: provider.settings, proxy } });
    try {
      const { pages, data } = await demoLinks(product.url, bearer);
      const { paths } = JSON.parse((await send(product.url, '/api/v1/openapi.json', { headers: bearer })).body);
      const served = [...builtRoutes(projectRoot), ...Object.keys(paths), '/metrics', '/icon.svg'];
      const routes = [...new Set(served.map((route) => route.replace(/\[+[^\]]+\]+|\{\w+\}/g, 'x')))].filter(
        (route) => !HEALTH_CHECKS.includes(route),
      );
      expect(routes).toEqual(expect.arrayContaining(['/', '/metrics', '/api/v1/stream']));
      const lookalikes = [
        '/healthz/../metrics',
        '/healthz/',
        '//healthz',
        '/auth/../metrics',
        '/auth/x',
        '/_next/image',
      ];

      for (const path of [...routes, ...pages, ...data, ...builtAssets(projectRoot), ...lookalikes]) {
        for (const method of ['GET', 'HEAD', 'POST', 'OPTIONS']) {
          expect((await send(product.url, path, { method })).status, `${method} ${path}`).toBe(401);
        }
        const wrong = { authorization: `Bearer ${token}x`, cookie: 'deploy_audit_session=x', rsc: '1' };
        expect(JSON.parse((await send(product.url, path, { headers: wrong })).body).error.code).toBe('unauthenticated');
        const opened = await send(product.url, path, { headers: { accept: 'text/html' } });
        const login = `${product.url}/auth/login?${new URLSearchParams({ next: path })}`;
        expect([opened.status, opened.headers.location]).toEqual(mode === 'oidc' ? [303, login] : [401, undefined]);
      }
      for (const path of HEALTH_CHECKS) expect((await send(product.url, path)).status).toBe(200);
      for (const path of [...pages, ...data]) {
        expect((await send(product.url, path, { headers: bearer })).status, path).toBe(200);
      }
    } finally {
      await product.stop();
      provider.stop();
    }
  });
}

test("a proxy's header names the user, from a trusted address alone", async ({ page }) => {
  const trusting = await startWith({ publicUrl: 'https://deploys.example.org', auth: { mode: 'proxy', proxy } });
  const wary = await startWith({ auth: { mode: 'proxy', proxy: { ...proxy, trustedAddresses: ['10.0.4.0/24'] } } });
  const statusAt = async ({ url }: Product, headers) => (await send(url, '/api/v1/fleet', { headers })).status;
  const user = { 'x-forwarded-email': 'oncall@example.org' };
  try {
    expect(await statusAt(trusting, { ...user, host: 'deploys.example.org' })).toBe(200);
    expect(await statusAt(trusting, { ...user, host: 'example.net' })).toBe(403);
    expect(await statusAt(trusting, { 'x-forwarded-email': '' })).toBe(401);
    expect(await statusAt(trusting, { 'x-forwarded-email': ['dev-a', 'oncall'] })).toBe(401);
    expect(await statusAt(wary, { ...user, 'x-forwarded-for': '10.0.4.1' })).toBe(401);

    await page.setExtraHTTPHeaders(user);
    await page.goto(trusting.url);
    await expect(page.getByText('oncall@example.org')).toBeVisible();
    await expect(page.getByRole('link', { name: 'Sign out' })).toHaveAttribute('href', '/oauth2/sign_out');
  } finally {
    await Promise.all([trusting.stop(), wary.stop()]);
  }
});

test('an edit of the login settings asks for a restart, and opens nothing meanwhile', async () => {
  const dashboard = { auth: { mode: 'proxy', proxy } };
  const [flag, file] = settingsFlag(dashboard);
  writeFileSync(file, stringify({ clusters: { 'ci-prod': {} }, dashboard }));
  const product = await startProduct([flag, file]);
  try {
    writeFileSync(file, stringify({ clusters: { 'ci-prod': {} }, dashboard: { auth: { mode: 'none' } } }));
    await expect.poll(product.output).toContain('Restart');
    expect((await send(product.url, '/api/v1/fleet')).status).toBe(401);
  } finally {
    await product.stop();
  }
});

test('it refuses to start until it is clear who gets in', async () => {
  for (const [args, message] of [
    [['--host=0.0.0.0'], 'Choose who gets in'],
    [['--host='], 'Use an address'],
    [['--auth=proxy'], 'needs dashboard.auth.proxy'],
  ] as const) {
    const { code, stderr } = await runCli(['serve', '--demo', '--port=0', ...args]);
    expect([code, stderr]).toEqual([2, expect.stringContaining(message)]);
  }
});

test.describe('on loopback, with no login', () => {
  let product: Product;
  test.beforeAll(
    async () => void (product = await startProduct(['--demo', '--public-url=https://deploys.example.org'])),
  );
  test.afterAll(() => product?.stop());

  test('a foreign Host is refused', async () => {
    const statusFor = async (host: string) => (await send(product.url, '/api/v1/fleet', { headers: { host } })).status;
    for (const host of ['localhost:8080', 'LOCALHOST', '127.0.0.1', '[::1]:3000'])
      expect(await statusFor(host)).toBe(200);
    for (const host of ['example.net', 'localhost.example.net', 'deploys.example.org', 'not a host']) {
      expect(await statusFor(host), host).toBe(403);
    }
  });

  test("a write from another site's page is refused", async () => {
    const post = async (headers) => (await send(product.url, '/api/v1/fleet', { method: 'POST', headers })).status;
    expect(await post({ 'sec-fetch-site': 'same-site' })).toBe(403);
    expect(await post({ origin: 'https://example.net' })).toBe(403);
    expect(await post({ origin: 'null' })).toBe(403);
    expect(await post({ origin: product.url })).toBe(405);
  });

  test('nobody can name themselves', async () => {
    const headers = { 'x-deploy-audit-viewer': JSON.stringify({ name: 'made-up-name' }) };
    const { status, body } = await send(product.url, '/', { headers });
    expect([status, body.includes('made-up-name')]).toEqual([200, false]);
  });

  test('every page works under the content security policy, and loads nothing from elsewhere @slow', async ({
    page,
  }) => {
    const problems: string[] = [];
    page.on('console', (message) => message.type() === 'error' && problems.push(message.text()));
    page.on('pageerror', (error) => problems.push(error.message));
    page.on('request', (request) => new URL(request.url()).origin === product.url || problems.push(request.url()));
    for (const path of (await demoLinks(product.url)).pages) {
      const live = page.waitForRequest('**/api/v1/stream');
      await page.goto(product.url + path);
      await live;
      if (path === '/timeline') await expect(page.locator('.recharts-surface').first()).toBeVisible();
    }
    expect(problems).toEqual([]);

    await page.evaluate(() =>
      document.body.insertAdjacentHTML('beforeend', '<img src="data:," onerror="document.title = 1">'),
    );
    await expect.poll(() => problems.join()).toContain('Content Security Policy');
    await expect(page).not.toHaveTitle('1');
  });
});
