import { expect, it, onTestFinished } from 'vitest';
import { clustersYaml, TestRepository } from '@/lib/adapters/git/repository.fixture';
import { whenAnswered } from '@/lib/adapters/git/when-answered';
import { fullDeploy, momentOf } from '@/lib/core/audit-log/story.fixture';
import { ciOf, deployJob } from '@/lib/core/ci/job.fixture';
import { auditOf } from '@/lib/core/exceptions/exceptions';
import { isoTime } from '@/lib/core/time/time';
import { fleetOf } from '@/lib/server/git-fleet.fixture';
import { blocksIn, formsOf, rowsIn } from '@/lib/server/pages.fixture';
import { runsAnswer } from './api';
import { timelinePage } from './page';

const KEDA = 'modules/keda/values.yaml';
const yaml = (options) => clustersYaml(options).replace('arc-runners-h100, ', '');

async function setUp({ tracked = true } = {}) {
  const repository = new TestRepository();
  onTestFinished(() => repository.remove());
  const first = repository.commit('Begin', { 'clusters.yaml': yaml() });
  const commit = (...args) => repository.commit(...args);
  const open = async () => {
    const fleet = await fleetOf(tracked ? repository.clustersFile : repository.untrackedClustersFile());
    for (const cluster of ['staging', 'prod-a']) fleet.deployAll(cluster, first);
    const ask = (query) => runsAnswer(fleet.dashboard, new URLSearchParams({ cluster: 'prod-a', ...query }));
    const found = async (exception, query) =>
      (await ask({ exception, ...query })).runs.map((run) => `${run.attempts.at(-1).module} ${run.exceptions.join()}`);
    const csv = async (query) => {
      const { header, batches } = await formsOf(fleet.dashboard, timelinePage(fleet.dashboard.repository)).sheet(query);
      const rows = [];
      for await (const batch of batches) rows.push(...batch);
      return rows.map((row) => Object.fromEntries(header.map((name, n) => [name, row[n]])));
    };
    return { ...fleet, ask, found, csv };
  };
  return { repository, commit, open };
}

it('finds what came from off main or skipped staging, on the page, in the API and in the CSV', async () => {
  const { repository, commit, open } = await setUp();
  const rushed = commit('Scale faster', { [KEDA]: 'a' });
  repository.git('switch', '-qc', 'fix');
  const fix = commit('Prune sooner', { 'modules/buildkit/values.yaml': 'a' });
  repository.git('switch', '-q', 'main');
  const fleet = await open();
  const then = fleet.deploy('prod-a', 'keda', rushed);
  // Too late to count.
  fleet.deploy('staging', 'keda', rushed);
  fleet.deploy('staging', 'buildkit', fix, { branch: 'fix' });
  fleet.deploy('prod-a', 'buildkit', fix, { branch: 'detached' });

  expect(await fleet.found('any')).toEqual(['buildkit off-main', 'keda skipped-staging']);
  expect(await fleet.found('off-main', { cluster: '' })).toEqual(['buildkit off-main']);
  expect(await fleet.found('any', { at: isoTime(then) })).toEqual(['keda skipped-staging']);

  const params = new URLSearchParams({ exception: 'any' });
  const page = await formsOf(fleet.dashboard, timelinePage(fleet.dashboard.repository)).paper(params);
  expect(page.heading).toBe('Two of three prod deploys are exceptions.');
  expect(rowsIn(page).map(([run]) => run.split(' · ').slice(1))).toEqual([['off main'], ['never on staging']]);
  expect(blocksIn(page, 'paragraph')[0].text.filter((span) => span !== ' ')).toEqual([
    `"By hand" and "lint and tests skipped" couldn't be checked in 3 runs: that takes --github.`,
    expect.stringContaining('for arc-runners-h100 in 1 run'),
    'Deploys to prod-b may be missing: its history is incomplete then.',
  ]);

  expect(await fleet.csv({ exception: 'any' })).toMatchObject([
    { exceptions: 'off-main', changed_modules: 'buildkit' },
    { exceptions: 'skipped-staging', shipped_commits: `${rushed.slice(0, 7)} Scale faster` },
    { kind: 'deploy', exceptions: '', not_checked: expect.stringContaining('arc-runners-h100') },
    { cluster: 'prod-b' },
  ]);
});

it("an audit's CSV has the runs and clusters that couldn't be checked, and no run that is known to be clean", async () => {
  const fleet = await (await setUp()).open();
  const unread = { cluster: 'prod-b', id: undefined, not_checked: expect.stringContaining('may be missing') };
  expect(await fleet.csv({ exception: 'by-hand' })).toMatchObject([
    { cluster: 'prod-a', exceptions: '', not_checked: expect.stringContaining('that takes --github') },
    unread,
  ]);
  expect(await fleet.csv({ exception: 'off-main' })).toMatchObject([unread]);
});

