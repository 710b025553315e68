import { buffer } from 'node:stream/consumers';
import { constants, createGzip } from 'node:zlib';

const BATCH_BYTES = 256 * 1024;
const MOST_BYTES_PER_CHARACTER = 3;

/**
 * Compresses at the quickest level, each batch on another thread while the next is made. Two buffers take turns,
 * since megabytes of new ones make V8 collect its whole heap.
 */
export async function gzipPieces(pieces: Iterable<string>): Promise<Buffer> {
  const gzip = createGzip({ level: constants.Z_BEST_SPEED, chunkSize: BATCH_BYTES });
  const whole = buffer(gzip);
  let [batch, spare] = [Buffer.allocUnsafe(BATCH_BYTES), Buffer.allocUnsafe(BATCH_BYTES)];
  let used = 0;
  let written: Promise<unknown> = Promise.resolve();
  const send = async (bytes: string | Buffer): Promise<void> => {
    await written;
    written = new Promise((resolve) => gzip.write(bytes, resolve));
  };
  for (const piece of pieces) {
    const most = piece.length * MOST_BYTES_PER_CHARACTER;
    if (used + most > BATCH_BYTES) {
      await send(batch.subarray(0, used));
      [batch, spare, used] = [spare, batch, 0];
    }
    if (most > BATCH_BYTES) await send(piece);
    else used += batch.write(piece, used);
  }
  gzip.end(batch.subarray(0, used));
  return whole;
}
