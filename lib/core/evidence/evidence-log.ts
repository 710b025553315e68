import { compareText, firstWhere } from '@/lib/core/collections/lists';
import type { Evidence } from './evidence';

/** Where a log outlives the process. A write that throws leaves the log as it was. */
export interface EvidenceStore<Fact> {
  clusters(): string[];
  load(cluster: string): Evidence<Fact>[];
  save(evidence: Evidence<Fact>): void;
  delete(key: EvidenceKey): void;
}

export type EvidenceKey = Pick<Evidence<unknown>, 'cluster' | 'subject' | 'from'>;

const compareKeys = (a: EvidenceKey, b: EvidenceKey): number => a.from - b.from || compareText(a.subject, b.subject);

/** One kind of evidence. With no store it lives in memory alone. */
export class EvidenceLog<Fact> {
  private readonly byCluster = new Map<string, readonly Evidence<Fact>[]>();

  constructor(private readonly store: EvidenceStore<Fact> | null = null) {}

  /** Oldest first. It is the same array until that cluster's evidence changes, so a cache can go by it. */
  of(cluster: string): readonly Evidence<Fact>[] {
    let held = this.byCluster.get(cluster);
    if (!held) this.byCluster.set(cluster, (held = this.store?.load(cluster).sort(compareKeys) ?? []));
    return held;
  }

  /** Under any of a cluster's names. */
  about({ id, aliases }: { id: string; aliases: readonly string[] }, subject: string): Evidence<Fact>[] {
    return [id, ...aliases].flatMap((name) => this.of(name).filter((item) => item.subject === subject));
  }

  all(): Evidence<Fact>[] {
    return [...new Set([...this.byCluster.keys(), ...(this.store?.clusters() ?? [])])].flatMap((name) => this.of(name));
  }

  /** Replaces what has the same cluster, subject and `from`. Returns whether it said anything new. */
  put(evidence: Evidence<Fact>): boolean {
    const { held, place, found } = this.locate(evidence);
    if (found?.to === evidence.to && JSON.stringify(found.fact) === JSON.stringify(evidence.fact)) return false;
    this.store?.save(evidence);
    this.byCluster.set(evidence.cluster, held.toSpliced(place, found ? 1 : 0, evidence));
    return true;
  }

  /** For evidence that is put again with another `from`. */
  remove(key: EvidenceKey): void {
    const { held, place, found } = this.locate(key);
    if (!found) return;
    this.store?.delete(key);
    this.byCluster.set(key.cluster, held.toSpliced(place, 1));
  }

  private locate(key: EvidenceKey): { held: readonly Evidence<Fact>[]; place: number; found?: Evidence<Fact> } {
    const held = this.of(key.cluster);
    const place = firstWhere(held, (item) => compareKeys(item, key) >= 0);
    const next = held[place];
    return { held, place, found: next && compareKeys(next, key) === 0 ? next : undefined };
  }
}
