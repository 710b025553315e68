import { once } from 'node:events';
import { createServer } from 'node:http';
import { expect, onTestFinished, test, vi } from 'vitest';
import { z } from 'zod';
import { jsonRoute, TextPieces } from '@/lib/core/api/route';
import { timeSchema } from '@/lib/core/api/schemas';
import { exportRoutes } from '@/lib/features/export/api';
import { createApi } from './api';
import { STREAM_HOLDS } from './reply';
import { createRouter } from './router';
import { MOST_WAITING, PATIENCE_MS, Turns } from './turns';
import { MOST_UNREAD_BYTES } from './unread-replies';

async function serve(routes, store = { version: 1 }, turns = new Turns()) {
  const gate = { checkSite: () => true, checkLogin: async () => true };
  const pages = async (_, response) => void response.end('a page');
  const server = createServer(
    createRouter({ gate, api: createApi(routes, store, turns), turns, pages, store: { ready: true } }),
  );
  await once(server.listen(0, '127.0.0.1'), 'listening');
  onTestFinished(() => void server.close().closeAllConnections());
  return (path: string, init?) => fetch(`http://127.0.0.1:${server.address().port}${path}`, init);
}

test('a route gets its path parameters decoded, and its schema writes the body', async () => {
  const schema = z.object({ id: z.string(), at: timeSchema });
  const answer = (params) => ({ id: params.get('id'), at: 86_400, secret: 'not in the schema' });
  const ask = await serve([
    jsonRoute({ id: 'x', path: '/api/v1/x/{id}', summary: '', body: { name: 'X', schema }, answer }),
  ]);
  const response = await ask('/api/v1/x/a%2Fb?id=other');
  expect(response.headers.get('content-encoding')).toBe('gzip');
  expect(await response.json()).toEqual({ id: 'a/b', at: '1970-01-02T00:00:00Z' });
  expect((await ask('/api/v1/x/a', { method: 'HEAD' })).status).toBe(200);
  expect((await ask('/api/v1/x/a', { method: 'PUT' })).status).toBe(405);
  expect(await (await ask('/api/v1/y')).json()).toMatchObject({ error: { code: 'not-found' } });
  expect(await (await ask('/timeline')).text()).toBe('a page');
});

test('a view is worked out once per change', async () => {
  const store = { version: 1 };
  let count = 0;
  const ask = await serve([{ path: '/api/view/x', keptUntilChange: true, answer: () => ++count }], store);
  const read = async () => (await ask('/api/view/x')).json();
  expect([await read(), await read()]).toEqual([1, 1]);
  store.version++;
  expect(await read()).toBe(2);
});

test('a picture is refused while the queue is full, and a report is not', async () => {
  const take = async () => ({ snapshot: { asOf: 0 }, report: () => [{ paragraph: ['All well.'] }] });
  const ask = await serve(
    exportRoutes({ exports: [{ name: 'matrix', path: 'matrix', take }], site: {}, painter: { busy: true } }),
  );
  const refusal = await ask('/api/v1/export/matrix.png');
  expect([refusal.status, refusal.headers.get('retry-after')]).toEqual([503, '5']);
  expect(await (await ask('/api/v1/export/matrix.md')).text()).toBe('All well.\n');
});

test('a long answer arrives whole, compressed or not', async () => {
  const lines = Array.from({ length: 200_000 }, (_, n) => `é ${n}\n`);
  const ask = await serve([{ path: '/long', answer: () => new TextPieces('text/plain; charset=utf-8', lines) }]);
  for (const encoding of ['gzip', 'identity']) {
    const response = await ask('/long', { headers: { 'accept-encoding': encoding } });
    expect(response.headers.get('content-encoding') ?? 'identity').toBe(encoding);
    expect((await response.text()) === lines.join('')).toBe(true);
  }
});

test('readers that stall keep out their like alone, and only while they last', async () => {
  const endless = () => new ReadableStream({ pull: (controller) => controller.enqueue(new Uint8Array(2 ** 16)) });
  const ask = await serve([
    { path: '/large', answer: () => new Response(endless()) },
    { path: '/small', answer: () => 1 },
  ]);
  const stalled = await Promise.all(Array.from({ length: MOST_UNREAD_BYTES / STREAM_HOLDS }, () => ask('/large')));
  const refusal = await ask('/large');
  expect([refusal.status, refusal.headers.get('retry-after')]).toEqual([503, '5']);
  expect((await ask('/small')).status).toBe(200);
  await stalled[0].body.cancel();
  await expect.poll(async () => (await ask('/large', { method: 'HEAD' })).status, { timeout: 30_000 }).toBe(200);
});

