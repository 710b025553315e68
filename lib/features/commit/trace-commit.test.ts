import { expect, test } from 'vitest';
import { AuditLog } from '@/lib/adapters/demo/audit-log';
import { randomFor } from '@/lib/adapters/demo/random';
import { deployStep, fromCi } from '@/lib/adapters/demo/recipes';
import { looseClustersFile, startedRepository } from '@/lib/adapters/git/opened-repository.fixture';
import { clustersYaml } from '@/lib/adapters/git/repository.fixture';
import { DAY, HOUR, isoTime } from '@/lib/core/time/time';
import { fleetOf } from '@/lib/server/git-fleet.fixture';

const KEDA = 'modules/keda/values.yaml';
const verdicts = ({ reach }) => Object.fromEntries(reach.map(({ cluster, verdict }) => [cluster, verdict]));

test('a fix that was never deployed itself is held by later commits, since the first of them', async () => {
  const { git, first } = startedRepository();
  const fix = git.commit('Fix keda (#812)', { [KEDA]: 'two' });
  const [later, latest] = [git.commit('More', { [KEDA]: 'two\nthree' }), git.commit('Other')];
  const fleet = await fleetOf(git.clustersFile);
  fleet.deploy('staging', 'keda', later);
  const rolledBack = fleet.deploy('staging', 'keda', first);
  const arrived = fleet.deploy('staging', 'keda', later);
  fleet.deploy('staging', 'keda', latest);
  fleet.deploy('prod-a', 'keda', first);
  fleet.deploy('prod-a', 'keda', latest, { status: 'failed' });

  const body = await fleet.commit('812');
  expect(body).toMatchObject({
    summary: '#812 is on one of the three clusters that it concerns.',
    modules: ['keda'],
    running: [],
    reach: [
      { cluster: 'staging', verdict: 'holds', since: isoTime(arrived) },
      { cluster: 'prod-a', verdict: 'lacks', since: null },
      { cluster: 'prod-b', verdict: 'unknown' },
    ],
  });
  expect(await fleet.commit(fix)).toEqual(body);
  expect(await fleet.commit('#812')).toEqual(body);
  expect(verdicts(await fleet.commit(fix, { at: isoTime(rolledBack) })).staging).toBe('lacks');

  fleet.deploy('prod-a', 'keda', latest);
  expect((await fleet.commit(fix)).summary).toBe('#812 is on every cluster that we can check.');
  fleet.deploy('prod-b', 'keda', latest);
  expect((await fleet.commit(fix)).summary).toBe('#812 is everywhere.');
});

test('a cluster that was last read before the fix was made is not said to lack it', async () => {
  const { git, first } = startedRepository();
  const early = git.commit('Fix keda (#7)', { [KEDA]: 'two' });
  git.clock += 30 * DAY;
  git.commit('Fix keda again (#8)', { [KEDA]: 'three' });
  const fleet = await fleetOf(git.clustersFile);
  for (const cluster of ['staging', 'prod-a']) fleet.deploy(cluster, 'keda', first);
  const { store, collector } = fleet.dashboard;
  const lastRead = store.now();
  const log = new AuditLog();
  for (const event of deployStep(fromCi('prod-b', first), 'keda', lastRead - HOUR, randomFor(1))) log.write(event);
  collector.sinkFor('prod-b', 'dump', () => lastRead).listed(log.readAll());
  fleet.wait(40 * DAY);
  expect(verdicts(await fleet.commit('8'))).toEqual({ staging: 'lacks', 'prod-a': 'lacks', 'prod-b': 'unknown' });
  expect(verdicts(await fleet.commit(early))['prod-b']).toBe('lacks');
});

test('a reverted fix is not held, until it is applied again', async () => {
  const { git } = startedRepository();
  const fix = git.commit('Fix keda (#5)', { [KEDA]: 'two' });
  const undone = git.commit('Back out', { [KEDA]: 'one' });
  git.git('reset', '-q', '--hard', fix);
  git.git('branch', 'undone', undone);
  git.commit('Revert "Fix keda" (#6)', { [KEDA]: 'one' });
  const reverted = git.commit('More', { [KEDA]: 'one, more' });
  const again = git.commit('Revert "Revert "Fix keda" (#6)" (#7)', { [KEDA]: 'two\nmore' });
  const fleet = await fleetOf(git.clustersFile);
  fleet.deploy('staging', 'keda', reverted);
  const back = fleet.deploy('staging', 'keda', again);
  fleet.deploy('prod-a', 'keda', reverted);
  fleet.deploy('prod-b', 'keda', undone);
  const body = await fleet.commit(fix);
  expect(verdicts(body)).toEqual({ staging: 'holds', 'prod-a': 'reverted', 'prod-b': 'reverted' });
  expect(body.reach[0].since).toBe(isoTime(back));
});

