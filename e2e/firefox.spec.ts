import { expect, test } from '@playwright/test';
import puppeteer, { type Browser, type Page } from 'puppeteer-core';
import { saveDump } from './harness/dump-text';
import { type Product, startProduct } from './harness/product';
import { SAMPLE_DUMPS } from './harness/sample-fleet';

const executablePath = process.env.FIREFOX_PATH;
test.skip(!executablePath, 'Firefox was not found');

// Loopback goes round a proxy, and whatever else Firefox asks for ends at a closed port.
const LOOPBACK_ONLY = {
  'network.proxy.type': 1,
  'network.proxy.socks': '127.0.0.1',
  'network.proxy.socks_port': 1,
  'network.proxy.socks_remote_dns': true,
  'network.proxy.failover_direct': false,
};

let browser: Browser;
let product: Product;
let tab: Page;
const errors: string[] = [];

test.beforeAll(async () => {
  product = await startProduct(SAMPLE_DUMPS);
  browser = await puppeteer.launch({
    browser: 'firefox',
    executablePath,
    extraPrefsFirefox: LOOPBACK_ONLY,
    timeout: 120_000,
  });
  tab = await browser.newPage();
  tab.setDefaultTimeout(60_000);
  tab.on('pageerror', (error: Error) => errors.push(error.message));
  await tab.setViewport({ width: 1440, height: 900 });
});
test.afterEach(() => expect(errors.splice(0)).toEqual([]));
test.afterAll(async () => {
  await browser?.close();
  await product?.stop();
});

const textOf = (selector: string) => () => tab.$eval(selector, (element) => element.textContent).catch(() => '');
const click = (selector: string) => tab.locator(selector).click();

async function open(url: string) {
  await tab.goto(url);
  // React marks the nodes that it has taken over.
  await tab.waitForFunction(() =>
    Object.keys(document.querySelector('h1') ?? {}).some((key) => key.startsWith('__react')),
  );
}

test('from the matrix to a failed run, and through the tabs @slow', async () => {
  await open(product.url);
  expect(await textOf('h1')()).toContain('A deploy failed in prod.');
  expect(await tab.evaluate(() => document.documentElement.scrollWidth - innerWidth)).toBeLessThanOrEqual(0);
  await click('td[data-tone="failed"] .cell-line');
  await expect.poll(textOf('h1')).toContain('monitoring failed');
  for (const path of ['/failures', '/timeline', '/promotion', '/insights']) {
    const before = await textOf('h1')();
    await click(`nav[aria-label="Pages"] a[href="${path}"]`);
    await expect.poll(() => new URL(tab.url()).pathname).toBe(path);
    await expect.poll(textOf('h1')).not.toBe(before);
  }
});

test('a filter, a pasted time and a search hold together @slow', async () => {
  await open(product.url);
  await tab.select('select[aria-label="Environment"]', 'prod');
  await expect.poll(() => tab.url()).toContain('environment=prod');
  await tab.type('[aria-label="Time"] input', 'Mar 12, 2026 at 9:30 AM PDT');
  await tab.keyboard.press('Enter');
  await expect.poll(textOf('body')).toContain('The past: as it stood at 2026-03-12 16:30:00 UTC.');
  expect(tab.url()).toContain('environment=prod');
  await click('h1');
  await tab.keyboard.press('/');
  await tab.locator('[cmdk-input]').fill('keda');
  await expect.poll(textOf('[cmdk-item][aria-selected="true"]')).toContain('keda');
  await tab.keyboard.press('Enter');
  await expect.poll(() => decodeURIComponent(tab.url())).toContain('/modules/keda?at=2026-03-12T16:30:00Z');
});

test('an open page shows a new failure by itself @slow', async () => {
  const good = { module: 'arc', commit: 'aaa1111', at: '2026-01-01T00:00:00Z' };
  const dumps = saveDump(test.info().outputPath('dumps'), 'prod', [good]);
  const watching = await startProduct(['--dumps', dumps]);
  try {
    await open(watching.url);
    expect(await textOf('h1')()).toContain('Nothing needs attention');
    saveDump(dumps, 'prod', [good, { ...good, commit: 'bbb2222', at: '2026-01-02T00:00:00Z', status: 'failed' }]);
    await expect.poll(textOf('h1')).toContain('A deploy failed');
  } finally {
    await tab.goto('about:blank');
    await watching.stop();
  }
});
