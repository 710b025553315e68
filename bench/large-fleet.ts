import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { startGitHub } from '@/e2e/harness/github-stand-in';
import { CAST } from '@/lib/adapters/demo/clusters';
import { DAY, HOUR } from '@/lib/core/time/time';
import { buildArchive, type Size } from './large-archive';
import { nextDeploy, until } from './live';
import { get } from './measure';
import type { Stage } from './stage';

export const LARGE: Size = { clusters: 500, days: 39 };

/** A server on a large archive, with GitHub on, and one cluster whose log and workloads are watched. */
export async function serveLargeFleet(stage: Stage, name: string, size: Size) {
  const [data, dumps] = [stage.folder(), stage.folder()];
  const { document, origin, events, oneEvent } = await buildArchive(data, size);
  const live = await stage.clusters([CAST.baseline]);
  for (const id of Object.keys(document.clusters).filter((id) => id !== CAST.baseline && id !== CAST.foreign)) {
    writeFileSync(join(dumps, `${id}.json`), '{"kind":"ConfigMap","metadata":{"name":"kube-root-ca.crt"}}');
  }
  const github = await startGitHub();
  stage.onClose(() => github.close());
  for (let day = 0; day < size.days; day++) {
    const at = origin - day * DAY;
    const run = github.dispatch({ commit: (0xc000000 + day).toString(16).padEnd(40, '0'), at });
    run.deploy(CAST.foreign, at, { at: at + HOUR, modules: ['arc'] });
  }
  const settings = stage.clustersFile({ dashboard: { github: github.settings } });
  const args = ['--clusters', stage.clustersFile(document), '--clusters', settings, '--dumps', dumps, '--data', data];

  const start = performance.now();
  const product = await stage.serve(name, [...args, '--kubeconfig', live.kubeconfig], {
    ready: false,
    env: github.env,
  });
  const firstPage = await get(product.url);
  const restart = performance.now() - start;
  if (!firstPage.text().includes(CAST.failed)) throw new Error('The first page must show the archive.');

  /** So that the next answer comes from no cache. */
  async function addEvent(): Promise<void> {
    const { commit, write } = nextDeploy(live.servers[0]);
    await write();
    const seen = `${product.url}/api/v1/runs?cluster=${CAST.baseline}&commit=${commit}`;
    await until('the server has the event', async () => (await get(seen)).json().runs.length);
  }
  const stop = async () => (await product.stop(), live.stop());
  return { ...product, stop, addEvent, origin, events, oneEvent, restart };
}
