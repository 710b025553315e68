import type { IncomingMessage, ServerResponse } from 'node:http';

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
