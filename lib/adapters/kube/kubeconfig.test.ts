import { writeFileSync } from 'node:fs';
import { homedir } from 'node:os';
import { join } from 'node:path';
import { afterEach, describe, expect, it, vi } from 'vitest';
import { scratchFolder } from '@/lib/adapters/files/scratch.fixture';
import { clusterNamed } from '@/lib/core/catalogue/cluster';
import { connect } from './connect';
import { SETTINGS } from './kube.fixture';
import { kubeconfigPaths, loadKubeconfig } from './kubeconfig';

afterEach(() => vi.unstubAllEnvs());

function files(...texts) {
  const dir = scratchFolder();
  return texts.map((text, index) => (writeFileSync(join(dir, `k${index}`), text), join(dir, `k${index}`)));
}

const config = (contexts, server = 'https://one.test') => `clusters:
- name: c
  cluster:
    server: ${server}
users:
- name: u
  user:
    token: hunter2
contexts:
${contexts.map((name) => `- name: ${name}\n  context: {cluster: c, user: u}`).join('\n')}
`;

it('looks at the flag, then KUBECONFIG, then the home folder', () => {
  vi.stubEnv('KUBECONFIG', 'a::b:a');
  expect(kubeconfigPaths('flag')).toEqual(['flag']);
  expect(kubeconfigPaths()).toEqual(['a', 'b']);
  vi.stubEnv('KUBECONFIG', '');
  expect(kubeconfigPaths()).toEqual([join(homedir(), '.kube', 'config')]);
});

it('skips missing and empty files, and lets the first definition win', async () => {
  const paths = files('', 'clusters: null\ncontexts:', config(['a']), config(['b', 'a'], 'https://two.test'));
  const { contexts, entries, problems } = await loadKubeconfig([`${paths[0]}.missing`, ...paths]);
  expect({ contexts, problems }).toEqual({ contexts: ['a', 'b'], problems: [] });
  expect(entries.get('b')).toMatchObject({ cluster: { server: 'https://one.test' } });
});

it('names a bad entry and keeps the good ones', async () => {
  const bad = `clusters: [{name: empty, cluster: {}}, null]
contexts: [{name: b, context: {cluster: empty}}, {name: d, context: {cluster: c, user: gone}}]`;
  const kubeconfig = await loadKubeconfig(files(config(['a']), bad));
  expect(kubeconfig.problems).toEqual([
    expect.stringMatching(/The cluster empty in .*k1 has no valid `server`. .*`just kubeconfig b`/),
    expect.stringMatching(/The context d names the user "gone", which no kubeconfig defines/),
  ]);
  expect(connect(clusterNamed('a'), kubeconfig, SETTINGS).context).toBe('a');
  expect(connect(clusterNamed('b'), kubeconfig, SETTINGS)).toMatchObject({
    access: 'unreachable',
    reason: kubeconfig.problems[0],
  });
});

it('reads names as they are written', async () => {
  const names = ['012345678901', '1e3', 'no', '__proto__'];
  expect((await loadKubeconfig(files(config(names)))).contexts).toEqual(names);
});

it.each([
  ['UTF-16 with CRLF', (text) => Buffer.from(`\uFEFF${text.replaceAll('\n', '\r\n')}`, 'utf16le')],
  ['a byte-order mark', (text) => `\uFEFF${text}`],
  ['document markers', (text) => `---\n# mine\n---\n${text}...\n`],
  ['a code fence', (text) => `\`\`\`yaml\n${text}\`\`\`\n`],
  ['no-break spaces', (text) => text.replaceAll('  ', '\u00a0\u00a0')],
  ['merge keys', (text) => `x: &t {token: hunter2}\n${text.replace('token: hunter2', '<<: *t')}`],
])('reads a file with %s as the clean one', async (_name, save) => {
  const [clean, saved] = await Promise.all(
    files(config(['a']), save(config(['a']))).map((path) => loadKubeconfig([path])),
  );
  expect(saved.problems).toEqual([]);
  expect(saved.entries).toEqual(clean.entries);
});

it.each([
  ['broken YAML', 'users:\n- name: u\n  user: {token: hunter2\nclusters: []', /k0:\d is not valid YAML/],
  ['a clusters file', 'clusters:\n  prod: {region: us-east-1}', /k0 is not a kubeconfig/],
  ['a bare token', 'hunter2', /k0 is not a kubeconfig/],
  [
    'an alias bomb',
    [...'abcdefghi'].map((c, n, all) => `${c}: &${c} [${Array(9).fill(n ? `*${all[n - 1]}` : 'x')}]`).join('\n'),
    /10000 aliases/,
  ],
  ['17 MiB', '#'.repeat(17 * 1024 * 1024), /larger than the limit of 16 MiB/],
])('refuses %s by name, and counts its clusters as lost rather than out of sight', async (_name, text, problem) => {
  const kubeconfig = await loadKubeconfig(files(text));
  expect(kubeconfig.problems).toEqual([expect.stringMatching(problem)]);
  expect(kubeconfig.problems[0]).not.toContain('hunter2');
  expect(connect(clusterNamed('a'), kubeconfig, SETTINGS).access).toBe('unreachable');
});

it.each(['{', ''])('keeps the last good version of a file that becomes %j', async (text) => {
  const paths = files(config(['a']));
  const good = await loadKubeconfig(paths);
  writeFileSync(paths[0], text);
  const after = await loadKubeconfig(paths, await loadKubeconfig(paths, good));
  expect(after).toMatchObject({
    contexts: ['a'],
    problems: [expect.stringMatching(/last good version is still in use/)],
  });
});

describe("a cluster's context", () => {
  const arn = (region, account = '111122223333') => `arn:aws:eks:${region}:${account}:cluster/ci`;
  const cluster = { ...clusterNamed('key'), clusterName: 'ci', region: 'us-east-2' };
  const find = async (contexts, spec = {}) =>
    connect(
      { ...cluster, ...spec },
      await loadKubeconfig(files(`${config(contexts)}current-context: ${contexts[0]}`)),
      SETTINGS,
    );

  it.each([
    [['key', 'ci', 'mine'], { context: 'mine' }, 'mine'],
    [[arn('us-east-2'), 'key', 'ci'], {}, 'ci'],
    [[arn('us-east-2'), 'key'], {}, 'key'],
    [[`${arn('us-east-2')}-2`, arn('us-east-2')], {}, arn('us-east-2')],
    [[arn('us-west-1'), arn('us-east-2')], {}, arn('us-east-2')],
    [[arn('us-east-2')], clusterNamed(arn('us-east-2')), arn('us-east-2')],
  ])('among %j with %j is %s', async (contexts, spec, context) => {
    expect((await find(contexts, spec)).context).toBe(context);
  });

  it.each([
    [['other'], {}, /no kubeconfig context ci. Run `just kubeconfig key`/],
    [['ci'], { context: 'typo' }, /no kubeconfig context typo. Correct `context`/],
    [[arn('us-east-2'), arn('us-east-2', '444455556666')], {}, /Several contexts fit/],
    [['ci'], { accessible: false }, /accessible: false/],
  ])('among %j with %j is never guessed', async (contexts, spec, reason) => {
    expect(await find(contexts, spec)).toMatchObject({ access: 'no-access', reason: expect.stringMatching(reason) });
  });
});
