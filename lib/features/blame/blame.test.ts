import { expect, it, onTestFinished } from 'vitest';
import { clustersYaml, TestRepository } from '@/lib/adapters/git/repository.fixture';
import { whenAnswered } from '@/lib/adapters/git/when-answered';
import { everyRow, fieldText } from '@/lib/core/document/paper';
import { plainText } from '@/lib/core/document/rich-text';
import { editLine } from '@/lib/core/git/edit-words';
import { shippedBy } from '@/lib/core/shipped/shipment';
import { shippedItems } from '@/lib/core/shipped/summary';
import { isoTime } from '@/lib/core/time/time';
import { fleetOf } from '@/lib/server/git-fleet.fixture';
import { blocksIn, formsOf } from '@/lib/server/pages.fixture';
import { blameAnswer } from './api';
import { knownSettings } from './blame';
import { blamePage } from './page';

const CLUSTERS = ['staging', 'prod-a', 'prod-b'];
const def = (name, module = 'arc-runners') => `modules/${module}/defs/${name}.yaml`;
const runner = (name, { memory = '463Gi', spare = 5 } = {}) =>
  `# A runner type.\nrunner:\n  name: ${name}\n  instance_type: r7g.16xlarge\n  vcpu: 61\n  memory: ${memory}\n  disk_size: 600\n  spare: ${spare}\n`;
const BIG = def('l-big');

async function setUp(files = {}, cloneFlags = null) {
  const git = new TestRepository();
  onTestFinished(() => git.remove());
  const first = git.commit('Begin (#1)', { 'clusters.yaml': clustersYaml(), [BIG]: runner('l-big'), ...files });
  const fleet = await fleetOf(cloneFlags ? `${git.clone(...cloneFlags(git))}/osdc/clusters.yaml` : git.clustersFile);
  const { dashboard } = fleet;
  const { repository } = dashboard;
  const blame = async (q, query = {}) => {
    await repository.refresh();
    return blameAnswer(dashboard, new URLSearchParams({ q, ...query }));
  };
  const tables = async (q) => {
    const page = await formsOf(dashboard, blamePage(repository)).paper({ q });
    const rows = (table) => everyRow(table).map(({ fields }) => fields.map((one) => plainText(fieldText(one))));
    return blocksIn(page, 'table').map(rows);
  };
  const words = (sha, more = {}) =>
    whenAnswered(repository, () => editLine(repository, { sha, modules: ['arc-runners'], ...more }));
  const everywhere = (commit) => CLUSTERS.forEach((cluster) => fleet.deployAll(cluster, commit));
  return { git, first, fleet, repository, blame, tables, words, everywhere };
}

const moves = ({ changes }) => changes.map(({ commit, key, from, to }) => [commit.pullRequest, key, from, to]);
const states = ({ clusters }) => Object.fromEntries(clusters.map(({ cluster, state }) => [cluster, state]));
const values = ({ now }, module) =>
  Object.fromEntries(now.filter((one) => one.module === module).map(({ cluster, value }) => [cluster, value]));

