import { once } from 'node:events';
import http, { type IncomingMessage } from 'node:http';
import https from 'node:https';
import { buffer } from 'node:stream/consumers';
import { agentFor } from './agent';
import { routeFromEnvironment } from './proxy';

export interface FetchOptions {
  method: string;
  headers: Record<string, string>;
  body?: unknown;
  signal?: AbortSignal;
}

/** As much of `fetch` as an OAuth client uses, but by way of `HTTPS_PROXY`, which Node's own ignores. */
export async function proxiedFetch(
  address: string,
  { method, headers, body, signal }: FetchOptions,
): Promise<Response> {
  const url = new URL(address);
  const agent = await agentFor(url, routeFromEnvironment(url));
  try {
    const request = (url.protocol === 'https:' ? https : http).request(url, { method, headers, signal, agent });
    request.end(body instanceof URLSearchParams ? body.toString() : body);
    const [response] = (await once(request, 'response')) as [IncomingMessage];
    const bytes = await buffer(response);
    return new Response(bytes.length > 0 ? bytes : null, {
      status: response.statusCode,
      headers: Object.entries(response.headers).map(([name, value]): [string, string] => [name, String(value)]),
    });
  } finally {
    agent.destroy();
  }
}
