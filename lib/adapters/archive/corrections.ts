import type { DeployEvent } from '@/lib/core/audit-log/event';
import type { Import, ImportedDump } from '@/lib/core/audit-log/imports';
import type { Retraction } from '@/lib/core/audit-log/provenance';
import type { Seconds } from '@/lib/core/time/time';
import type { Database, SqlValue } from './database';
import { EVENT_COLUMNS, EVENT_VALUES, type EventCodec, WRITTEN_AT_VALUE } from './event-codec';

export interface Revision {
  id: number;
  cluster: string;
  kind: 'import' | 'retract' | 'restore';
}

export const RETRACTED_JOBS_SCHEMA = `
  CREATE TABLE retracted_jobs (
    retraction INTEGER NOT NULL,
    job INTEGER NOT NULL, -- GitHub's id
    PRIMARY KEY (retraction, job)
  ) WITHOUT ROWID;
`;

const RETRACTION = `id, cluster, made_at AS madeAt, what, records, import AS undoes, restored_at AS restoredAt,
  (SELECT count(*) FROM retracted_jobs WHERE retraction = id) AS jobs`;

/**
 * What people have done to the archive: imports and retractions. Rows are only ever added or marked. A write is
 * stored when it returns or else throws, since someone waits to hear which.
 */
export class Corrections {
  constructor(
    private readonly database: Database,
    private readonly codec: EventCodec,
    /** Runs a write, or throws why the archive takes none. */
    private readonly writing: <Result>(write: () => Result) => Result,
  ) {}

  /** Returns its id. */
  addImport(cluster: string, dump: ImportedDump, events: readonly DeployEvent[], readAt: Seconds): number {
    return this.revise(cluster, 'import', events, (rows) => {
      const id = this.insert(
        'imports (cluster, read_at, dump) VALUES (?, ?, ?)',
        cluster,
        readAt,
        JSON.stringify(dump),
      );
      const values = `?, ${EVENT_VALUES}, ${WRITTEN_AT_VALUE}`;
      this.database.run(`INSERT OR IGNORE INTO imported_events SELECT ${values} FROM json_each(?)`, id, rows);
      return id;
    });
  }

  /** Oldest first, undone ones included. */
  importsOf(cluster: string): Import[] {
    return this.database
      .all<{ id: number; readAt: Seconds; dump: string; undone: number }>(
        `SELECT id, read_at AS readAt, dump,
           EXISTS (SELECT 1 FROM retractions WHERE import = imports.id AND restored_at IS NULL) AS undone
         FROM imports WHERE cluster = ? AND json_valid(dump) ORDER BY id`,
        cluster,
      )
      .map(({ dump, undone, ...row }) => ({ ...(JSON.parse(dump) as ImportedDump), ...row, undone: undone > 0 }));
  }

  importedEvents(importId: number): DeployEvent[] {
    return this.codec.select('SELECT * FROM imported_events WHERE import = ? ORDER BY at', importId);
  }

  /** Hides the events and jobs, however often they are read again; or undoes an import. Returns the retraction's id. */
  retract(
    retraction: Omit<Retraction, 'id' | 'jobs' | 'restoredAt'>,
    events: readonly DeployEvent[],
    jobIds: number[] = [],
  ): number {
    const { cluster, madeAt, what, records, undoes } = retraction;
    return this.revise(cluster, 'retract', events, (rows) => {
      const into = 'retractions (cluster, made_at, what, records, import) VALUES (?, ?, ?, ?, ?)';
      const id = this.insert(into, cluster, madeAt, what, records, undoes);
      this.database.run(`INSERT OR IGNORE INTO retracted_events SELECT ?, ${EVENT_VALUES} FROM json_each(?)`, id, rows);
      this.database.run(
        'INSERT OR IGNORE INTO retracted_jobs SELECT ?, value FROM json_each(?)',
        id,
        JSON.stringify(jobIds),
      );
      return id;
    });
  }

  restore({ id, cluster }: Retraction, now: Seconds): void {
    this.revise(cluster, 'restore', [], () =>
      this.database.run('UPDATE retractions SET restored_at = ? WHERE id = ? AND restored_at IS NULL', now, id),
    );
  }

  /** Oldest first, restored ones included. */
  retractionsOf(cluster: string): Retraction[] {
    return this.database.all(`SELECT ${RETRACTION} FROM retractions WHERE cluster = ? ORDER BY id`, cluster);
  }

  retractedEvents(retractionId: number): DeployEvent[] {
    const query = `SELECT ${EVENT_COLUMNS}, NULL AS written_at FROM retracted_events WHERE retraction = ?`;
    return this.codec.select(query, retractionId);
  }

  /** The ids of CI's jobs that are retracted now, on any cluster. */
  retractedJobs(): Set<number> {
    const query = 'SELECT job FROM retracted_jobs JOIN retractions ON id = retraction WHERE restored_at IS NULL';
    return new Set(this.database.all<{ job: number }>(query).map(({ job }) => job));
  }

  /** Each write here, by this process or another. Oldest first. */
  revisionsAfter(id: number): Revision[] {
    return this.database.all('SELECT id, cluster, kind FROM revisions WHERE id > ? ORDER BY id', id);
  }

  private revise<Result>(
    cluster: string,
    kind: Revision['kind'],
    events: readonly DeployEvent[],
    write: (rows: string) => Result,
  ): Result {
    return this.writing(() => {
      const rows = this.codec.encode(events);
      return this.database.transaction(() => {
        this.insert('revisions (cluster, kind) VALUES (?, ?)', cluster, kind);
        return write(rows);
      });
    });
  }

  private insert(into: string, ...values: SqlValue[]): number {
    this.database.run(`INSERT INTO ${into}`, ...values);
    return this.database.get<{ id: number }>('SELECT last_insert_rowid() AS id')?.id ?? 0;
  }
}
