import type { ClusterMemory } from '@/lib/core/audit-log/cluster-memory';
import { type DeployEvent, eventKey } from '@/lib/core/audit-log/event';
import type { Batch, Provenance } from '@/lib/core/audit-log/provenance';
import { groupBy, sumOf } from '@/lib/core/collections/lists';
import { counted, listed } from '@/lib/core/text/words';
import type { Statement } from './evidence-table';

/** What waits to be written, each thing once. */
export class Backlog {
  readonly events = new Map<string, Map<string, { event: DeployEvent; provenance: Provenance }>>();
  readonly rows = new Map<string, Statement>();
  readonly memories = new Map<string, ClusterMemory>();

  addEvents(cluster: string, events: readonly DeployEvent[], provenance: Provenance): void {
    const queue = this.events.get(cluster) ?? new Map<string, { event: DeployEvent; provenance: Provenance }>();
    this.events.set(cluster, queue);
    for (const event of events) {
      const key = eventKey(event);
      queue.set(key, { event, provenance: queue.get(key)?.provenance ?? provenance });
    }
  }

  batchesOf(cluster: string): Batch[] {
    const reads = groupBy(this.events.get(cluster)?.values() ?? [], ({ provenance }) => provenance);
    return [...reads].map(([provenance, read]) => ({ ...provenance, events: read.map(({ event }) => event) }));
  }

  /** `12 records of prod and 1 other observation`; null if only the times of our looks wait. */
  get summary(): string | null {
    const records = sumOf([...this.events.values()], ({ size }) => size);
    const parts = [
      ...(records ? [`${counted(records, 'record')} of ${listed([...this.events.keys()], 5)}`] : []),
      ...(this.rows.size ? [`${counted(this.rows.size, 'observation')} (CI, live state, diagnoses, outages)`] : []),
    ];
    return parts.length ? parts.join(', and ') : null;
  }
}
