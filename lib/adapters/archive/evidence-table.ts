import type { Evidence } from '@/lib/core/evidence/evidence';
import type { EvidenceKey, EvidenceStore } from '@/lib/core/evidence/evidence-log';
import type { Database, SqlValue } from './database';

export type Statement = [sql: string, ...values: SqlValue[]];

/** One kind's rows. `write` takes a statement and the key of its row. */
export class EvidenceTable<Fact> implements EvidenceStore<Fact> {
  constructor(
    private readonly database: Database,
    private readonly kind: string,
    private readonly write: (key: string, statement: Statement) => void,
  ) {}

  /** It changes with each row that any process saves. */
  get version(): number | null {
    const sql = 'SELECT max(rowid) AS last FROM evidence WHERE kind = ?';
    return this.database.get<{ last: number | null }>(sql, this.kind)?.last ?? null;
  }

  clusters(): string[] {
    const sql = 'SELECT DISTINCT cluster FROM evidence WHERE kind = ?';
    return this.database.all<{ cluster: string }>(sql, this.kind).map(({ cluster }) => cluster);
  }

  load(cluster: string): Evidence<Fact>[] {
    const row = this.database.get<{ items: string }>(
      `SELECT json_group_array(json_object('cluster', cluster, 'subject', subject, 'from', began_at, 'to', ended_at,
         'readAt', read_at, 'fact', json(fact))) AS items
       FROM evidence WHERE kind = ? AND cluster = ? AND json_valid(fact)`,
      ...[this.kind, cluster],
    );
    return JSON.parse(row?.items ?? '[]') as Evidence<Fact>[];
  }

  save(evidence: Evidence<Fact>): void {
    const sql = 'INSERT OR REPLACE INTO evidence VALUES (?, ?, ?, ?, ?, ?, ?)';
    this.writeRow(evidence, sql, evidence.to, evidence.readAt, JSON.stringify(evidence.fact));
  }

  delete(key: EvidenceKey): void {
    this.writeRow(key, 'DELETE FROM evidence WHERE kind = ? AND cluster = ? AND subject = ? AND began_at = ?');
  }

  private writeRow({ cluster, subject, from }: EvidenceKey, sql: string, ...rest: SqlValue[]): void {
    const key = [this.kind, cluster, subject, from];
    this.write(JSON.stringify(key), [sql, ...key, ...rest]);
  }
}
