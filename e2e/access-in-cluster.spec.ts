import { expect, test } from '@playwright/test';
import { mkdirSync, mkdtempSync, writeFileSync } from 'node:fs';
import { join, relative } from 'node:path';
import { stringify } from 'yaml';
import type { ApiServer } from './harness/api-server';
import { type Clusters, hasKubernetes, startClusters } from './harness/clusters';
import { operate } from './harness/operator';
import { projectRoot, runCli, startProduct } from './harness/product';

let clusters: Clusters, server: ApiServer;
const kubectl = async (...args: string[]) => (await operate(server, 'kubectl', args)).stdout;

test.skip(!hasKubernetes(), 'needs kube-apiserver and etcd');
test.describe.configure({ timeout: 180_000 });

test.beforeAll(async () => {
  clusters = await startClusters(['home']);
  [server] = clusters.servers;
  await server.record({ name: 'arc', status: 'completed', commit: 'aaaa111' });
  const shipped = (folder: string) => relative(clusters.dir, join(projectRoot, 'deploy', folder));
  const overlay = { resources: ['example', 'roles/reader'].map(shipped), components: [shipped('in-cluster')] };
  writeFileSync(join(clusters.dir, 'kustomization.yaml'), stringify(overlay));
  await kubectl('apply', '-k', clusters.dir);
});
test.afterAll(() => clusters?.stop());

/** What the kubelet gives a pod, under a folder of the test's. */
function podOf(settings = 'clusters: { home: { inCluster: true, modules: [arc] } }') {
  const root = mkdtempSync(join(clusters.dir, 'pod-'));
  const mount = join(root, 'var/run/secrets/kubernetes.io/serviceaccount');
  mkdirSync(mount, { recursive: true });
  writeFileSync(join(mount, 'ca.crt'), server.ca);
  writeFileSync(join(root, 'clusters.yaml'), settings);
  return {
    flags: ['--clusters', join(root, 'clusters.yaml')],
    env: {
      DEPLOY_AUDIT_POD_ROOT: root,
      KUBERNETES_SERVICE_HOST: '127.0.0.1',
      KUBERNETES_SERVICE_PORT: `${server.port}`,
    },
    /** The token lasts as long as the Secret that it is bound to. */
    async mountToken(secret: string) {
      await kubectl('-n', 'deploy-audit', 'create', 'secret', 'generic', secret);
      const bound = ['--bound-object-kind=Secret', `--bound-object-name=${secret}`];
      writeFileSync(
        join(mount, 'token'),
        await kubectl('-n', 'deploy-audit', 'create', 'token', 'deploy-audit', ...bound),
      );
    },
  };
}

test('with the shipped manifests it reads the cluster that it runs in, and follows a rotated token @slow', async () => {
  const account = await kubectl('-n', 'deploy-audit', 'get', 'serviceaccount', 'deploy-audit', '-o', 'json');
  expect(JSON.parse(account).automountServiceAccountToken).toBe(true);
  const pod = podOf();
  await pod.mountToken('first');
  const product = await startProduct(pod.flags, pod.env);
  const seen = async () => {
    const { clusters, cells } = await (await fetch(`${product.url}/api/v1/fleet`)).json();
    return [clusters[0].access, cells.find(({ module }) => module === 'arc').good?.commit];
  };
  try {
    await expect.poll(seen).toEqual(['live', 'aaaa111']);
    await pod.mountToken('second');
    await kubectl('-n', 'deploy-audit', 'delete', 'secret', 'first');
    // Ends the open watch, and the server's memory of the old token.
    await server.kill();
    await server.start();
    await server.record({ name: 'arc', status: 'completed', commit: 'bbbb222' });
    await expect.poll(seen, { timeout: 90_000 }).toEqual(['live', 'bbbb222']);
  } finally {
    await product.stop();
  }
});

test('outside a pod, with no token, or set on two clusters, it says what to do', async () => {
  const { flags, env } = podOf();
  const outside = await runCli(['doctor', ...flags], { ...env, KUBERNETES_SERVICE_HOST: undefined });
  expect([outside.code, outside.stdout]).toEqual([1, expect.stringContaining("this isn't a pod")]);
  expect((await runCli(['doctor', ...flags], env)).stdout).toContain('automountServiceAccountToken');
  const twice = podOf('clusters: { a: { inCluster: true }, b: { inCluster: true } }');
  expect(await runCli(['doctor', ...twice.flags], twice.env)).toMatchObject({
    code: 2,
    stderr: expect.stringContaining('a and b both say inCluster'),
  });
});
