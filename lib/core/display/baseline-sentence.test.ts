import { expect, it, onTestFinished } from 'vitest';
import { clustersYaml, TestRepository } from '@/lib/adapters/git/repository.fixture';
import { whenAnswered } from '@/lib/adapters/git/when-answered';
import { fleetOf } from '@/lib/server/git-fleet.fixture';
import { baselineSentence } from './baseline-sentence';

it('never says that a module matches where its version is another, at one and the same commit', async () => {
  const repository = new TestRepository();
  onTestFinished(() => repository.remove());
  const keys = clustersYaml().replace('arc: { log_level: debug }', 'arc: { chart_version: "0.14.1" }');
  const commit = repository.commit('Begin', { 'clusters.yaml': keys });
  const { dashboard, deployAll } = await fleetOf(repository.clustersFile);
  for (const cluster of ['staging', 'prod-a']) deployAll(cluster, commit);
  const sentence = (per, name) =>
    whenAnswered(dashboard.repository, () => {
      const moment = dashboard.store.moment();
      const cells = moment.fleet().clusters.flatMap(({ cells }) => cells);
      const chosen = cells.filter((cell) => (per === 'module' ? cell.cluster : cell.module) === name);
      return baselineSentence(chosen, per, dashboard.versions, moment);
    });
  expect(await sentence('module', 'prod-a')).toBe(
    'Three modules match the baseline. arc (ARC chart), arc-runners (ARC chart) and arc-runners-h100 (ARC chart) differ.',
  );
  expect(await sentence('cluster', 'arc')).toBe(
    "One cluster matches the baseline. prod-a (ARC chart) differs. We can't tell for prod-b.",
  );
});
