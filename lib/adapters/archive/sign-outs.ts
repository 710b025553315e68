import type { Database } from './database';
import type { Statement } from './evidence-table';

export const SIGN_OUTS_SCHEMA = 'CREATE TABLE sign_outs (session TEXT PRIMARY KEY) WITHOUT ROWID';

/** The sessions that were ended, by any server on this archive. An id is no credential. `write` never throws. */
export class SignOuts {
  constructor(
    private readonly database: Database,
    private readonly write: (key: string, statement: Statement) => void,
  ) {}

  add(session: string): void {
    this.write(session, ['INSERT OR IGNORE INTO sign_outs VALUES (?)', session]);
  }

  has(session: string): boolean {
    return this.database.get('SELECT 1 FROM sign_outs WHERE session = ?', session) !== undefined;
  }
}
