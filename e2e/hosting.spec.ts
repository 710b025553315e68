import { execFileSync, spawnSync } from 'node:child_process';
import { mkdirSync, readdirSync, readFileSync, statSync, writeFileSync } from 'node:fs';
import { connect } from 'node:net';
import { once } from 'node:events';
import { dirname, join } from 'node:path';
import { expect, test } from '@playwright/test';
import { parse, stringify } from 'yaml';
import type { ApiServer } from './harness/api-server';
import { hasKubernetes, startClusters, type Clusters } from './harness/clusters';
import { freePort, startDaemon } from './harness/daemon';
import { signInAs, startIdentityProvider } from './harness/identity-provider';
import { writeKubeconfig } from './harness/kubeconfig';
import { projectRoot, runCli, startProduct } from './harness/product';
import { settingsFlag } from './harness/settings-file';
import { findTool } from './harness/tools';

test.skip(!hasKubernetes() || !findTool('kubectl'), 'needs kube-apiserver, etcd and kubectl');
test.describe.configure({ mode: 'serial' });

let clusters: Clusters;
let server: ApiServer;
/** The flags that read the cluster as a member of the group `deploy-audit`, and nothing else. */
let asDashboard: string[];

function asAdmin() {
  const admin = writeKubeconfig(join(clusters.dir, 'admin'), [server.context('admin')]);
  return [`--kubeconfig=${admin}`, `--context=${server.name}`, `--cache-dir=${clusters.dir}/cache`];
}

function kubectl(...args: string[]) {
  const { status, stdout, stderr } = spawnSync(findTool('kubectl'), [...asAdmin(), ...args], {
    cwd: projectRoot,
    encoding: 'utf8',
  });
  expect(status, stderr).toBe(0);
  return stdout;
}

const apply = (folder: string) => kubectl('apply', '--kustomize', folder, '--warnings-as-errors');
const get = (what: string) => JSON.parse(kubectl('get', what, '--namespace=deploy-audit', '--output=json'));
const diagnose = async (...flags: string[]) =>
  JSON.parse((await runCli(['diagnose', 'ci-prod', 'keda', '--json', ...flags, ...asDashboard])).stdout);

test.beforeAll(async () => {
  clusters = await startClusters(['ci-prod']);
  [server] = clusters.servers;
  // An EKS access entry puts an IAM role in a group; here the token file does.
  const tokens = join(server.dir, 'tokens.csv');
  writeFileSync(tokens, readFileSync(tokens, 'utf8').replace('nobody,nobody', 'nobody,nobody,deploy-audit'));
  await server.kill();
  await server.start();
  await server.record({ name: 'keda', status: 'failed' });
  const file = join(clusters.dir, 'clusters.yaml');
  writeFileSync(file, stringify({ clusters: { 'ci-prod': { modules: ['keda'] } } }));
  asDashboard = [
    '--clusters',
    file,
    '--kubeconfig',
    writeKubeconfig(join(clusters.dir, 'dashboard'), [server.context('nobody')]),
  ];
});
test.afterAll(() => clusters?.stop());

test('the reader role is needed, and is enough', async () => {
  const accessNow = async () =>
    JSON.parse((await runCli(['status', '--json', ...asDashboard])).stdout).clusters[0].access;
  expect(await accessNow()).toBe('unauthorized');
  apply('deploy/roles/reader');
  await expect.poll(accessNow).toBe('live');
  expect((await runCli(['doctor', ...asDashboard])).code).toBe(0);
});

test('diagnosis needs its own role, and Helm another, which applies whatever namespaces there are', async () => {
  const refusedIn = async (...flags: string[]) => {
    const before = server.auditLog().length;
    await diagnose(...flags);
    const refused = server
      .auditLog()
      .slice(before)
      .filter((entry) => entry.responseStatus?.code === 403);
    return [...new Set(refused.map((entry) => entry.objectRef?.resource))];
  };
  expect(await refusedIn()).toContain('pods');
  apply('deploy/roles/diagnosis');
  await expect.poll(() => refusedIn()).toEqual([]);
  expect(await refusedIn('--helm')).toEqual(['secrets']);

  const applyHelmRole = () => {
    const env = { ...process.env, PATH: `${dirname(findTool('kubectl'))}:${process.env.PATH}` };
    return execFileSync('sh', ['deploy/roles/helm/apply.sh', ...asAdmin()], {
      cwd: projectRoot,
      env,
      encoding: 'utf8',
    });
  };
  const bindings = ['rolebindings', '--all-namespaces', '--field-selector=metadata.name=deploy-audit-helm'];
  const boundIn = () =>
    JSON.parse(kubectl('get', ...bindings, '--output=json')).items.map((one) => one.metadata.namespace);
  const wanted = kubectl('kustomize', 'deploy/roles/helm').match(/(?<=^ {2}namespace: ).+/gm);
  expect(
    applyHelmRole()
      .match(/(?<=^Skipped )[\w-]+/gm)
      .sort(),
  ).toEqual(wanted.sort());
  expect(boundIn()).toEqual([]);

  const others = wanted.filter((name) => name !== 'keda');
  for (const name of others) kubectl('create', 'namespace', name);
  expect(applyHelmRole().match(/^Skipped \w+/gm)).toEqual(['Skipped keda']);
  expect(boundIn().sort()).toEqual(others);
  expect(await refusedIn('--helm')).toEqual(['secrets']);

  kubectl('create', 'namespace', 'keda');
  expect(applyHelmRole()).not.toContain('Skipped');
  await expect.poll(() => refusedIn('--helm')).toEqual([]);
});

