import { expect, test } from '@playwright/test';
import { join } from 'node:path';
import { hasKubernetes } from './harness/clusters';
import { installCustomKinds } from './harness/custom-kinds';
import { healthIn, messageOf, OperatedCluster, SETS } from './harness/operated-cluster';
import { type Product, projectRoot, startProduct } from './harness/product';
import { startReceiver } from './harness/receiver';
import { findTool } from './harness/tools';

test.skip(!hasKubernetes() || !findTool('helm-3'), 'needs kube-apiserver, etcd and helm');

const prod = new OperatedCluster('helm-3');
let product: Product, receiver;

test.beforeAll(async () => {
  [receiver] = await Promise.all([startReceiver(), prod.start()]);
  await Promise.all([prod.grant('live-state'), prod.deployAll('0.14.1')]);
  prod.configure({ dashboard: { webhooks: [{ name: 'oncall', urlEnv: 'ONCALL_URL' }] } });
});
test.afterAll(() => Promise.all([product?.stop(), receiver?.stop()]).then(prod.stop));

test('a drain outlasts a deleted kind, a revoked role and a restart, and alerts and recovers once @slow', async ({
  page,
}) => {
  const serve = async () => {
    product = await startProduct([...prod.sources, '--data', join(prod.clusters.dir, 'data')], {
      ONCALL_URL: receiver.url,
    });
  };
  const fleet = async () => (await fetch(`${product.url}/api/v1/fleet`)).json();
  const metrics = async () => (await fetch(`${product.url}/metrics`)).text();
  const told = () => receiver.accepted().map(({ event }) => event);
  await serve();
  await expect.poll(async () => healthIn(await fleet())['arc-runners']).toBe('healthy');

  for (const set of SETS) await prod.setMaxRunners(set, 0);
  await expect.poll(told).toEqual(['drained']);

  await prod.kubectl('delete', 'crd', 'autoscalingrunnersets.actions.github.com');
  await page.goto(product.url);
  await expect(page.locator('body')).toContainText(
    /we no longer see all that runs on prod. The cluster doesn't have the kinds for runner sets/,
    { timeout: 30_000 },
  );
  await expect(page.getByRole('main')).toContainText('This was last seen at');

  await product.stop();
  await prod.kubectl('delete', '-f', join(projectRoot, 'deploy/roles/live-state/rbac.yaml'));
  await serve();
  await page.goto(product.url);
  await expect(page.locator('body')).toContainText("we no longer see all that runs on prod. The role doesn't allow");
  expect(messageOf(await fleet(), 'drained')).toContain('This was last seen at');
  expect(await metrics()).toMatch(/urgent_findings\{.*kind="drained".*\} 1/);
  expect(told()).toEqual(['drained']);

  await installCustomKinds(prod.server);
  await prod.deploy('arc-runners', () => prod.upgradeRunnerSets('0.14.1'));
  await prod.grant('live-state');
  await expect.poll(told, { timeout: 90_000 }).toEqual(['drained', 'recovered']);
  await expect.poll(metrics, { timeout: 60_000 }).toMatch(/^deploy_audit_warnings 0/m);
});
