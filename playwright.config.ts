import { readdirSync, readFileSync } from 'node:fs';
import { availableParallelism } from 'node:os';
import { defineConfig } from '@playwright/test';
import { findChromium, findFirefox } from './e2e/harness/tools';

// Before the tests are isolated, since installing it may need the machine's proxy. Workers inherit the answer.
const chromium = (process.env.CHROMIUM_PATH ??= findChromium() ?? '');
process.env.FIREFOX_PATH ??= findFirefox() ?? '';
// So may npm, in the tests of the package.
process.env.npm_config_https_proxy ??= process.env.HTTPS_PROXY ?? process.env.https_proxy ?? '';
await import('./e2e/harness/isolate');

const specs = new URL('e2e/', import.meta.url);
const needsBrowser = (file: string) =>
  file.endsWith('.spec.ts') && /\bpage\.goto\(/.test(readFileSync(new URL(file, specs), 'utf8'));

// Only outside CI, and after a loud note.
const leftOut = chromium ? [] : readdirSync(specs).filter(needsBrowser);

const UNWANTED_FEATURES = [
  // Chromium renders its address bar's popups for each test's new window, which costs more than the page under test.
  ...['WebUIOmniboxPopup', 'WebUIOmniboxAimPopup', 'WebUIOmniboxFullPopup', 'PreloadTopChromeWebUI'],
  ...['InitialWebUI', 'WebUIReloadButton', 'SpareRendererForSitePerProcess'],
  // This list replaces Playwright's own, so it repeats those that bear on our tests.
  ...['AvoidUnnecessaryBeforeUnloadCheckSync', 'AvoidCorsURLLoaderRestartOnRedirect', 'DestroyProfileOnBrowserClose'],
  ...['HttpsUpgrades', 'HttpsFirstBalancedModeAutoEnable', 'PaintHolding', 'SuppressFullscreenFromUnfocusedView'],
  ...['AimEnabled', 'LensOverlay', 'MediaRouter', 'NetworkTimeServiceQuerying', 'OptimizationHints'],
  ...['PreconnectToSearch', 'ThirdPartyStoragePartitioning'],
];

// A worker with its browser and servers takes about a gigabyte.
const cores = Math.min(availableParallelism(), 4);

export default defineConfig({
  testDir: 'e2e',
  testMatch: '**/*.spec.ts',
  testIgnore: leftOut,
  metadata: { leftOut },
  // The slow tests go first, so that none is left running alone at the end. Most of their time is waiting.
  projects: [
    { name: 'slow', grep: /@slow/, workers: cores + 1 },
    { name: 'quick', grepInvert: /@slow/, workers: cores },
  ],
  workers: cores + 2,
  timeout: 180_000,
  expect: { timeout: 30_000 },
  forbidOnly: true,
  reporter: 'list',
  use: {
    viewport: { width: 1440, height: 900 },
    actionTimeout: 30_000,
    screenshot: 'only-on-failure',
    launchOptions: {
      executablePath: chromium,
      args: [
        `--disable-features=${UNWANTED_FEATURES.join()}`,
        // The browser talks to loopback alone.
        '--disable-background-networking',
        '--disable-component-update',
        '--disable-sync',
        '--disable-quic',
        '--disable-gpu',
        '--no-proxy-server',
        '--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE localhost, EXCLUDE 127.0.0.1',
      ],
    },
  },
});
