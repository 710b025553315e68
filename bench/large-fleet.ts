import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { startGitHub } from '@/e2e/harness/github-stand-in';
import { openArchive } from '@/lib/adapters/archive/archive';
import { CAST } from '@/lib/adapters/demo/clusters';
import { createDemoFleet } from '@/lib/adapters/demo/demo-fleet';
import { DAY, HOUR } from '@/lib/core/time/time';
import { settingsSchema } from '@/lib/server/config/settings';
import { testStore } from '@/lib/server/store.fixture';
import { nextDeploy, until } from './live';
import { get } from './measure';
import type { Stage } from './stage';

export interface Size {
  clusters: number;
  days: number;
  /** Beside the demo's nine. */
  extraModules: number;
}

export type LargeFleet = Awaited<ReturnType<typeof serveLargeFleet>>;

/** Plays the demo through the real collector into a real archive. It ends two hours ago. */
function buildArchive(dir: string, { clusters, ...size }: Size) {
  const end = Math.floor(Date.now() / 1000) - 2 * HOUR;
  const origin = end - 18 * HOUR;
  const demo = createDemoFleet({ ...size, size: clusters, now: origin });
  const archive = openArchive(dir);
  const { collector } = testStore({ now: () => end, settings: () => settingsSchema.parse({}), archive });
  collector.configure(demo.clusters);
  demo.replay((id) => collector.sinkFor(id, 'demo'));
  collector.saveAll();
  const { events } = archive.database.get<{ events: number }>('SELECT count(*) AS events FROM events');
  archive.close();
  return { document: demo.document, origin, events };
}

/** A server on a large archive, with GitHub on, and one cluster whose log and workloads are watched. */
export async function serveLargeFleet(stage: Stage, name: string, size: Size) {
  const [data, dumps] = [stage.folder(), stage.folder()];
  const { document, origin, events } = buildArchive(data, size);
  const live = await stage.clusters([CAST.baseline]);
  const unread = CAST.foreign in document.clusters ? CAST.foreign : CAST.lost;
  for (const id of Object.keys(document.clusters).filter((id) => id !== CAST.baseline && id !== unread)) {
    writeFileSync(join(dumps, `${id}.json`), '{"kind":"ConfigMap","metadata":{"name":"kube-root-ca.crt"}}');
  }
  const github = await startGitHub();
  stage.onClose(() => github.close());
  for (let day = 0; day < Math.min(size.days, 90); day++) {
    const at = origin - day * DAY;
    const run = github.dispatch({ commit: (0xc000000 + day).toString(16).padEnd(40, '0'), at });
    run.deploy(unread, at, { at: at + HOUR, modules: ['arc'] });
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
  return { ...product, addEvent, unread, origin, events, restart, days: size.days };
}
