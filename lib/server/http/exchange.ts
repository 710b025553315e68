import type { IncomingMessage, ServerResponse } from 'node:http';
import { type Notice, sendNotice } from './notice';

/** One request and its response. */
export interface Exchange {
  request: IncomingMessage;
  response: ServerResponse;
  /** As sent: neither decoded nor normalised. */
  path: string;
  query: URLSearchParams;
  /** What the content security policy lets this response's inline scripts and styles run by. */
  nonce: string;
}

function sendJson({ response }: Exchange, status: number, body: unknown): void {
  response.writeHead(status, { 'content-type': 'application/json', 'cache-control': 'no-store' });
  response.end(JSON.stringify(body));
}

export function redirect({ response }: Exchange, location: string): void {
  response.writeHead(303, { location, 'cache-control': 'no-store' }).end();
}

/** A person opened this in a browser, rather than a script or a page's own code. */
export function wantsPage({ request }: Exchange): boolean {
  return request.method === 'GET' && /\btext\/html\b/.test(request.headers.accept ?? '');
}

/** A page for a person, and the API's error body for everything else. */
export function refuse(exchange: Exchange, refusal: Notice & { code: string }): void {
  const { status, code, message } = refusal;
  if (status === 401) exchange.response.setHeader('www-authenticate', 'Bearer realm="deploy-audit"');
  if (wantsPage(exchange)) sendNotice(exchange, refusal);
  else sendJson(exchange, status, { error: { code, message } });
}