it("tells a runner type's changes, with the times that each commit's page gives", async () => {
  const { git, first, fleet, blame, tables, everywhere } = await setUp({ [def('l-big', 'pilot')]: runner('l-big') });
  everywhere(first);
  const less = git.commit('Less memory (#2)', { [BIG]: runner('l-big', { memory: '448Gi' }) });
  const staged = fleet.deploy('staging', 'arc-runners', less);
  const more = git.commit('More memory (#3)', { [BIG]: runner('l-big', { memory: '460Gi' }) });
  const restaged = fleet.deploy('staging', 'arc-runners', more);
  const promoted = fleet.deploy('prod-a', 'arc-runners', more);
  fleet.deploy('prod-b', 'arc-runners', more, { status: 'failed' });

  const answer = await blame('l-big memory');
  expect(moves(answer)).toEqual([
    [3, 'runner.memory', '448Gi', '460Gi'],
    [2, 'runner.memory', '463Gi', '448Gi'],
    [1, 'runner.memory', null, '463Gi'],
  ]);
  expect(answer.copies).toEqual([def('l-big', 'pilot')]);
  expect(answer.changes[0].clusters.map(({ since }) => since)).toEqual([restaged, promoted, null]);
  expect(answer.changes[1].clusters).toMatchObject([
    { cluster: 'staging', since: staged, overtaken: false },
    { cluster: 'prod-a', since: promoted, overtaken: true },
    { cluster: 'prod-b', since: null, state: 'not-yet' },
  ]);
  for (const { commit, clusters } of answer.changes.slice(0, 2)) {
    const reach = (await fleet.commit(commit.sha)).reach.filter(({ module }) => module === 'arc-runners');
    expect(reach.map(({ since }) => since)).toEqual(clusters.map(({ since }) => since && isoTime(since)));
  }
  expect(values(answer, 'arc-runners')).toEqual({ staging: '460Gi', 'prod-a': '460Gi', 'prod-b': '463Gi' });
  expect(answer.summary).toBe(
    'l-big memory has two values on the three clusters. Three commits on main changed l-big memory. The last change, #3, has yet to reach prod-b.',
  );
  const [now, changes] = await tables('l-big');
  expect(now.find((row) => row[1] === '463Gi')[2]).toMatch(
    /prod-b.*a deploy that hasn't completed may have changed it/,
  );
  expect(changes.map((row) => row[1])).toEqual(['memory 448Gi → 460Gi', 'memory 463Gi → 448Gi', 'l-big: added']);

  const then = await blame('l-big memory', { at: isoTime(git.clock - 1) });
  expect(moves(then).map(([number]) => number)).toEqual([2, 1]);
});

it('counts an override for its own cluster, and a default for the others', async () => {
  const { git, first, fleet, blame, tables, everywhere } = await setUp();
  everywhere(first);
  const pinned = (chart) =>
    clustersYaml({ chart }).replace('log_level: debug', 'log_level: debug, chart_version: 0.20');
  git.commit('Try it on staging (#2)', { 'clusters.yaml': pinned('0.14.0') });
  const bump = git.commit('Bump (#3)', { 'clusters.yaml': pinned('0.15.0') });
  fleet.deployAll('staging', bump);
  fleet.deploy('prod-a', 'arc', bump);

  const answer = await blame('arc.chart_version');
  expect(answer.changes.slice(0, 2).map((one) => [one.overrideOf, one.from, one.to, states(one)])).toEqual([
    [null, '0.14.0', '0.15.0', { 'prod-a': 'partly', 'prod-b': 'not-yet' }],
    ['staging', null, '0.20', { staging: 'arrived' }],
  ]);
  expect(values(answer, 'arc')).toEqual({ staging: '0.20', 'prod-a': '0.15.0', 'prod-b': '0.14.0' });
  const [now, changes] = await tables('defaults.arc.chart_version');
  expect(now.map((row) => row.slice(1))).toEqual([
    ['0.20 · override', 'staging'],
    ['0.15.0', 'prod-a (arc)'],
    ['0.14.0', 'prod-a (arc-runners and arc-runners-h100), prod-b'],
  ]);
  expect(changes[1][1]).toBe('arc.chart_version the default, 0.14.0 → 0.20 for staging');
});

it("takes a cluster's base for an override of the top of the defaults", async () => {
  const file = (version) =>
    clustersYaml()
      .replace('defaults:', `defaults:\n  eks_version: "${version}"`)
      .replace('  prod-a:', '  prod-a:\n    base: { eks_version: "1.29" }');
  const { git, blame, everywhere } = await setUp({ 'clusters.yaml': file('1.30') });
  everywhere(git.commit('Upgrade (#2)', { 'clusters.yaml': file('1.31') }));
  for (const key of ['eks_version', 'base.eks_version']) {
    const answer = await blame(key);
    expect(states(answer.changes[0])).toEqual({ staging: 'arrived', 'prod-b': 'arrived' });
    expect(values(answer, 'base')).toEqual({ staging: '1.31', 'prod-a': '1.29', 'prod-b': '1.31' });
  }
});

