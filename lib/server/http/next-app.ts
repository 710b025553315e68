import type { IncomingMessage, ServerResponse } from 'node:http';
import { createServer } from 'node:http';
import type { AddressInfo } from 'node:net';
import { fileURLToPath } from 'node:url';

export type Handler = (request: IncomingMessage, response: ServerResponse) => Promise<void>;

/** Starts Next on the prebuilt pages and route handlers. It compresses every response but those marked `no-transform`. */
export async function startNext({ port }: AddressInfo): Promise<Handler> {
  Object.assign(process.env, { NODE_ENV: 'production', NEXT_TELEMETRY_DISABLED: '1' });
  const { default: next } = await import('next');
  const app = next({
    dev: false,
    // This code runs from dist/, which is beside .next/.
    dir: fileURLToPath(new URL('..', import.meta.url)),
    port,
    // Next takes WebSocket upgrades straight from its server, past the gate, so it gets one that never listens.
    httpServer: createServer(),
  });
  await app.prepare();
  return app.getRequestHandler();
}
