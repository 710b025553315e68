import { setTimeout as sleep } from 'node:timers/promises';
import { startReceiver } from '@/e2e/harness/receiver';
import { MATRIX_VIEW, simulatePage } from './live';
import { type Figure, get, median, openHandles, residentMegabytes, rounded } from './measure';
import type { Stage } from './stage';

const LENGTH_MS = 10 * 60_000;
const RESTART_EVERY_MS = 60_000;
const MODULES = ['karpenter', 'arc', 'arc-runners', 'monitoring', 'logging'];
const VISITS = ['/', '/timeline', '/failures', '/metrics', '/api/v1/fleet'];

/** The middle third against the last, since the first is spent warming up. */
function levelling(what: string, unit: string, samples: number[]): Figure {
  const third = Math.floor(samples.length / 3);
  const [first, middle, last] = [0, 1, 2].map((n) => median(samples.slice(n * third, (n + 1) * third)));
  const measured = `${[first, middle, last].map(rounded).join(', ')}${unit} by thirds`;
  return {
    work: `Ten minutes of deploys and reconnects: ${what}`,
    measured,
    target: 'levels off (within a tenth)',
    met: last <= middle * 1.1,
  };
}

export async function benchSoak(stage: Stage): Promise<Figure[]> {
  const { servers, kubeconfig } = await stage.clusters(['staging', 'prod']);
  const receiver = await startReceiver();
  stage.onClose(receiver.stop);
  const clusters = { staging: { modules: MODULES }, prod: { modules: MODULES } };
  const file = stage.clustersFile({ clusters, dashboard: { webhooks: [{ name: 'soak', url: receiver.url }] } });
  const { url, pid } = await stage.serve('soak', ['--clusters', file, '--kubeconfig', kubeconfig]);
  const openPage = () => simulatePage(url, url + MATRIX_VIEW);
  const pages = Array.from({ length: 20 }, openPage);
  stage.onClose(() => pages.forEach((page) => page.close()));

  const [memory, handles] = [[], []];
  const start = Date.now();
  for (let n = 0, restarts = 0; Date.now() - start < LENGTH_MS; n++) {
    const server = servers[n % servers.length];
    const deploy = { name: MODULES[n % MODULES.length], commit: (0xc000000 + n).toString(16) };
    await server.record({ ...deploy, status: 'started' });
    await sleep(1000);
    await server.record({ ...deploy, status: n % 7 ? 'completed' : 'failed', duration: 1 });
    await get(url + VISITS[n % VISITS.length]);
    pages.shift().close();
    pages.push(openPage());
    memory.push(residentMegabytes(pid));
    handles.push(openHandles(pid));
    if (Date.now() - start > (restarts + 1) * RESTART_EVERY_MS) {
      const restarted = servers[restarts++ % servers.length];
      await restarted.kill();
      await restarted.start();
    }
  }
  return [levelling('resident memory', ' MB', memory), levelling('open handles', '', handles)];
}
