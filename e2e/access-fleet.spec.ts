import { readdirSync } from 'node:fs';
import { basename, join } from 'node:path';
import { expect, test } from '@playwright/test';
import { loadConfiguration } from '@/lib/server/config/configuration';
import {
  answersOf,
  CAPTURED,
  CAPTURED_CLUSTERS,
  expectedAnswers,
  expectedRunCounts,
  hasCapturedFleet,
  NO_CAPTURED_FLEET,
} from './harness/captured-fleet';
import { hasKubernetes, startClusters, type Clusters } from './harness/clusters';
import { runCli, startProduct } from './harness/product';

test.skip(!hasCapturedFleet, NO_CAPTURED_FLEET);
test.skip(!hasKubernetes(), 'needs kube-apiserver and etcd');

let clusters: Clusters;
test.afterAll(() => clusters?.stop());

test('the captured fleet in real API servers gives every right answer, watched or listed', async () => {
  test.setTimeout(600_000);
  const ids = readdirSync(join(CAPTURED, 'dumps')).map((file) => basename(file, '.json'));
  const specs = (await loadConfiguration([join(CAPTURED, 'clusters.yaml')])).clusters;
  clusters = await startClusters(ids.map((id) => specs.find((spec) => spec.id === id).clusterName));
  const flags = [...CAPTURED_CLUSTERS, '--kubeconfig', clusters.kubeconfig];

  // It starts on empty clusters, so every record reaches it through a watch.
  const product = await startProduct(flags);
  const get = async (path: string) => (await fetch(`${product.url}/api/v1/${path}`)).json();
  try {
    await Promise.all(ids.map((id, index) => clusters.servers[index].loadDump(join(CAPTURED, 'dumps', `${id}.json`))));
    await expect.poll(async () => answersOf(await get('fleet')), { timeout: 60_000 }).toEqual(expectedAnswers());
    for (const [id, count] of Object.entries(expectedRunCounts())) {
      await expect.poll(async () => (await get(`runs?cluster=${id}&limit=1000`)).runs.length, id).toBe(count);
    }
  } finally {
    await product.stop();
  }

  const fleet = JSON.parse((await runCli(['status', '--json', ...flags])).stdout);
  expect(answersOf(fleet)).toEqual(expectedAnswers());
  expect(fleet.clusters.filter(({ access }) => access === 'live')).toHaveLength(ids.length);
});
