import { once } from 'node:events';
import { createServer } from 'node:http';
import { connect, type AddressInfo } from 'node:net';
import { text } from 'node:stream/consumers';
import { expect, onTestFinished, test, vi } from 'vitest';
import { proxiedFetch } from './proxied-fetch';

test('posts a form through the proxy of the environment', async () => {
  const tunnels: string[] = [];
  // It is both the proxy and, whatever name is asked for, the far end.
  const server = createServer(async (request, response) =>
    response.writeHead(201, { 'x-echo': 'yes' }).end(await text(request)),
  );
  await once(server.listen(0, '127.0.0.1'), 'listening');
  const { port } = server.address() as AddressInfo;
  server.on('connect', (request, socket) => {
    tunnels.push(request.url!);
    socket.write('HTTP/1.1 200 OK\r\n\r\n');
    socket
      .on('error', () => {})
      .pipe(connect(port, '127.0.0.1'))
      .pipe(socket);
  });
  vi.stubEnv('HTTP_PROXY', `http://127.0.0.1:${port}`);
  onTestFinished(() => void (vi.unstubAllEnvs(), server.close()));

  const body = new URLSearchParams({ code: 'a b' });
  const response = await proxiedFetch(`http://login.localhost:${port}/token`, { method: 'POST', headers: {}, body });
  expect([response.status, response.headers.get('x-echo'), await response.text()]).toEqual([201, 'yes', 'code=a+b']);
  expect(tunnels).toEqual([`login.localhost:${port}`]);
});
