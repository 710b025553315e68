import { afterAll, beforeAll, expect, it } from 'vitest';
import { whenAnswered } from '@/lib/adapters/git/when-answered';
import { FleetVersions } from '@/lib/core/versions/fleet-versions';
import { openDashboard } from '@/lib/server/dashboard';
import { search } from './search';
import { termsOf } from './terms';

const FORGE = 'https://github.com/org/infra';
const RUN = 'prod_deploy_20260821T211502Z';

it.each([
  ['1024', { pullRequest: { number: 1024, certain: false }, hash: '1024' }],
  ...['#1024', 'PR 1024', 'pr #1024', 'PR1024', 'org/infra#1024', '(#1024)', `<${FORGE}/pull/1024/files#diff-1>`].map(
    (text) => [text, { pullRequest: { number: 1024, certain: true }, hash: null }],
  ),
  ['@Dev2', { text: 'dev2' }],
  ['https://github.com/dev2', { text: 'dev2' }],
  ...['origin/fix/arc', 'refs/heads/fix/arc', '`fix/arc`', `${FORGE}/tree/fix/arc`, `${FORGE}/commits/fix%2Farc/`].map(
    (text) => [text, { text: 'fix/arc', hash: null }],
  ),
  ...[
    'ABC1234',
    `${FORGE}/commit/abc1234/checks`,
    'github.com/o/r/blob/abc1234/x',
    `${FORGE}/compare/main...abc1234`,
  ].map((text) => [text, { code: 'abc1234' }]),
  [`${FORGE}/actions/runs/12345678901/attempts/2`, { ciId: 12345678901 }],
  [`${FORGE}/actions/runs/12345678901/job/555?pr=7`, { ciId: 555 }],
  [RUN, { runId: RUN }],
  [`http://localhost:3000/runs/${RUN}?at=2026-08-22`, { runId: RUN, ciId: null }],
  ['100%', { text: '100%' }],
])('reads %j', (text, terms) => expect(termsOf(text)).toMatchObject(terms));

let dashboard;
beforeAll(async () => {
  dashboard = await openDashboard({ demo: true, now: '2026-08-21T23:00:00Z' }, { serving: false });
  dashboard.store.moment().spec('ci-prod-usw2').aliases = ['legacy'];
  const { repository } = dashboard.sources;
  await whenAnswered(repository, () => find('karpenter'));
});
afterAll(() => dashboard.close());

function find(query, settings = () => []) {
  const { store, sources } = dashboard;
  const versions = new FleetVersions({ repository: sources.repository, components: () => [], running: () => null });
  return search({ store, repository: sources.repository, versions, settings }, query);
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
  expect(find(`${pullRequest}`)[0]).toMatchObject({ path: `/commits/${pullRequest}`, detail: subject });
});

it('finds a deployed commit once, by a hash of any length', () => {
  const { commit } = dashboard.store.moment().state('ci-prod-usw2').cells[0].good;
  for (const hash of [commit.slice(0, 5), dashboard.sources.repository.describe(commit).sha]) {
    expect(find(hash)).toMatchObject([{ kind: 'commit', detail: expect.stringMatching(/^last good on/) }]);
  }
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
