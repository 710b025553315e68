import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { type Page, expect, test } from '@playwright/test';
import { helmRevision, lastExit, pod, waiting, workload } from '@/lib/adapters/demo/kube-objects';
import type { ApiServer } from './harness/api-server';
import { AUDIT_LABELS } from './harness/audit-writer';
import { axe } from './harness/axe';
import { type Clusters, hasKubernetes, startClusters } from './harness/clusters';
import { FROZEN_DEMO, type Product, sharedProduct, startProduct } from './harness/product';
import { create, createNamespaces, grantRole, minutesAgo, removeAll } from './harness/workloads';

const card = (page: Page, name: string) => page.getByRole('region', { name });
const notes = (page: Page) => page.getByRole('list', { name: 'Notes' });
const get = async ({ url }: Product, path: string) => (await fetch(url + path)).json();

async function expectAccessible(page: Page) {
  const { violations } = await axe(page).analyze();
  expect(violations.filter(({ impact }) => impact === 'serious' || impact === 'critical')).toEqual([]);
}

test("the demo's open failure has its cause in the HTML, and commands that copy", async ({ page, context }) => {
  const demo = await sharedProduct(FROZEN_DEMO);
  const { runId } = (await get(demo, '/api/v1/fleet')).failures.find(({ step }) => step === 'monitoring');
  const url = `${demo.url}/runs/${encodeURIComponent(runId)}`;
  expect(await (await fetch(url)).text()).toMatch(/<strong[^>]*>[^<]*none has both/);
  await context.grantPermissions(['clipboard-read', 'clipboard-write']);
  await page.goto(url);
  await page.getByText('Next commands').click();
  await expect(async () => {
    await page.getByLabel('Bypass the proxy').setChecked(false);
    await page.getByLabel('Bypass the proxy').check();
    await card(page, 'Next commands').getByRole('button').first().click();
    expect(await page.evaluate(() => navigator.clipboard.readText())).toMatch(
      /^NO_PROXY=.* kubectl --context \S+ -n monitoring describe pod /,
    );
  }).toPass();
  await page.reload();
  await expect(page.getByLabel('Bypass the proxy')).toBeChecked();
  await expectAccessible(page);

  await page.goto(`${demo.url}/clusters/ci-prod-usw2/health/arc-runners`);
  await expect(card(page, 'In the cluster now')).toContainText('44 listener pods were killed');
  expect((await get(demo, '/api/v1/diagnosis?cluster=ci-prod-use2&module=base')).commands.at(-1)).toMatch(/^tofu /);
});

test('a cluster that is read from a dump says so, and still gets pinned commands', async ({ page }) => {
  const dir = test.info().outputPath();
  const data = { module: 'keda', cluster: 'far', status: 'failed', timestamp: '2026-08-21T21:00:00Z', duration: '305' };
  const metadata = { name: 'osdc-deploy-module-finish-keda', namespace: 'osdc-system', labels: AUDIT_LABELS };
  const record = {
    apiVersion: 'v1',
    kind: 'ConfigMap',
    metadata,
    data: { ...data, commit: 'abc1234', branch: 'main', user: 'runner' },
  };
  writeFileSync(join(dir, 'far.json'), JSON.stringify(record));
  const product = await startProduct(['--dumps', dir]);
  try {
    const [{ runId }] = (await get(product, '/api/v1/fleet')).failures;
    await page.goto(`${product.url}/runs/${encodeURIComponent(runId)}`);
    await expect(notes(page)).toContainText('far is read from a dump');
    await expect(card(page, 'What next')).toContainText('leave no trace');
    await expect(card(page, 'Next commands')).toContainText('kubectl --context far -n osdc-system get configmaps');
  } finally {
    await product.stop();
  }
});

