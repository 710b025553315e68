import { expect } from '@playwright/test';
import { writeDeployEvent } from './harness/audit-writer';
import { hasKubernetes, startClusters } from './harness/clusters';
import { saveDump } from './harness/dump-text';
import { test } from './harness/workspace';

const modules = ['arc', ...Array.from({ length: 30 }, (_, n) => `filler-${n}`), 'monitoring'];

test('an open matrix follows a deploy from start to failure, in place, and leads to its run', async ({
  page,
  workspace,
}) => {
  test.skip(!hasKubernetes(), 'It needs kube-apiserver and etcd.');
  const clusters = await startClusters(['prod']);
  try {
    const [server] = clusters.servers;
    const ago = (seconds: number) => new Date(now - seconds * 1000);
    const now = Date.now();
    const good = { name: 'monitoring', commit: '1111111' };
    await writeDeployEvent(server, { ...good, status: 'started', at: ago(7200) });
    await writeDeployEvent(server, { ...good, status: 'completed', at: ago(7020), duration: 180 });
    const file = workspace.write('clusters.yaml', JSON.stringify({ clusters: { prod: { modules } } }));
    const { url } = await workspace.serve(['--clusters', file, '--kubeconfig', clusters.kubeconfig]);

    await page.goto(url);
    const heading = page.getByRole('heading', { level: 1 });
    const cell = page.locator('tr[data-module=monitoring] td[data-cluster=prod]');
    await expect(heading).toHaveText('Nothing needs attention, by the audit log alone.');
    await cell.scrollIntoViewIfNeeded();
    // A reload, or a table that was made anew, would lose this mark.
    await cell.evaluate((element) => Object.assign(element, { marked: true }));

    const bad = { name: 'monitoring', commit: '2222222', user: 'dev-a' };
    await writeDeployEvent(server, { ...bad, status: 'started', at: ago(90) });
    await expect(cell).toHaveText(/2222222\s*running\s*last good 1111111/);
    await expect(page.getByText(/monitoring: 1m\d+s of a usual 3m/)).toBeAttached();

    await writeDeployEvent(server, { ...bad, status: 'failed', at: ago(0), duration: 90 });
    await expect(cell).toHaveText(/2222222\s*failed\s*last good 1111111/);
    await expect(heading).toHaveText('A deploy failed in prod.');
    await expect(page.getByRole('link', { name: 'Failures 1 open' })).toBeAttached();
    expect(await cell.evaluate((element) => 'marked' in element)).toBe(true);
    await expect(cell).toBeInViewport();

    await cell.getByRole('link').click();
    await expect(heading).toHaveText('monitoring failed on prod.');
    await expect(page.getByText('deployed by dev-a')).toContainText('after 1m30s (it usually takes 3m)');
    await expect(page.getByRole('region', { name: 'What runs there' })).toContainText(/still open.*Last good1111111/);
    await page.getByRole('heading', { name: 'Next commands' }).click();
    await expect(page.locator('code', { hasText: 'kubectl --context prod' }).first()).toBeVisible();

    await writeDeployEvent(server, { ...bad, status: 'completed', at: ago(-40), duration: 1 });
    await expect(page.getByRole('region', { name: 'What runs there' })).toContainText('It was fixed');
  } finally {
    await clusters.stop();
  }
});

test('the page says when it has lost the server, and catches up when it is back', async ({ page, workspace }) => {
  const deploy = { module: 'arc', commit: '1111111', at: '2026-01-01T00:00:00Z' };
  const args = ['--dumps', saveDump(workspace.path('dumps'), 'prod', [deploy])];
  const product = await workspace.serve(args);
  await page.goto(product.url);
  const cell = page.locator('tr[data-module=arc] td');
  const notice = page.getByRole('alert').filter({ hasText: 'Lost the server' });

  saveDump(workspace.path('dumps'), 'prod', [deploy, { ...deploy, commit: '2222222', at: '2026-01-02T00:00:00Z' }]);
  await expect(cell).toContainText('2222222');
  await expect(notice).toBeHidden();

  await product.kill();
  await expect(notice).toContainText(/This page was last updated at \d{4}-\d\d-\d\d [\d:]+ UTC/);

  saveDump(workspace.path('dumps'), 'prod', [{ ...deploy, commit: '3333333', at: '2026-01-03T00:00:00Z' }]);
  await workspace.serve([...args, '--port', new URL(product.url).port]);
  await expect(cell).toContainText('3333333');
  await expect(notice).toBeHidden();
});

test('recorded text stays text, and a broken dump hides no other cluster', async ({ page, workspace }) => {
  const hostile = '<img src=x onerror=alert(1)>';
  const deploy = { module: 'a/b %c', commit: hostile, user: hostile, branch: hostile, at: '2026-01-01T00:00:00Z' };
  const dumps = saveDump(workspace.path('dumps'), 'prod', [{ ...deploy, status: 'failed' }]);
  workspace.write('dumps/staging.json', '{"apiVersion": "v1", "items": [{');
  const { url } = await workspace.serve(['--dumps', dumps]);

  await page.goto(url);
  await expect(page.getByRole('heading', { level: 1 })).toHaveText(
    "A deploy failed in prod. One cluster can't be read.",
  );
  await expect(page.getByRole('list', { name: 'Needs attention' })).toContainText('cut off');
  await page.getByRole('link', { name: 'Open run' }).click();
  await expect(page.getByText(`deployed by ${hostile}`)).toBeVisible();
  await expect(page.locator('img')).toHaveCount(0);
  await page.getByRole('heading', { name: 'Steps' }).click();
  await page.getByRole('region', { name: 'Steps' }).getByRole('link', { name: 'a/b %c' }).click();
  await expect(page).toHaveURL(/\/modules\//);
  await expect(page.getByRole('heading', { level: 1 })).toHaveText('a/b %c failed on prod.');
  await expect(page.locator('img')).toHaveCount(0);
});

for (const [reducedMotion, slides] of [
  ['no-preference', true],
  ['reduce', false],
] as const) {
  test(`a row that comes to need a look ${slides ? 'slides' : 'is put'} above the rest, with motion set to ${reducedMotion}`, async ({
    page,
    workspace,
  }) => {
    const deploys = ['arc', 'keda'].map((module) => ({ module, commit: '1111111', at: '2026-01-01T00:00:00Z' }));
    const { url } = await workspace.serve(['--dumps', saveDump(workspace.path('dumps'), 'prod', deploys)]);
    await page.emulateMedia({ reducedMotion });
    const streaming = page.waitForResponse('**/api/v1/stream');
    await page.goto(url);
    await streaming;
    const names = page.locator('.matrix tbody th');
    await expect(names).toHaveText(['base', 'arc', 'keda']);
    // Where the rows are drawn at the instant that they change places.
    await page.locator('.matrix tbody').evaluate((body: HTMLTableSectionElement) => {
      new MutationObserver(() => {
        const [, keda, arc] = [...body.rows].map((row) => row.getBoundingClientRect().top);
        body.dataset.fromOldPlace ??= String(keda > arc);
      }).observe(body, { childList: true });
    });

    const failure = { module: 'keda', commit: '2222222', at: '2026-01-02T00:00:00Z', status: 'failed' };
    saveDump(workspace.path('dumps'), 'prod', [...deploys, failure]);
    await expect(names).toHaveText(['base', 'keda', 'arc']);
    await expect(page.locator('.matrix tbody')).toHaveAttribute('data-from-old-place', String(slides));
    const topOf = async (n: number) => (await names.nth(n).boundingBox()).y;
    await expect.poll(async () => (await topOf(1)) < (await topOf(2))).toBe(true);
  });
}