test('lanes take turns, the present first, and a line that is too long is refused', async () => {
  const [turns, order] = [new Turns(0), []];
  const ask = (name, urgent = false) => turns.take({ name, urgent }, async () => void order.push(name));
  const long = turns.take({ name: 'long', urgent: false }, async (pause) => {
    for (const part of [1, 2]) {
      order.push(`long ${part}`);
      await pause();
    }
  });
  const all = [long, ask('long'), ask('past'), ask('past'), ask('matrix', true), ask('matrix', true)];
  await Promise.all(all);
  expect(order).toEqual(['matrix', 'long 1', 'matrix', 'past', 'long 2', 'past', 'long']);

  const crowd = await Promise.allSettled([
    ...Array.from({ length: MOST_WAITING.inLane + 1 }, () => ask('past')),
    ask('matrix'),
  ]);
  expect(crowd.map(({ reason }) => reason?.status).slice(-3)).toEqual([undefined, 503, undefined]);
});

test('after a long turn on a busy server the present goes on, and the rest waits half as long again', async () => {
  let now = 0;
  const clock = vi.spyOn(performance, 'now').mockImplementation(() => now);
  onTestFinished(() => clock.mockRestore());
  const [turns, order] = [new Turns(), []];
  const ask = (name, urgent = false) => turns.take({ name, urgent }, async () => void order.push(name));
  const long = turns.take({ name: 'long', urgent: false }, async () => (now += 100));
  const others = [ask('past'), ask('scrape')];
  await long;
  now += 49;
  await Promise.all([ask('matrix', true), ask('matrix', true)]);
  now += 1;
  await Promise.all(others);
  expect(order).toEqual(['matrix', 'matrix', 'past', 'scrape']);
});

test('the present keeps its turn while its answer goes out, but only so long', async () => {
  let idle = 0;
  const checks = vi.spyOn(performance, 'eventLoopUtilization').mockImplementation(() => ({ idle }));
  onTestFinished(() => checks.mockRestore());
  const [turns, order] = [new Turns(), []];
  const neverRead = () => ((idle += PATIENCE_MS.urgent), new Promise(() => {}));
  void turns.take({ name: 'matrix', urgent: true }, neverRead);
  const past = turns.take({ name: 'past', urgent: false }, async () => void order.push('past'));
  await expect.poll(() => order.length > 0 || checks.mock.calls.length > 10, { timeout: 30_000 }).toBe(true);
  expect(order).toEqual([]);
  idle += 1;
  await past;
  expect(order).toEqual(['past']);
});

test('a request that waits for something else holds up nobody', async () => {
  let answer;
  const slow = new Promise((resolve) => (answer = resolve));
  const ask = await serve([{ path: '/x', answer: (params) => (params.has('slow') ? slow : 'quick') }]);
  const waiting = ask('/x?slow');
  expect(await (await ask('/x')).json()).toBe('quick');
  expect(await (await ask('/x')).json()).toBe('quick');
  answer('slow');
  expect(await (await waiting).json()).toBe('slow');
});

const events = () => new Response('data: 1\n\n', { headers: { 'content-type': 'text/event-stream' } });
const streamAndOther = [
  { path: '/stream', operation: { body: 'text/event-stream' }, answer: events },
  { path: '/other', answer: () => 1 },
];

test('a stream of events opens even while every line is full', async () => {
  const turns = new Turns();
  const ask = await serve(streamAndOther, { version: 1 }, turns);
  let isCrowded = true;
  const crowd = Array.from({ length: MOST_WAITING.inAll }, (_, n) =>
    turns.take({ name: `lane ${n}`, urgent: false }, async (pause) => {
      while (isCrowded) await pause();
    }),
  );
  const statuses = [(await ask('/other')).status, (await ask('/stream')).status];
  isCrowded = false;
  await Promise.all(crowd);
  expect(statuses).toEqual([503, 200]);
});

test('a stream of events, which takes no turn, works out no past moment', async () => {
  const store = { version: 1, prepared: vi.fn() };
  const ask = await serve(streamAndOther, store);
  expect((await ask('/stream?at=2026-01-01T00:00:00Z')).status).toBe(200);
  expect(store.prepared).not.toHaveBeenCalled();
  await ask('/other?at=2026-01-01T00:00:00Z');
  expect(store.prepared).toHaveBeenCalledOnce();
});
