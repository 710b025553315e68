import { afterAll, beforeAll, expect, it } from 'vitest';
import { whenAnswered } from '@/lib/adapters/git/when-answered';
import { FleetVersions } from '@/lib/core/versions/fleet-versions';
import { openDashboard } from '@/lib/server/dashboard';
import { isoTime } from '@/lib/core/time/time';
import { search } from './search';

const FORGE = 'https://github.com/demo/ci-infra';

let dashboard;
beforeAll(async () => {
  dashboard = await openDashboard({ demo: true, now: '2026-08-21T23:00:00Z' }, { serving: false });
  dashboard.store.moment().spec('ci-prod-usw2').aliases = ['legacy'];
  const { repository } = dashboard.sources;
  await whenAnswered(repository, () => find('karpenter'));
});
afterAll(() => dashboard.close());

function find(query, settings = () => [], at = undefined) {
  const { store, sources } = dashboard;
  const versions = new FleetVersions({ repository: sources.repository, components: () => [], running: () => null });
  const headlineOf = (_, commit) => `Of ${commit}.`;
  return search({ store, repository: sources.repository, versions, settings, headlineOf }, store.moment(at), query)
    .results;
}
const first = (q) => find(q).map(({ kind, name }) => `${kind} ${name}`)[0];

it.each([
  ['arc', 'module arc'],
  ['base', 'module base'],
  [' USW2 ci-prod ', 'cluster ci-prod-usw2'],
  ['legacy', 'cluster ci-prod-usw2'],
  ['@Dev-B', 'user dev-b'],
  ['origin/main', 'branch main'],
  ['#999999', 'commit #999999'],
  ['999999', undefined],
  ['fedcba9', 'commit fedcba9'],
  ['.*', undefined],
])('finds %j', (query, found) => expect(first(query)).toBe(found));

it('finds a commit by a word of its subject, its author and its pull request', () => {
  const { sha, subject, author, pullRequest } = dashboard.sources.repository.main(null);
  const words = subject.toUpperCase().split(' ').slice(0, 3).reverse().join(' ');
  for (const query of [words, author]) {
    expect(
      find(query).find(({ kind }) => kind === 'commit'),
      query,
    ).toMatchObject({ path: `/commits/${sha}` });
  }
  expect(find(`${pullRequest}`)[0]).toMatchObject({
    path: `/commits/${pullRequest}`,
    detail: `Of #${pullRequest}. · ${subject}`,
  });
});

it('finds a deployed commit once, by a hash of any length', () => {
  const { commit } = dashboard.store.moment().state('ci-prod-usw2').cells[0].good;
  const { sha, subject } = dashboard.sources.repository.describe(commit);
  expect(find(commit.slice(0, 5))).toMatchObject([{ kind: 'commit', detail: subject }]);
  expect(find(sha)).toMatchObject([{ kind: 'commit', detail: `Of ${commit}. · ${subject}` }]);
});

it('finds a run by its id, and by the address of its job or workflow run', () => {
  const run = dashboard.store
    .moment()
    .runs({ limit: 50, status: 'completed' })
    .runs.find(({ ci }) => ci);
  for (const query of [run.id, `${FORGE}/actions/runs/${run.ci.runId}/job/${run.ci.id}`, `${run.ci.runId}`]) {
    expect(find(query), query).toContainEqual(expect.objectContaining({ kind: 'run', path: `/runs/${run.id}` }));
  }
});

it('finds a version', () => {
  const { name } = find('karpenter').find(({ kind }) => kind === 'version');
  const found = find(`v${name.split(' ').at(-1)}`);
  expect(found).toContainEqual(expect.objectContaining({ name, path: '/versions?module=karpenter' }));
});

it('gives the newest few of a kind', () => {
  const times = find('')
    .filter(({ kind }) => kind === 'module')
    .map(({ lastDeployAt }) => lastDeployAt);
  expect(times).toHaveLength(8);
  expect(times).toEqual(times.toSorted((a, b) => b - a));
});

it('leads to a setting by its name or a value, and offers the history while that is being read', () => {
  const known = [
    { name: 'l-big memory', detail: 'has been 463Gi', term: '463Gi' },
    { name: 'arc.chart_version', detail: 'in clusters.yaml', term: 'arc.chart_version' },
  ];
  const settings = (fits) => known.filter(({ term }) => fits(term));
  expect(find('463gi', settings)).toMatchObject([{ kind: 'setting', path: '/blame?q=l-big+memory' }]);
  expect(find('arc.chart_version', settings)[0].path).toBe('/blame?q=arc.chart_version');
  expect(find('arc', settings)[0].kind).toBe('module');
  expect(find('463Gi', () => null)).toMatchObject([{ kind: 'setting', path: '/blame?q=463Gi' }]);
});

it("finds what a row of ours names, and nothing for another repository's link", () => {
  const [run] = dashboard.store.moment().runs({ limit: 1, status: 'failed' }).runs;
  const commit = run.commit.slice(0, 7);
  const row = ['full deploy', 'failed', run.cluster, isoTime(run.startedAt), '3m', `${commit} Pin it (#1)`].join('\t');
  const paths = find(row).map(({ path }) => path);
  expect(paths[0]).toBe(`/runs/${run.id}`);
  expect(paths).toEqual(expect.arrayContaining([`/clusters/${run.cluster}`, `/commits/${commit}`]));
  expect(find(row.replace(/T(\d\d:\d\d):\d\dZ/, ' $1 UTC · 1h ago'))[0].path).toBe(paths[0]);
  expect(first('| keda | completed |')).toBe('module keda');
  expect(
    find(`https://github.com/pytorch/pytorch/pull/${dashboard.sources.repository.main(null).pullRequest}`),
  ).toEqual([]);
});

it('finds an image by its tag or its digest', () => {
  const [{ tag, digest }] = dashboard.store.moment().runnerImages('ci-staging-use1');
  const image = 'ghcr.io/actions/actions-runner';
  for (const text of [`${image}:${tag}`, `image: "${image}:${tag}@${digest}"`, `actions-runner:v${tag}`, digest]) {
    expect(first(text), text).toBe(`version Runner image ${tag}`);
  }
  expect(find(`${image}:0.0.1`)).toEqual([]);
});

it('in the past, finds no run, commit or name that was still to come', async () => {
  const { sha, pullRequest, subject, committedAt } = dashboard.sources.repository.main(null);
  const [run] = dashboard.store.moment().runs({ limit: 1, commit: sha }).runs;
  const then = (query) => find(query, undefined, committedAt - 1);
  await whenAnswered(dashboard.sources.repository, () => then(sha));
  for (const query of [run.id, sha, `#${pullRequest}`, subject]) {
    expect(find(query), query).not.toEqual([]);
    expect(
      then(query).filter(({ path }) => [sha, pullRequest, run.id].some((name) => path.includes(name))),
      query,
    ).toEqual([]);
  }
  expect(Math.max(...then('').map(({ lastDeployAt }) => lastDeployAt))).toBeLessThan(committedAt);
  expect(find('dev-b', undefined, 0).filter(({ kind }) => kind === 'user')).toEqual([]);
});
