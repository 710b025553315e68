import { execFileSync, spawn } from 'node:child_process';
import { existsSync, mkdirSync, readFileSync, renameSync, writeFileSync } from 'node:fs';
import { connect, createServer } from 'node:net';
import { networkInterfaces } from 'node:os';
import { join } from 'node:path';
import { pipeline } from 'node:stream';
import { expect, test } from '@playwright/test';
import { parse, parseAllDocuments, stringify } from 'yaml';
import { node } from '@/lib/adapters/demo/kube-objects';
import type { ApiServer } from './harness/api-server';
import { type Clusters, hasKubernetes, startClusters } from './harness/clusters';
import { startGitHub } from './harness/github-stand-in';
import { signInAs, startIdentityProvider } from './harness/identity-provider';
import { listen } from './harness/listen';
import { projectRoot, startProduct } from './harness/product';
import { findTool } from './harness/tools';

test.skip(!hasKubernetes() || !findTool('kubectl'), 'needs kube-apiserver, kube-scheduler, etcd and kubectl');
test.describe.configure({ mode: 'serial' });

let clusters: Clusters;
let server: ApiServer;

function kubectl(...args: string[]): string {
  const flags = [`--kubeconfig=${server.adminKubeconfig}`, `--cache-dir=${clusters.dir}/cache`];
  return execFileSync(findTool('kubectl'), [...flags, ...args], { cwd: projectRoot, encoding: 'utf8' });
}

const objectsOf = (overlay: string) => parseAllDocuments(kubectl('kustomize', overlay)).map((one) => one.toJS());
const podSpecOf = (overlay: string) => objectsOf(overlay).find(({ kind }) => kind === 'Deployment').spec.template.spec;

/** With PROMETHEUS_OPERATOR_CRDS, a folder of that project's own definitions. Otherwise, ones that take any field. */
async function installMonitoringKinds() {
  const real = process.env.PROMETHEUS_OPERATOR_CRDS;
  if (real) kubectl('apply', '--server-side', '--filename', real);
  const group = 'monitoring.coreos.com';
  const schema = { openAPIV3Schema: { type: 'object', 'x-kubernetes-preserve-unknown-fields': true } };
  for (const kind of real ? [] : ['ServiceMonitor', 'PrometheusRule']) {
    const plural = `${kind.toLowerCase()}s`;
    const versions = [{ name: 'v1', served: true, storage: true, schema }];
    await server.apply({
      apiVersion: 'apiextensions.k8s.io/v1',
      kind: 'CustomResourceDefinition',
      metadata: { name: `${plural}.${group}` },
      spec: { group, scope: 'Namespaced', names: { kind, plural }, versions },
    });
  }
  await expect.poll(() => kubectl('api-resources', `--api-group=${group}`)).toMatch(/PrometheusRule.*ServiceMonitor/s);
}

test.beforeAll(async () => {
  clusters = await startClusters(['host']);
  [server] = clusters.servers;
});
test.afterAll(() => clusters?.stop());

