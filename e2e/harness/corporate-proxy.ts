import { once } from 'node:events';
import { createServer } from 'node:http';
import { connect, createServer as createTcpServer } from 'node:net';
import type { Duplex } from 'node:stream';
import { listen } from './listen';

export interface CorporateProxy {
  url: string;
  /** Each `host:port` that a tunnel was asked for. */
  tunnels: string[];
  close(): Promise<void>;
}

/**
 * A forward proxy that joins every tunnel, whatever host it names, to one port of loopback.
 * With `login` it demands that `user:password`; with `refuseWith` it blocks everything.
 */
export async function startHttpProxy(target: number, { login = '', refuseWith = 0 } = {}): Promise<CorporateProxy> {
  const tunnels: string[] = [];
  const server = createServer().on('connect', (request, socket) => {
    tunnels.push(request.url);
    const known = !login || request.headers['proxy-authorization'] === `Basic ${btoa(login)}`;
    if (refuseWith || !known) return void socket.end(`HTTP/1.1 ${refuseWith || 407} No\r\n\r\n`);
    socket.write('HTTP/1.1 200 OK\r\n\r\n');
    join(socket, target);
  });
  const { port, close } = await listen(server);
  return { url: `http://127.0.0.1:${port}`, tunnels, close };
}

/** The same for SOCKS5, as `ssh -D` offers it. */
export async function startSocksProxy(target: number): Promise<CorporateProxy> {
  const tunnels: string[] = [];
  const server = createTcpServer(async (socket) => {
    await once(socket, 'data');
    socket.write(Buffer.from([5, 0]));
    const [wish] = await once(socket, 'data');
    tunnels.push(`${wish.subarray(5, -2)}:${wish.readUInt16BE(wish.length - 2)}`);
    socket.write(Buffer.from([5, 0, 0, 1, 0, 0, 0, 0, 0, 0]));
    join(socket, target);
  });
  const { port, close } = await listen(server);
  return { url: `socks5://127.0.0.1:${port}`, tunnels, close };
}

function join(socket: Duplex, port: number): void {
  const onward = connect(port, '127.0.0.1').on('error', () => socket.destroy());
  socket.on('close', () => onward.destroy());
  socket.pipe(onward).pipe(socket);
}
