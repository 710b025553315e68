import { randomUUID } from 'node:crypto';
import { closeSync, existsSync, fsyncSync, openSync, renameSync, rmSync } from 'node:fs';
import { dirname, resolve } from 'node:path';
import { messageOf, UsageError } from '@/lib/core/errors/errors';
import { archiveFileIn, inspect, openForReading } from './archive-file';
import { Database } from './database';
import { FORMAT_VERSION, formatOf } from './schema';
import { removeStoredSecrets } from './stored-secrets';

/** Copies one moment of the archive in `dir`, while others write to it. Returns the archive's own path. */
export function backUpArchive(dir: string, file: string): string {
  const source = archiveFileIn(dir);
  inspect(source);
  if (!existsSync(source)) {
    throw new UsageError(`There is no archive at ${source}. Give --data the folder that the server uses.`);
  }
  const database = openForReading(source);
  try {
    writeBackup(database, file);
  } finally {
    database.close();
  }
  return source;
}

/** The file appears whole or not at all. */
export function writeBackup(database: Database, file: string): void {
  const target = resolve(file);
  if (existsSync(target)) {
    throw new UsageError(`${file} already exists. Name a new file, or remove that one first.`);
  }
  if (!existsSync(dirname(target)))
    throw new UsageError(`The folder ${dirname(target)} doesn't exist. Create it first.`);
  const partial = `${target}.${randomUUID()}.partial`;
  try {
    const descriptor = openSync(partial, 'wx', 0o600);
    try {
      database.run(`VACUUM ${database.schema} INTO ?`, partial);
      if (formatOf(database) < FORMAT_VERSION) clean(partial);
      fsyncSync(descriptor);
    } finally {
      closeSync(descriptor);
    }
    renameSync(partial, target);
  } catch (error) {
    rmSync(partial, { force: true });
    throw new UsageError(`${file} can't be written (${messageOf(error)}). Choose a writable folder with enough space.`);
  }
}

/** The copy keeps its format, so that the release that wrote it can still open it. */
function clean(file: string): void {
  const copy = new Database(file);
  try {
    copy.exec('PRAGMA journal_mode = OFF');
    copy.transaction(() => removeStoredSecrets(copy));
    copy.exec('VACUUM');
  } finally {
    copy.close();
  }
}
