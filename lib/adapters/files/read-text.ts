import { isUtf8 } from 'node:buffer';
import { createReadStream } from 'node:fs';
import { legacyHookDecode } from '@exodus/bytes/encoding-lite.js';
import { messageOf, UsageError } from '@/lib/core/errors/errors';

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

/** UTF-8, or UTF-16 with its byte-order mark, with any line ends. Anything else is refused, as a guess could misread it. */
export function decodeText(bytes: Uint8Array, name: string): string {
  const text = legacyHookDecode(bytes)
    .replace(/^\uFEFF+/, '')
    .replace(/\r+\n|\r/g, '\n');
  // UTF-16 with no mark passes for UTF-8, with a zero beside each letter.
  const unreadable = text.search(isUtf8(bytes) ? /^.?\0/ : /\uFFFD/);
  if (unreadable < 0) return text;
  const line = text.slice(0, unreadable).split('\n').length;
  throw new UsageError(`${name} is not UTF-8 in line ${line}: it may be Windows-1252, or damaged. Save it as UTF-8.`);
}

export async function readText(path: string, maxBytes: number): Promise<string> {
  return decodeText(await readBytes(path, maxBytes), path);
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
