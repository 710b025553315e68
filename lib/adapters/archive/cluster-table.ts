import { type ClusterMemory, joinMemories } from '@/lib/core/audit-log/cluster-memory';
import type { Database } from './database';

/** One row per cluster. A row that another process has written meanwhile is joined with ours, not overwritten. */
export class ClusterTable {
  /** Each row as this process first read it, or last wrote it. */
  private readonly known = new Map<string, string>();
  private readonly theirs = new Map<string, ClusterMemory>();

  constructor(private readonly database: Database) {}

  all(): [string, ClusterMemory][] {
    const rows = this.database.all<{ id: string; memory: string }>('SELECT id, memory FROM clusters ORDER BY rowid');
    for (const { id, memory } of rows) if (!this.known.has(id)) this.known.set(id, memory);
    return rows.map(({ id, memory }) => [id, JSON.parse(memory) as ClusterMemory]);
  }

  /** All or none. */
  write(memories: ReadonlyMap<string, ClusterMemory>): void {
    if (!memories.size) return;
    const written = this.database.transaction(() =>
      [...memories].map(([id, ours]) => [id, this.writeRow(id, ours)] as const),
    );
    for (const [id, json] of written) this.known.set(id, json);
  }

  private writeRow(id: string, ours: ClusterMemory): string {
    const stored = this.database.get<{ memory: string }>('SELECT memory FROM clusters WHERE id = ?', id)?.memory;
    if (stored && stored !== this.known.get(id)) this.theirs.set(id, JSON.parse(stored) as ClusterMemory);
    const theirs = this.theirs.get(id);
    const json = JSON.stringify(theirs ? joinMemories(ours, theirs) : ours);
    const upsert = 'INSERT INTO clusters VALUES (?, ?) ON CONFLICT (id) DO UPDATE SET memory = excluded.memory';
    if (json !== stored) this.database.run(upsert, id, json);
    return json;
  }
}
