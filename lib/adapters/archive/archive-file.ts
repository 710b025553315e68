import { accessSync, constants, existsSync, mkdirSync, statSync } from 'node:fs';
import { dirname, resolve } from 'node:path';
import { isUsageError, messageOf, UsageError } from '@/lib/core/errors/errors';
import { codeOf, Database } from './database';
import { APPLICATION_ID, eraseLeftovers, FORMAT_VERSION, formatOf, migrate } from './schema';

/** A write waits this long for another process's, with the server standing still; then it is queued. */
const WRITE_PATIENCE_MS = 250;

export function archiveFileIn(dir: string): string {
  return resolve(dir, 'archive.sqlite');
}

/** Looks without writing, and throws a UsageError unless the file is absent, blank, or an archive that we can use. */
export function inspect(file: string): void {
  if (existsSync(dirname(file)) && !statSync(dirname(file)).isDirectory()) {
    throw new UsageError(`${dirname(file)} is not a folder. Give --data the folder in which the archive lives.`);
  }
  if (!existsSync(file)) return;
  const wasInUse = hasLog(file);
  try {
    check(file);
  } catch (error) {
    // Without a log we read without locks, and another process may have begun to write meanwhile.
    if (wasInUse === hasLog(file)) throw error;
    check(file);
  }
}

/** It is there in today's format, so that opening it neither creates nor migrates it. */
export function isUpToDate(file: string): boolean {
  if (!existsSync(file)) return false;
  let database: Database | undefined;
  try {
    database = openUntouched(file);
    return formatOf(database) === FORMAT_VERSION;
  } catch {
    return false;
  } finally {
    database?.close();
  }
}

function check(file: string): void {
  const refuse = (cause: string, fix: string): UsageError =>
    new UsageError(`The archive ${file} ${cause}. It was left untouched. ${fix}`);
  const restore = 'Restore a backup (see docs/archive.md), or move it and its -wal file aside to start a new one.';
  let database: Database | undefined;
  try {
    accessSync(file, constants.R_OK);
    database = openUntouched(file);
    if (!database.get(`SELECT 1 FROM ${database.schema}.sqlite_schema LIMIT 1`) && formatOf(database) === 0) return;
    if (database.pragma('application_id') !== APPLICATION_ID) {
      throw refuse("is another program's database", 'Give --data another folder.');
    }
    const format = formatOf(database);
    if (format > FORMAT_VERSION) {
      const cause = `is from a newer release (format ${format}; this one reads up to ${FORMAT_VERSION})`;
      throw refuse(cause, 'Upgrade deploy-audit, or give --data another folder.');
    }
    if (database.pragma('quick_check(1)') !== 'ok') throw refuse('is corrupt', restore);
    if (!isLegible(database)) throw refuse('is corrupt', restore);
  } catch (error) {
    if (isUsageError(error)) throw error;
    if (/CORRUPT|NOTADB/.test(codeOf(error))) throw refuse(`is corrupt (${messageOf(error)})`, restore);
    throw refuse(`can't be read (${messageOf(error)})`, 'Let this user read it, or give --data another folder.');
  } finally {
    database?.close();
  }
}

/** SQLite's own check looks at the pages, not at what the rows hold. */
function isLegible(database: Database): boolean {
  const ours = `SELECT 1 FROM ${database.schema}.sqlite_schema WHERE name IN ('events', 'terms', 'clusters')`;
  const garbled = `SELECT 1 FROM terms WHERE NOT json_valid(json)
    UNION ALL SELECT 1 FROM clusters WHERE NOT json_valid(memory) LIMIT 1`;
  return database.all(ours).length === 3 && !database.get(garbled);
}

function hasLog(file: string): boolean {
  return existsSync(`${file}-wal`);
}

/** Creates no file beside it, so it works in a read-only folder. */
function openUntouched(file: string): Database {
  return hasLog(file) ? openForReading(file) : new Database(file, 'immutable');
}

export function openForReading(file: string): Database {
  for (const mode of ['read', 'read-unindexed'] as const) {
    try {
      return new Database(file, mode);
    } catch (error) {
      if (!/CANTOPEN|READONLY|IOERR|FULL/.test(codeOf(error))) throw error;
    }
  }
  // The file alone is whole, if older than its log.
  return new Database(file, 'immutable');
}

/** SQLite would quietly open the file read-only, and stay so. */
export function requireWritable(file: string): void {
  mkdirSync(dirname(file), { recursive: true, mode: 0o700 });
  for (const path of [dirname(file), file, `${file}-wal`, `${file}-shm`]) {
    if (existsSync(path)) accessSync(path, constants.W_OK);
  }
}

/** Creates or migrates as needed. Throws if the disk won't have it. */
export function openForWriting(file: string | null): Database {
  if (file !== null) requireWritable(file);
  const database = new Database(file);
  try {
    database.exec('PRAGMA journal_mode = WAL; PRAGMA synchronous = NORMAL');
    migrate(database);
    eraseLeftovers(database);
    database.exec(`PRAGMA busy_timeout = ${WRITE_PATIENCE_MS}`);
    return database;
  } catch (error) {
    database.close();
    throw error;
  }
}

/** While the file can't be opened for writing: what it holds if we can read that, else nothing. It refuses writes. */
export function openStandIn(file: string): Database {
  const found = existsSync(file) ? openUntouched(file) : null;
  if (found && formatOf(found) === FORMAT_VERSION) return found;
  const standIn = found && formatOf(found) > 0 ? copiedToMemory(found) : new Database(null);
  if (standIn !== found) found?.close();
  migrate(standIn);
  standIn.exec('PRAGMA query_only = ON');
  return standIn;
}

/** An older format can only be migrated where we may write. */
function copiedToMemory(database: Database): Database {
  const schema = database.all<{ name: string; type: string; sql: string }>(
    "SELECT name, type, sql FROM attached.sqlite_schema WHERE name NOT LIKE 'sqlite_%' ORDER BY type = 'table' DESC",
  );
  const format = formatOf(database);
  for (const { sql } of schema) database.exec(sql);
  for (const { name, type } of schema) {
    const quoted = `"${name.replaceAll('"', '""')}"`;
    if (type === 'table') database.exec(`INSERT INTO main.${quoted} SELECT * FROM attached.${quoted}`);
  }
  database.detach();
  database.exec(`PRAGMA user_version = ${format}`);
  return database;
}