test('a revert is not needed where the change never came, and is held only since it was deployed', async () => {
  const { git, first } = startedRepository();
  const change = git.commit('Try', { [KEDA]: 'two' });
  const revert = git.commit('Back out (#3)', { [KEDA]: 'one' });
  const fleet = await fleetOf(git.clustersFile);
  fleet.deploy('staging', 'keda', first);
  const arrived = fleet.deploy('staging', 'keda', revert);
  fleet.deploy('prod-a', 'keda', first);
  fleet.deploy('prod-b', 'keda', change);
  expect(await fleet.commit(revert)).toMatchObject({
    summary: '#3 is on one of the two clusters that it concerns.',
    reach: [
      { verdict: 'holds', since: isoTime(arrived) },
      { verdict: 'not-needed', since: null },
      { verdict: 'lacks' },
    ],
  });
});

test("a merge queue's commit and a cherry-pick hold the same change; an earlier draft does not", async () => {
  const { git, first } = startedRepository();
  const onBranch = (name: string, ...commits: [string, string][]) => {
    git.git('checkout', '-q', '-b', name, first);
    git.commit(`Begin ${name}`);
    return commits.map(([subject, text]) => git.commit(subject, { [KEDA]: text })).at(-1);
  };
  const queued = onBranch('queue', ['Fix keda (#5)', 'two'], ['More (#6)', 'two\nthree']);
  const picked = onBranch('hotfix', ['Pick the fix', 'two']);
  const draft = onBranch('draft', ['Fix keda (#5)', 'wrong']);
  git.git('checkout', '-q', 'main');
  const merged = git.commit('Fix keda (#5)', { [KEDA]: 'two' });
  const fleet = await fleetOf(git.clustersFile);
  fleet.deploy('staging', 'keda', queued);
  fleet.deploy('prod-a', 'keda', picked);
  fleet.deploy('prod-b', 'keda', draft);
  const body = await fleet.commit('5');
  expect(body.commit.slice(0, 8)).toBe(merged);
  expect(verdicts(body)).toEqual({ staging: 'same-change', 'prod-a': 'same-change', 'prod-b': 'lacks' });
});

test("a merged pull request is all of its branch, and a cluster's own key concerns that cluster alone", async () => {
  const { git } = startedRepository();
  git.git('checkout', '-q', '-b', 'feature');
  git.commit('One', { [KEDA]: 'two' });
  git.commit('Two', { 'modules/logging/values.yaml': 'x' });
  git.git('checkout', '-q', 'main');
  const key = git.commit('Quieten prod-a', { 'clusters.yaml': clustersYaml({ prodLog: 'error' }) });
  git.git('merge', '--no-ff', '-m', 'Merge pull request #9 from feature', 'feature');
  const docs = git.commit('Explain', { 'modules/keda/README.md': 'x' });
  const fleet = await fleetOf(git.clustersFile);
  fleet.deployAll('prod-a', docs);
  expect((await fleet.commit('9')).modules).toEqual(['keda', 'logging']);
  expect((await fleet.commit(key)).reach).toMatchObject([{ cluster: 'prod-a', module: 'arc', verdict: 'holds' }]);
  expect((await fleet.commit(docs)).summary).toBe(`${docs.slice(0, 7)} changes no module.`);
});

test('from the records alone it says where the very commit runs, and since when', async () => {
  const fleet = await fleetOf(looseClustersFile());
  fleet.deploy('staging', 'keda', 'abcdef12');
  fleet.deploy('staging', 'keda', 'bbbbbbb');
  const since = fleet.deploy('staging', 'keda', 'abcdef1');
  fleet.deploy('staging', 'keda', 'bbbbbbb', { status: 'failed' });
  fleet.deploy('staging', 'keda', 'abcdef12');
  fleet.deploy('prod-a', 'keda', 'bbbbbbb');
  expect(await fleet.commit('ABCDEF1')).toMatchObject({
    summary: 'abcdef1 is a last good version on one cluster.',
    running: [{ cluster: 'staging', module: 'keda', since: isoTime(since) }],
    modules: null,
    why: expect.stringContaining('--repo'),
  });
  await expect(fleet.commit('812')).rejects.toMatchObject({ status: 404, message: expect.stringContaining('--repo') });
  await expect(fleet.commit('ccccccc')).rejects.toMatchObject({ status: 404 });
  await expect(fleet.commit('--all')).rejects.toThrow('names no commit');
});

const listing = (staging: string, prod: string) => ({
  'clusters.yaml': `clusters:\n  staging: { modules: [${staging}] }\n  prod-a: { modules: [${prod}] }\n`,
});