test('the scheduler puts its pod on a base node, and finds no place for one without the overlay @slow', async () => {
  await installMonitoringKinds();
  kubectl('apply', '--kustomize', 'deploy/osdc', '--warnings-as-errors', '--validate=strict');
  const get = (...what: string[]) => JSON.parse(kubectl('get', ...what, '--namespace=deploy-audit', '--output=json'));
  const rules = parse(readFileSync(join(projectRoot, 'deploy/alert-rules.yaml'), 'utf8'));
  expect(get('prometheusrule/deploy-audit').spec).toEqual(rules);
  const { selector, endpoints } = get('servicemonitor/deploy-audit').spec;
  const labels = Object.entries(selector.matchLabels).map((pair) => pair.join('='));
  expect(get('services', `--selector=${labels}`).items).toMatchObject([
    { spec: { ports: [{ name: endpoints[0].port }] } },
  ]);

  const tainted = (name: string, labels: object, ...keys: string[]) => {
    const taints = keys.map((key) => ({ key, value: 'true', effect: 'NoSchedule' }));
    const plain = node(name, {});
    return server.apply({ ...plain, metadata: { name, labels }, spec: { taints } });
  };
  await tainted('base', { role: 'base-infrastructure' }, 'CriticalAddonsOnly');
  await tainted('runner', { 'workload-type': 'github-runner' }, 'node-fleet', 'instance-type');
  await tainted('gpu', { 'workload-type': 'github-runner' }, 'node-fleet', 'instance-type', 'nvidia.com/gpu');
  // What the volume's provisioner would do.
  const volume = { capacity: { storage: '5Gi' }, accessModes: ['ReadWriteOnce'], hostPath: { path: '/volume' } };
  await server.apply({ apiVersion: 'v1', kind: 'PersistentVolume', metadata: { name: 'data' }, spec: volume });
  const bound = {
    metadata: { annotations: { 'pv.kubernetes.io/bind-completed': 'yes' } },
    spec: { volumeName: 'data' },
  };
  kubectl('--namespace=deploy-audit', 'patch', 'pvc', 'deploy-audit', '--patch', JSON.stringify(bound));
  await server.startScheduler();

  const podOf = (name: string) => ({ apiVersion: 'v1', kind: 'Pod', metadata: { name, namespace: 'deploy-audit' } });
  for (const name of ['osdc', 'example']) await server.apply({ ...podOf(name), spec: podSpecOf(`deploy/${name}`) });
  await expect.poll(async () => (await server.read(podOf('osdc'))).spec.nodeName).toBe('base');
  await expect
    .poll(async () => (await server.read(podOf('example'))).status.conditions?.[0].message)
    .toMatch(/0\/3 nodes are available.*untolerated taint/);
  await server.stopControllers();
});

