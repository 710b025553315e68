import { expect, type Page } from '@playwright/test';
import { execFileSync } from 'node:child_process';
import { chmodSync, mkdirSync, writeFileSync } from 'node:fs';
import { clustersYaml, TestRepository } from '@/lib/adapters/git/repository.fixture';
import { axe } from './harness/axe';
import { saveDump } from './harness/dump-text';
import { runCli } from './harness/product';
import { getJson, test as base, type Workspace } from './harness/workspace';

const test = base.extend<{ git: TestRepository }>({
  // eslint-disable-next-line no-empty-pattern -- Playwright reads a fixture's needs from this pattern.
  git: async ({}, provide) => {
    const git = new TestRepository();
    git.commit('Start', { 'clusters.yaml': clustersYaml(), 'modules/keda/values.yaml': 'one' });
    await provide(git);
    git.remove();
  },
});

const heading = (page: Page) => page.getByRole('heading', { level: 1 });
const card = (page: Page, name: string) => page.getByRole('region', { name, exact: true });

/** Staging at one commit and both prod clusters at another, for keda and buildkit. */
function sources(workspace: Workspace, git: TestRepository, staging: string, prod: string) {
  const at = (commit: string) => [
    { module: 'keda', commit, at: '2026-08-20T10:00:00Z' },
    { module: 'buildkit', commit, at: '2026-08-20T11:00:00Z' },
  ];
  const dumps = saveDump(workspace.path('dumps'), 'staging', at(staging));
  for (const cluster of ['prod-a', 'prod-b']) saveDump(dumps, cluster, at(prod));
  return ['--clusters', git.clustersFile, '--dumps', dumps, '--now', '2026-08-21T02:00:00Z'];
}

test('a fetch turns unknown into behind, and the cell leads to the commits and to where they run', async ({
  page,
  workspace,
  git,
}) => {
  const old = git.head();
  const clone = git.clone();
  git.gitIn(clone, ['remote', 'add', 'upstream', 'git@forge.example:org/infra.git']);
  git.commit('Fix <b>keda</b> (#812)', { 'modules/keda/values.yaml': 'two' });
  const newest = git.commit('Explain buildkit (#813)', { 'modules/buildkit/README.md': 'x' });
  const args = [...sources(workspace, git, newest, old), '--repo', clone];
  const product = await workspace.serve(args);

  await page.goto(`${product.url}/compare?from=prod-a&to=${newest}`);
  await expect(heading(page)).toHaveText(`We can't compare with ${newest.slice(0, 7)}.`);
  await page.goto(`${product.url}/compare?from=prod-a&to=staging`);
  await expect(card(page, 'keda')).toContainText(`The clone doesn't hold commit ${newest}`);
  git.gitIn(clone, ['fetch', '-q', 'origin']);
  await expect(heading(page)).toHaveText('prod-a is behind staging in one module.');
  await expect(page.getByRole('row', { name: /buildkit/ })).toContainText('another commit, same module');

  await page.goto(product.url);
  await page
    .getByRole('link', { name: /1 behind/ })
    .and(page.locator('[href^="/compare"]'))
    .first()
    .click();
  await expect(card(page, 'keda')).toContainText('Waiting to be promoted, for 20d');
  const subject = card(page, 'keda').getByRole('link', { name: 'Fix <b>keda</b> (#812)' });
  await expect(subject).toHaveAttribute('href', 'https://forge.example/org/infra/pull/812');

  await page.getByLabel('Is my fix everywhere?').fill('#812');
  await page.keyboard.press('Enter');
  await expect(heading(page)).toHaveText('#812 is on one of the three clusters that it concerns.');
  await expect(page.getByRole('row', { name: /^staging/ })).toContainText('has it since 08-20 10:01 UTC');
  await expect(page.getByRole('row', { name: /^prod-a/ })).toContainText('lacks it');

  const json = await runCli(['compare', 'prod-a', 'staging', '--json', ...args]);
  expect(JSON.parse(json.stdout)).toEqual(await getJson(product, 'compare?from=prod-a&to=staging'));
  const text = await runCli(['compare', 'prod-a', 'staging', ...args]);
  expect(text.stdout).toMatch(/keda · 1 behind.*\nWaiting to be promoted, for 20d\w*\n {2}\w{7} Fix <b>keda/);
  expect(await runCli(['compare', 'prod-c', 'staging', ...args])).toMatchObject({
    code: 2,
    stdout: '',
    stderr: expect.stringContaining('There is no cluster named prod-c'),
  });
});