test('a commit that only changes a list of modules names the module, and where', async () => {
  const { git } = startedRepository();
  const before = git.commit('List', listing('nodepools, keda', 'nodepools, keda'));
  git.commit('Enable (#1)', listing('nodepools, keda', 'nodepools, keda, hf-cache'));
  git.commit('Drop (#2)', listing('nodepools', 'nodepools, hf-cache'));
  const fleet = await fleetOf(git.clustersFile);
  fleet.deploy('prod-a', 'nodepools', before);
  expect(await fleet.commit('1')).toMatchObject({
    summary: '#1 is not deployed anywhere.',
    switches: [{ cluster: 'prod-a', module: 'hf-cache', on: true }],
    reach: [
      { module: 'nodepools', verdict: 'lacks' },
      { module: 'hf-cache', verdict: 'lacks' },
    ],
  });
  expect((await fleet.commit('2')).summary).toBe('#2 turns keda off for staging and prod-a.');
});

test('a fix is not missing from a module that came later and was never deployed', async () => {
  const { git } = startedRepository();
  git.commit('List', listing('nodepools', 'nodepools, nodepools-h100'));
  git.commit('Fix the generator (#1)', { 'scripts/python/instance_specs.py': 'two' });
  const later = git.commit('More', listing('nodepools, nodepools-h100, nodepools-new', 'nodepools, nodepools-h100'));
  const fleet = await fleetOf(git.clustersFile);
  fleet.deploy('staging', 'nodepools', later);
  fleet.deployAll('prod-a', later);
  const { summary, modules } = await fleet.commit('1');
  expect(summary).toBe('#1 is everywhere.');
  expect(modules).not.toContain('nodepools-new');
});

test('"since" is exact only where the deploy before is known to have lacked the change', async () => {
  const { git, first } = startedRepository();
  const fix = git.commit('Fix keda (#1)', { [KEDA]: 'two' });
  const fleet = await fleetOf(git.clustersFile);
  for (const [cluster, before] of Object.entries({ staging: first, 'prod-a': 'abcdef12', 'prod-b': 'unknown' })) {
    for (const commit of [first, before, fix]) fleet.deploy(cluster, 'keda', commit);
  }
  const { reach, running } = await fleet.commit('1');
  expect(reach.map(({ orEarlier }) => orEarlier)).toEqual([false, true, true]);
  expect(running.map(({ orEarlier }) => orEarlier)).toEqual([false, false, true]);
});

test.each([
  ['its line is changed', 'a\nlimit: 1\nb\n', 'a\nlimit: 2\nb\n', 'a\nlimit: 1\nb\nc\n', 'edited'],
  ['a line that it removed is back', 'a\nbad\nb\nc\n', 'a\nb\nc\n', 'a\nbad\nb\nd\n', 'edited'],
  ['its line is only elsewhere', 'a\nb\nc\nd\n', 'a\non\nb\nc\nd\n', 'a\nb\nc\nd\non\n', 'edited'],
  ['its file is deleted', 'a\n', 'a\nb\n', null, 'edited'],
  ['other lines are changed', 'a\nlimit: 1\nb\n', 'a\nlimit: 2\nb\n', 'c\nlimit: 2\nd\nlimit: 1\n', 'holds'],
])('a fix is judged by its lines when %s', async (_, before, fixed, later, verdict) => {
  const { git } = startedRepository();
  git.commit('Before', { [KEDA]: before });
  const fix = git.commit('Fix keda (#5)', { [KEDA]: fixed });
  const tip = git.commit('Tidy', { [KEDA]: later });
  const fleet = await fleetOf(git.clustersFile);
  fleet.deploy('staging', 'keda', tip);
  for (const cluster of ['prod-a', 'prod-b']) fleet.deploy(cluster, 'keda', fix);
  const body = await fleet.commit(fix);
  expect(verdicts(body)).toEqual({ staging: verdict, 'prod-a': 'holds', 'prod-b': 'holds' });
  expect(body.summary).toBe(
    verdict === 'holds' ? '#5 is everywhere.' : '#5 reached every cluster, and was edited since.',
  );
});

test('a key that was set again since is not said to hold', async () => {
  const { git } = startedRepository();
  const fix = git.commit('Quieten', { 'clusters.yaml': clustersYaml({ prodLog: 'error' }) });
  const other = git.commit('Other key', { 'clusters.yaml': clustersYaml({ prodLog: 'error', chart: '1' }) });
  const again = git.commit('Again', { 'clusters.yaml': clustersYaml({ prodLog: 'debug' }) });
  const fleet = await fleetOf(git.clustersFile);
  fleet.deploy('prod-a', 'arc', other);
  expect(verdicts(await fleet.commit(fix))).toEqual({ 'prod-a': 'holds' });
  fleet.deploy('prod-a', 'arc', again);
  expect(verdicts(await fleet.commit(fix))).toEqual({ 'prod-a': 'edited' });
});
