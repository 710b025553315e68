import { expect, test } from 'vitest';
import { looseClustersFile, startedRepository } from '@/lib/adapters/git/opened-repository.fixture';
import { markdownOf } from '@/lib/core/document/markdown';
import { outlineOf } from '@/lib/core/document/outline';
import { DAY, HOUR, isoTime } from '@/lib/core/time/time';
import { showAsSheet, showOnPaper } from '@/lib/features/pages/show';
import { fleetOf } from '@/lib/server/git-fleet.fixture';
import { promotionAnswer } from './api';
import { planPages } from './page';

const KEDA = 'modules/keda/values.yaml';
const clusters = ({ chart = '17', staging = '{}', prodB = '{}', more = '' } = {}) => ({
  'clusters.yaml': `defaults: { arc: { chart_version: "${chart}" } }
clusters:
  staging: { arc: ${staging}, modules: [arc, keda] }
  prod-a: { modules: [arc, keda, nodepools-h100${more}] }
  prod-b: { arc: ${prodB}, modules: [arc, keda] }
`,
});

function repository() {
  const { git } = startedRepository();
  return { git, start: git.commit('List the clusters', clusters()) };
}

async function promotionOf(file: string, deployed: string, rolloutOrder?: string[]) {
  const fleet = await fleetOf(file);
  for (const cluster of ['staging', 'prod-a', 'prod-b']) fleet.deployAll(cluster, deployed);
  const needs = { ...fleet.dashboard, settings: () => ({ ...fleet.dashboard.settings(), rolloutOrder }) };
  const ask = (query = {}) => promotionAnswer(needs, new URLSearchParams(query), Infinity);
  const staging = async () => Object.fromEntries((await ask()).commits.map((one) => [one.subject, one.staging]));
  const [page] = planPages(needs);
  const report = async () => markdownOf(outlineOf(await showOnPaper(needs, page, new URLSearchParams(), Infinity)));
  return { ...fleet, ask, staging, report, sheet: () => showAsSheet(needs, page, new URLSearchParams(), Infinity) };
}

test('it lists what would ship where, with the risk and the time on staging, and leaves out the harmless', async () => {
  const { git, start } = repository();
  git.commit('Tune keda (#1)\n\n**Impact:** keda\n**Risk:** high\n', { [KEDA]: 'two' });
  const staged = git.commit('Fix H100 (#2)', { 'modules/nodepools-h100/setup.sh': 'two' });
  git.commit('Tune arc (#3)', { 'modules/arc/deploy.sh': 'two' });
  git.commit('Change another project (#4)', { '../elsewhere/a': 'x' });
  const fleet = await promotionOf(git.clustersFile, start, ['prod-b', 'prod-a']);
  const since = fleet.deploy('staging', 'keda', staged);
  fleet.wait(2 * DAY);

  const body = await fleet.ask();
  expect(body.summary).toBe(
    'A prod deploy would ship three commits to two clusters; not all of it has run on staging.',
  );
  expect(body.commits).toMatchObject([
    { subject: 'Tune arc (#3)', risk: null, clusters: ['prod-b', 'prod-a'], staging: { state: 'never' } },
    { subject: 'Fix H100 (#2)', clusters: ['prod-a'], staging: { state: 'no-staging', unstaged: ['nodepools-h100'] } },
    { risk: 'high', modules: ['keda'], staging: { state: 'running', soak: { since, seconds: 2 * DAY } } },
  ]);
  expect(body.clusters.map(({ cluster, modules }) => [cluster, ...modules.map(({ module }) => module)])).toEqual([
    ['prod-b', 'arc', 'keda'],
    ['prod-a', 'arc', 'keda', 'nodepools-h100'],
  ]);
  expect((await fleet.ask({ cluster: 'prod-b' })).commits).toHaveLength(2);
  expect((await fleet.ask({ at: isoTime(since - HOUR) })).commits.at(-1).staging.state).toBe('never');

  const report = await fleet.report();
  expect(report).toContain('Two commits have changes that never ran on staging. One commit is marked high risk.');
  expect(report).not.toContain('another project');
  const { batches } = await fleet.sheet();
  const lines = [];
  for await (const batch of batches) lines.push(...batch);
  expect(lines).toHaveLength(5);
});

test("a value that staging tried first has run there since then, and prod's own key never has", async () => {
  const { git, start } = repository();
  const trial = git.commit('Try 18', clusters({ staging: '{ chart_version: "18" }' }));
  git.commit('Promote 18', clusters({ chart: '18' }));
  git.commit('Quieten prod-b', clusters({ chart: '18', prodB: '{ log_level: error }' }));
  const fleet = await promotionOf(git.clustersFile, start);
  expect((await fleet.staging())['Promote 18'].state).toBe('never');
  const since = fleet.deploy('staging', 'arc', trial);
  fleet.deploy('staging', 'arc', git.head());
  expect(await fleet.staging()).toEqual({
    'Promote 18': expect.objectContaining({ state: 'running', soak: expect.objectContaining({ since }) }),
    'Quieten prod-b': expect.objectContaining({ state: 'never' }),
  });
});