it('follows a rename, under either name, also to a cluster that still has the old one', async () => {
  const { git, first, fleet, blame, words } = await setUp({ 'modules/arc/deploy.sh': 'one\ntwo\nthree\n' });
  fleet.deployAll('prod-a', first);
  const renamed = git.commit('Rename (#2)', {
    [BIG]: null,
    [def('l-large')]: runner('l-large', { memory: '400Gi' }),
    'modules/arc/deploy.sh': null,
    'modules/arc/install.sh': 'one\ntwo\nthree\n',
  });
  fleet.deployAll('staging', renamed);
  for (const name of ['l-big', 'l-large', 'mt-l-large', `osdc/${BIG}`]) {
    const answer = await blame(`${name} memory`);
    expect(moves(answer).map((move) => move.at(-1))).toEqual(['400Gi', '463Gi']);
    expect(values(answer, 'arc-runners')).toEqual({ staging: '400Gi', 'prod-a': '463Gi', 'prod-b': null });
    expect(answer.now.at(-1).why).toBe('The cluster has never been read.');
    expect(states(answer.changes[0])['prod-b']).toBe('unknown');
  }
  expect((await blame('modules/arc/install.sh')).changes).toMatchObject([
    { key: null, from: null, to: null, fileChange: 'renamed from modules/arc/deploy.sh' },
    { key: null, file: 'modules/arc/deploy.sh', fileChange: 'added' },
  ]);
  expect(await words(renamed)).toBe('l-large: renamed from l-big, name l-big → l-large, memory 463Gi → 400Gi');
});

it("never shows or finds a secret's value", async () => {
  const files = (secret) => ({
    'clusters.yaml': clustersYaml().replace('log_level: warn', `log_level: warn, api_token: ${secret}`),
    'modules/arc/values.yaml': `url: https://me:${secret}@example.com\nargs: [--password=${secret}]\nenv:\n- { name: DB_PASSWORD, value: ${secret} }\nscript: |\n  set -e\n  TOKEN=${secret}\n`,
    'modules/arc/keys.yaml': `kind: Secret\nstringData: { a: ${secret} }\n`,
  });
  const { git, first, fleet, repository, blame, words } = await setUp(files('hunter1'));
  fleet.deployAll('staging', first);
  const turned = git.commit('Rotate (#2)', files('hunter2'));
  fleet.deployAll('staging', turned);
  expect(moves(await blame('arc.api_token'))[0]).toEqual([2, 'arc.api_token', '(hidden)', '(hidden)']);
  const line = await words(turned, { modules: ['arc'], clusters: ['staging'] });
  expect(line).toContain('defaults: arc.api_token changed');
  const shipped = await whenAnswered(repository, () => {
    const moment = fleet.dashboard.store.moment();
    return shippedBy(moment.runs({ limit: 1 }).runs[0], moment, repository);
  });
  expect(shipped.flatMap(({ keys }) => keys)[0]).toMatchObject({ key: 'arc.api_token' });
  expect(JSON.stringify([await blame('modules/arc/'), await blame('clusters.yaml'), line, shipped])).not.toMatch(
    /hunter/,
  );
  expect(knownSettings(repository, (term) => term.includes('hunter'))).toEqual([]);
  await expect(blame('hunter2')).rejects.toThrow('Nothing is known of hunter2.');
});

