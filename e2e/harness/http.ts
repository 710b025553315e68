import { once } from 'node:events';
import { request, type IncomingMessage, type OutgoingHttpHeaders } from 'node:http';
import { text } from 'node:stream/consumers';

interface Options {
  method?: string;
  headers?: OutgoingHttpHeaders;
}

async function begin(origin: string, path: string, options: Options): Promise<IncomingMessage> {
  const [response] = await once(request(origin, { path, agent: false, ...options }).end(), 'response');
  return response;
}

/** Unlike `fetch`, it sends the path and every header as given. Of a stream, it reads the first chunk. */
export async function send(origin: string, path: string, options: Options = {}) {
  const response = await begin(origin, path, options);
  const endless = response.headers['content-type']?.startsWith('text/event-stream') && options.method !== 'HEAD';
  const body = endless ? String(await once(response, 'data')) : await text(response);
  response.destroy();
  return { status: response.statusCode, headers: response.headers, body };
}

export async function openStream(origin: string, headers: OutgoingHttpHeaders = {}) {
  const response = await begin(origin, '/api/v1/stream', { headers });
  response.resume().on('error', () => {});
  return { status: response.statusCode, isOpen: () => !response.closed, endedCleanly: () => response.complete };
}
