import { setTimeout as sleep } from 'node:timers/promises';
import { gzipSync } from 'node:zlib';
import { installCustomKinds } from '@/e2e/harness/custom-kinds';
import { type FaultProxy, startFaultProxy } from '@/e2e/harness/fault-proxy';
import { writeKubeconfig } from '@/e2e/harness/kubeconfig';
import { create, createNamespaces, grantRole } from '@/e2e/harness/workloads';
import { pathOf } from '@/lib/adapters/workloads/resources';
import { tenantsOf } from '@/lib/core/workloads/tenants';
import { listsFor } from '@/lib/features/live-state/rules/lists';
import { busyCluster, churn, SECONDS_PER_STATUS } from './busy-cluster';
import { type Figure, get, ms, rounded, timed } from './measure';
import type { Stage } from './stage';

const MODULES = ['arc', 'nodepools', 'arc-runners', 'monitoring'];
const STEADY_MINUTES = 3;
const kilobytes = (bytes: number) => `${rounded(bytes / 1000)} kB`;

/** Counts what the product asks for and gets, the audit log aside. Nothing is compressed, since no watch is. */
function meter(proxy: FaultProxy) {
  const counts = { bytes: 0, lists: 0 };
  proxy.fault = ({ request, response, isWatch, query, forward }) => {
    if (!request.url.includes('/configmaps')) {
      delete request.headers['accept-encoding'];
      // Each renewal of a watch comes with a list that selects nothing, viewer or not.
      if (!isWatch && query.get('fieldSelector') !== 'metadata.name=-' && request.url !== '/version') counts.lists++;
      const write = response.write.bind(response);
      response.write = (chunk) => ((counts.bytes += chunk.length), write(chunk));
    }
    forward();
  };
  return counts;
}

async function countRedraws(url: string, during: () => Promise<unknown>): Promise<number> {
  const stop = new AbortController();
  const { body } = await fetch(`${url}/api/v1/stream`, { signal: stop.signal });
  let text = '';
  const reading = (async () => {
    for await (const chunk of body.pipeThrough(new TextDecoderStream())) text += chunk;
  })().catch(() => {});
  await during();
  stop.abort();
  await reading;
  // The first only says which version the server is at.
  return text.match(/^data: \{"version"/gm).length - 1;
}

export async function benchLiveState(stage: Stage): Promise<Figure[]> {
  const { servers, dir } = await stage.clusters(['prod']);
  const [server] = servers;
  await Promise.all([createNamespaces(server), installCustomKinds(server)]);
  await grantRole(server, 'live-state');
  const cluster = busyCluster();
  await create(server, cluster.objects);
  for (const name of MODULES) await server.record({ name, status: 'completed', duration: 3600 });

  const proxy = await startFaultProxy(server);
  stage.onClose(proxy.close);
  const counts = meter(proxy);
  const kubeconfig = writeKubeconfig(`${dir}/proxied`, [server.context('reader', proxy.url)]);
  const file = stage.clustersFile({ clusters: { prod: { modules: MODULES } } });
  // With the clock stopped, ages don't move on, and any redraw is the cluster's doing.
  const now = new Date(Date.now() + 3_600_000).toISOString();
  const { url } = await stage.serve('live-state', ['--clusters', file, '--kubeconfig', kubeconfig, '--now', now]);
  const until = async (holds: (fleet) => boolean) => {
    for (const deadline = Date.now() + 180_000; !holds((await get(`${url}/api/v1/fleet`)).json()); await sleep(100)) {
      if (Date.now() > deadline) throw new Error('The change never showed.');
    }
  };
  await until(({ cells }) => cells.some(({ module, health }) => module === 'arc-runners' && health === 'healthy'));
  const statuses = churn(server, cluster);
  stage.onClose(statuses.stop);
  await sleep(5000);

  const [before, writesBefore] = [{ ...counts }, statuses.writes()];
  let views = 0;
  const redraws = await countRedraws(url, async () => {
    for (const end = Date.now() + STEADY_MINUTES * 60_000; Date.now() < end; views++, await sleep(1000)) {
      await get(url + ['/api/view/matrix', '/api/v1/versions', '/api/view/cluster?id=prod'][views % 3]);
    }
  });
  const [perMinute, lists] = [(counts.bytes - before.bytes) / STEADY_MINUTES, counts.lists - before.lists];
  const writes = statuses.writes() - writesBefore;

  const answers = await Promise.all(
    listsFor(MODULES, tenantsOf(MODULES, {}), { helm: false }).map((list) => server.request('GET', pathOf(list))),
  );
  const listing = answers.map(({ body }) => JSON.stringify(body)).join('');
  // Each list is read anew after an hour or two, which no short run sees.
  const ratio = perMinute / listing.length + 1 / 60;

  const [set] = cluster.runnerSets;
  const path = `${pathOf({ resource: 'autoscalingrunnersets.actions.github.com', namespace: 'arc-runners' })}/${set.metadata.name}`;
  const delay = await timed(async () => {
    await server.request(
      'PATCH',
      `${path}?fieldManager=kubectl-edit`,
      { spec: { minRunners: 7 } },
      { type: 'application/merge-patch+json' },
    );
    await until(({ findings }) => findings.some(({ kind }) => kind === 'changed-by-hand'));
  });

  return [
    {
      work: `An edit by hand shows, with ${cluster.size}`,
      measured: ms(delay),
      target: 'within 60 s',
      met: delay < 60_000,
    },
    {
      work: `Read per minute while each status changes every ${SECONDS_PER_STATUS} s, against a listing of ${kilobytes(listing.length)} (${kilobytes(gzipSync(listing).length)} compressed)`,
      measured: `${kilobytes(perMinute)}; ${rounded(100 * ratio)}% with the hourly listing`,
      target: 'under 10%',
      met: ratio < 0.1,
    },
    {
      work: `Lists caused by ${views} views and ${writes} statuses`,
      measured: String(lists),
      target: 'none',
      met: lists === 0,
    },
    { work: `Redraws caused by ${writes} statuses`, measured: String(redraws), target: 'none', met: redraws === 0 },
  ];
}