it('keeps a reverted change, and one that was made while the file was broken', async () => {
  const { git, first, fleet, blame, everywhere } = await setUp();
  everywhere(first);
  const since = fleet.deployAll('staging', git.commit('Less (#2)', { [BIG]: runner('l-big', { memory: '1Gi' }) }));
  fleet.deployAll('staging', git.commit('Revert "Less (#2)" (#3)', { [BIG]: runner('l-big') }));
  const reverted = await blame('l-big memory');
  expect(states(reverted.changes[0])).toEqual({ staging: 'arrived', 'prod-a': 'not-needed', 'prod-b': 'not-needed' });
  expect(reverted.changes[1].clusters[0].since).toBeLessThan(since);

  git.commit('Break (#4)', { [BIG]: `${runner('l-big', { memory: '2Gi' })}  a: [\n` });
  git.commit('Mend (#5)', { [BIG]: `\uFEFF${runner('l-big', { memory: '2Gi' }).replaceAll('\n', '\r\n')}` });
  git.commit('Reword (#6)', { [BIG]: runner('l-big', { memory: '"2Gi" # Enough.' }) });
  expect(moves(await blame('l-big')).slice(0, 3)).toEqual([
    [6, null, null, null],
    [5, 'runner.memory', '463Gi', '2Gi'],
    [4, null, null, null],
  ]);
});

it('reads lists by their names, documents by their objects, anchors, and scripts by their lines', async () => {
  const pool = (...types) =>
    `fleet:\n  name: big\n  instances:\n${types.map((one) => `  - { type: ${one} }\n`).join('')}`;
  const manifest = (version) =>
    `kind: A\nmetadata: { name: a }\nx: &x { size: ${version} }\ny: { <<: *x }\n---\nkind: B\nmetadata: { name: b }\nrun: |\n  set -e\n  HOOKS_VERSION="${version}"\n`;
  const bomb = [
    'a0: &a0 [{ b: c }]',
    ...Array.from({ length: 30 }, (_, n) => `a${n + 1}: &a${n + 1} [*a${n}, *a${n}]`),
  ];
  const { git, first, fleet, blame } = await setUp({
    [def('g5')]: pool('g5.8xl, weight: 1'),
    'modules/arc/a.yaml': manifest('1.1'),
  });
  git.commit('Edit (#2)', {
    [def('g5')]: pool('g5.4xl', 'g5.8xl, weight: 2'),
    'modules/arc/a.yaml': manifest('1.10'),
    'modules/arc/bomb.yaml': bomb.join('\n'),
    'modules/arc/loop.yaml': 'a: &a { b: *a }',
  });
  const last = async (q) => moves(await blame(q)).flatMap(([number, ...move]) => (number === 2 ? [move] : []));
  expect(await last('big')).toEqual([
    ['fleet.instances[g5.4xl].type', null, 'g5.4xl'],
    ['fleet.instances[g5.8xl].weight', '1', '2'],
  ]);
  fleet.deployAll('staging', git.head());
  fleet.deployAll('prod-a', first);
  expect(values(await blame('a.yaml run'), 'arc')).toMatchObject({
    staging: '(2 lines) as #2 left it',
    'prod-a': '(2 lines) as #1 left it',
  });
  expect(await last('y.size')).toEqual([['[A/a].y.size', '1.1', '1.10']]);
  expect(await last('HOOKS_VERSION')).toEqual([['[B/b].run', 'HOOKS_VERSION="1.1"', 'HOOKS_VERSION="1.10"']]);
  expect([await last('bomb.yaml'), await last('loop.yaml')]).toEqual([[[null, null, null]], [[null, null, null]]]);
});

it('credits a merge with what it brought, and forgets what a forced push dropped', async () => {
  const { git, first, blame } = await setUp();
  git.git('checkout', '-q', '-b', 'side');
  git.commit('Try', { [BIG]: runner('l-big', { memory: '1Gi' }) });
  git.commit('Try again', { [BIG]: runner('l-big', { memory: '2Gi' }) });
  git.git('checkout', '-q', 'main');
  expect((await blame('l-big memory')).changes).toHaveLength(1);
  git.git('merge', '-q', '--no-ff', '-m', 'Less (#2)', 'side');
  expect(moves(await blame('l-big memory'))[0]).toEqual([2, 'runner.memory', '463Gi', '2Gi']);
  git.git('reset', '-q', '--hard', first);
  git.commit('Otherwise (#3)', { [BIG]: runner('l-big', { memory: '3Gi' }) });
  expect(moves(await blame('l-big memory')).map((move) => move.slice(2))).toEqual([
    ['463Gi', '3Gi'],
    [null, '463Gi'],
  ]);
});

