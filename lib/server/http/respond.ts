import type { Exchange } from './exchange';
import { sendNotice, type Notice } from './notice';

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