test("the merge queue's commit counts as staging; a failed deploy, a rollback and an unknown commit don't", async () => {
  const { git, start } = repository();
  git.git('checkout', '-q', '-b', 'queue');
  const queued = git.commit('Tune (#1)', { [KEDA]: 'two' });
  git.git('checkout', '-q', 'main');
  git.commit('Tune (#1)', { [KEDA]: 'two' });
  const fleet = await promotionOf(git.clustersFile, start);
  const stateAfter = async (commit: string, how = {}) => {
    fleet.deploy('staging', 'keda', commit, how);
    return (await fleet.staging())['Tune (#1)'].state;
  };
  expect(await stateAfter(queued, { status: 'failed' })).toBe('never');
  expect((await fleet.ask()).obstacles).toMatchObject([{ kind: 'failure', cluster: 'staging' }]);
  expect(await stateAfter(queued)).toBe('running');
  expect(await stateAfter(start)).toBe('earlier');
  expect(await stateAfter('abcdef12')).toBe('unknown');
});

test('a failure, a rollback and a hotfix stand in the way, the hotfix until main has its change', async () => {
  const { git, start } = repository();
  const bad = git.commit('Tune arc', { 'modules/arc/deploy.sh': 'two' });
  git.git('checkout', '-q', '-b', 'fix');
  const hotfix = git.commit('Stop the leak', { [KEDA]: 'fixed' });
  git.git('checkout', '-q', 'main');
  const fleet = await promotionOf(git.clustersFile, bad);
  expect((await fleet.ask()).summary).toBe('A prod deploy would change nothing.');
  fleet.deploy('prod-a', 'keda', hotfix, { branch: 'fix' });
  fleet.deploy('prod-a', 'arc', start);
  fleet.deploy('prod-b', 'keda', bad, { status: 'failed' });
  fleet.deploy('staging', 'keda', hotfix, { status: 'failed' });

  const { summary, obstacles } = await fleet.ask();
  expect(summary).toBe(
    'A prod deploy would ship one commit and undo one commit on prod-a; three things stand in the way.',
  );
  expect(obstacles).toMatchObject([
    { kind: 'failure', cluster: 'prod-b' },
    { kind: 'hotfix', cluster: 'prod-a', message: expect.stringContaining('Stop the leak') },
    { kind: 'rollback', cluster: 'prod-a' },
  ]);
  git.commit('Stop the leak (#9)', { [KEDA]: 'fixed' });
  git.commit('Tune keda further', { [KEDA]: 'fixed, and more' });
  await fleet.dashboard.repository.refresh();
  expect((await fleet.ask()).obstacles.map(({ kind }) => kind)).not.toContain('hotfix');
});

test("it goes by main's list of modules, and never calls an unknown version up to date", async () => {
  const { git, start } = repository();
  const fleet = await promotionOf(git.clustersFile, start);
  fleet.deploy('prod-b', 'arc', 'abcdef12');
  expect((await fleet.ask()).summary).toBe('A prod deploy would change nothing that we can see.');
  const text = clusters({ more: ', logging' })['clusters.yaml'].replace('keda, nodepools', 'nodepools');
  git.commit('Swap keda for logging', { 'clusters.yaml': text });
  await fleet.dashboard.repository.refresh();
  expect((await fleet.ask()).clusters).toMatchObject([
    {
      modules: [
        { module: 'logging', change: 'new' },
        { module: 'keda', change: 'dropped' },
      ],
    },
    { modules: [{ module: 'arc', change: 'unknown', why: expect.stringContaining('git fetch') }] },
  ]);
});

test('with no repository it says what it needs, and still what is in the way', async () => {
  const fleet = await promotionOf(looseClustersFile(), 'abcdef1');
  fleet.deploy('prod-a', 'keda', 'bbbbbbb', { branch: 'fix' });
  expect(await fleet.ask()).toMatchObject({
    summary: "We can't tell what a prod deploy would ship.",
    repository: { note: expect.stringContaining('--repo') },
    clusters: [{ modules: null }, { modules: null }],
    obstacles: [{ kind: 'hotfix', cluster: 'prod-a' }],
  });
  await expect(fleet.sheet()).rejects.toThrow('--repo');
});

test('a change that a module with no staging shares with one of staging has run there', async () => {
  const { git } = repository();
  const listed = clusters()['clusters.yaml'].replace('modules: [arc, keda]', 'modules: [arc, keda, nodepools]');
  const start = git.commit('Add pools', { 'clusters.yaml': listed });
  git.commit('Shared', { 'modules/nodepools/scripts/generate.py': 'two' });
  const last = git.commit('Both', { 'modules/nodepools/deploy.sh': 'two', 'modules/nodepools-h100/defs/a': 'two' });
  const fleet = await promotionOf(git.clustersFile, start);
  fleet.deploy('staging', 'nodepools', last);
  expect(await fleet.staging()).toMatchObject({
    Shared: { state: 'running', unstaged: [] },
    Both: { state: 'no-staging', unstaged: ['nodepools-h100'] },
  });
});
