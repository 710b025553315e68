import { afterAll, beforeAll, beforeEach, describe, expect, it, onTestFinished } from 'vitest';
import { hasKubernetes, startClusters } from '@/e2e/harness/clusters';
import { startFaultProxy, statusObject } from '@/e2e/harness/fault-proxy';
import { clientFor, eventually, skippableTime, watching } from './kube.fixture';
import { listRecords } from './records';

describe.skipIf(!hasKubernetes())('a watch on a real API server', () => {
  let clusters, server;
  beforeAll(async () => {
    clusters = await startClusters(['prod']);
    [server] = clusters.servers;
  });
  afterAll(() => clusters?.stop());
  beforeEach(async () => {
    await server.clearRecords();
    await server.putConfigMap('a', { n: '1' });
  });

  async function behindProxy() {
    const proxy = await startFaultProxy(server);
    onTestFinished(() => proxy.close());
    return { proxy, client: await clientFor(server.context('reader', proxy.url)) };
  }

  async function liveBehindProxy(timing?) {
    const { proxy, client } = await behindProxy();
    const seen = watching(client, timing);
    await eventually(() => proxy.openWatches()).toBe(1);
    return { proxy, seen };
  }

  /** Changes `a` and waits until the view has it. */
  async function expectCurrent(seen, n = 'newest') {
    await server.putConfigMap('a', { n });
    await eventually(() => [seen.access, seen.view.get('a')]).toEqual(['live', { n }]);
  }

  it('follows additions, changes and deletions of labelled ConfigMaps alone', async () => {
    const { seen } = await liveBehindProxy();
    await server.putConfigMap('unlabelled', {}, {});
    const long = 'é✓'.repeat(150_000);
    await server.remove(await server.putConfigMap('gone', {}));
    await server.putConfigMap('long', { long });
    await expectCurrent(seen);
    expect(Object.fromEntries(seen.view)).toEqual({ a: { n: 'newest' }, long: { long } });
    expect(seen.lists).toBe(1);
  });

  it('confirms a quiet cluster by each clean end, and goes on without a list', async () => {
    const { seen } = await liveBehindProxy({ seconds: 1, graceSeconds: 30 });
    await eventually(() => seen.confirmations).toBeGreaterThan(1);
    await expectCurrent(seen);
    expect(seen).toMatchObject({ lists: 1, history: ['live'] });
  });

  it('notices a watch that stays open and silent while objects change', async () => {
    const { proxy, seen } = await liveBehindProxy({ seconds: 3, graceSeconds: 1 });
    await eventually(() => proxy.seizeWatches().length).toBe(1);
    await expectCurrent(seen);
    expect(seen.lists).toBeGreaterThan(1);
  });

  it.each([
    [
      'a 410 inside the stream',
      (watch) => watch.end(`${JSON.stringify({ type: 'ERROR', object: statusObject(410) })}\n`),
    ],
    ['a reset in the middle of a line', (watch) => watch.write('{"type":"MODI', () => watch.destroy())],
    ['a clean end in the middle of a line', (watch) => watch.end('{"type":"MODI')],
    ['a line that is no event', (watch) => watch.write('<html>\n')],
    ['a line past the limit', (watch) => watch.write('x'.repeat(17 * 1024 * 1024))],
  ])('lists again after %s, and misses nothing', async (_name, spoil) => {
    const { proxy, seen } = await liveBehindProxy();
    const [watch] = proxy.seizeWatches();
    await server.clearRecords();
    await server.putConfigMap('b', {});
    spoil(watch);
    await eventually(() => [...seen.view.keys()]).toEqual(['b']);
    await expectCurrent(seen);
    expect(seen).toMatchObject({ lists: 2, history: ['live'] });
  });

  it('lists again after a 410 as the status of a watch', async () => {
    const { proxy, client } = await behindProxy();
    proxy.fault = ({ isWatch, refuse, forward }) => (isWatch && proxy.seen.length === 2 ? refuse(410) : forward());
    const seen = watching(client);
    await eventually(() => seen.lists).toBe(2);
    await expectCurrent(seen);
    expect(seen.history).toEqual(['live']);
  });

  it.each([
    [401, 'unauthorized', /doesn't accept the kubeconfig's token \(401\).*just kubeconfig prod/],
    [403, 'unauthorized', /refused \(403\).*get, list and watch/],
    [429, 'unreachable', /limiting requests \(429\)/],
    [503, 'unreachable', /answered 503/],
    [302, 'unreachable', /answered 302.*is a Kubernetes API server/],
  ])('says why on a %i, keeps the view, and recovers', async (status, access, reason) => {
    const { proxy, seen } = await liveBehindProxy();
    proxy.fault = ({ refuse }) => refuse(status);
    proxy.cut();
    await eventually(() => seen.reason).toMatch(reason);
    expect(seen.view.get('a')).toEqual({ n: '1' });
    proxy.fault = null;
    await expectCurrent(seen);
    expect(seen.history).toEqual(['live', access, 'live']);
  });

  it('is right again when a watch ends cleanly and the address then leads to a younger etcd', async () => {
    const restored = await startClusters(['prod']);
    onTestFinished(() => restored.stop());
    const [younger] = restored.servers;
    await younger.putConfigMap('b', { n: '1' });
    const revision = async (on) =>
      Number((await on.putConfigMap('tick', { n: `${Math.random()}` }, {})).metadata.resourceVersion);
    for (const ahead = (await revision(younger)) + 300; (await revision(server)) < ahead;);
    const { proxy, seen } = await liveBehindProxy({ seconds: 2, graceSeconds: 30 });
    await eventually(() => seen.confirmations).toBeGreaterThan(0);

    // The watch that is open ends at its time, on the old server, and the very next request goes to the other.
    proxy.fault = ({ forward }) => forward(younger);
    await eventually(() => Object.fromEntries(seen.view)).toEqual({ b: { n: '1' } });
    await younger.putConfigMap('b', { n: '2' });
    await eventually(() => seen.view.get('b')).toEqual({ n: '2' });
    expect(seen.history).toEqual(['live']);
  }, 240_000);

  it('waits as long as Retry-After says', async () => {
    const { proxy, client } = await behindProxy();
    proxy.fault = ({ refuse, forward }) => (proxy.seen.length === 1 ? refuse(429, { 'retry-after': '2' }) : forward());
    await expectCurrent(watching(client));
    expect(proxy.seen[1].at - proxy.seen[0].at).toBeGreaterThan(1900);
  });

  it('says so, and does not spin, when every watch is closed at once', async () => {
    const { proxy, client } = await behindProxy();
    proxy.fault = ({ isWatch, response, forward }) => (isWatch ? response.end() : forward());
    const seen = watching(client);
    await eventually(() => seen.reason).toMatch(/closed as soon as it had opened/);
    expect(proxy.seen.length).toBeLessThan(12);
  });

  it('stays unauthorized, with fresh data and no flicker, under a role that may list and not watch', async () => {
    await server.allowReader(['list']);
    onTestFinished(() => server.allowReader());
    const seen = watching(await clientFor(server.context()));
    await eventually(() => seen.reason).toMatch(/cannot watch resource "configmaps"/);
    await server.putConfigMap('a', { n: '2' });
    await eventually(() => seen.view.get('a')).toEqual({ n: '2' });
    await server.allowReader();
    await expectCurrent(seen);
    expect(seen.history).toEqual(['live', 'unauthorized', 'live']);
  });

  it('gives up on a cluster that never answers, and reads it once it does', async () => {
    const { proxy, client } = await behindProxy();
    proxy.fault = () => undefined;
    const skip = skippableTime();
    const seen = watching(client);
    await eventually(() => proxy.seen.length).toBe(1);
    skip(15);
    await eventually(() => seen.reason).toMatch(/directly \(no proxy is set\): nothing came for 15 s/);
    proxy.fault = null;
    proxy.cut();
    await expectCurrent(seen);
  });

  it('never stays live on a killed server, and is right after its restart', async () => {
    const seen = watching(await clientFor(server.context()));
    await expectCurrent(seen, 'before');
    await server.kill();
    await eventually(() => seen.reason).toMatch(/the connection was refused/);
    await server.start();
    await expectCurrent(seen);
  }, 240_000);

  describe('a list', () => {
    const names = (list) => list.map(({ name }) => name);
    const inSmallPages = ({ query }) => query.has('limit') && query.set('limit', '1');
    beforeEach(() => Promise.all(['b', 'c'].map((name) => server.putConfigMap(name, {}))).then(() => undefined));

    it('joins its pages', async () => {
      const { proxy, client } = await behindProxy();
      proxy.fault = (exchange) => (inSmallPages(exchange), exchange.forward());
      expect(names(await listRecords(client))).toEqual(['a', 'b', 'c']);
      expect(proxy.seen).toHaveLength(3);
    });

    it('starts over, in one piece, when it expires between pages', async () => {
      const { proxy, client } = await behindProxy();
      proxy.fault = (exchange) => (
        inSmallPages(exchange),
        exchange.query.has('continue') ? exchange.refuse(410) : exchange.forward()
      );
      expect(names(await listRecords(client))).toEqual(['a', 'b', 'c']);
    });

    it.each([
      ['is cut', ({ response }) => response.write('{"items":[', () => response.destroy()), /connection was cut/],
      ['is a login page', ({ response }) => response.end('<html>'), /not whole JSON/],
      ['is other JSON', ({ response }) => response.end('{}'), /not a list of ConfigMaps/],
      ['fails', ({ refuse }) => refuse(500), /answered 500/],
    ])('is never given in part when its second page %s', async (_name, spoil, reason) => {
      const { proxy, client } = await behindProxy();
      proxy.fault = (exchange) => (
        inSmallPages(exchange),
        exchange.query.has('continue') ? spoil(exchange) : exchange.forward()
      );
      expect(await listRecords(client)).toMatchObject({ access: 'unreachable', reason: expect.stringMatching(reason) });
    });

    it('waits out a short Retry-After, but not a long one', async () => {
      const { proxy, client } = await behindProxy();
      proxy.fault = ({ refuse, forward }) =>
        proxy.seen.length === 1 ? refuse(429, { 'retry-after': '1' }) : forward();
      expect(await listRecords(client)).toHaveLength(3);
      proxy.fault = ({ refuse }) => refuse(429, { 'retry-after': '600' });
      expect(await listRecords(client)).toMatchObject({ access: 'unreachable', status: 429 });
    });

    it('is refused by name past 20,000 ConfigMaps', async () => {
      const { proxy, client } = await behindProxy();
      const items = Array.from({ length: 500 }, (_, index) => ({ metadata: { name: `n${index}` } }));
      proxy.fault = ({ response }) =>
        response.end(JSON.stringify({ metadata: { resourceVersion: '1', continue: 'more' }, items }));
      expect((await listRecords(client)).reason).toMatch(/more than the limit of 20000 ConfigMaps/);
    });
  });

  it('loses the cluster with its namespace, and finds it again when that is back', async () => {
    const seen = watching(await clientFor(server.context()), { seconds: 1, graceSeconds: 30 });
    const admin = await clientFor(server.context('admin'));
    const namespace = { apiVersion: 'v1', kind: 'Namespace', metadata: { name: 'osdc-system' } };
    await expectCurrent(seen, 'before');
    // What the namespace controller would do.
    await server.clearRecords();
    await server.request('DELETE', '/apis/rbac.authorization.k8s.io/v1/namespaces/osdc-system/rolebindings');
    await server.request('PUT', '/api/v1/namespaces/osdc-system/finalize', {
      ...(await server.remove(namespace)),
      spec: {},
    });
    await expect(server.read(namespace)).rejects.toThrow(/404/);

    await eventually(() => seen.reason).toMatch(/Check that the namespace osdc-system exists/);
    expect(await listRecords(admin)).toEqual([]);
    await server.apply(namespace);
    await eventually(() => server.allowReader().then(() => true)).toBe(true);
    await expectCurrent(seen);
  });
});
