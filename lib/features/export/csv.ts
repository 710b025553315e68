import { stringify } from 'csv-stringify/sync';
import { setImmediate as nextTurn } from 'node:timers/promises';
import type { Sheet } from '@/lib/core/report/export-types';
import { inert } from '@/lib/core/document/sheet';

/** Other requests get a turn between the batches. */
export function csvStream({ header, batches }: Sheet): ReadableStream<Uint8Array> {
  // Without the byte order mark, Excel reads UTF-8 as a Windows code page.
  const encode = (rows: unknown[][], bom = false): Uint8Array =>
    Buffer.from(stringify(rows, { bom, record_delimiter: 'windows', quoted_match: /[\r\n]/ }));
  return new ReadableStream({
    start: (controller) => controller.enqueue(encode([header], true)),
    async pull(controller) {
      await nextTurn();
      const batch = await batches.next();
      if (batch.done) controller.close();
      else controller.enqueue(encode(batch.value.map((row) => row.map(inert))));
    },
  });
}