test('on a repository of 50,000 commits the matrix arrives first, and drift fills in @slow', async ({
  page,
  workspace,
  git,
}) => {
  const old = git.head();
  const newest = git.addMany(50_000, (index) => (index % 10_000 ? '../elsewhere.txt' : 'modules/keda/values.yaml'));
  // The real git, held back until the test lets it go, so that the order doesn't depend on the machine's speed.
  const realGit = execFileSync('sh', ['-c', 'command -v git'], { encoding: 'utf8' }).trim();
  const gate = workspace.path('go');
  mkdirSync(workspace.path('bin'));
  const held = `until [ -e '${gate}' ] || [ ! -e "$0" ]; do sleep 0.1; done`;
  chmodSync(workspace.write('bin/git', `#!/bin/sh\n${held}\nexec '${realGit}' "$@"\n`), 0o755);
  const env = { PATH: `${workspace.path('bin')}:${process.env.PATH}` };
  const product = await workspace.serve(sources(workspace, git, newest, old), env);

  for (const path of ['/compare', '/rollout', `/commits/${newest}`, '/']) {
    expect((await page.goto(product.url + path)).status()).toBe(200);
  }
  const [keda, buildkit] = [/keda/, /buildkit/].map((name) => page.getByRole('row', { name }));
  await expect(keda).toContainText(old.slice(0, 7));
  await expect(keda).not.toContainText('behind');

  writeFileSync(gate, '');
  await expect(keda).toContainText('5 behind', { timeout: 120_000 });
  await expect(buildkit).toContainText('≈');
});

test('the demo shows it all with no git, and every page is accessible @slow', async ({ page, workspace }) => {
  const noGit = { PATH: workspace.path('nothing') };
  const product = await workspace.serve(['--demo', '--now', '2026-08-21T23:00:00Z'], noGit);
  const drifts = async () => (await getJson(product, 'fleet')).cells.map(({ drift }) => drift);
  await expect.poll(drifts).toEqual(expect.arrayContaining(['same', 'equivalent', 'behind', 'ahead', 'unknown']));
  const expectAccessible = async () => {
    const { violations } = await axe(page).analyze();
    expect(violations.filter(({ impact }) => impact === 'serious' || impact === 'critical')).toEqual([]);
  };

  for (const colorScheme of ['light', 'dark'] as const) {
    await page.emulateMedia({ colorScheme });
    await page.goto(`${product.url}/compare`);
    const waiting = page.getByRole('region').filter({ hasText: 'Waiting to be promoted' }).first();
    await expect(waiting).toBeVisible();
    await expectAccessible();
    await waiting.getByRole('listitem').first().getByRole('link').click();
    await expect(card(page, 'Which clusters have its change')).toContainText('lacks it');
    await expectAccessible();

    await page.goto(`${product.url}/rollout`);
    for (const word of ['done', 'running', 'failed', 'not yet'])
      await expect(page.getByRole('table')).toContainText(word);
    await expectAccessible();

    await page.goto(`${product.url}/insights`);
    await expect(page.locator('.recharts-wrapper')).toHaveCount(5);
    await card(page, 'Deploy failure rate').getByText('Table view').click();
    await expectAccessible();
  }

  const { deploys } = await getJson(product, 'insights?environment=prod');
  const week = deploys.weeks.find(({ failed }) => failed > 0);
  const link = card(page, 'Deploy failure rate').getByRole('link', { name: week.week.slice(5, 10) });
  const { runs } = await getJson(product, `runs?${(await link.getAttribute('href')).split('?')[1]}`);
  expect(runs).toHaveLength(week.failed);

  await card(page, 'Duration per module').locator('.recharts-bar-rectangle').first().click();
  const [slowest] = (await getJson(product, 'insights?environment=prod')).durations;
  await expect(page).toHaveURL(new RegExp(`/timeline\\?.*module=${slowest.module}&`));
});