it('goes by inputs: another commit with the same module, or a value promoted from staging, skips nothing', async () => {
  const { commit, open } = await setUp();
  const tried = yaml().replace('arc: { log_level: debug }', 'arc: { chart_version: "0.15.0" }');
  const staged = commit('Try the chart on staging', { 'clusters.yaml': tried, [KEDA]: 'a' });
  const promoted = commit('Promote the chart', { 'clusters.yaml': yaml({ chart: '0.15.0' }) });
  const untried = commit('Bump the chart', { 'clusters.yaml': yaml({ chart: '0.16.0' }) });
  const fleet = await open();
  fleet.deployAll('staging', staged);
  fleet.deployAll('prod-a', promoted);
  expect(await fleet.found('skipped-staging')).toEqual([]);
  fleet.deploy('staging', 'arc', untried, { status: 'failed' });
  fleet.deploy('prod-a', 'arc', untried);
  expect(await fleet.found('skipped-staging')).toEqual(['arc skipped-staging']);
});

it('leaves a module with no staging unchecked, and says so', async () => {
  const { commit, open } = await setUp();
  const next = commit('Add a runner', { 'modules/arc-runners-h100/defs/a.yaml': 'a' });
  const fleet = await open();
  fleet.deploy('prod-a', 'arc-runners-h100', next);
  expect(await fleet.ask({ exception: 'skipped-staging' })).toMatchObject({
    runs: [],
    notChecked: [`"Never on staging" couldn't be checked for arc-runners-h100 in 2 runs: it has no staging.`],
  });
});

it("goes by the branch's name with no repository, and says what it couldn't check", async () => {
  const { commit, open } = await setUp({ tracked: false });
  const next = commit('Scale faster', { [KEDA]: 'a' });
  const fleet = await open();
  fleet.deploy('prod-a', 'keda', next, { branch: 'fix' });
  expect(await fleet.found('any')).toEqual(['keda off-main']);
  expect((await fleet.ask({ exception: 'any' })).notChecked.join()).toMatch(
    /needs the repository.*there is no repository/,
  );
});

it.each([
  ['no job, while GitHub was read', ciOf([]), ['by-hand'], []],
  ['no job, before GitHub was read', ciOf([], 10), [], ['by-hand', 'preflight-skipped']],
  ['its job', ciOf([deployJob(1000, { cluster: 'prod' })]), [], []],
  [
    'a job that skipped lint',
    ciOf([deployJob(1000, { cluster: 'prod', preflightSkipped: true })]),
    ['preflight-skipped'],
    [],
  ],
])('a prod run with %s', (_, ci, exceptions, unchecked) => {
  const moment = momentOf(fullDeploy(1000, { cluster: 'prod' }), { ci });
  const [run] = moment.runs({ limit: 1 }).runs;
  const audit = auditOf(run, moment, { facts: null, status: { state: 'none' }, isOnMain: () => true });
  const ofCi = (items) => items.map(({ kind }) => kind).filter((kind) => kind !== 'skipped-staging');
  expect([ofCi(audit.exceptions), ofCi(audit.unchecked)]).toEqual([exceptions, unchecked]);
});

it('judges a hotfix by main as it was then, though its branch was merged later', async () => {
  const { repository, commit, open } = await setUp();
  const release = repository.head();
  repository.git('switch', '-qc', 'fix');
  const fix = commit('Scale faster', { [KEDA]: 'a' });
  repository.git('switch', '-q', 'main');
  const fleet = await open();
  const hotfixed = fleet.deploy('prod-a', 'keda', fix, { branch: 'fix' });
  const replaced = fleet.deploy('prod-a', 'keda', release);
  repository.clock = replaced + 60;
  repository.git('merge', '--no-ff', '-m', 'Merge pull request #9 from fix', 'fix');
  await fleet.dashboard.repository.refresh();
  fleet.deploy('prod-a', 'keda', fix);
  const rolledBack = fleet.deploy('prod-a', 'keda', release);
  fleet.wait(60);

  const { runs } = await fleet.ask({ exception: 'off-main' });
  expect(runs.map(({ finishedAt }) => finishedAt)).toEqual([hotfixed]);
  const flagsAt = (at) =>
    whenAnswered(fleet.dashboard.repository, () => {
      const { cells } = fleet.dashboard.store.moment(at).state('prod-a');
      return cells.find(({ module }) => module === 'keda').flags;
    });
  expect([await flagsAt(hotfixed), await flagsAt(replaced), await flagsAt(rolledBack)]).toEqual([
    ['off-main'],
    [],
    ['rollback'],
  ]);
});
