import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, it } from 'vitest';
import { scratchFolder } from '@/lib/adapters/files/scratch.fixture';
import { clusterNamed } from '@/lib/core/catalogue/cluster';
import { loadConfiguration } from './configuration';

function load(...texts) {
  const dir = scratchFolder();
  const files = texts.map((_, index) => join(dir, `${index + 1}.yaml`));
  files.forEach((file, index) => writeFileSync(file, texts[index]));
  return loadConfiguration(files);
}

it('has no clusters and default settings with no file', async () => {
  const { clusters, settings } = await loadConfiguration([]);
  expect(clusters).toEqual([]);
  expect(settings).toMatchObject({ staleAfter: 3600, bypassProxyForEks: true, allowImport: true });
});

it('reads the example, whose settings are the defaults', async () => {
  const { clusters, settings } = await loadConfiguration(['clusters.example.yaml']);
  expect(clusters.map(({ id, environment, region }) => [id, environment, region])).toEqual([
    ['ci-staging-east', 'staging', 'us-east-1'],
    ['ci-prod-east', 'prod', 'us-east-1'],
    ['gpu-west', 'prod', 'us-west-2'],
    ['partner-prod', 'prod', 'us-east-1'],
  ]);
  expect(clusters[1]).toMatchObject({ context: 'prod-readonly', aliases: ['ci-production'], aws: null });
  expect(clusters[2].aws).toEqual({ profile: 'ci-readonly', role: 'arn:aws:iam::111122223333:role/deploy-audit' });
  expect(clusters[3].accessible).toBe(false);
  expect(settings).toEqual((await loadConfiguration([])).settings);
});

it('reads merge keys, a module listed twice, and empty lists', async () => {
  const { clusters } = await load(`
x-common: &common {region: us-west-1, modules: [arc, keda, arc, base]}
clusters:
  a: {<<: *common}
  b:
    <<: *common
    modules:
  c: {modules: []}
  d:
`);
  expect(clusters.map(({ modules }) => modules)).toEqual([['arc', 'keda'], null, [], null]);
  expect(clusters[1].region).toBe('us-west-1');
  expect(clusters[3]).toEqual(clusterNamed('d'));
});

it('keeps names as written and in order, whatever they look like', async () => {
  const { clusters } = await load('clusters:\n  z:\n  010: {cluster_name: 1.10, modules: [no]}\n  2:\n  __proto__:');
  expect(clusters.map(({ id }) => id)).toEqual(['z', '010', '2', '__proto__']);
  expect(clusters[1]).toMatchObject({ clusterName: '1.10', modules: ['no'] });
});

it('takes the environment as given, else from either name', async () => {
  const { clusters } = await load(
    'clusters: {a: {environment: Production}, b-prod: {environment: qa}, c: {cluster_name: ci-staging}}',
  );
  expect(clusters.map(({ environment }) => environment)).toEqual(['prod', 'qa', 'staging']);
});

it('merges later files over earlier ones: maps by key, lists whole', async () => {
  const { clusters, settings } = await load(
    'clusters: {a: {region: r, modules: [x, y]}, b: {region: r}}\ndashboard: {allowImport: no}',
    '# nothing yet',
    'clusters: {c: {aws: {}}, a: {modules: [z], aliases: old, accessible: "false"}, b: }\ndashboard: {staleAfter: 90m}',
  );
  expect(clusters).toMatchObject([
    { id: 'a', region: 'r', modules: ['z'], aliases: ['old'], accessible: false },
    { id: 'b', region: 'r' },
    { id: 'c', aws: { profile: null, role: null } },
  ]);
  expect(settings).toMatchObject({ staleAfter: 5400, allowImport: false });
});

it("gives a cluster's own value, else the default", async () => {
  const { valueFor } = await load('defaults: {arc: {n: 4, debug: true}}\nclusters: {a: {arc: {debug: false}}}');
  expect(['arc.n', 'arc.debug', 'arc.none', 'constructor'].map((key) => valueFor('a', key))).toEqual([
    4,
    false,
    undefined,
    undefined,
  ]);
});

it('reads a file saved as UTF-16 with CRLF', async () => {
  const { clusters } = await load(Buffer.from('\uFEFFclusters:\r\n  a:\r\n    region: r\r\n', 'utf16le'));
  expect(clusters).toMatchObject([{ id: 'a', region: 'r' }]);
});

it('reads a file copied from a chat', async () => {
  const { clusters } = await load('```yaml\nclusters:\n\u00a0\u00a0a:\n    region:\u00a0r\n```\n');
  expect(clusters).toMatchObject([{ id: 'a', region: 'r' }]);
});

it.each([
  ['', /1\.yaml, line 1: the file lists no clusters/],
  ['cluster:\n  a:', /lists no clusters/],
  ['- a', /line 1: this is not a clusters file/],
  ['kind: Config\nclusters:\n- name: a', /line 2: clusters must hold .*--kubeconfig/],
  ['clusters:\n  a:\n  modules: [x]', /line 3: clusters.modules is not a cluster. Indent it/],
  ['clusters:\n  a:\n    modules: x, y', /line 3: modules of a must be a list/],
  ['clusters:\n  a:\n    modules:\n      - x\n        - y', /line 4: "x - y" in the modules of a is not one name/],
  ['clusters:\n  a:\n    accessible: never', /line 3: accessible of a must be true or false/],
  ['clusters:\n  a:\n    aws:\n      profil: p', /line 4: aws.profil of a is not a setting/],
  ['clusters:\n  a:\n  b:\n    aliases: [a]', /line 4: a, an alias of b, already names the cluster a/],
  ['dashboard:\n  allowImport: true\n  staleafter: 1h', /line 3: dashboard.staleafter is not a setting.*staleAfter/],
  ['dashboard:\n  staleAfter: 60', /line 2: dashboard.staleAfter: write a length of time with its unit/],
  ['dashboard:\n  staleAfter: 0s', /line 2: dashboard.staleAfter/],
])('refuses %j with line and fix', async (text, message) => {
  await expect(load(text)).rejects.toMatchObject({ name: 'UsageError', message: expect.stringMatching(message) });
});

it('blames the file that holds the mistake', async () => {
  await expect(load('clusters: {a: }', '\nclusters: {a: {region: [r]}}')).rejects.toThrow(/2\.yaml, line 2: region/);
});

it('names a file that is missing', async () => {
  const missing = join(scratchFolder(), 'none.yaml');
  await expect(loadConfiguration([missing])).rejects.toThrow(/none\.yaml doesn't exist/);
});
