import { expect, test } from 'vitest';
import { startedRepository } from '@/lib/adapters/git/opened-repository.fixture';
import { NOT_YET } from '@/lib/core/document/command';
import { commandsFeature } from '@/lib/features/commands/feature';
import { showOnPaper } from '@/lib/features/pages/show';
import { fleetOf } from '@/lib/server/git-fleet.fixture';
import { arrivalPage } from './arrival';

const KEDA = 'modules/keda/values.yaml';

async function story() {
  const { git, first } = startedRepository();
  const fix = git.commit('Fix keda (#812)', { [KEDA]: 'two' });
  const later = git.commit('Only words (#813)', { 'README.md': 'words' });
  const revert = git.commit('Revert "Fix keda (#812)" (#814)', { [KEDA]: 'one' });
  const fleet = await fleetOf(git.clustersFile);
  for (const id of ['staging', 'prod-a']) fleet.deployAll(id, first);
  const { dashboard } = fleet;
  const { ask } = commandsFeature({
    ...dashboard,
    pages: [arrivalPage(dashboard.repository)],
    routes: [],
    show: (page, params) => showOnPaper(dashboard, page, params, Infinity),
    found: () => [],
    once: { readClusters: async () => undefined, readWorkloads: async () => undefined },
  });
  const look = (given) => ask({ command: 'wait', given: { commit: '812', ...given }, form: 'short' });
  return { fleet, look, fix, later, revert, first, code: async (given) => (await look(given)).exitCode };
}

test('it is there once every named cluster holds the change, by whichever commit', async () => {
  const { fleet, look, code, later } = await story();
  expect(await look({ cluster: 'staging' })).toMatchObject({
    exitCode: NOT_YET,
    complaint: 'staging: still lacks it in keda',
  });
  fleet.deployAll('staging', later);
  expect(await look({ cluster: 'staging' })).toMatchObject({
    exitCode: 0,
    output: expect.stringMatching(/^#812 has reached staging\./),
  });
  expect(await code({ cluster: 'staging,prod-a' })).toBe(NOT_YET);
  fleet.deployAll('prod-a', later);
  expect(await code({ cluster: 'staging,prod-a' })).toBe(0);
  // prod-b has never been read.
  expect(await code({ environment: 'prod' })).toBe(NOT_YET);
});

test("a deploy that fails before it gets to the module is the change's failure, until it is retried", async () => {
  const { fleet, look, code, later, first } = await story();
  fleet.deployAll('staging', first, { at: 'base', status: 'failed' });
  expect(await code({ cluster: 'staging' })).toBe(NOT_YET);
  fleet.deployAll('staging', later, { at: 'base', status: 'failed' });
  expect(await look({ cluster: 'staging' })).toMatchObject({
    exitCode: 1,
    output: expect.stringMatching(/its deploy failed at base +staging_deploy_/),
  });
  fleet.deployAll('staging', later, { at: 'base', status: 'started' });
  expect(await look({ cluster: 'staging' })).toMatchObject({ exitCode: NOT_YET, complaint: 'staging: deploying base' });
});

test('a change that was reverted will never arrive, and one that changes no module has nothing to wait for', async () => {
  const { fleet, look, code, revert } = await story();
  fleet.deployAll('staging', revert);
  expect(await code({ cluster: 'staging' })).toBe(1);
  expect(await look({ commit: '813', cluster: 'prod-a' })).toMatchObject({
    exitCode: 0,
    output: expect.stringContaining('nothing to deploy'),
  });
});

test('a pull request that the clone lacks is waited for, and a wrong name is refused', async () => {
  const { look, code } = await story();
  expect(await look({ commit: '999' })).toMatchObject({
    exitCode: NOT_YET,
    complaint: expect.stringContaining('git fetch'),
  });
  for (const given of [{ commit: 'soon' }, { cluster: 'prod-c' }, { cluster: 'staging', environment: 'prod' }])
    expect(await code(given)).toBe(2);
});
