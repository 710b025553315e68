import { createReadStream } from 'node:fs';
import { messageOf } from '@/lib/core/errors/usage-error';

export const MIB = 1024 * 1024;

/** A file that can't be read. The message names the file, the cause and the fix. */
class FileError extends Error {
  override name = 'FileError';
  /** The system's code (`ENOENT`, …), or `TOO_LARGE`. */
  readonly code: string;

  constructor(message: string, code: string) {
    super(message);
    this.code = code;
  }
}

export function isMissingFile(error: unknown): boolean {
  return ['ENOENT', 'ENOTDIR'].includes(codeOf(error));
}

/** Text as editors and shells really save it: UTF-8, UTF-16 or Windows-1252, any byte-order mark, any line ends. */
export function decodeText(bytes: Uint8Array): string {
  return decode(Buffer.from(bytes.buffer, bytes.byteOffset, bytes.byteLength))
    .replace(/^\uFEFF+/, '')
    .replace(/\r+\n|\r/g, '\n');
}

export async function readText(path: string, maxBytes: number): Promise<string> {
  return decodeText(await readBytes(path, maxBytes));
}

/** Reads a file, or a pipe such as `<(command)`, and stops as soon as it is past `maxBytes`. */
export async function readBytes(path: string, maxBytes: number): Promise<Uint8Array> {
  const chunks: Buffer[] = [];
  let size = 0;
  try {
    for await (const chunk of createReadStream(path) as AsyncIterable<Buffer>) {
      size += chunk.length;
      if (size > maxBytes) break;
      chunks.push(chunk);
    }
  } catch (error) {
    const code = codeOf(error);
    throw new FileError(`${path} ${CAUSES.get(code) ?? `can't be read: ${messageOf(error)}`}`, code);
  }
  if (size > maxBytes) {
    const limit = maxBytes >= MIB ? `${maxBytes / MIB} MiB` : `${maxBytes} bytes`;
    throw new FileError(`${path} is larger than the limit of ${limit}. Check that it is the right file.`, 'TOO_LARGE');
  }
  return Buffer.concat(chunks);
}

const CAUSES = new Map([
  ['ENOENT', "doesn't exist. Check the path."],
  ['ENOTDIR', "doesn't exist. Check the path."],
  ['EISDIR', 'is a folder. Name a file in it.'],
  ['EACCES', "can't be read: permission denied. Let this user read it."],
  ['EPERM', "can't be read: permission denied. Let this user read it."],
  ['ELOOP', 'is a symbolic link that leads back to itself. Point it at a file.'],
]);

function codeOf(error: unknown): string {
  return (error as NodeJS.ErrnoException | null)?.code ?? 'UNKNOWN';
}

function decode(bytes: Buffer): string {
  const order = utf16Order(bytes);
  if (order) {
    const whole = bytes.subarray(0, bytes.length & ~1);
    return (order === 'little' ? whole : Buffer.from(whole).swap16()).toString('utf16le');
  }
  try {
    // With `stream`, a file that is cut off inside a character still counts as UTF-8.
    return new TextDecoder('utf-8', { fatal: true }).decode(bytes, { stream: true });
  } catch {
    return new TextDecoder('windows-1252').decode(bytes);
  }
}

/** By its mark, or else by the zero bytes that every ASCII character has on one side. */
function utf16Order(bytes: Buffer): 'little' | 'big' | null {
  if (bytes[0] === 0xff && bytes[1] === 0xfe) return 'little';
  if (bytes[0] === 0xfe && bytes[1] === 0xff) return 'big';
  const head = bytes.subarray(0, 512);
  const zerosAt = (parity: number): number => head.filter((byte, index) => byte === 0 && index % 2 === parity).length;
  const [even, odd] = [zerosAt(0), zerosAt(1)];
  if (Math.abs(odd - even) * 4 <= head.length) return null;
  return odd > even ? 'little' : 'big';
}
