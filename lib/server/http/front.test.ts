import { once } from 'node:events';
import { readdirSync } from 'node:fs';
import { createServer, get } from 'node:http';
import { expect, onTestFinished, test } from 'vitest';
import { createGate } from '@/lib/server/gate/gate';
import { proxyLogin } from '@/lib/server/gate/proxy-login';
import { createFront } from './front';
import { MOST_REQUESTS } from './request-queue';

async function serve(next, login = null) {
  const gate = createGate({ login, tokens: [], publicUrl: undefined, answersTo: () => true });
  const server = createServer(createFront(gate, next));
  await once(server.listen(0, '127.0.0.1'), 'listening');
  onTestFinished(() => void server.close().closeAllConnections());
  return `http://127.0.0.1:${server.address().port}`;
}

test('the login guards every page and route under app/, but for the health checks', async () => {
  const login = proxyLogin({ header: 'x-user', trustedAddresses: ['127.0.0.1'] });
  const url = await serve(async (_, response) => void response.end(), login);
  const paths = readdirSync('app', { recursive: true })
    .filter((file) => /(^|\/)(page\.tsx|route\.ts)$/.test(file))
    .map((file) => `/${file}`.replace(/\/[^/]+$/, '').replace(/\[[^/]+/g, 'x') || '/');
  expect(paths).toEqual(expect.arrayContaining(['/', '/metrics', '/api/v1/runs/x']));
  const open = [];
  for (const path of paths) {
    if ((await fetch(url + path)).status !== 401) open.push(path);
    expect((await fetch(url + path, { headers: { 'x-user': 'dev-a' } })).status).toBe(200);
  }
  expect(open.sort()).toEqual(['/healthz', '/readyz']);
});

test('a request that waits for something else holds up nobody', async () => {
  const slow = [];
  const url = await serve((request, response) =>
    request.url === '/slow' ? new Promise(() => slow.push(response)) : Promise.resolve(response.end('quick')),
  );
  const waiting = fetch(`${url}/slow`);
  await expect.poll(() => slow.length, { timeout: 30_000 }).toBe(1);
  expect(await (await fetch(url)).text()).toBe('quick');
  slow[0].end('slow');
  expect(await (await waiting).text()).toBe('slow');
});

test('past the bound a request gets 503, while health checks and the stream are still answered', async () => {
  const held = [];
  const url = await serve(
    async (request, response) => void (request.url === '/held' ? held.push(response) : response.end()),
  );
  for (let n = 0; n < MOST_REQUESTS; n++) get(`${url}/held`).on('error', () => {});
  await expect.poll(() => held.length, { timeout: 50_000 }).toBe(MOST_REQUESTS);
  const refusal = await fetch(`${url}/api/v1/fleet`);
  expect([refusal.status, refusal.headers.get('retry-after')]).toEqual([503, '5']);
  expect((await refusal.json()).error.code).toBe('busy');
  for (const path of ['/healthz', '/api/v1/stream']) expect((await fetch(url + path)).status).toBe(200);
  await once(held[0].destroy(), 'close');
  expect((await fetch(`${url}/api/v1/fleet`)).status).toBe(200);
});

test('a reader that stalls is cut off, and an answer that is slow to begin is not', async () => {
  const held = [];
  const url = await serve(async (_, response) => void held.push(response));
  get(url).on('error', () => {});
  await expect.poll(() => held.length, { timeout: 30_000 }).toBe(1);
  const [response] = held;
  expect(response.socket.timeout).toBe(30_000);
  response.socket.emit('timeout');
  expect(response.destroyed).toBe(false);
  response.write('never read');
  response.socket.emit('timeout');
  expect(response.destroyed).toBe(true);
});
