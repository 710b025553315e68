import { expect, test } from '@playwright/test';
import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { stringify } from 'yaml';
import { type Clusters, hasKubernetes, startClusters } from './harness/clusters';
import { type Product, startProduct } from './harness/product';
import { startReceiver } from './harness/receiver';

test.skip(!hasKubernetes(), 'needs kube-apiserver and etcd');

let clusters: Clusters;
let product: Product;
let receiver: Awaited<ReturnType<typeof startReceiver>>;

const ago = (seconds: number) => new Date(Date.now() - seconds * 1000);
const told = () => receiver.accepted().map(({ event, step }) => `${event} ${step}`);

async function serve() {
  const file = join(clusters.dir, 'clusters.yaml');
  const dashboard = {
    unreadableAfter: '5s',
    webhooks: [{ name: 'oncall', urlEnv: 'ONCALL_URL', environments: ['prod'] }],
  };
  writeFileSync(file, stringify({ clusters: { 'ci-prod': { modules: ['arc', 'monitoring', 'logging'] } }, dashboard }));
  const args = ['--clusters', file, '--kubeconfig', clusters.kubeconfig, '--data', join(clusters.dir, 'data')];
  product = await startProduct([...args, '--log-level', 'debug'], { ONCALL_URL: receiver.url });
}

test.beforeEach(async () => {
  [clusters, receiver] = await Promise.all([startClusters(['ci-prod']), startReceiver()]);
  const [server] = clusters.servers;
  await server.record({ name: 'monitoring', status: 'completed', at: ago(90_000), duration: 60, commit: 'aaa1111' });
  await server.record({ name: 'logging', status: 'failed', at: ago(80_000), duration: 60, commit: 'aaa1111' });
  await serve();
});

test.afterEach(async () => {
  await product?.stop();
  await Promise.all([clusters?.stop(), receiver?.stop()]);
});

test('a failed deploy comes to the webhook once, and its link leads to a report and a picture', async ({
  page,
  context,
}) => {
  const record = (name: string, status, at: number, duration?: number) =>
    clusters.servers[0].record({ name, status, at: ago(at), duration, commit: 'bbb2222' });
  await record('deploy-base', 'completed', 200, 100);
  await record('arc', 'completed', 140, 58);
  await record('monitoring', 'started', 138);
  await record('monitoring', 'failed', 2, 136);
  await expect.poll(told).toEqual(['failed monitoring']);
  await record('deploy', 'failed', 0, 304);
  const [alert] = receiver.accepted();
  expect(alert).toMatchObject({ commit: 'bbb2222', lastGoodCommit: 'aaa1111', notReached: ['logging'] });

  await page.goto(alert.url);
  await expect(page.getByRole('heading', { level: 1 })).toContainText(/monitoring.*failed|failed.*monitoring/i);
  await expect(page.getByRole('main')).toContainText('aaa1111');

  await context.grantPermissions(['clipboard-read', 'clipboard-write']);
  const share = async (name: string) => {
    await page.getByRole('button', { name: 'Share' }).click();
    await page.getByRole('menuitem', { name }).click();
  };
  await share('Copy for an incident doc');
  const copiedText = () => page.evaluate(() => navigator.clipboard.readText());
  await expect.poll(copiedText).toContain('monitoring');
  for (const fact of ['ci-prod', 'bbb2222', 'aaa1111', 'logging', `${product.url}/runs/`]) {
    expect(await copiedText()).toContain(fact);
  }
  await share('Copy picture');
  const copiedWidth = () =>
    page.evaluate(async () => {
      const [item] = await navigator.clipboard.read();
      return item?.types.includes('image/png') ? (await createImageBitmap(await item.getType('image/png'))).width : 0;
    });
  await expect.poll(copiedWidth).toBeGreaterThan(1000);

  await record('monitoring', 'completed', 0, 0);
  await expect.poll(told).toEqual(['failed monitoring', 'recovered monitoring']);
});

test('a dead receiver shows on the page, and a crash loses and repeats nothing @slow', async ({ page }) => {
  const [server] = clusters.servers;
  receiver.status = 503;
  await page.goto(product.url);
  await server.record({ name: 'arc', status: 'failed', duration: 5 });
  await expect(page.getByText("Alerts don't reach the webhook oncall: the receiver answered 503")).toBeVisible();
  const metrics = await (await fetch(`${product.url}/metrics`)).text();
  expect(metrics).toContain('deploy_audit_webhook_waiting_alerts{webhook="oncall"} 1');
  expect([await page.content(), metrics, product.output()].join()).not.toContain('s3cret');

  await product.kill();
  await server.record({ name: 'monitoring', status: 'failed', duration: 1 });
  receiver.status = 200;
  await serve();
  await expect.poll(told).toEqual(['failed arc', 'failed monitoring']);

  await product.stop();
  await serve();
  await server.kill();
  await expect.poll(told).toEqual(['failed arc', 'failed monitoring', 'unreadable null']);
  await page.goto(receiver.accepted().at(-1).url);
  await expect(page.getByRole('heading', { level: 1 })).toContainText('ci-prod');
});
