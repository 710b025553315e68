import { AsyncLocalStorage } from 'node:async_hooks';
import type { IncomingMessage, ServerResponse } from 'node:http';
import { createServer } from 'node:http';
import type { AddressInfo } from 'node:net';
import { fileURLToPath } from 'node:url';

export type Handler = (request: IncomingMessage, response: ServerResponse) => Promise<void>;

const responses = new AsyncLocalStorage<ServerResponse>();

/** Next gives a page no way to choose its status and still show its own content. */
export function setPageStatus(status: number): void {
  const response = responses.getStore();
  // Next's router answers any status but 200 by loading the page anew, which would lose what the reader has typed.
  if (response && !response.req.headers.rsc) response.statusCode = status;
}

/** Starts Next on the prebuilt app/, or under `npm run dev` on its sources. It compresses all but the event stream. */
export async function startNext({ port }: AddressInfo): Promise<Handler> {
  const dev = Boolean(process.env.IS_DEV_BUILD);
  Object.assign(process.env, { NODE_ENV: dev ? 'development' : 'production', NEXT_TELEMETRY_DISABLED: '1' });
  const { default: next } = await import('next');
  const app = next({
    dev,
    // This code runs from dist/, which is beside .next/.
    dir: fileURLToPath(new URL('..', import.meta.url)),
    port,
    // Next takes WebSocket upgrades straight from its server, past the gate, so it gets one that never listens.
    // Only development has a WebSocket, which tells the browser of edits.
    httpServer: dev ? undefined : createServer(),
  });
  await app.prepare();
  const handle = app.getRequestHandler();
  return (request, response) => responses.run(response, () => handle(request, response));
}