test("the manifests apply, their pod is admitted as restricted, and the product runs on the pod's settings", async () => {
  apply('deploy/example');
  const { spec } = get('deployment/deploy-audit').spec.template;
  await server.apply({
    apiVersion: 'v1',
    kind: 'Pod',
    metadata: { name: 'from-template', namespace: 'deploy-audit' },
    spec,
  });

  const [container] = spec.containers;
  const root = join(clusters.dir, 'pod');
  for (const { mountPath } of container.volumeMounts) mkdirSync(root + mountPath, { recursive: true });
  const { data } = get(`configmap/${spec.volumes.find(({ configMap }) => configMap).configMap.name}`);
  const provider = await startIdentityProvider();
  // Without their aws blocks, the clusters are read through the kubeconfig.
  const { dashboard } = parse(data['dashboard.yaml']);
  dashboard.auth.oidc.issuer = provider.settings.issuer;
  writeFileSync(`${root}/config/clusters.yaml`, data['clusters.yaml']);
  writeFileSync(`${root}/config/dashboard.yaml`, stringify({ dashboard }));
  const env = Object.fromEntries(
    container.env.map(({ name, value = '' }) => [name, value.replace(/(?<=^|:)\//g, `${root}/`)]),
  );
  const pod = await startProduct(['--host=127.0.0.1', ...asDashboard.slice(2)], { ...env, HOME: `${root}/no-home` });
  try {
    for (const probe of ['startupProbe', 'livenessProbe', 'readinessProbe']) {
      expect((await fetch(pod.url + container[probe].httpGet.path)).status).toBe(200);
    }
    expect((await fetch(`${pod.url}/api/v1/fleet`)).status).toBe(401);
  } finally {
    provider.stop();
    expect(await pod.stop()).toBe(0);
  }
  expect(readdirSync(root).sort()).toEqual(['config', 'data', 'github', 'tmp']);
  // Closing the archive empties its write-ahead log.
  expect(statSync(`${root}/data/archive.sqlite`).size).toBeGreaterThan(0);
  expect(statSync(`${root}/data/archive.sqlite-wal`, { throwIfNoEntry: false })?.size ?? 0).toBe(0);
});

/** Runs the shipped server block, with the API server's certificate for 127.0.0.1. */
function startNginx(port: number, upstream: string) {
  const file = (name: string) => join(clusters.dir, `nginx-${name}`);
  const block = readFileSync(join(projectRoot, 'deploy/nginx.conf'), 'utf8')
    .replace('listen 443', `listen 127.0.0.1:${port}`)
    .replace('http://127.0.0.1:3000', upstream)
    .replaceAll('/etc/nginx/tls/deploys', join(server.dir, 'apiserver'));
  const scratch = ['client_body', 'proxy', 'fastcgi', 'uwsgi', 'scgi'].map(
    (name) => `${name}_temp_path ${file(name)};`,
  );
  const http = `http { access_log off; ${scratch.join(' ')}\n${block} }`;
  // As root it looks up a default group for its workers, which some systems lack.
  const user = process.getuid?.() === 0 ? 'user root;' : '';
  writeFileSync(file('conf'), `${user} daemon off; master_process off; pid ${file('pid')}; events {} ${http}`);
  return startDaemon(findTool('nginx'), ['-e', 'stderr', '-c', file('conf')], file('log'), async () => {
    const socket = connect(port, '127.0.0.1');
    await once(socket, 'connect');
    return socket.destroy().destroyed;
  });
}

test('behind nginx with TLS, one signs in at the public URL and the page updates live @slow', async ({ browser }) => {
  test.skip(!findTool('nginx'), 'needs nginx');
  apply('deploy/roles/reader');
  const port = await freePort();
  const publicUrl = `https://127.0.0.1:${port}`;
  const provider = await startIdentityProvider();
  provider.register(publicUrl);
  const settings = settingsFlag({ publicUrl, auth: { mode: 'oidc', oidc: provider.settings } });
  const product = await startProduct([...asDashboard, ...settings], provider.env);
  const nginx = await startNginx(port, product.url);
  const context = await browser.newContext({ ignoreHTTPSErrors: true });
  try {
    const page = await context.newPage();
    await page.goto(publicUrl);
    await signInAs(page, 'oncall');
    await expect(page.getByText('oncall@example.org')).toBeVisible();
    expect(await context.cookies(publicUrl)).toMatchObject([{ name: '__Host-deploy_audit_session', secure: true }]);

    // The page would also catch up by its timer, so a stream of the test's own shows that events get through.
    const stream = await page.evaluateHandle(async () => (await fetch('/api/v1/stream')).body!.getReader());
    const nextChunk = () => stream.evaluate(async (reader) => new TextDecoder().decode((await reader.read()).value));
    expect(await nextChunk()).toContain('"version"');
    await server.record({ name: 'keda', status: 'completed', commit: 'feed123', at: new Date(Date.now() + 1000) });
    await expect.poll(nextChunk).toContain('"version"');
    await expect(page.getByText('feed123').first()).toBeVisible();
    await page.getByRole('button', { name: 'Sign out' }).click();
    await expect(page).toHaveURL(`${publicUrl}/auth/signed-out`);
  } finally {
    await context.close();
    await Promise.all([nginx.kill(), product.stop(), provider.stop()]);
  }
});
