import { join } from 'node:path';
import { expect } from '@playwright/test';
import { type Clusters, hasKubernetes, startClusters } from './harness/clusters';
import { answersOf, KNOWN_FLEETS } from './harness/known-fleets';
import { writeKubeconfig } from './harness/kubeconfig';
import { runCli } from './harness/product';
import { allRuns, getJson, test } from './harness/workspace';

test.skip(!hasKubernetes(), 'needs kube-apiserver and etcd');
test.describe.configure({ timeout: 600_000 });

// The fleets take turns on one set of servers, which is slow to start.
let clusters: Clusters;
test.beforeAll(async () => {
  test.setTimeout(600_000);
  const length = Math.max(...KNOWN_FLEETS.map(({ readable }) => readable.length));
  clusters = await startClusters(Array.from({ length }, (_, n) => `server-${n}`));
});
test.afterEach(() => Promise.all(clusters.servers.map((server) => server.clearRecords())));
test.afterAll(() => clusters?.stop());

for (const { name, dumps, flags, answers, readable: ids, runCounts } of KNOWN_FLEETS) {
  test(`the ${name} fleet in real API servers gives every right answer, watched or listed @slow`, async ({
    workspace,
  }) => {
    const contexts = ids.map((id, n) => ({ ...clusters.servers[n].context(), name: id }));
    const sources = [...flags, '--kubeconfig', writeKubeconfig(workspace.path('kubeconfig'), contexts)];

    // It starts on empty clusters, so every record reaches it through a watch.
    const product = await workspace.serve(sources);
    await Promise.all(ids.map((id, n) => clusters.servers[n].loadDump(join(dumps, `${id}.json`))));
    await expect.poll(async () => answersOf(await getJson(product, 'fleet')), { timeout: 60_000 }).toEqual(answers);
    for (const [id, count] of Object.entries(runCounts)) {
      await expect.poll(() => allRuns(product, `cluster=${id}`), id).toHaveLength(count);
    }
    await product.stop();

    const fleet = JSON.parse((await runCli(['status', '--json', ...sources])).stdout);
    expect(answersOf(fleet)).toEqual(answers);
    expect(fleet.clusters.filter(({ access }) => access === 'live')).toHaveLength(ids.length);
  });
}
