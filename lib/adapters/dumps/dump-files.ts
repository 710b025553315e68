import { readdir, stat } from 'node:fs/promises';
import { basename, join } from 'node:path';
import { isMissingFile, MIB, readBytes } from '@/lib/adapters/files/read-text';
import { parser } from '@/lib/adapters/parser/parser';
import type { Reading } from '@/lib/core/audit-log/reading';
import type { Trouble } from '@/lib/core/audit-log/source';
import { isUsageError, messageOf, UsageError } from '@/lib/core/errors/errors';
import type { Seconds } from '@/lib/core/time/time';

const MAX_DUMP_BYTES = 32 * MIB;

const DUMP_FILE = /^([^.].*)\.(?:json|ya?ml)$/i;
const CLUSTERS_FILE = /^clusters(\.example)?\.ya?ml$/i;

export interface Dump {
  readings: Reading[];
  modifiedAt: Seconds;
}

/** Each cluster's file, in the order of their names. Of two files for one cluster, the newer counts. */
export async function listDumps(dir: string): Promise<Map<string, string>> {
  const names = await readdir(dir).catch((error: unknown) => {
    const cause = isMissingFile(error) ? 'is not a folder' : `can't be read (${messageOf(error)})`;
    throw new UsageError(`${dir} ${cause}. Give --dumps a folder that holds a file CLUSTER.json for each cluster.`);
  });
  const dumps = new Map<string, string>();
  for (const name of names.sort()) {
    const cluster = DUMP_FILE.exec(name)?.[1];
    if (cluster === undefined || CLUSTERS_FILE.test(name)) continue;
    const [path, rival] = [join(dir, name), dumps.get(cluster)];
    if (!rival || (await modifiedAt(path)) > (await modifiedAt(rival))) dumps.set(cluster, path);
  }
  return dumps;
}

export async function readDump(path: string): Promise<Dump | Trouble> {
  try {
    // The time comes first, so that a file that is replaced meanwhile never looks newer than it is.
    const time = await modifiedAt(path);
    return { modifiedAt: time, readings: (await parser.dumps(await readBytes(path, MAX_DUMP_BYTES))).flat() };
  } catch (error) {
    const reason = isUsageError(error) ? `${basename(path)}: ${error.message}` : `The dump ${messageOf(error)}`;
    return { access: 'unreachable', reason };
  }
}

/** Zero for a file that can't be reached; reading it says why. */
function modifiedAt(path: string): Promise<Seconds> {
  return stat(path).then(
    ({ mtimeMs }) => Math.floor(mtimeMs / 1000),
    () => 0,
  );
}
