import type { IncomingMessage } from 'node:http';
import { pipeline } from 'node:stream';
import { createGunzip } from 'node:zlib';
import { MIB } from '@/lib/adapters/files/read-text';
import { LOG_LIMIT_MIB } from '@/lib/core/ci/job-source';
import { GitHubError, logHostFault } from './faults';
import type { Transport } from './transport';

const TAIL = 2 * MIB;
const HEAD = LOG_LIMIT_MIB * MIB - TAIL;

export interface LogSink {
  write(chunk: Buffer): void;
  skip(): void;
}

/** Returns whether it ended within the limit. */
async function pour(response: IncomingMessage, limit: number, sink: LogSink): Promise<boolean> {
  const isPacked = response.headers['content-encoding'] === 'gzip';
  const body = isPacked ? pipeline(response, createGunzip(), () => undefined) : response;
  let room = limit;
  for await (const chunk of body as AsyncIterable<Buffer>) {
    sink.write(chunk.subarray(0, room));
    room -= chunk.length;
    if (room < 0) return false;
  }
  return true;
}

/** Streams a log from its signed address, with no token. Of one over the limit: its start, and its end, where the cause is. */
export async function downloadLog(transport: Transport, url: URL, sink: LogSink): Promise<void> {
  const headers = { 'user-agent': 'osdc-deploy-audit' };
  const deadline = transport.deadlines.log;
  const tailStart = await transport.get({ url, headers, deadline }, async (response) => {
    const { statusCode = 500 } = response;
    if (statusCode !== 200) {
      response.destroy();
      throw new GitHubError(logHostFault(url.host, statusCode), statusCode);
    }
    const size = response.headers['content-encoding'] ? 0 : Number(response.headers['content-length']);
    const isKnownLarge = size > HEAD + TAIL;
    if (await pour(response, isKnownLarge ? HEAD : HEAD + TAIL, sink)) return null;
    sink.skip();
    return isKnownLarge ? size - TAIL : null;
  });
  if (tailStart === null) return;
  await transport.get({ url, headers: { ...headers, range: `bytes=${tailStart}-` }, deadline }, async (response) => {
    if (response.statusCode === 206) await pour(response, TAIL, sink);
    else response.destroy();
  });
}
