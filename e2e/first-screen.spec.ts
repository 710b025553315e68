import { expect, type Page, test } from '@playwright/test';
import { KNOWN_FLEETS } from './harness/known-fleets';
import { type Product, sharedProduct, startProduct } from './harness/product';
import { SAMPLE_DUMPS } from './harness/sample-fleet';

const NEEDS_LOOK = ['failed', 'stale', 'running', 'differs', 'never', 'broken', 'degraded']
  .map((tone) => `td[data-tone="${tone}"]`)
  .join(', ');

async function expectAllOnFirstScreen(page: Page, cells: string) {
  const bottoms = await page
    .locator(cells)
    .evaluateAll((all) => all.map((cell) => cell.getBoundingClientRect().bottom));
  expect(bottoms.length).toBeGreaterThan(0);
  expect(Math.max(...bottoms)).toBeLessThanOrEqual(page.viewportSize().height);
}

const FLEETS = [
  { name: 'demo', args: ['--demo'] },
  ...KNOWN_FLEETS.filter(({ name }) => name === 'captured').map(({ name, flags, dumps }) => ({
    name,
    args: [...flags, '--dumps', dumps],
  })),
];

for (const { name, args } of FLEETS) {
  test(`${name}: every cell that needs a look is on the first screen, and none is cut off at 1280 px`, async ({
    page,
  }) => {
    const product = await startProduct(args);
    try {
      await page.goto(product.url);
      await expect(page.getByRole('main')).not.toContainText(/git is still/i);
      await expectAllOnFirstScreen(page, NEEDS_LOOK);
      await page.setViewportSize({ width: 1280, height: 900 });
      const cutOff = await page
        .locator('.cell-note')
        .evaluateAll((notes) =>
          notes.filter((note) => note.scrollWidth > note.clientWidth).map((note) => note.textContent),
        );
      expect(cutOff).toEqual([]);
    } finally {
      await product.stop();
    }
  });
}

test('among 200 clusters the failed rows lead, and only differences leaves out the clusters that match @slow', async ({
  page,
}) => {
  const product = await startProduct(['--demo', '--demo-size', '200']);
  try {
    await page.goto(product.url);
    await expectAllOnFirstScreen(page, 'td[data-tone="failed"]');
    const columnsWith = async (query: string) => {
      const { data } = await (
        await page.request.get(`${product.url}/api/view/matrix?environment=prod&${query}`)
      ).json();
      const { paging, columns } = data.blocks.find(({ name }) => name === 'matrix').data;
      return (paging?.pages ?? 1) * columns.length;
    };
    expect(await columnsWith('differences=1')).toBeLessThan(await columnsWith(''));
  } finally {
    await product.stop();
  }
});

test.describe('on the sample fleet', () => {
  let product: Product;
  test.beforeAll(async () => void (product = await sharedProduct(SAMPLE_DUMPS)));

  test('there are five tabs, and every page of the seven before opens under one', async ({ page }) => {
    const tabs = page.getByRole('navigation', { name: 'Pages' });
    const places = { History: ['/timeline', '/changes'], Promotion: ['/compare', '/rollout'], Insights: ['/insights'] };
    for (const [tab, paths] of Object.entries(places)) {
      for (const path of paths) {
        expect((await page.goto(product.url + path)).status()).toBe(200);
        await expect(tabs.locator('[aria-current]')).toHaveText(tab);
      }
    }
    await expect(tabs.getByRole('link')).toHaveText(['Matrix', /^Failures/, 'History', 'Promotion', 'Insights']);
  });

  test('the Markdown names a baseline that its filter leaves out', async ({ request }) => {
    const markdown = await (await request.get(`${product.url}/api/v1/export/matrix.md?environment=prod`)).text();
    expect(markdown).toContain('matches the baseline, core-staging-aws-uw2.');
  });

  test.describe('on a phone', () => {
    test.use({ hasTouch: true, viewport: { width: 390, height: 844 } });

    test("a tap shows a cell's details, which lead to its run", async ({ page }) => {
      await page.goto(product.url, { waitUntil: 'load' });
      await page.getByRole('button', { name: 'Only differences' }).tap();
      await expect(page).toHaveURL(/differences=1/);
      await page.locator('td[data-tone="failed"] .cell-line').tap();
      await page
        .getByRole('group', { name: /^monitoring on/ })
        .getByRole('link', { name: 'Open run' })
        .first()
        .tap();
      await expect(page).toHaveURL(/\/runs\//);
    });
  });
});
