import { expect, test } from '@playwright/test';
import { mkdirSync, mkdtempSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import type { ApiServer } from './harness/api-server';
import { type Clusters, hasKubernetes, startClusters } from './harness/clusters';
import { startFaultProxy } from './harness/fault-proxy';
import { type Context, writeKubeconfig } from './harness/kubeconfig';
import { type Product, runCli, startProduct } from './harness/product';

const PATIENTLY = { timeout: 120_000 };
let clusters: Clusters, server: ApiServer, product: Product | undefined;

test.skip(!hasKubernetes(), 'needs kube-apiserver and etcd');
test.describe.configure({ timeout: 300_000 });

test.beforeAll(async () => {
  clusters = await startClusters(['ci-prod']);
  [server] = clusters.servers;
});
test.afterAll(() => clusters?.stop());
test.beforeEach(async () => {
  await server.clearRecords();
  await server.record({ name: 'arc', status: 'completed', commit: 'aaaa111', at: new Date(Date.now() - 600_000) });
});
test.afterEach(async () => {
  await product?.stop();
  product = undefined;
});

const clustersFile = (ids: string[]) => `clusters:\n${ids.map((id) => `  ${id}: { modules: [arc] }\n`).join('')}`;
const named = (name: string, context: Context) => ({ ...context, name });

function sources(ids: string[], contexts: Context[]) {
  const dir = mkdtempSync(join(clusters.dir, 'files-'));
  const [file, kubeconfig] = [join(dir, 'clusters.yaml'), writeKubeconfig(join(dir, 'kubeconfig'), contexts)];
  writeFileSync(file, clustersFile(ids));
  return { dir, file, kubeconfig, flags: ['--clusters', file, '--kubeconfig', kubeconfig] };
}

const fleet = async () => (await fetch(`${product.url}/api/v1/fleet`)).json();
const access = async () => Object.fromEntries((await fleet()).clusters.map(({ id, access }) => [id, access]));
const goodCommit = async (id = 'ci-prod') =>
  (await fleet()).cells.find(({ cluster, module }) => cluster === id && module === 'arc').good?.commit;

test('a killed server is dated on the open page, and is right again after its restart @slow', async ({
  page,
  context,
}) => {
  product = await startProduct(sources(['ci-prod'], [server.context()]).flags);
  await page.goto(product.url);
  const column = page.getByRole('columnheader', { name: /ci-prod/ });
  await expect(column).toContainText('live');

  await server.kill();
  await expect(column).toContainText('unreachable', PATIENTLY);
  await expect(column).toContainText(/\d\d:\d\d UTC/);
  await expect(page.getByRole('table')).toContainText('aaaa111');
  expect((await fleet()).clusters[0]).toMatchObject({
    access: 'unreachable',
    reason: expect.stringContaining(`Can't reach 127.0.0.1:${server.port} directly`),
    observedAt: expect.stringMatching(/Z$/),
  });
  const clusterPage = await context.newPage();
  await clusterPage.goto(`${product.url}/clusters/ci-prod`);
  await expect(clusterPage.getByRole('main')).toContainText('Check that it is up');
  await clusterPage.close();

  await server.start();
  await server.record({ name: 'arc', status: 'completed', commit: 'bbbb222' });
  await expect(page.getByRole('table')).toContainText('bbbb222', PATIENTLY);
  await expect(column).toContainText('live');
});

test('a cluster that never answers delays no other @slow', async () => {
  const proxy = await startFaultProxy(server);
  proxy.fault = () => undefined;
  const contexts = [named('ci-staging', server.context('reader', proxy.url)), server.context()];
  product = await startProduct(sources(['ci-staging', 'ci-prod'], contexts).flags, {}, { ready: false });
  await expect.poll(access, PATIENTLY).toEqual({ 'ci-staging': 'connecting', 'ci-prod': 'live' });
  expect((await fetch(`${product.url}/readyz`)).status).toBe(503);
  await expect.poll(access, PATIENTLY).toEqual({ 'ci-staging': 'unreachable', 'ci-prod': 'live' });
  expect((await fetch(`${product.url}/readyz`)).status).toBe(200);
  await proxy.close();
});

test('edits of the kubeconfig and the clusters file take effect, and broken ones change nothing', async ({ page }) => {
  const { file, kubeconfig, flags } = sources(['ci-prod'], []);
  product = await startProduct(flags);
  await page.goto(product.url);
  const body = page.locator('body');
  expect(await access()).toEqual({ 'ci-prod': 'no-access' });

  writeKubeconfig(kubeconfig, [server.context('nobody')]);
  await expect.poll(access, PATIENTLY).toEqual({ 'ci-prod': 'unauthorized' });
  writeKubeconfig(kubeconfig, [server.context()]);
  await expect.poll(access, PATIENTLY).toEqual({ 'ci-prod': 'live' });
  const lists = () =>
    server
      .auditLog()
      .filter(
        ({ verb, user, objectRef }) =>
          verb === 'list' && user.username === 'reader' && objectRef.resource === 'configmaps',
      ).length;
  const listsBefore = lists();

  writeFileSync(kubeconfig, 'clusters: [');
  writeFileSync(file, 'clusters: [');
  await expect(body).toContainText(/kubeconfig:1 is not valid YAML/, PATIENTLY);
  await expect(body).toContainText(/clusters\.yaml, line 1/, PATIENTLY);
  await server.record({ name: 'arc', status: 'completed', commit: 'cccc333' });
  await expect.poll(goodCommit, PATIENTLY).toBe('cccc333');

  writeKubeconfig(kubeconfig, [server.context(), named('ci-staging', server.context('nobody'))]);
  writeFileSync(file, clustersFile(['ci-staging', 'ci-prod']));
  await expect.poll(access, PATIENTLY).toEqual({ 'ci-staging': 'unauthorized', 'ci-prod': 'live' });
  await expect(body).not.toContainText('last good version is', PATIENTLY);
  expect(lists(), 'the watch of an unchanged cluster is left alone').toBe(listsBefore);

  writeKubeconfig(kubeconfig, []);
  await expect.poll(access, PATIENTLY).toEqual({ 'ci-staging': 'no-access', 'ci-prod': 'no-access' });
});

test("the API server's audit log shows only reads, and none for a page view", async ({ page }) => {
  const { kubeconfig, flags } = sources(['ci-prod', 'foreign'], [server.context()]);
  writeFileSync(kubeconfig, 'current-context: ci-prod\n', { flag: 'a' });
  const kubeconfigBefore = readFileSync(kubeconfig, 'utf8');
  const earlier = server.auditLog().length;
  const requests = () =>
    server
      .auditLog()
      .slice(earlier)
      .filter(({ stage }) => stage === 'RequestReceived');

  const printed = [await runCli(['status', ...flags]), await runCli(['doctor', ...flags])];
  product = await startProduct([...flags, '--log-level', 'debug']);
  await server.record({ name: 'arc', status: 'failed', commit: 'dddd444' });
  await expect.poll(async () => (await fleet()).failures.length, PATIENTLY).toBe(1);
  expect(await access()).toEqual({ 'ci-prod': 'live', foreign: 'no-access' });

  // The failure may be diagnosed meanwhile, which reads other resources. The check between two watches asks for no page.
  const recordLists = () =>
    requests().filter(
      ({ verb, objectRef, requestURI }) =>
        verb === 'list' && objectRef?.resource === 'configmaps' && requestURI.includes('limit='),
    );
  const listsBefore = recordLists().length;
  const shown = [];
  for (const path of [
    '/',
    '/timeline',
    '/failures',
    '/clusters/ci-prod',
    '/modules/arc',
    '/api/v1/fleet',
    '/metrics',
  ]) {
    const response = await page.request.get(product.url + path);
    expect(response.status(), path).toBe(200);
    shown.push(await response.text());
  }
  expect(recordLists()).toHaveLength(listsBefore);
  await runCli(['diagnose', 'ci-prod', 'arc', ...flags]);

  const verbs = new Set(requests().map(({ verb }) => verb));
  expect([...verbs].filter((verb) => verb !== 'get').sort()).toEqual(['list', 'watch']);
  expect(new Set(requests().map(({ user }) => user.username))).toEqual(new Set(['reader']));
  expect(new Set(recordLists().map(({ objectRef }) => objectRef.namespace))).toEqual(new Set(['osdc-system']));
  expect(readFileSync(kubeconfig, 'utf8')).toBe(kubeconfigBefore);
  expect(JSON.stringify([printed, shown, product.output()])).not.toContain(server.tokens.reader);
});

test("an EKS ARN as a cluster's id survives every link", async ({ page }) => {
  const arn = 'arn:aws:eks:us-east-2:111122223333:cluster/ci-prod';
  await server.record({ name: 'arc', status: 'failed' });
  product = await startProduct([
    '--all-contexts',
    '--kubeconfig',
    sources([], [named(arn, server.context())]).kubeconfig,
  ]);
  expect(await access()).toEqual({ [arn]: 'live' });
  const [{ runId }] = (await fleet()).failures;
  const links = new Set<string>();
  for (const path of [
    '/',
    '/timeline',
    '/failures',
    `/runs/${encodeURIComponent(runId)}`,
    `/clusters/${encodeURIComponent(arn)}`,
  ]) {
    expect((await page.goto(product.url + path)).status(), path).toBe(200);
    const hrefs = await page.locator('a[href^="/"]').evaluateAll((all) => all.map((link) => link.getAttribute('href')));
    hrefs.forEach((href) => links.add(href));
  }
  expect([...links]).toContain(`/clusters/${encodeURIComponent(arn)}`);
  for (const link of links) expect((await page.request.get(product.url + link)).status(), link).toBe(200);
});

test('doctor names the first step that fails, and its fix', async () => {
  const { cluster, user } = server.context();
  const { dir, flags } = sources(
    ['ci-prod', 'revoked', 'untrusted', 'forbidden', 'foreign', 'dumped', 'cut-off'],
    [
      server.context(),
      { name: 'revoked', cluster, user: { token: 'revoked' } },
      { name: 'untrusted', cluster: { server: server.url }, user },
      named('forbidden', server.context('nobody')),
    ],
  );
  mkdirSync(join(dir, 'dumps'));
  const dump = JSON.stringify((await server.request('GET', '/api/v1/namespaces/osdc-system/configmaps')).body);
  writeFileSync(join(dir, 'dumps/dumped.json'), dump.replaceAll('ci-prod', 'dumped'));
  writeFileSync(join(dir, 'dumps/cut-off.json'), dump.slice(0, 300));

  const { code, stdout } = await runCli(['doctor', ...flags, '--dumps', join(dir, 'dumps')]);
  const section = (id: string) => stdout.split('\n\n').find((text) => text.startsWith(`${id}\n`));
  expect(section('ci-prod')).toMatch(
    /^ci-prod(\n {2}✓ .*){6}\n {2}✓ Records +4 audit ConfigMaps\.\n {2}! Live state .*\n +→ .*$/,
  );
  expect(section('revoked')).toMatch(/✗ Credentials .*\(401\)\.\n +→ .*`just kubeconfig revoked`\.$/);
  expect(section('untrusted')).toMatch(/✓ Proxy +Connects directly.*\n.*\n {2}✗ TLS .*\n +→ .*$/);
  expect(section('forbidden')).toMatch(/✗ Permission .*User "nobody" cannot list.*\n +→ .*get, list and watch.*$/);
  expect(section('foreign')).toMatch(/^foreign\n {2}- Context .*\n +→ Run `just kubeconfig foreign`.*$/);
  expect(section('dumped')).toMatch(/✓ Records +From a dump of .* with deploys of 1 module/);
  expect(section('cut-off')).toMatch(/✗ Records +cut-off\.json/);
  expect(stdout).toMatch(/\n2 of 7 clusters can be read; 4 failed; 1 with no access\.\n$/);
  expect(code).toBe(1);
});

test('doctor passes with a cluster that is out of sight, but not without a watch or with nothing to read', async () => {
  const { flags } = sources(['ci-prod', 'foreign'], [server.context()]);
  expect((await runCli(['doctor', ...flags])).code).toBe(0);
  expect((await runCli(['doctor', ...sources(['foreign'], []).flags])).code).toBe(1);
  await server.allowReader(['list']);
  const withoutWatch = await runCli(['doctor', ...flags]);
  await server.allowReader();
  expect(withoutWatch).toMatchObject({ code: 1, stdout: expect.stringContaining('cannot watch') });
  expect((await runCli(['doctor', '--demo'])).stdout).toMatch(/✓ Records +Simulated/);
  expect(await runCli(['doctor', '--all-contexts', '--kubeconfig', 'typo'])).toMatchObject({
    code: 2,
    stderr: expect.stringContaining("typo doesn't exist"),
  });
});
