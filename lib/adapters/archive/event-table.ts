import type { DeployEvent } from '@/lib/core/audit-log/event';
import { type Batch, type Provenance, UNKNOWN_SOURCE } from '@/lib/core/audit-log/provenance';
import type { Seconds } from '@/lib/core/time/time';
import type { Database } from './database';
import { EVENT_COLUMNS, EVENT_VALUES, type EventCodec, WRITTEN_AT_VALUE } from './event-codec';

const OF_CLUSTER = 'FROM events WHERE source = (SELECT id FROM terms WHERE json = ?) AND withdrawn IS NULL';

/** The events that each cluster's own context or dump file has yielded. */
export class EventTable {
  constructor(
    private readonly database: Database,
    private readonly codec: EventCodec,
  ) {}

  /** All or none. One that is already there keeps its provenance, and takes a new `writtenAt`. */
  add(cluster: string, events: readonly DeployEvent[], { source, readAt }: Provenance): void {
    this.database.run(
      `INSERT INTO events (source, via, read_at, ${EVENT_COLUMNS}, written_at)
       SELECT ?, ?, ?, ${EVENT_VALUES}, ${WRITTEN_AT_VALUE} FROM json_each(?) WHERE true
       ON CONFLICT DO UPDATE SET written_at = coalesce(excluded.written_at, written_at), withdrawn = NULL,
         via = iif(withdrawn, excluded.via, via), read_at = iif(withdrawn, excluded.read_at, read_at)
       WHERE withdrawn OR excluded.written_at IS NOT NULL`,
      ...[this.codec.idOf(cluster), this.codec.idOf(source), readAt, this.codec.encode(events)],
    );
  }

  /** They count no longer, until they are read there again. */
  withdraw(cluster: string, events: readonly DeployEvent[]): void {
    this.database.run(
      `UPDATE events SET withdrawn = 1
       WHERE source = ? AND (${EVENT_COLUMNS}) IN (SELECT ${EVENT_VALUES} FROM json_each(?))`,
      ...[this.codec.idOf(cluster), this.codec.encode(events)],
    );
  }

  /** By time. */
  of(cluster: string): DeployEvent[] {
    return this.codec.select(`SELECT ${EVENT_COLUMNS}, written_at ${OF_CLUSTER} ORDER BY at`, JSON.stringify(cluster));
  }

  /** The same, by the read that first brought them. Provenance stays on disk until someone asks. */
  batchesOf(cluster: string): Batch[] {
    const name = JSON.stringify(cluster);
    const order = 'via, read_at';
    return this.database.snapshot(() => {
      const events = this.codec.select(`SELECT * ${OF_CLUSTER} ORDER BY ${order}, at`, name);
      const reads = this.database.all<{ source: string | null; readAt: Seconds | null; size: number }>(
        `SELECT (SELECT json ->> '$' FROM terms WHERE id = via) AS source, read_at AS readAt, count(*) AS size
         ${OF_CLUSTER} GROUP BY ${order} ORDER BY ${order}`,
        name,
      );
      let taken = 0;
      return reads.map(({ source, readAt, size }) => ({
        source: source ?? UNKNOWN_SOURCE,
        readAt,
        events: events.slice(taken, (taken += size)),
      }));
    });
  }
}
