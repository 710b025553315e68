// Formats 1 and 2 hold text from logs, clusters and login programs in which a secret could stay.
import { excerptOf } from '@/lib/adapters/github/excerpt';
import { hideCredentials } from '@/lib/adapters/login/redact';
import type { Database } from './database';

type Reviver = (key: string, value: unknown) => unknown;

const inExcerpts: Reviver = (key, value) =>
  key === 'lines' && Array.isArray(value) ? excerptOf(value as string[], []) : value;

const inMessages: Reviver = (_key, value) =>
  typeof value === 'string' && /[\s=/]/.test(value) ? hideCredentials(value) : value;

const PLACES: [table: string, column: string, rows: string, clean: Reviver][] = [
  ['evidence', 'fact', `kind = 'github-run' AND fact LIKE '%"lines"%'`, inExcerpts],
  ['evidence', 'fact', "kind NOT LIKE 'github-%'", inMessages],
  ['diagnoses', 'body', 'true', inMessages],
  ['outbox', 'alert', 'true', inMessages],
  ['alert_memory', 'memory', 'true', inMessages],
];

/** Holds that text to today's rules, and leaves the format alone. The old bytes stay in the file until a VACUUM. */
export function removeStoredSecrets(database: Database): void {
  for (const [table, column, rows, clean] of PLACES) {
    if (!database.get('SELECT 1 FROM sqlite_schema WHERE name = ?', table)) continue;
    const query = `SELECT rowid AS id, ${column} AS json FROM ${table} WHERE ${rows} AND json_valid(${column})`;
    for (const { id, json } of database.all<{ id: number; json: string }>(query)) {
      const cleaned = JSON.stringify(JSON.parse(json, clean));
      if (cleaned !== json) database.run(`UPDATE ${table} SET ${column} = ? WHERE rowid = ?`, cleaned, id);
    }
  }
}
