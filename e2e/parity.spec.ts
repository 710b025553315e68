import { expect, type Page } from '@playwright/test';
import { execFileSync } from 'node:child_process';
import { chmodSync, mkdirSync, rmSync } from 'node:fs';
import { TestRepository } from '@/lib/adapters/git/repository.fixture';
import { axe } from './harness/axe';
import { saveDump } from './harness/dump-text';
import { FROZEN_DEMO, runCli, sharedProduct } from './harness/product';
import { hydrated } from './harness/share-menu';
import { test as base, type Workspace } from './harness/workspace';

const MODULES = ['karpenter', 'keda', ...Array.from({ length: 9 }, (_, n) => `cache-${n}`)];
const CLUSTERS = ['staging-1', 'staging-2', 'staging-3', 'prod-a', 'prod-b'];
const CLUSTERS_FILE = `clusters:\n${CLUSTERS.map((id) => `  ${id}: { modules: [${MODULES}] }\n`).join('')}`;
const karpenterAt = (version: string) => ({
  'modules/karpenter/deploy.sh': `KARPENTER_VERSION="${version}"\n`,
});
const changed = (modules: string[]) =>
  Object.fromEntries(modules.map((name) => [`modules/${name}/values.yaml`, 'new']));

const test = base.extend<{ git: TestRepository }>({
  // eslint-disable-next-line no-empty-pattern -- Playwright reads a fixture's needs from this pattern.
  git: async ({}, provide) => {
    const git = new TestRepository();
    git.commit('Start', { 'clusters.yaml': CLUSTERS_FILE, ...karpenterAt('1.12.0') });
    await provide(git);
    git.remove();
  },
});

/** Each cluster has all its modules at one commit, in the order of `CLUSTERS`. */
function fleet(workspace: Workspace, git: TestRepository, commits: string[], firstBranch = 'main') {
  CLUSTERS.forEach((cluster, n) => {
    const how = { commit: commits[n], branch: n ? 'main' : firstBranch, at: '2026-08-20T10:00:00Z' };
    saveDump(
      workspace.path('dumps'),
      cluster,
      MODULES.map((module) => ({ module, ...how })),
    );
  });
  return ['--clusters', git.clustersFile, '--dumps', workspace.path('dumps'), '--now', '2026-08-21T02:00:00Z'];
}

const verdict = (page: Page) => page.locator('[data-verdict]');
const remark = (page: Page) => page.locator('[data-remark]');
const namedRows = (page: Page) => page.locator('.matrix th[data-named] > a');
const cell = (page: Page, module: string, cluster: string) =>
  page.locator(`tr[data-module="${module}"] td[data-cluster="${cluster}"]`);

test('every module that differs is named or one tap away, the rows agree, and all forms say the same @slow', async ({
  page,
  workspace,
  git,
}) => {
  const differing = MODULES.slice(1);
  const [old, newer] = [git.head(), git.commit('Change ten', changed(differing))];
  const args = fleet(workspace, git, [newer, newer, newer, old, newer]);
  const product = await workspace.serve(args);
  await page.goto(product.url);
  await hydrated(page);
  await expect(namedRows(page)).toHaveText(differing);
  await expect(verdict(page).getByRole('link')).toHaveText(differing.slice(0, 7));
  await verdict(page).getByRole('button', { name: 'and 3 more' }).click();
  await expect(verdict(page).getByRole('link')).toHaveText(differing);
  await expect(verdict(page).getByRole('link', { name: differing[7] })).toBeFocused();
  const { violations } = await axe(page).analyze();
  expect(violations.filter(({ impact }) => impact === 'serious' || impact === 'critical')).toEqual([]);

  const sentence = `Prod differs from staging in ${differing.slice(0, -1).join(', ')} and ${differing.at(-1)}.`;
  await expect(verdict(page)).toHaveText(sentence);
  const markdown = await (await page.request.get(`${product.url}/api/v1/export/matrix.md`)).text();
  expect(markdown.replace(/\[([^\]]+)\]\([^)]+\)/g, '$1')).toContain(sentence);
  expect((await runCli(['status', ...args])).stdout.replace(/\s+/g, ' ')).toContain(sentence);

  await verdict(page).getByRole('link', { name: 'keda' }).click();
  await expect(page.getByRole('heading', { level: 1 })).toContainText('prod-a is behind staging-1');
  await expect(page.getByRole('region', { name: 'keda', exact: true })).toContainText('Change ten');
});