it('blames no commit for what a shallow clone begins with, and says what a partial one lacks', async () => {
  const flags = (flag) => (git) => {
    git.git('config', 'uploadpack.allowFilter', 'true');
    git.commit('Other (#2)', { a: 'a' });
    git.commit('Less (#3)', { [BIG]: runner('l-big', { memory: '1Gi' }) });
    return [flag];
  };
  const shallow = await (await setUp({}, flags('--depth=2'))).blame('l-big');
  expect(moves(shallow)).toEqual([[3, 'runner.memory', '463Gi', '1Gi']]);
  expect(shallow.repository.note).toMatch(/shallow/);
  await expect((await setUp({}, flags('--filter=blob:none'))).blame('l-big')).rejects.toThrow(/partial clone/);
});

it('is found by a name or a value, and holds up no other question while it reads', async () => {
  const { git, repository, blame } = await setUp();
  git.commit('Less (#2)', { [BIG]: runner('l-big', { memory: '448Gi' }) });
  await repository.refresh();
  await repository.settled();
  const find = (text) => knownSettings(repository, (term) => term.includes(text));
  expect(find('463Gi')).toBeNull();
  await Promise.resolve();
  expect(repository.busy).toBe(false);
  expect(moves(await blame('463Gi')).map(([number]) => number)).toEqual([2, 1]);
  expect(find('463Gi')).toMatchObject([{ name: 'l-big memory', detail: 'has been 463Gi' }]);
  expect([...find('l-bi'), ...find('chart_v')].map(({ name }) => name)).toEqual(['l-big', 'arc.chart_version']);
});

it('tells what a shipped commit changed, and one edit to forty definitions once', async () => {
  const names = Array.from({ length: 40 }, (_, n) => `l-${n}`);
  const all = (spare) => Object.fromEntries(names.map((name, n) => [def(name), runner(name, { spare: spare(n) })]));
  const { git, first, fleet, repository, words } = await setUp(all(() => 5));
  fleet.deployAll('staging', first);
  const less = git.commit('Less', {
    [BIG]: runner('l-big', { memory: '448Gi' }),
    [def('l-pilot', 'arc-runners-opt')]: runner('l-pilot'),
  });
  const same = git.commit(
    'Halve',
    all(() => 2),
  );
  fleet.deploy('staging', 'arc-runners', same);
  const notes = await whenAnswered(repository, () => {
    const moment = fleet.dashboard.store.moment();
    return shippedItems(shippedBy(moment.runs({ limit: 1 }).runs[0], moment, repository), repository);
  });
  expect(notes.map(({ note }) => note)).toEqual(['40 definitions: spare 5 → 2', 'l-big: memory 463Gi → 448Gi']);
  expect(await words(less, { undone: true })).toBe('l-big: memory 448Gi → 463Gi');
  expect(
    await words(
      git.commit(
        'Vary',
        all((n) => 10 + n),
      ),
    ),
  ).toBe('40 definitions: spare changed');
  expect(
    await words(
      git.commit(
        'Stop',
        all(() => 0),
      ),
    ),
  ).toBe('40 definitions: spare → 0');

  const manifest = (env) => ({ 'modules/arc-runners/a.yaml': `spec: { containers: [{ name: a, env: [${env}] }] }` });
  git.commit('Run it', manifest('{ name: A, value: 1 }'));
  expect(await words(git.commit('Tune it', manifest('{ name: B, value: 2 }, { name: A, value: 1 }')))).toBe(
    'modules/arc-runners/a.yaml: …containers[a].env[B].value not set → 2',
  );

  const logs = git.commit('Logs', { 'clusters.yaml': clustersYaml({ stagingLog: 'a', prodLog: 'b' }) });
  expect(await words(logs, { modules: ['arc'], clusters: ['prod-a'] })).toBe('prod-a: arc.log_level info → b');
});
