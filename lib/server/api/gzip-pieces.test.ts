import { createHash } from 'node:crypto';
import { gunzipSync } from 'node:zlib';
import { expect, it } from 'vitest';
import { gzipPieces } from './gzip-pieces';

it('loses and reorders nothing, whatever the size of the pieces', async () => {
  const sizes = [0, 3, 40_000, 40_000, 400_000, 1, ...Array(60).fill(30_000), 400_000, 400_000];
  const noise = (size, n) => createHash('shake128', { outputLength: size }).update(String(n)).digest('hex').slice(size);
  const texts = sizes.map((size, n) => `€${noise(size, n)}`);
  expect(gunzipSync(await gzipPieces(texts)).toString() === texts.join('')).toBe(true);
});
