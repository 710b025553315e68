import { spawn } from 'node:child_process';
import { get as httpGet } from 'node:http';
import { setTimeout as sleep } from 'node:timers/promises';
import type { ApiServer } from '@/e2e/harness/api-server';
import { findTool } from '@/e2e/harness/tools';
import { isoTime } from '@/lib/core/time/time';
import { kubectlGet } from './against-kubectl';
import { type Figure, get, ms, need, p95 } from './measure';
import type { Stage } from './stage';

const PAGES = 200;
const BETWEEN_DEPLOYS_MS = 2000;
let writes = 0;

/** A deploy of a new commit, which a single write records. */
export function nextDeploy(server: ApiServer, module = 'arc') {
  const commit = (0xb000000 + ++writes).toString(16);
  // Each is a second later than the last, so that it is the newest however quickly they come.
  const timestamp = isoTime(Math.floor(performance.timeOrigin / 1000) - 3600 + writes);
  const data = { commit, branch: 'main', user: 'runner', cluster: server.name, module, timestamp };
  const write = () =>
    server.putConfigMap(`osdc-deploy-module-finish-${module}`, { ...data, status: 'completed', duration: '0' });
  return { commit, write };
}

export async function until(what: string, isDone: () => unknown): Promise<void> {
  for (const deadline = Date.now() + 60_000; !(await isDone()); await sleep(10)) {
    if (Date.now() > deadline) throw new Error(`Gave up waiting until ${what}.`);
  }
}

/** What an open page does on the wire: it holds the stream, and fetches its view whenever that is ahead. */
export function simulatePage(url: string, viewUrl: string) {
  let [announced, shown, fetching] = [0, 0, false];
  const page = { text: '', at: 0, close: () => void stream.destroy() };
  async function catchUp() {
    if (fetching) return;
    for (fetching = true; announced > shown;) {
      const asked = announced;
      const answer = await get(viewUrl).catch(() => null);
      if (!answer) break;
      Object.assign(page, { at: performance.now(), text: answer.text() });
      shown = Math.max(asked, Number(/"version":(\d+)/.exec(page.text)?.[1]));
    }
    fetching = false;
  }
  const stream = httpGet(`${url}/api/v1/stream`, { agent: false }, (response) => {
    response
      .on('error', () => {})
      .on('data', (chunk) => {
        for (const [, version] of String(chunk).matchAll(/"version":(\d+)/g)) announced = Number(version);
        void catchUp();
      });
  }).on('error', () => {});
  return page;
}

export const MATRIX_VIEW = '/api/view/matrix';

export async function benchLatency(stage: Stage): Promise<Figure[]> {
  const fleet = await stage.sampleFleet();
  const { url } = await stage.serve('latency', ['--clusters', fleet.clustersFile, '--kubeconfig', fleet.kubeconfig]);
  const [server] = fleet.servers;
  let [commit, byKubectl, byPage] = ['', 0, 0];

  const kubectl = spawn(need(findTool('kubectl'), 'kubectl'), [
    ...kubectlGet(fleet.kubeconfig, server.name, fleet.dir),
    '--watch',
  ]);
  stage.onClose(() => kubectl.kill());
  kubectl.stdout.on('data', (chunk) => (byKubectl ||= chunk.includes(commit) ? Date.now() : 0));

  const page = await stage.page();
  await page.exposeFunction('shown', (at: number) => (byPage ||= at));
  await page.goto(url);
  await page.evaluate(`new MutationObserver(() => {
    if (window.wanted && document.querySelector('main').textContent.includes(wanted)) {
      window.wanted = null;
      requestAnimationFrame(() => shown(Date.now()));
    }
  }).observe(document.body, { subtree: true, childList: true, characterData: true })`);

  const [watch, shown] = [[], []];
  for (let n = -3; n < 60; n++) {
    const deploy = nextDeploy(server);
    [commit, byKubectl, byPage] = [deploy.commit, 0, 0];
    await page.evaluate(`window.wanted = '${commit}'`);
    const start = Date.now();
    await deploy.write();
    await until('kubectl and the page show the write', () => byKubectl && byPage);
    if (n >= 0) {
      watch.push(byKubectl - start);
      shown.push(byPage - start);
    }
    await sleep(200);
  }
  const more = p95(shown.map((time, n) => time - watch[n]));
  const measured = `${ms(more)} more: ${ms(p95(shown))} against ${ms(p95(watch))}`;
  const work = 'A write until an open page shows it, against `kubectl get --watch`, p95';
  return [{ work, measured, target: 'at most 150 ms more', met: more <= 150 }];
}

export async function benchViewers(stage: Stage): Promise<Figure[]> {
  const fleet = await stage.sampleFleet();
  const requests = () =>
    new Set(
      fleet.servers
        .flatMap((server) => server.auditLog())
        .filter(({ user }) => user.username === 'reader')
        .map(({ auditID }) => auditID),
    ).size;

  /** A server's first moments, with five deploys. It stays up for `atLeast` ms. */
  async function withPages(count: number, atLeast: number) {
    const before = requests();
    const product = await stage.serve(`viewers-${count}`, [
      '--clusters',
      fleet.clustersFile,
      '--kubeconfig',
      fleet.kubeconfig,
    ]);
    const [started, window] = [performance.now(), sleep(atLeast)];
    const pages = Array.from({ length: count }, () => simulatePage(product.url, product.url + MATRIX_VIEW));
    await until('every page has loaded', () => pages.every(({ text }) => text));
    let slowest = 0;
    for (let n = 0; n < 5; n++) {
      // Both servers get the same pace: a cluster is asked once for deploys that end close together.
      await sleep(Math.max(0, started + (n + 1) * BETWEEN_DEPLOYS_MS - performance.now()));
      const { commit, write } = nextDeploy(fleet.servers[0]);
      const [start, waiting] = [performance.now(), new Set(pages)];
      await write();
      await until('every page shows the write', () => {
        for (const page of waiting) {
          if (page.at > start && page.text.includes(commit) && waiting.delete(page))
            slowest = Math.max(slowest, page.at - start);
        }
        return !waiting.size;
      });
    }
    await window;
    const lasted = performance.now() - started;
    pages.forEach((page) => page.close());
    await product.stop();
    return { requests: requests() - before, slowest, lasted };
  }

  const many = await withPages(PAGES, 12_000);
  const none = await withPages(0, many.lasted);
  return [
    {
      work: `${PAGES} open pages: requests to the clusters`,
      measured: `${many.requests}, against ${none.requests} with none`,
      target: 'no more',
      met: many.requests <= none.requests,
    },
    {
      work: `${PAGES} open pages: until the last is updated`,
      measured: ms(many.slowest),
      target: 'within 1 s',
      met: many.slowest <= 1000,
    },
  ];
}