test('on its settings it answers over IPv6 and IPv4, reads GitHub, lets a scrape and a reader in, and follows the remote through an outage @slow', async ({
  page,
}) => {
  const spec = podSpecOf('deploy/osdc');
  const root = join(clusters.dir, 'pod');
  const inPod = (text: string) =>
    text.replace(/^\/app/, projectRoot).replace(/(?<=^|:)\/(?=data|config|github)/g, `${root}/`);
  const remote = join(clusters.dir, 'remote');
  for (const folder of [`${root}/data`, `${root}/config`, `${root}/github`, `${remote}/osdc`])
    mkdirSync(folder, { recursive: true });
  const git = (...args: string[]) =>
    execFileSync('git', ['-C', remote, '-c', 'user.name=a', '-c', 'user.email=a@b', ...args]);
  const merge = (modules: string[]) => {
    writeFileSync(
      `${remote}/osdc/clusters.yaml`,
      stringify({ defaults: { modules }, clusters: { 'lf-prod-aws-ue1': {} } }),
    );
    git('add', '.');
    git('commit', '--quiet', '--message', `Deploy ${modules}`);
    return git('rev-parse', 'HEAD').toString().trim();
  };
  git('init', '--quiet', '--initial-branch=main');
  const commit = merge(['arc']);

  const github = await startGitHub();
  github.dispatch({ commit, at: github.now() - 60 }).deploy('lf-prod-aws-ue1', github.now() - 60, { modules: ['arc'] });
  const settings = parse(objectsOf('deploy/osdc').find(({ data }) => data?.['dashboard.yaml']).data['dashboard.yaml']);
  // No cluster is contacted.
  settings.defaults = { accessible: false };
  settings.dashboard.github = { repository: github.repository, apiUrl: github.url };
  // This does what `kubectl port-forward` does, which needs a kubelet.
  const forward = await listen(
    createServer((reader) => pipeline(reader, connect(Number(new URL(pod.url).port), '127.0.0.1'), reader, () => {})),
  );
  const publicUrl = settings.dashboard.publicUrl.replace(':3000', `:${forward.port}`);
  expect(new URL(publicUrl).hostname).toBe('localhost');
  const provider = await startIdentityProvider();
  provider.register(publicUrl);
  Object.assign(settings.dashboard, { publicUrl, auth: { ...settings.dashboard.auth, oidc: provider.settings } });
  writeFileSync(`${root}/config/dashboard.yaml`, stringify(settings));
  const [{ env: variables, envFrom, volumeMounts }] = spec.containers;
  const volume = spec.volumes.find(({ secret }) => secret?.secretName === 'deploy-audit-github');
  writeFileSync(`${inPod(volumeMounts.find(({ name }) => name === volume.name).mountPath)}/token`, github.token);
  const env = Object.fromEntries(variables.map(({ name, value }) => [name, inPod(value)]));
  const [scrape] = objectsOf('deploy/osdc').find(({ kind }) => kind === 'ServiceMonitor').spec.endpoints;
  const { credentials } = scrape.authorization;
  expect(envFrom).toMatchObject([{ secretRef: { name: credentials.name } }]);
  const bearer = 't'.repeat(32);

  const [program, ...args] = spec.initContainers[0].args.map((arg) =>
    inPod(arg).replace('$(DEPLOYED_REPOSITORY)', remote),
  );
  const sidecar = spawn(program, [...args, '0.2'], { detached: true });
  let complaints = '';
  sidecar.stderr.on('data', (text) => (complaints += text));
  let pod;
  try {
    await expect.poll(() => existsSync(inPod(spec.initContainers[0].startupProbe.exec.command.at(-1)))).toBe(true);
    pod = await startProduct([], { ...env, ...provider.env, [credentials.key]: bearer });
    const hasIpv6 = Object.values(networkInterfaces())
      .flat()
      .some(({ address }) => address === '::1');
    for (const host of hasIpv6 ? ['[::1]', '127.0.0.1'] : ['127.0.0.1']) {
      const probe = spec.containers[0].readinessProbe.httpGet.path;
      expect((await fetch(`http://${host}:${new URL(pod.url).port}${probe}`)).status).toBe(200);
    }
    const cells = async () => {
      const fleet = await (
        await fetch(`${pod.url}/api/v1/fleet`, { headers: { authorization: `Bearer ${bearer}` } })
      ).json();
      return Object.fromEntries(
        fleet.cells.filter(({ cluster }) => cluster === 'lf-prod-aws-ue1').map((cell) => [cell.module, cell]),
      );
    };
    await expect.poll(cells).toMatchObject({ arc: { state: 'ok', main: { drift: 'same' } } });
    expect(github.requests.map(({ status }) => status)).toContain(302);

    expect((await fetch(pod.url + scrape.path)).status).toBe(401);
    const scraped = await fetch(pod.url + scrape.path, { headers: { authorization: `Bearer ${bearer}` } });
    expect(await scraped.text()).toMatch(/deploy_end_timestamp_seconds.cluster="lf-prod-aws-ue1".*result="completed"/);
    await page.goto(publicUrl);
    await signInAs(page, 'oncall');
    await expect(page.getByText('oncall@example.org')).toBeVisible();
    await page.close();

    renameSync(remote, `${remote}.away`);
    await expect.poll(() => complaints).toContain('Trying again');
    expect(readFileSync(`${root}/data/clone/osdc/clusters.yaml`, 'utf8')).toContain('arc');
    writeFileSync(`${root}/data/clone/.git/index.lock`, '');
    renameSync(`${remote}.away`, remote);
    merge(['arc', 'keda']);
    await expect
      .poll(cells)
      .toMatchObject({ keda: {}, arc: { main: { drift: expect.stringMatching(/equivalent|behind/) } } });
  } finally {
    process.kill(-sidecar.pid);
    await pod?.stop();
    await Promise.all([github.close(), forward.close(), provider.stop()]);
  }
});
