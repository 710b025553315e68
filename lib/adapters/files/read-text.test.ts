import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, it } from 'vitest';
import { decodeText, MIB, readText } from './read-text';
import { scratchFolder } from './scratch.fixture';

const TEXT = 'user: café\nbranch: main\n';
const utf16 = (text) => Buffer.from(text, 'utf16le');

it.each([
  ['UTF-8 with a mark', Buffer.from(`\uFEFF${TEXT}`)],
  ['UTF-16 LE with CRLF', utf16(`\uFEFF${TEXT.replaceAll('\n', '\r\n')}`)],
  ['UTF-16 BE', utf16(`\uFEFF${TEXT}`).swap16()],
  ['line ends converted twice', Buffer.from(TEXT.replaceAll('\n', '\r\r\n'))],
])('decodes %s', (_name, bytes) => {
  expect(decodeText(bytes, 'a.yaml')).toBe(TEXT);
});

it.each([
  ['Windows-1252 with curly quotes', Buffer.from('a: b\nnote: \x93hi\x94\n', 'latin1'), 2],
  ['Windows-1252 that ends in é', Buffer.from('user: José', 'latin1'), 1],
  ['UTF-8 with one stray byte', Buffer.concat([Buffer.from('user: José\n\n'), Buffer.of(0xa0)]), 3],
  ['UTF-8 cut inside a character', Buffer.from(`${TEXT}✓`).subarray(0, -1), 3],
  ['UTF-16 with no mark', utf16('user: dev'), 1],
])('refuses %s, by its name and line', (_name, bytes, line) => {
  expect(() => decodeText(bytes, 'a.yaml')).toThrow(new RegExp(`^a.yaml is not UTF-8 in line ${line}: .*Save it as`));
});

it('keeps a replacement character or a zero that the file really holds', () => {
  expect(decodeText(Buffer.from('dev\uFFFD\0'), 'a.yaml')).toBe('dev\uFFFD\0');
});

it('names the file, the cause and the fix', async () => {
  const dir = scratchFolder();
  writeFileSync(join(dir, 'big'), 'x'.repeat(MIB + 1));
  await expect(readText(join(dir, 'none'), MIB)).rejects.toThrow(/none doesn't exist. Check the path/);
  await expect(readText(dir, MIB)).rejects.toThrow(/is a folder/);
  await expect(readText(join(dir, 'big'), MIB)).rejects.toThrow(/big is larger than the limit of 1 MiB/);
  expect(await readText(join(dir, 'big'), MIB + 1)).toHaveLength(MIB + 1);
});
