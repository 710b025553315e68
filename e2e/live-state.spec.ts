import { expect, test } from '@playwright/test';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { listenerPod, runnerSet } from '@/lib/adapters/demo/arc-objects';
import { failedPod } from '@/lib/adapters/demo/kube-objects';
import { hasKubernetes } from './harness/clusters';
import { CONTROLLER, healthIn, kindsIn, OperatedCluster, SETS } from './harness/operated-cluster';
import { type Product, runCli, startProduct } from './harness/product';
import { startReceiver } from './harness/receiver';
import { findTool } from './harness/tools';
import { create, minutesAgo } from './harness/workloads';

test.skip(!hasKubernetes() || !findTool('helm-3'), 'needs kube-apiserver, etcd and helm');
test.describe.configure({ mode: 'serial' });

const prod = new OperatedCluster('helm-3');
let product: Product;

const get = async (path: string) => (await fetch(product.url + path)).json();
const fleet = (at?: string) => get(`/api/v1/fleet${at ? `?at=${at}` : ''}`);
const serve = async (env = {}) => {
  product = await startProduct([...prod.sources, '--data', join(prod.clusters.dir, 'data')], env);
};

/** What the product asks of the cluster from now on, its audit log aside. */
function requestsFromNow() {
  const before = prod.server.auditLog().length;
  const isOurs = ({ user, stage, objectRef }) =>
    user.username === 'reader' && stage === 'RequestReceived' && objectRef?.resource !== 'configmaps';
  return () => prod.server.auditLog().slice(before).filter(isOurs);
}

test.beforeAll(async () => {
  await prod.start();
  await prod.deployAll('0.14.1');
});
test.afterEach(() => product?.stop());
test.afterAll(prod.stop);

test("with the reader's role it asks once, says so once, and calls nothing healthy @slow", async ({ page }) => {
  const requests = requestsFromNow();
  await serve();
  await page.goto(product.url);
  await expect(page.getByRole('main')).toContainText("The role doesn't allow reading workloads.");
  await prod.deploy('buildkit');
  await sleep(4000);
  const asked = requests().flatMap(({ objectRef }) => objectRef?.resource ?? []);
  expect(asked).toHaveLength(8);
  expect(new Set(asked).size).toBe(8);
  expect(product.output().match(/doesn't allow/g)).toHaveLength(1);
  expect(new Set(Object.values(healthIn(await fleet())))).toEqual(new Set(['unknown']));

  const doctor = await runCli(['doctor', ...prod.sources]);
  expect([doctor.code, doctor.stdout]).toEqual([
    0,
    expect.stringMatching(/! Live state .*\n.*deploy\/roles\/live-state/),
  ]);
  await prod.grant('live-state');
  expect((await runCli(['doctor', ...prod.sources])).stdout).toMatch(
    /✓ Live state +May watch Deployments.*listener pods\./,
  );
});

test('the setting turns it off @slow', async () => {
  prod.configure({ dashboard: { liveState: false } });
  const requests = requestsFromNow();
  await serve();
  expect(healthIn(await prod.statusIn(0)).arc).toBe('unknown');
  expect(requests()).toEqual([]);
  prod.configure();
  await expect.poll(async () => healthIn(await fleet()).arc).toBe('healthy');
});

test('statuses that come and go, and a viewer, cause no request @slow', async ({ page }) => {
  await serve();
  await expect.poll(async () => healthIn(await fleet())['arc-runners']).toBe('healthy');
  const requests = requestsFromNow();
  for (let runners = 1; runners <= 10; runners++) {
    for (const set of SETS) await prod.server.writeStatus(runnerSet(set), { currentRunners: runners });
  }
  for (const path of ['/', '/versions', '/clusters/prod']) await page.goto(product.url + path);
  await sleep(3000);
  expect(requests()).toEqual([]);
});

test('a finding is shown, alerted and counted, and keeps its beginning and end across a restart @slow', async ({
  page,
}) => {
  const receiver = await startReceiver();
  const webhooks = [{ name: 'oncall', urlEnv: 'ONCALL_URL', events: ['changed-by-hand'] }];
  prod.configure({ dashboard: { webhooks } });
  await serve({ ONCALL_URL: receiver.url });
  await expect.poll(async () => healthIn(await fleet()).arc).toBe('healthy');
  await page.goto(product.url);
  const moment = async () => (await sleep(1100), (await fleet()).asOf);
  const before = await moment();

  await sleep(1100);
  await prod.kubectl('-n', 'arc-systems', 'set', 'image', CONTROLLER, 'main=registry.example/hotfix:1');
  await create(
    prod.server,
    SETS.map((set) => failedPod(listenerPod(set, { startedAt: minutesAgo(0) }), minutesAgo(0))),
  );
  const all = ['changed-by-hand', 'stale-listeners', 'unhealthy'];
  await expect.poll(async () => kindsIn(await fleet())).toEqual(all);
  await expect(page.getByRole('main')).toContainText('just deploy-module prod arc force');
  const cell = page.getByRole('link', { name: /^arc-runners on prod: .*broken/ });
  await expect(cell).toHaveAttribute('href', '/clusters/prod/health/arc-runners');
  await expect.poll(() => receiver.accepted().map(({ event }) => event)).toEqual(['changed-by-hand']);
  expect(await (await fetch(`${product.url}/metrics`)).text()).toMatch(/urgent_findings\{.*kind="unhealthy".*\} 1/);
  const during = await moment();

  await sleep(1100);
  await prod.deploy('arc', () => prod.upgradeController('0.14.1'));
  await prod.makeListeners('0.14.1');
  await expect.poll(async () => kindsIn(await fleet())).toEqual([]);
  await product.stop();
  await receiver.stop();

  prod.configure();
  await serve();
  const [earlier, then] = [await fleet(before), await fleet(during)];
  expect([kindsIn(earlier), healthIn(earlier)['arc-runners']]).toEqual([[], 'healthy']);
  expect([kindsIn(then), healthIn(then)['arc-runners']]).toEqual([all, 'broken']);
  const { unrecorded } = await get('/api/v1/changes?hours=1');
  expect(unrecorded.find(({ kind }) => kind === 'changed-by-hand')).toMatchObject({
    module: 'arc',
    message: 'kubectl set changed image of Deployment/arc-gha-rs-controller.',
    to: expect.any(String),
  });
  await page.goto(`${product.url}/changes?at=${during}`);
  await expect(page.getByRole('main')).toContainText('kubectl set changed image of Deployment/arc-gha-rs-controller');
});

test('a cluster that is lost is no longer healthy, and is again when it is back @slow', async () => {
  await serve();
  await expect.poll(async () => healthIn(await fleet()).nodepools).toBe('healthy');
  await prod.server.kill();
  await expect.poll(async () => healthIn(await fleet()).nodepools).toBe('unknown');
  await prod.server.start();
  await expect.poll(async () => healthIn(await fleet()).nodepools, { timeout: 90_000 }).toBe('healthy');
});
