import type { IncomingMessage } from 'node:http';
import { Readable } from 'node:stream';
import { buffer } from 'node:stream/consumers';
import { pipeline } from 'node:stream/promises';
import type { ReadableStream } from 'node:stream/web';
import { constants, createGunzip, createGzip } from 'node:zlib';
import { log } from '@/lib/adapters/log/log';
import { JSON_TYPE, TextPieces } from '@/lib/core/api/route';
import { isRequestError } from '@/lib/core/errors/request-error';
import type { Pause } from '@/lib/core/time/pause';
import type { Exchange } from './exchange';

/** An answer that is ready to go out. */
export interface Reply {
  /** The bytes that a reader keeps in memory until it has read it all. */
  holds: number;
  send(exchange: Exchange): Promise<void>;
}

const QUICKEST = { level: constants.Z_BEST_SPEED, chunkSize: 256 * 1024 };
const GZIPPED = { 'content-encoding': 'gzip', vary: 'accept-encoding' };
/** Compressing runs beside the main thread, but takes up its next batch only between two turns. */
const BATCH_BYTES = 2 ** 21;
/** A stream holds its buffers, and what it was made from. */
export const STREAM_HOLDS = 4 * 2 ** 20;

function acceptsGzip({ headers }: IncomingMessage): boolean {
  return /\bgzip\b(?!\s*;\s*q=0(\.0*)?\s*(,|$))/.test(headers['accept-encoding'] ?? '');
}

/** As fast as the client reads it. */
async function pipeTo({ response }: Exchange, ...streams: [Readable, ...NodeJS.ReadWriteStream[]]): Promise<void> {
  await pipeline([...streams, response]).catch((error: unknown) => {
    // A client may leave at any time.
    if (!/PREMATURE_CLOSE|WRITE_AFTER_END|DESTROYED/.test((error as NodeJS.ErrnoException).code ?? '')) throw error;
  });
}

async function compress(pieces: TextPieces['pieces'], pause: Pause): Promise<Buffer> {
  const gzip = createGzip(QUICKEST);
  const compressed = buffer(gzip);
  const batch: Uint8Array[] = [];
  let size = 0;
  try {
    for (const piece of pieces) {
      batch.push(typeof piece === 'string' ? Buffer.from(piece) : piece);
      size += piece.length;
      if (size >= BATCH_BYTES) {
        gzip.write(Buffer.concat(batch.splice(0)));
        size = 0;
      }
      await pause();
    }
  } finally {
    gzip.end(Buffer.concat(batch));
  }
  return compressed;
}

/** Written once however many ask for it, and kept compressed, so that a slow reader holds little. */
async function textReply({ type, pieces }: TextPieces, pause: Pause): Promise<Reply> {
  const gzipped = await compress(pieces, pause);
  const headers = { 'content-type': type, 'cache-control': 'no-store' };
  return {
    holds: gzipped.length,
    async send(exchange) {
      const { request, response } = exchange;
      if (acceptsGzip(request)) return void response.writeHead(200, { ...headers, ...GZIPPED }).end(gzipped);
      response.writeHead(200, headers);
      await pipeTo(exchange, Readable.from([gzipped]), createGunzip());
    },
  };
}

function streamedReply({ status, headers, body }: Response): Reply {
  const type = headers.get('content-type') ?? '';
  const isEvents = type.startsWith('text/event-stream');
  return {
    // A stream of events drops a reader that falls behind.
    holds: isEvents ? 0 : STREAM_HOLDS,
    async send(exchange) {
      const { request, response } = exchange;
      const zipped = type.startsWith('text/') && !isEvents && acceptsGzip(request);
      response.writeHead(status, { ...Object.fromEntries(headers), ...(zipped && GZIPPED) });
      if (!body || request.method === 'HEAD') return void response.end();
      await pipeTo(
        exchange,
        Readable.fromWeb(body as ReadableStream<Uint8Array>),
        ...(zipped ? [createGzip(QUICKEST)] : []),
      );
    },
  };
}

/** For whatever a route answered. */
export async function replyOf(body: unknown, pause: Pause): Promise<Reply> {
  if (body instanceof Response) return streamedReply(body);
  return textReply(body instanceof TextPieces ? body : new TextPieces(JSON_TYPE, [JSON.stringify(body)]), pause);
}

export const RETRY_SOON = { 'retry-after': '5' };

/** A fault of our own is logged, and not shown. */
export function sendError({ response }: Exchange, error: unknown): void {
  if (!isRequestError(error)) log.error({ err: error }, 'A request failed');
  const { status, code, message } = isRequestError(error)
    ? error
    : { status: 500, code: 'internal', message: "The dashboard couldn't answer. Its log says why." };
  response.writeHead(status, {
    'content-type': JSON_TYPE,
    'cache-control': 'no-store',
    ...(status === 503 && RETRY_SOON),
  });
  response.end(JSON.stringify({ error: { code, message } }));
}
