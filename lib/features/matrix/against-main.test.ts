import { expect, test } from 'vitest';
import { looseClustersFile, startedRepository } from '@/lib/adapters/git/opened-repository.fixture';
import { clustersYaml } from '@/lib/adapters/git/repository.fixture';
import { whenAnswered } from '@/lib/adapters/git/when-answered';
import { cellView } from '@/lib/core/display/cell-view';
import { plainText } from '@/lib/core/document/rich-text';
import { HOUR, isoTime } from '@/lib/core/time/time';
import { fleetOf } from '@/lib/server/git-fleet.fixture';
import { fleetAnswer } from './api';
import { parityOf } from './parity';

const KEDA = 'modules/keda/values.yaml';
const clusters = (stagingArc = '{}') => `defaults: { arc: { chart_version: 0.14.17 } }
clusters:
  staging: { arc: ${stagingArc}, modules: [arc, keda] }
  prod-a: { modules: [arc, keda, nodepools-h100] }
`;

async function matrixOf(file: string) {
  const fleet = await fleetOf(file);
  const { store, repository } = fleet.dashboard;
  const headline = () => {
    const { answer, remark } = parityOf(store.moment(), fleet.dashboard);
    return plainText([...answer, ' ', ...remark]).trim();
  };
  const body = (query) => fleetAnswer({ ...fleet.dashboard, warnings: { all: [] } }, new URLSearchParams(query));
  return {
    ...fleet,
    headlineAtOnce: headline,
    headline: () => whenAnswered(repository, headline),
    async cell(cluster: string, module: string, query = {}) {
      const { cells, asOf } = await whenAnswered(repository, () => body(query));
      return cellView(
        cells.find((cell) => cell.cluster === cluster && cell.module === module),
        asOf,
      );
    },
  };
}

test('a module with no staging is held against main, and is never said to match', async () => {
  const { git } = startedRepository();
  const deployed = git.commit('Add H100', { 'clusters.yaml': clusters() });
  const fix = git.commit('Fix H100', { 'modules/nodepools-h100/scripts/setup.sh': 'two' });
  const matrix = await matrixOf(git.clustersFile);
  matrix.deployAll('staging', deployed);
  matrix.deployAll('prod-a', deployed);
  expect(matrix.headlineAtOnce()).toMatch(/^No difference so far: git is still comparing/);
  expect(await matrix.headline()).toBe(
    `Prod matches staging in the modules that both run. Behind main (${fix.slice(0, 7)}, 1d old) in nodepools-h100.`,
  );
  expect(await matrix.cell('prod-a', 'nodepools-h100')).toMatchObject({
    drift: 'baseline',
    main: { drift: 'behind', commits: 1 },
    display: {
      tone: 'differs',
      notes: [{ text: ['1 behind main'], href: '/compare?from=prod-a&to=main&module=nodepools-h100' }],
    },
  });
  expect(await matrix.cell('prod-a', 'keda')).toMatchObject({ main: { drift: 'equivalent' }, display: { tone: 'ok' } });
  matrix.deploy('prod-a', 'nodepools-h100', fix);
  expect(await matrix.headline()).toMatch(/Up to date with main \(.*\)\.$/);
  matrix.deploy('prod-a', 'nodepools-h100', 'abcdef12');
  expect(await matrix.headline()).toMatch(/No difference found from main .* Not compared: nodepools-h100 on prod-a\.$/);
  expect((await matrix.cell('prod-a', 'nodepools-h100')).display.tone).toBe('differs');
});

test('one commit that gives staging another chart is no match', async () => {
  const { git } = startedRepository();
  const trial = git.commit('Try .18', { 'clusters.yaml': clusters('{ chart_version: 0.14.18 }') });
  const matrix = await matrixOf(git.clustersFile);
  matrix.deployAll('staging', trial);
  matrix.deployAll('prod-a', trial);
  expect(await matrix.headline()).toMatch(/^Prod differs from staging in arc \(ARC chart\)\./);
  git.commit('Promote .18', { 'clusters.yaml': clusters().replace('.17', '.18') });
  await matrix.dashboard.repository.refresh();
  expect((await matrix.cell('prod-a', 'arc')).main).toMatchObject({ drift: 'behind', commits: 1 });
  expect((await matrix.cell('staging', 'arc')).main).toMatchObject({ drift: 'equivalent' });
});

test('main can be the baseline, and in the past it is where it was then', async () => {
  const { git, first } = startedRepository();
  const matrix = await matrixOf(git.clustersFile);
  const then = matrix.deployAll('staging', first);
  git.skip(100 * HOUR);
  git.commit('Later', { [KEDA]: 'two' });
  await matrix.dashboard.repository.refresh();
  matrix.wait(100 * HOUR);
  const toMain = { baseline: 'main' };
  expect(await matrix.cell('staging', 'keda', toMain)).toMatchObject({ drift: 'behind', baseline: 'main', behind: 1 });
  expect(await matrix.cell('staging', 'keda', { ...toMain, at: isoTime(then) })).toMatchObject({ drift: 'same' });
});

test('without a repository nothing is said of main, and asking for it says what that needs', async () => {
  const matrix = await matrixOf(looseClustersFile());
  matrix.deployAll('staging', 'abcdef1');
  expect((await matrix.cell('staging', 'keda')).main).toBeNull();
  await expect(matrix.cell('staging', 'keda', { baseline: 'main' })).rejects.toThrow('--repo');
});

test("the merge queue's deploys are never off main, and a branch's is not once main has its commit", async () => {
  const { git, first } = startedRepository();
  git.git('checkout', '-q', '-b', 'queue');
  const dropped = git.commit('Quieten (#8)', { 'clusters.yaml': clustersYaml({ stagingLog: 'error' }) });
  git.git('checkout', '-q', 'main');
  const matrix = await matrixOf(git.clustersFile);
  const branch = `gh-readonly-queue/main/pr-7-${'a'.repeat(40)}`;
  matrix.deploy('staging', 'keda', first, { branch });
  matrix.deploy('staging', 'arc', dropped, { branch });
  matrix.deploy('prod-a', 'keda', first, { branch: 'fix' });
  matrix.deploy('prod-b', 'keda', dropped, { branch: 'fix' });
  const calm = { flags: [], display: { tone: 'ok' } };
  expect(await matrix.cell('staging', 'keda')).toMatchObject({ ...calm, main: { unmerged: false } });
  expect(await matrix.cell('staging', 'arc')).toMatchObject({
    ...calm,
    explanation: expect.stringContaining('from the merge queue, not on main'),
  });
  expect(await matrix.cell('prod-a', 'keda')).toMatchObject(calm);
  expect((await matrix.cell('prod-b', 'keda')).flags).toEqual(['off-main']);
});

test('the repository tells whether a commit lists a module for a cluster', async () => {
  const { git } = startedRepository();
  const commit = git.commit('Add H100', { 'clusters.yaml': clusters() });
  const { repository } = (await matrixOf(git.clustersFile)).dashboard;
  const ask = () => ['prod-a', 'staging', 'other'].map((id) => repository.isListed(id, 'nodepools-h100', commit));
  expect(await whenAnswered(repository, ask)).toEqual([true, false, null]);
});
