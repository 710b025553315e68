import { expect, it, onTestFinished } from 'vitest';
import { clustersYaml, TestRepository } from '@/lib/adapters/git/repository.fixture';
import { plainText } from '@/lib/core/document/rich-text';
import { isoTime } from '@/lib/core/time/time';
import { withDroppedImages } from '@/lib/core/versions/image-lock';
import { versionSettings } from '@/lib/core/versions/settings';
import { fleetOf } from '@/lib/server/git-fleet.fixture';
import { blocksIn, formsOf, rowsIn } from '@/lib/server/pages.fixture';
import { versionsAnswer } from './api';
import { versionsPage } from './page';

const stagingAt = (chart) => clustersYaml().replace('arc: { log_level: debug }', `arc: { chart_version: "${chart}" }`);

async function setUp(files) {
  const repository = new TestRepository();
  onTestFinished(() => repository.remove());
  const first = repository.commit('Begin', { 'clusters.yaml': clustersYaml(), ...files });
  const fleet = await fleetOf(repository.clustersFile);
  const { dashboard } = fleet;
  const { paper: view, screen } = formsOf(dashboard, versionsPage(dashboard));
  const declared = async (cluster, module, query = {}) => {
    const { versions } = await versionsAnswer(dashboard, new URLSearchParams({ cluster, module, ...query }), Infinity);
    return Object.fromEntries(versions.map(({ component, declared, why }) => [component, declared ?? why]));
  };
  return { repository, first, fleet, dashboard, view, screen, declared };
}

it("reads each version at its cell's commit, now and in the past, without waiting for git", async () => {
  const justfile = (version) =>
    `harbor:\n  # harbor/harbor --version 0.1\n  helm upgrade harbor harbor/harbor \\\n    --version ${version}\n`;
  const keys = clustersYaml()
    .replace('defaults:', 'defaults:\n  eks_version: "1.30"\n  base_node_ami_version: v1')
    .replace('  prod-a:', '  prod-a:\n    base: { eks_version: "1.29" }');
  const { repository, first, fleet, dashboard, screen, declared } = await setUp({
    justfile: justfile('1.2.3'),
    'clusters.yaml': keys,
  });
  const then = fleet.deployAll('prod-a', first);
  fleet.deployAll('prod-b', first);
  fleet.deployAll('prod-a', repository.commit('Bump Harbor', { justfile: justfile('1.3.0') }));
  fleet.deploy('prod-b', 'base', repository.head(), { status: 'failed' });
  await dashboard.repository.settled();
  expect((await screen()).heading).toBe('Reading the versions from the repository…');
  expect(await declared('prod-a', 'base')).toEqual({ eks: '1.29', 'base-ami': 'v1', harbor: '1.3.0' });
  expect(await declared('prod-b', 'base')).toEqual({ eks: '1.30', 'base-ami': 'v1', harbor: '1.2.3' });
  expect(await declared('prod-a', 'base', { at: isoTime(then) })).toMatchObject({ harbor: '1.2.3' });
  expect(await declared('staging', 'arc')).toEqual({
    arc: 'The cluster has never been read.',
    'runner-container-hooks': 'The cluster has never been read.',
  });
});

it('reads the version of runner-container-hooks from the script that downloads them', async () => {
  const script = '# See tag/v0.8.13\ncommand:\n  - |\n    # HOOKS_VERSION="0.1"\n    HOOKS_VERSION="0.8.18"\n';
  const { first, fleet, declared } = await setUp({ 'modules/arc/kubernetes/hooks-warmer.yaml': script });
  fleet.deployAll('prod-a', first);
  expect(await declared('prod-a', 'arc')).toEqual({ arc: '0.14.0', 'runner-container-hooks': '0.8.18' });
});

it('shows that prod differs from staging at one and the same commit', async () => {
  const { first, fleet, view } = await setUp({ 'clusters.yaml': stagingAt('0.14.1') });
  for (const cluster of ['staging', 'prod-a', 'prod-b']) fleet.deployAll(cluster, first);
  const page = await view({ module: 'arc' });
  const { heading, lead } = page;
  expect(heading).toBe('Prod differs from staging in ARC chart.');
  expect(plainText(lead)).toBe('ARC chart is 0.14.0 on two clusters, and 0.14.1 on staging. ');
  expect(plainText(page.blocks[0].text)).toMatch(/^Not compared: /);
  expect(rowsIn(page)[0].slice(1)).toEqual(['0.14.1', '0.14.0 · differs', '0.14.0 · differs']);
});

it('takes the runner image from the lock entry of the newest commit that touches OSDC', async () => {
  const { repository, first, fleet, declared } = await setUp({});
  const second = repository.commit('Change the docs', { 'docs/a.md': 'a' });
  const outside = repository.commit('Change something else', { '../README.md': 'a' });
  const unlocked = repository.commit('Change the docs again', { 'docs/a.md': 'b' });
  const pinned = repository.commit('Pin the image', {
    'clusters.yaml': clustersYaml().replace('log_level: warn', 'runner_image_tag: "2.9.0@sha256:ab"'),
  });
  const imageAt = async (commit) => {
    fleet.deploy('prod-a', 'arc-runners', commit);
    return (await declared('prod-a', 'arc-runners'))['runner-image'];
  };
  fleet.lock('prod-a', [
    [second, '2.2.0'],
    [first, '2.1.0'],
  ]);
  expect(await imageAt(first)).toBe('2.1.0');
  expect(await imageAt(outside)).toBe('2.2.0');
  expect(await imageAt(unlocked)).toBe("The cluster's image lock has no entry for this deploy.");
  expect(await imageAt(pinned)).toBe('2.9.0');
});

