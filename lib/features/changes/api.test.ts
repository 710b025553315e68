import { expect, test } from 'vitest';
import { saveTwoClusters, TWO_CLUSTERS_NOW } from '@/e2e/harness/two-clusters';
import { scratchFolder } from '@/lib/adapters/files/scratch.fixture';
import { apiOn } from '@/lib/server/api.fixture';

test('the API tells what changed, finds its commit, and names a bad question', async () => {
  const { json } = await apiOn({ dumps: saveTwoClusters(scratchFolder()), now: TWO_CLUSTERS_NOW });
  expect(await json('changes?at=2026-08-02T13:00:00Z&hours=2')).toMatchObject({
    from: '2026-08-02T11:00:00Z',
    runCount: 1,
    runs: [{ cluster: 'ci-prod', attempts: [{ status: 'failed', before: { commit: 'aaaaaaa' } }] }],
    cells: [{ cluster: 'ci-prod', module: 'arc', before: { state: 'ok' }, after: { state: 'failed' } }],
  });
  expect((await json('changes?from=2026-08-01&to=2026-08-01&environment=staging')).cells).toMatchObject([
    { cluster: 'ci-staging', before: null, after: { good: { commit: 'aaaaaaa' } } },
  ]);
  expect((await json('search?q=aaaa')).results).toMatchObject([{ kind: 'commit', path: '/commits/aaaaaaa' }]);
  const { summary } = await json('commits/aaaaaaa');
  expect((await json('search?q=aaaaaaa')).results).toMatchObject([{ detail: summary }]);
  await expect(json('changes?from=2026-08-02&to=2026-08-01')).rejects.toThrow(/400.*Swap them/);
  await expect(json('changes?hours=-1')).rejects.toThrow(/400.*no number of hours/);
  await expect(json('changes?cluster=nowhere')).rejects.toThrow(/404/);
});
