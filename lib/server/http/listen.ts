import { once } from 'node:events';
import { createServer, type ServerResponse } from 'node:http';
import type { AddressInfo } from 'node:net';
import { UsageError } from '@/lib/core/errors/errors';
import type { Handler } from './next-app';

/** Longer than a load balancer's usual 60 s, or it would send requests into connections that we are closing. */
const KEEP_ALIVE_MS = 75_000;
/** Every app on localhost shares the browser's cookies, and they can pass Node's 16 kB. */
const MAX_HEADER_BYTES = 64 * 1024;
const DRAIN_MS = 1000;

export interface Listener {
  address: AddressInfo;
  /** Requests wait until this is called. */
  answerWith(handler: Handler): void;
  /** Ends the streams, gives other requests a moment to finish, and then cuts off what is left. */
  close(): Promise<void>;
}

function explain(error: NodeJS.ErrnoException, host: string, port: number): string {
  switch (error.code) {
    case 'EADDRINUSE':
      return `Port ${port} is already in use on ${host}. Stop what listens there, or choose another with --port.`;
    case 'EACCES':
      return `This user may not listen on port ${port}. Choose one above 1023 with --port.`;
    default:
      return `Can't listen on ${host} (${error.code ?? error.message}). Give --host an address of this machine.`;
  }
}

function wrapUp(response: ServerResponse): void {
  response.once('finish', () => response.req.socket.end());
  // Its route doesn't know, and may write once more.
  if (String(response.getHeader('content-type')).startsWith('text/event-stream')) response.on('error', () => {}).end();
}

export async function listen(host: string, port: number): Promise<Listener> {
  let answerWith!: Listener['answerWith'];
  const handler = new Promise<Handler>((resolve) => (answerWith = resolve));
  const open = new Set<ServerResponse>();
  const server = createServer(
    { keepAliveTimeout: KEEP_ALIVE_MS, maxHeaderSize: MAX_HEADER_BYTES },
    (request, response) => {
      // Next alone adds nearly the ten at which Node warns of a leak.
      response.setMaxListeners(20);
      open.add(response.once('close', () => open.delete(response)));
      void handler.then((handle) => handle(request, response));
    },
  );
  // With no host Node takes `::`, which holds IPv4 too, or 0.0.0.0 where the kernel has no IPv6.
  await once(server.listen(port, host === '::' ? undefined : host), 'listening').catch((error: Error) => {
    throw new UsageError(explain(error, host, port));
  });
  return {
    address: server.address() as AddressInfo,
    answerWith,
    async close() {
      open.forEach(wrapUp);
      const timer = setTimeout(() => server.closeAllConnections(), DRAIN_MS);
      await once(server.close(), 'close');
      clearTimeout(timer);
    },
  };
}

/** The URL at which this machine reaches a bound address. */
export function localUrl({ address, port }: AddressInfo): string {
  const host = address === '0.0.0.0' || address === '::' ? '127.0.0.1' : address;
  return `http://${host.includes(':') ? `[${host}]` : host}:${port}`;
}
