import { afterAll, beforeAll, expect, test } from 'vitest';
import { whenAnswered } from '@/lib/adapters/git/when-answered';
import { readQuery, runFilterQuery } from '@/lib/core/api/query';
import { openDashboard } from '@/lib/server/dashboard';
import { checkLink } from './link-check';

let dashboard;
beforeAll(async () => {
  dashboard = await openDashboard({ demo: true, now: '2026-08-21T23:00:00Z' }, { serving: false });
  dashboard.store.moment().spec('ci-prod-usw2').aliases = ['legacy'];
});
afterAll(() => dashboard.close());

const check = (query, name = 'timeline', store = dashboard.store) =>
  checkLink(
    { store, repository: dashboard.sources.repository },
    dashboard.features.pages.all.find((page) => page.name === name),
    new URLSearchParams(query),
  );

test.each([
  ['environment=production', 'There is no environment named production. Did you mean prod?'],
  ['environment=stage', 'There is no environment named stage. Those that we know: staging and prod.'],
  ['cluster=ci-prod-uws2', 'There is no cluster named ci-prod-uws2. Did you mean ci-prod-usw2?'],
  ['baseline=usw2-ci-prod', 'There is no cluster named usw2-ci-prod. Did you mean ci-prod-usw2?'],
  ['module=monitor', 'There is no module named monitor. Did you mean monitoring?'],
  ['user=on-call', 'There is no user named on-call. Did you mean oncall?'],
  ['branch=zzz', expect.stringMatching(/^There is no branch named zzz. Those that we know: .*main/)],
  ['commit=my fix', expect.stringMatching(/^That commit can't be found. That names no commit/)],
  ['env=prod', 'There is no filter named env. Did you mean environment?'],
  ['enviroment=prod', 'There is no filter named enviroment. Did you mean environment?'],
  ['Module=arc', 'There is no filter named Module. Did you mean module?'],
  ['from=2026-08-20&to=2026-08-19', 'To is before From. 2026-08-19 00:00:00 UTC is before 2026-08-20 00:00:00 UTC.'],
  ['from=2027-08-20', 'From is in the future. It is 2026-08-21 23:00:00 UTC now.'],
])('%s is refused', (query, told) => {
  const { heading, why } = check(query).problem;
  expect(`${heading} ${why}`).toEqual(told);
});

test.each([
  ['cluster=legacy&module=base&baseline=main&user=&utm_source=mail&cursor=x&hours=3&removed=1'],
  ['module=cache-enforcer'],
  ['from=2026-08-20T10:00:00Z&to=2026-08-20'],
  ['cluster=USW2', 'matrix'],
  ['from=1787347800&to=sat', 'compare'],
])('%s stands as it is', (query, name) => {
  expect(check(query, name)).toMatchObject({ rewrite: null, problem: null, at: null });
});

test('names and times are rewritten as we write them', () => {
  expect(check('user=@Dev-B&branch=origin/main&environment=PROD&from=yesterday&to=now&at=now-1h').rewrite).toEqual({
    user: 'dev-b',
    branch: 'main',
    environment: 'prod',
    from: '2026-08-20',
    to: null,
    at: '2026-08-21T22:00:00Z',
  });
});

test('a user is not called unknown while clusters have yet to be read', () => {
  const starting = Object.create(dashboard.store, { ready: { value: false } });
  expect(check('user=newcomer', 'timeline', starting).problem).toBeNull();
});

test('the commit filter takes a pull request or a link, and the API refuses what is no hash', async () => {
  const { repository } = dashboard.sources;
  const { sha, pullRequest } = await whenAnswered(repository, () => repository.main(null));
  for (const text of [`PR ${pullRequest}`, `https://github.com/demo/ci-infra/commit/${sha}`]) {
    expect(check({ commit: text }).rewrite, text).toEqual({ commit: sha.slice(0, 7) });
  }
  expect(() => readQuery(runFilterQuery, new URLSearchParams({ commit: 'PR 1' }))).toThrow('commit=PR 1 is no hash');
});