it("keeps the images that age out of the lock, and not another cluster's", () => {
  const images = (...times) => times.map((resolvedAt) => ({ commit: `c${resolvedAt}`, resolvedAt }));
  expect(withDroppedImages(images(3, 2), images(2, 1))).toEqual(images(3, 2, 1));
  expect(withDroppedImages(images(4, 3), images(2, 1))).toEqual(images(4, 3));
});

it('reads the components that the configuration adds', async () => {
  const added = `dashboard:
  versions:
    buildkit: { modules: [buildkit], file: modules/buildkit/image, pattern: 'buildkit:(\\S+)' }
    log-level: { modules: [build*], key: arc.log_level }
`;
  const files = { 'clusters.yaml': clustersYaml() + added, 'modules/buildkit/image': 'moby/buildkit:v0.29\n' };
  const { first, fleet, declared } = await setUp(files);
  fleet.deployAll('prod-a', first);
  expect(await declared('prod-a', 'buildkit')).toEqual({ buildkit: 'v0.29', 'log-level': 'info' });
});

it.each([
  [{}, 'say where the version stands'],
  [{ file: 'a', pattern: 'no group' }, 'the version in a group'],
  [{ file: '../a', pattern: '(.)' }, 'a relative path'],
])('refuses the component %o', (source, message) => {
  const { error } = versionSettings.versions.safeParse({ a: { modules: ['arc'], ...source } });
  expect(error.issues[0].message).toContain(message);
});

it('marks what runs and was not declared', async () => {
  const { first, fleet, view } = await setUp({});
  fleet.deployAll('prod-a', first);
  fleet.running.set('prod-a', [{ module: 'arc', component: 'arc', version: '0.15.0' }]);
  const page = await view({ cluster: 'prod-a', module: 'arc' });
  expect(plainText(page.lead)).toBe('What runs is not what was declared on prod-a: ARC chart. ');
  const cellOf = (shown) => [blocksIn(shown, 'table')[0].rows[0].fields[1].mark, rowsIn(shown)[0][1]];
  expect(cellOf(page)).toEqual(['stale', '0.14.0 · runs 0.15.0']);
  fleet.deploy('prod-a', 'arc', first, { status: 'started' });
  const during = await view({ cluster: 'prod-a', module: 'arc' });
  expect(cellOf(during)).toEqual([undefined, '0.14.0 · runs 0.15.0, deploying']);
});

it("finds runner sets whose chart isn't the controller's, unless a deploy is on its way to them", async () => {
  const { repository, first, fleet, view } = await setUp({});
  const bump = repository.commit('Bump the chart', { 'clusters.yaml': clustersYaml({ chart: '0.15.0' }) });
  for (const cluster of ['prod-a', 'prod-b']) fleet.deployAll(cluster, first);
  expect(await fleet.findings('prod-a', 'version-skew')).toEqual([]);
  expect(await fleet.findings('staging', 'version-skew')).toBeNull();

  const at = fleet.deploy('prod-a', 'arc', bump);
  const [skew] = await fleet.findings('prod-a', 'version-skew');
  expect(skew).toMatchObject({ urgent: true, at, modules: ['arc-runners', 'arc-runners-h100'] });
  expect(skew.message).toContain('deployed with chart 0.15.0, and arc-runners and arc-runners-h100 with 0.14.0.');
  expect(skew.recipes).toContain(`git checkout ${bump.slice(0, 8)} && just deploy-module prod-a arc-runners`);
  expect(blocksIn(await view(), 'cards')[0].cards).toMatchObject([{ title: 'prod-a has mismatched ARC charts' }]);

  fleet.deployAll('prod-b', bump, { at: 'arc-runners', status: 'started' });
  expect(await fleet.findings('prod-b', 'version-skew')).toBeNull();
  fleet.wait(2 * 3600);
  expect(await fleet.findings('prod-b', 'version-skew')).toHaveLength(1);
});

it('finds the same in what runs', async () => {
  const { first, fleet } = await setUp({});
  const runs = (module, version) => ({ module, component: 'arc', version });
  fleet.running.set('prod-a', [runs('arc', '0.14.0'), runs('arc-runners', '0.13.0'), runs('arc-runners', '0.14.0')]);
  fleet.deployAll('prod-a', first);
  const [{ message }] = await fleet.findings('prod-a', 'version-skew');
  expect(message).toContain('runs chart 0.14.0, and the runner sets of arc-runners run 0.13.0, 0.14.0.');
});

it('says what it needs when there is no repository', async () => {
  const { repository, first } = await setUp({});
  const fleet = await fleetOf(repository.untrackedClustersFile());
  fleet.deployAll('prod-a', first);
  const { dashboard } = fleet;
  const { heading, notes } = await formsOf(dashboard, versionsPage(dashboard)).paper();
  expect(heading).toBe('No version can be read.');
  expect(notes[1]).toMatch(/^Declared versions come from the repository.*--repo/);
});
