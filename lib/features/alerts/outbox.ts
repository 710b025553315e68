import type { Database } from '@/lib/adapters/archive/database';
import type { ClusterSpec } from '@/lib/core/catalogue/cluster';
import type { Alert } from './rules/alert';
import type { AlertMemory } from './rules/incident';
import { type Delivery, isWanted, renamings, type Subscription } from './rules/recipients';

type Statement = [sql: string, ...values: string[]];

/**
 * The alerts that have yet to be delivered, and the memory that keeps them from being raised twice. Both are
 * served from RAM, so alerts still go out while the disk refuses writes.
 */
export class Outbox {
  private readonly memories = new Map<string, AlertMemory>();
  private readonly queues = new Map<string, Alert[]>();
  private unsaved: Statement[] = [];

  constructor(private readonly database: Database) {
    this.load();
  }

  /** Also on taking over from another server. */
  load(): void {
    const { database } = this;
    this.memories.clear();
    this.queues.clear();
    this.unsaved = [];
    for (const row of database.all<{ cluster: string; memory: string }>('SELECT cluster, memory FROM alert_memory')) {
      this.memories.set(row.cluster, JSON.parse(row.memory) as AlertMemory);
    }
    const sql = 'SELECT webhook, alert FROM outbox ORDER BY position';
    for (const row of database.all<{ webhook: string; alert: string }>(sql)) {
      this.queueOf(row.webhook).push(JSON.parse(row.alert) as Alert);
    }
  }

  get hasUnsaved(): boolean {
    return this.unsaved.length > 0;
  }

  /** It outlasts a cluster's leaving the configuration, so that putting it back repeats nothing. */
  memoryOf({ id, aliases }: Pick<ClusterSpec, 'id' | 'aliases'>): AlertMemory | undefined {
    return [id, ...aliases].map((name) => this.memories.get(name)).find(Boolean);
  }

  remember(cluster: string, memory: AlertMemory): void {
    const json = JSON.stringify(memory);
    if (json === JSON.stringify(this.memories.get(cluster))) return;
    this.memories.set(cluster, memory);
    this.unsaved.push(['INSERT OR REPLACE INTO alert_memory VALUES (?, ?)', cluster, json]);
  }

  /** Oldest first. */
  waiting(webhook: string): readonly Alert[] {
    return this.queueOf(webhook);
  }

  add(webhook: string, alert: Alert): void {
    if (this.queueOf(webhook).some(({ id }) => id === alert.id)) return;
    this.queueOf(webhook).push(alert);
    const sql = 'INSERT OR IGNORE INTO outbox (webhook, id, alert) VALUES (?, ?, ?)';
    this.unsaved.push([sql, webhook, alert.id, JSON.stringify(alert)]);
  }

  remove(webhook: string, id: string): void {
    const rest = this.queueOf(webhook).filter((alert) => alert.id !== id);
    this.queues.set(webhook, rest);
    this.unsaved.push(['DELETE FROM outbox WHERE webhook = ? AND id = ?', webhook, id]);
  }

  /** Hands what a renamed webhook was told, and what waits for it, to its new name. Returns the alerts that have no taker. */
  follow(webhooks: readonly Subscription[]): Delivery[] {
    const reviewed = [...this.memories.values()].flatMap((memory) => memory.webhooks ?? []);
    const awaited = [...this.queues].flatMap(([name, queue]) => (queue.length ? name : []));
    const renamed = renamings([...new Set([...reviewed, ...awaited])], webhooks);
    const names = webhooks.map(({ name }) => name);
    const namesNow = (name: string): string[] => renamed.get(name)?.map((heir) => heir.name) ?? [name];
    for (const [cluster, memory] of this.memories) {
      if (!renamed.size && String(memory.webhooks) === String(names)) continue;
      const incidents = memory.incidents.map((each) => ({ ...each, toldTo: each.toldTo?.flatMap(namesNow) }));
      this.remember(cluster, { ...memory, incidents, webhooks: names });
    }
    return [...renamed].flatMap(([webhook, heirs]) =>
      this.waiting(webhook).flatMap((alert) => {
        const takers = heirs.filter((heir) => isWanted(heir, alert));
        this.remove(webhook, alert.id);
        for (const { name } of takers) this.add(name, alert);
        return takers.length ? [] : { webhook, alert };
      }),
    );
  }

  forgetClusters(): void {
    if (this.memories.size) this.unsaved.push(['DELETE FROM alert_memory']);
    this.memories.clear();
  }

  /** Stores every change in one transaction, so a crash can't part an alert from its memory. It may throw. */
  save(): void {
    if (!this.unsaved.length) return;
    this.database.transaction(() => this.unsaved.forEach((statement) => this.database.run(...statement)));
    this.unsaved = [];
  }

  private queueOf(webhook: string): Alert[] {
    let queue = this.queues.get(webhook);
    if (!queue) this.queues.set(webhook, (queue = []));
    return queue;
  }
}
