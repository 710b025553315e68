import { afterAll, beforeAll, describe, expect, it, onTestFinished } from 'vitest';
import { hasKubernetes, startClusters } from '@/e2e/harness/clusters';
import { installCustomKinds } from '@/e2e/harness/custom-kinds';
import { startFaultProxy } from '@/e2e/harness/fault-proxy';
import { create, createNamespaces, grantRole } from '@/e2e/harness/workloads';
import { helmRevision, karpenterObject, workload } from '@/lib/adapters/demo/kube-objects';
import { clientFor, eventually } from '@/lib/adapters/kube/kube.fixture';
import { judgeObject } from '@/lib/core/workloads/object-health';
import { clusterReaders } from './cluster-reader';

describe.skipIf(!hasKubernetes())('watching a real API server', () => {
  let clusters, server;
  beforeAll(async () => {
    clusters = await startClusters(['prod']);
    [server] = clusters.servers;
    await createNamespaces(server);
    await Promise.all([grantRole(server, 'live-state'), grantRole(server, 'helm')]);
  });
  afterAll(() => clusters?.stop());

  async function watching(resource: string, namespace = null) {
    const proxy = await startFaultProxy(server);
    const client = await clientFor(server.context('reader', proxy.url));
    const stop = new AbortController();
    onTestFinished(() => (stop.abort(), proxy.close()));
    const seen = { objects: null, gap: null, bytes: '' };
    proxy.fault = ({ request, response, forward }) => {
      delete request.headers['accept-encoding'];
      const write = response.write.bind(response);
      response.write = (chunk) => ((seen.bytes += chunk), write(chunk));
      forward();
    };
    const sink = { listed: (_, objects, gap) => Object.assign(seen, { objects, gap: gap?.why }), version() {} };
    const watch = clusterReaders(() => client)
      .readerOf('prod')
      .watch([{ resource, namespace }], sink, stop.signal);
    await eventually(() => seen.objects).not.toBeNull();
    return { proxy, seen, watch };
  }

  it('asks once for a kind that the cluster lacks, and again after a deploy', async () => {
    const { proxy, seen, watch } = await watching('nodepools.karpenter.sh');
    const pool = karpenterObject('NodePool', 'runners', 'nodepools');
    await installCustomKinds(server);
    await create(server, [pool]);
    expect([seen.gap, proxy.seen.filter(({ query }) => query.has('includeObject')).length]).toEqual(['not-served', 1]);
    watch.deployed();
    await eventually(() => seen.objects).toMatchObject([{ name: 'runners', ready: true }]);
    await server.writeStatus(pool, { conditions: [{ type: 'Ready', status: 'False' }] });
    await eventually(() => seen.objects).toMatchObject([{ ready: false }]);
    const conditions = [
      { type: 'Ready', status: 'True' },
      { type: 'NodeRegistrationHealthy', status: 'False' },
    ];
    await server.writeStatus(pool, { conditions });
    await eventually(() => seen.objects).toMatchObject([{ ready: true, nodesJoin: false }]);
    await server.remove(pool);
    await eventually(() => seen.objects).toEqual([]);
  });

  it("sees a DaemonSet's pods go, and misses no change while its watch is cut", async () => {
    const agent = (sketch = {}) => workload('DaemonSet', 'logging', 'agent', { desired: 200, ...sketch });
    await create(server, [agent()]);
    const { proxy, seen } = await watching('daemonsets.apps');
    await server.writeStatus(agent(), { numberAvailable: 0 });
    await eventually(() => seen.objects).toMatchObject([{ available: 0 }]);
    proxy.seizeWatches();
    await create(server, [agent({ labels: { 'helm.sh/chart': 'alloy-2.0.0' } })]);
    proxy.cut();
    await eventually(() => seen.objects).toMatchObject([{ chart: 'alloy-2.0.0', available: 200 }]);
  });

  it("sees a CronJob's run fail and a scaler fall back, under the role that we ship", async () => {
    const spec = { restartPolicy: 'Never', containers: [{ name: 'main', image: 'registry.example/app:1' }] };
    const cronJob = {
      apiVersion: 'batch/v1',
      kind: 'CronJob',
      metadata: { namespace: 'arc-runners', name: 'zombie-cleanup' },
      spec: { schedule: '0 * * * *', jobTemplate: { spec: { template: { spec } } } },
    };
    const scaler = {
      apiVersion: 'keda.sh/v1alpha1',
      kind: 'ScaledObject',
      metadata: { namespace: 'buildkit', name: 'x86' },
    };
    await installCustomKinds(server);
    await create(server, [cronJob, scaler]);
    const watches = await Promise.all([watching('cronjobs.batch'), watching('scaledobjects.keda.sh')]);
    const states = () => watches.flatMap(({ seen }) => seen.objects.map((object) => judgeObject(object).state));
    expect(states()).toEqual(['unreported', 'unreported']);
    await server.writeStatus(cronJob, { lastScheduleTime: '2026-08-21T22:00:00Z' });
    await server.writeStatus(scaler, { conditions: [{ type: 'Fallback', status: 'True' }] });
    await eventually(states).toEqual(['runs-failing', 'not-scaling']);
  });

  it("is never sent what helm's Secrets hold", async () => {
    const release = Buffer.from('the values of a release').toString('base64');
    const revision = (number: number) => ({
      ...helmRevision('keda', 'keda', number, 'deployed', 0),
      data: { release },
    });
    await create(server, [revision(1)]);
    const { seen } = await watching('secrets', 'keda');
    await create(server, [revision(2)]);
    await eventually(() => seen.objects.length).toBe(2);
    await server.remove(revision(1));
    await eventually(() => seen.objects.map(({ name }) => name)).toEqual(['sh.helm.release.v1.keda.v2']);
    expect(seen.bytes).toContain('sh.helm.release.v1.keda.v2');
    expect(seen.bytes).not.toContain(release);
  });
});