test('where two of three staging clusters run a newer Karpenter, staging is split @slow', async ({
  page,
  workspace,
  git,
}) => {
  const [old, newer] = [git.head(), git.commit('Bump Karpenter', karpenterAt('1.13.0'))];
  const product = await workspace.serve(fleet(workspace, git, [old, newer, newer, old, old]));
  await page.goto(product.url);
  await expect(verdict(page)).toHaveText('Prod matches only part of staging, which is split in karpenter.');
  await expect(namedRows(page)).toHaveText(['karpenter']);
  await page.goto(`${product.url}/versions`);
  await expect(page.getByRole('heading', { level: 1 })).toHaveText(
    'Staging is split on Karpenter, so prod matches only part of it.',
  );
  await expect(verdict(page)).toHaveText('Karpenter is 1.13.0 on two clusters, and 1.12.0 on staging-1.');
});

for (const branch of ['try-karpenter', 'detached', `gh-readonly-queue/main/pr-7-${'a'.repeat(40)}`]) {
  test(`a first staging cluster with an unmerged change from ${branch.slice(0, 17)} is the odd one @slow`, async ({
    page,
    workspace,
    git,
  }) => {
    const merged = git.head();
    git.git('checkout', '-q', '-b', 'trial');
    const tried = git.commit('Try Karpenter', karpenterAt('1.13.0'));
    git.git('checkout', '-q', 'main');
    const product = await workspace.serve(fleet(workspace, git, [tried, merged, merged, merged, merged], branch));
    await page.goto(product.url);
    await expect(verdict(page)).toHaveText(/^Prod matches staging/);
    await expect(remark(page)).toContainText('staging-1 is trying a branch.');
    await expect(page.getByRole('columnheader', { name: /baseline/ })).toContainText('staging-2');
    await expect(page.locator('td[data-tone="differs"]:not([data-cluster="staging-1"])')).toHaveCount(0);
    await expect(cell(page, 'karpenter', 'staging-1')).toHaveAttribute('data-tone', 'differs');

    await page.goto(`${product.url}/versions?module=karpenter`);
    await expect(page.getByRole('heading', { level: 1 })).toHaveText(/^Prod has staging's versions/);
    await expect(page.getByRole('cell', { name: /differs/ })).toHaveText([/^1\.13\.0/]);
    await page.goto(`${product.url}/compare`);
    await expect(page.getByRole('heading', { level: 1 })).toContainText('prod-a matches staging-2');
    await page.goto(`${product.url}/compare?from=prod-a&to=staging-1`);
    await expect(page.getByRole('main')).toContainText('Only on staging-1, which is trying a branch');
    await expect(page.getByRole('main')).not.toContainText('Waiting to be promoted');
  });
}

test('while git answers, what is known stays and nothing false shows @slow', async ({ page, workspace, git }) => {
  const [old, newer] = [git.head(), git.commit('Change keda', changed(['keda']))];
  const [later, latest] = ['one', 'two'].map((text) => git.commit('Explain', { 'docs/a.md': text }));
  // The real git, held back while a file stands, so that the order doesn't depend on the machine's speed.
  const realGit = execFileSync('sh', ['-c', 'command -v git'], { encoding: 'utf8' }).trim();
  const hold = () => workspace.write('hold', '');
  const gate = hold();
  mkdirSync(workspace.path('bin'));
  const script = `#!/bin/sh\nwhile [ -e '${gate}' ]; do sleep 0.1; done\nexec '${realGit}' "$@"\n`;
  chmodSync(workspace.write('bin/git', script), 0o755);
  const env = { PATH: `${workspace.path('bin')}:${process.env.PATH}` };
  const product = await workspace.serve(fleet(workspace, git, [newer, newer, newer, old, later]), env);
  const expectPending = async (cluster: string) => {
    await expect(cell(page, 'cache-0', cluster)).toHaveAttribute('data-tone', 'pending');
    await expect(page.getByRole('main')).not.toContainText('≠');
  };

  await page.goto(`${product.url}/versions`);
  await expect(page.getByRole('heading', { level: 1 })).toHaveText('Reading the versions from the repository…');
  await page.goto(product.url);
  await expect(verdict(page)).toHaveText('No difference so far: git is still comparing 11 modules.');
  await expectPending('prod-a');
  await expect(cell(page, 'cache-0', 'prod-a')).toContainText(old.slice(0, 7));
  await expect(cell(page, 'cache-0', 'staging-2')).toHaveAttribute('data-tone', 'ok');
  rmSync(gate);
  const answer = 'Prod differs from staging in keda, which is one commit behind on prod-a.';
  await expect(verdict(page)).toHaveText(answer);
  await expect(page.getByRole('main')).not.toContainText(/git is still/i);

  hold();
  await page.getByRole('combobox', { name: 'Baseline' }).selectOption('prod-a');
  await expectPending('prod-b');
  await expect(verdict(page)).toHaveText(answer);
  await page.goto(product.url);
  fleet(workspace, git, [newer, newer, newer, old, latest]);
  await expect(cell(page, 'cache-0', 'prod-b')).toContainText(latest.slice(0, 7));
  await expect(verdict(page)).toHaveText(answer);
  await expect(page.getByRole('main')).not.toContainText('≠');
  rmSync(gate);
  await expect(cell(page, 'cache-0', 'prod-b')).toContainText('≈');
});

test.describe('on a phone', () => {
  test.use({ hasTouch: true, viewport: { width: 390, height: 844 } });

  test('the first screen has the answer and its modules, and both tables open on prod @slow', async ({ page }) => {
    const demo = await sharedProduct(FROZEN_DEMO);
    await page.goto(demo.url);
    await expect(page.getByRole('main')).not.toContainText(/git is still/i);
    await expect(verdict(page)).toHaveText(/^Prod differs from staging in /);
    await expect(verdict(page)).toBeInViewport({ ratio: 1 });
    const names = await verdict(page).getByRole('link').allTextContents();
    expect(names.length).toBeGreaterThan(2);
    await expect(namedRows(page)).toHaveText(names);
    for (const path of ['/', '/versions']) {
      await page.goto(demo.url + path);
      await hydrated(page);
      // Scrolling to a cell would move the table sideways too.
      await page.locator('thead').evaluate((head) => window.scrollBy(0, head.getBoundingClientRect().top - 200));
      await expect(page.locator('th[data-group="prod"]').first()).toBeInViewport({ ratio: 0.95 });
    }
  });
});

test('the wall of 60 clusters can be read, since it leaves out the rows with no problem @slow', async ({
  page,
  workspace,
}) => {
  const product = await workspace.serve([...FROZEN_DEMO, '--demo-size', '60']);
  await page.setViewportSize({ width: 1920, height: 1080 });
  for (const query of ['wall=1', 'wall=1&environment=prod']) {
    await page.goto(`${product.url}/?${query}`);
    await expect(page.getByRole('link', { name: 'Leave the wall screen' })).toBeInViewport();
    await expect(page.getByRole('main')).toContainText(/No problem seen in \d+ other modules\./);
    await expect(page.locator('td[data-tone="failed"]').first()).toBeInViewport();
    const scale = () => page.evaluate(() => Number(document.body.style.getPropertyValue('--wall-scale')));
    await expect.poll(scale, query).toBeGreaterThan(1.1);
  }
});

test('a link to a moment before the demo was started keeps the card of the cluster that it had lost @slow', async ({
  page,
}) => {
  const demo = await sharedProduct(FROZEN_DEMO);
  const card = page.getByRole('heading', { name: "ci-prod-euw1 can't be read", includeHidden: true });
  for (const [at, cards] of [
    ['2026-08-21T23:00:00Z', 1],
    ['2026-08-21T22:00:00Z', 1],
    ['2026-08-19T22:00:00Z', 0],
  ] as const) {
    await page.goto(`${demo.url}/?at=${at}`);
    await expect(card, at).toHaveCount(cards);
  }
});