test.describe('on a real API server', () => {
  test.skip(!hasKubernetes(), 'needs kube-apiserver and etcd');
  test.describe.configure({ mode: 'serial' });
  let clusters: Clusters;
  let server: ApiServer;
  let product: Product;
  let args: string[];

  const crashing = (namespace: string) =>
    pod(namespace, 'app-5d-a', {
      ...{ startedAt: minutesAgo(9), owner: 'ReplicaSet/app-5d' },
      status: { ...waiting('CrashLoopBackOff'), ...lastExit('Error', 1, minutesAgo(1), 5) },
    });
  const podLists = (namespace: string) =>
    server
      .auditLog()
      .filter(
        ({ stage, user, requestURI }) =>
          stage === 'ResponseComplete' && user.username === 'reader' && requestURI.includes(`/${namespace}/pods`),
      ).length;

  async function fail(name: string, minutes = 0): Promise<string> {
    await server.record({ name, status: 'failed', at: new Date(minutesAgo(minutes) * 1000), duration: 300 });
    const failure = async () => (await get(product, '/api/v1/fleet')).failures.find(({ step }) => step === name);
    await expect.poll(failure).toBeDefined();
    return `/runs/${encodeURIComponent((await failure()).runId)}`;
  }

  test.beforeAll(async () => {
    clusters = await startClusters(['prod']);
    [server] = clusters.servers;
    const file = join(clusters.dir, 'clusters.yaml');
    const modules = '[karpenter, keda, buildkit, monitoring, logging]';
    writeFileSync(
      file,
      `dashboard: { liveState: false, diagnosis: { helm: true } }\nclusters:\n  prod: { modules: ${modules} }\n`,
    );
    args = ['--clusters', file, '--kubeconfig', clusters.kubeconfig, '--data', join(clusters.dir, 'data')];
    await createNamespaces(server);
    product = await startProduct(args);
  });
  test.afterAll(async () => {
    await product?.stop();
    await clusters?.stop();
  });

  test('a role that can only read the audit log gets the permissions that it lacks, and commands', async ({ page }) => {
    await page.goto(product.url + (await fail('karpenter')));
    const now = card(page, 'In the cluster now');
    await expect(now).toContainText("The workloads of karpenter couldn't be checked.");
    await expect(now).toContainText(/It takes the permission "list" on pods, events, .* secrets in karpenter/);
    await expect(card(page, 'What next')).toContainText('tofu and tooling failures leave no trace');
    await expect(card(page, 'Next commands')).toContainText('kubectl --context prod -n karpenter get');
    await expectAccessible(page);
  });

  test('a 403 on Secrets alone is not checked, and never healthy', async () => {
    await grantRole(server, 'diagnosis');
    await create(server, [workload('Deployment', 'monitoring', 'alloy', { desired: 1 })]);
    expect(await get(product, '/api/v1/diagnosis?cluster=prod&module=monitoring')).toMatchObject({
      verdict: 'unknown',
      causes: [],
      notChecked: [expect.stringContaining('"list" on secrets in monitoring')],
    });
    await grantRole(server, 'helm');
  });

  test('fifty people who ask at once cause one look', async () => {
    const answers = await Promise.all(
      Array.from({ length: 50 }, () => get(product, '/api/v1/diagnosis?cluster=prod&module=buildkit')),
    );
    expect(new Set(answers.map(({ takenAt }) => takenAt)).size).toBe(1);
    await expect.poll(() => podLists('buildkit')).toBe(1);
  });

  test('a new failure is diagnosed unasked, and its run shows that after a fix, a new id and a restart', async ({
    page,
  }) => {
    const broken = [crashing('keda'), helmRevision('keda', 'keda', 2, 'failed', minutesAgo(1))];
    await create(server, broken);
    const path = await fail('keda', 1);
    await expect.poll(async () => (await fetch(product.url + path)).text()).toContain('1 pod of app keeps crashing.');
    expect(podLists('keda')).toBe(1);

    await removeAll(server, broken);
    await create(server, [workload('Deployment', 'keda', 'app', { desired: 1 })]);
    await server.record({ name: 'deploy', status: 'failed', at: new Date(minutesAgo(0.5) * 1000), duration: 500 });
    await product.stop();
    product = await startProduct(args);
    expect(await get(product, `/api/v1${path}`)).toMatchObject({ kind: 'deploy' });
    await page.goto(product.url + path);
    await expect(card(page, 'Why it failed')).toContainText(/after the failure.*1 pod of app keeps crashing/);
    await expect(async () => {
      await page
        .getByRole('button', { name: 'Look at the cluster now' })
        .click({ timeout: 1000 })
        .catch(() => {});
      await expect(card(page, 'In the cluster now')).toContainText('shows nothing wrong', { timeout: 3000 });
    }).toPass();
    await expect(card(page, 'Why it failed')).toContainText('keeps crashing');
  });

  test("an old failure never passes off today's state as its cause", async ({ page }) => {
    await create(server, [crashing('logging')]);
    const path = await fail('logging', 300);
    await page.goto(product.url + path);
    await expect(card(page, 'In the cluster now')).toContainText(/need not be the cause.*keeps crashing/);
    await expect(card(page, 'Why it failed')).toHaveCount(0);

    await server.record({ name: 'logging', status: 'completed', duration: 30 });
    await expect(notes(page)).toContainText('logging has been deployed there since');
    await expect(page.getByText('keeps crashing')).toHaveCount(0);

    await page.getByRole('link', { name: 'Is logging healthy now?' }).click();
    await expect(page.getByRole('heading', { level: 1 })).toHaveText("logging completed, but it isn't healthy.");
    await expectAccessible(page);
  });

  test('bad questions are refused by name, and all that was asked of the cluster was to read', async () => {
    const status = async (query: string) => (await fetch(`${product.url}/api/v1/diagnosis?${query}`)).status;
    expect(await Promise.all(['cluster=prod', 'cluster=no&module=keda', 'cluster=prod&module=no'].map(status))).toEqual(
      [400, 404, 404],
    );
    const asked = server
      .auditLog()
      .filter(({ user, objectRef }) => user.username === 'reader' && objectRef?.resource !== 'configmaps');
    expect(new Set(asked.map(({ verb }) => verb))).toEqual(new Set(['list']));
  });

  test('a cluster that is down is unknown, and the page still has its commands', async ({ page }) => {
    await server.kill();
    await page.goto(`${product.url}/clusters/prod/health/monitoring`);
    await expect(page.getByRole('heading', { level: 1 })).toHaveText(
      "The workloads of monitoring couldn't be checked.",
    );
    await expect(card(page, 'Next commands')).toContainText('kubectl --context prod -n monitoring');
  });
});
