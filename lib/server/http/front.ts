import { log } from '@/lib/adapters/log/log';
import type { Gate } from '@/lib/server/gate/gate';
import { RETRY_SOON } from './api';
import { type Exchange, refuse } from './exchange';
import type { Handler } from './next-app';
import { applyPolicy } from './policy';
import { RequestQueue } from './request-queue';

/** The only routes that need no login. */
const HEALTH_CHECKS = ['/healthz', '/readyz'];
/** A reader that takes no byte for this long is cut off. */
const STALL_MS = 30_000;

function isWellFormed(path: string): boolean {
  try {
    return decodeURIComponent(path).startsWith('/');
  } catch {
    return false;
  }
}

/** Files and the stream are little work, and after a restart every open page asks for them at once. */
const skipsQueue = (path: string): boolean => path.startsWith('/_next/') || path === '/api/v1/stream';

function refuseBrokenLink(exchange: Exchange): void {
  const message = 'The address has a broken %-escape. It may have been cut short when it was copied.';
  const link = { text: 'Open the matrix', url: '/' };
  refuse(exchange, { status: 400, code: 'bad-request', title: 'Broken link', message, link });
}

function refuseAsBusy(exchange: Exchange): void {
  const message = 'Too many requests are under way. Try again in a few seconds.';
  exchange.response.setHeaders(new Headers(RETRY_SOON));
  refuse(exchange, { status: 503, code: 'busy', title: 'Too busy', message });
}

/** The time that an answer takes to begin is not the reader's fault. Every route has a deadline of its own. */
function cutOffIfStalled({ request, response }: Exchange): void {
  response.setTimeout(STALL_MS, () => {
    if (response.headersSent || !request.complete) response.destroy();
  });
}

/** Leaves the query out, since a login's holds a code. */
function logRequest({ request: { method }, response, path }: Exchange): void {
  const startedAt = performance.now();
  response.once('close', () => {
    const [status, milliseconds] = [response.statusCode, Math.round(performance.now() - startedAt)];
    log.debug({ method, path, status, milliseconds }, `${method} ${path} ${status} in ${milliseconds} ms`);
  });
}

/** Stands in front of Next, so that the login guards every page, route and file, whenever it was added. */
export function createFront(gate: Gate, next: Handler): Handler {
  const queue = new RequestQueue();

  async function admit(exchange: Exchange): Promise<void> {
    const { request, response, path } = exchange;
    if (!gate.checkSite(exchange)) return;
    if (HEALTH_CHECKS.includes(path)) return next(request, response);
    if (!(await gate.checkLogin(exchange))) return;
    if (!isWellFormed(path)) return refuseBrokenLink(exchange);
    // A body is only read once its request has begun, so the wait in the queue is no stall.
    const begin = (): Promise<void> => {
      cutOffIfStalled(exchange);
      return next(request, response);
    };
    if (skipsQueue(path)) return begin();
    return queue.isFull ? refuseAsBusy(exchange) : queue.run(response, begin);
  }

  return async (request, response) => {
    const [path = '', ...query] = (request.url ?? '').split('?');
    const nonce = applyPolicy(request, response);
    const exchange = { request, response, path, query: new URLSearchParams(query.join('?')), nonce };
    if (log.isLevelEnabled('debug')) logRequest(exchange);
    try {
      await admit(exchange);
    } catch (error) {
      log.error({ err: error }, `Could not answer ${request.method} ${path}`);
      const message = "The server's log says what went wrong.";
      if (response.headersSent) response.destroy();
      else refuse(exchange, { status: 500, code: 'internal', title: 'Something went wrong', message });
    }
  };
}
