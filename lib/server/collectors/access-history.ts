import type { Archive } from '@/lib/adapters/archive/archive';
import type { Trouble } from '@/lib/core/audit-log/source';
import { type Evidence, holdingAt } from '@/lib/core/evidence/evidence';
import { EvidenceLog } from '@/lib/core/evidence/evidence-log';
import { MINUTE, type Seconds } from '@/lib/core/time/time';

/** Why a cluster couldn't be read, and what we knew of it meanwhile. */
export interface Outage extends Trouble {
  observedAt: Seconds | null;
  /** When the newest record that we held was written. */
  knownUntil: Seconds | null;
}

/** An outage is stored as ending this much later, and renewed: after a crash it must not go on for ever. */
const LEASE = 2 * MINUTE;

/** When each cluster couldn't be read, and when it held records that couldn't, for links to those moments. */
export class AccessHistory {
  private readonly outages: EvidenceLog<Outage>;
  private readonly problems: EvidenceLog<string[]>;
  private readonly open = new Map<string, Evidence<Outage>>();

  constructor(archive: Archive | null) {
    this.outages = archive?.evidence('outage') ?? new EvidenceLog();
    this.problems = archive?.evidence('unreadable-records') ?? new EvidenceLog();
  }

  /** Null once it can be read. */
  noteOutage(cluster: string, fact: Outage | null, now: Seconds, since = now): void {
    const open = this.open.get(cluster);
    if (JSON.stringify(open?.fact ?? null) === JSON.stringify(fact)) return;
    this.open.delete(cluster);
    if (open) end(this.outages, open, now);
    if (fact) this.extend({ cluster, subject: '', from: since, to: null, readAt: now, fact }, now + LEASE);
  }

  noteProblems(cluster: string, fact: string[], now: Seconds): void {
    const open = this.problems.of(cluster).findLast(({ to }) => to === null);
    if ((open?.fact ?? []).join('\n') === fact.join('\n')) return;
    if (open) end(this.problems, open, now);
    if (fact.length) this.problems.put({ cluster, subject: '', from: now, to: null, readAt: now, fact });
  }

  /** Call it every few seconds. */
  renew(now: Seconds): void {
    for (const outage of this.open.values()) if ((outage.to ?? 0) - now < LEASE / 2) this.extend(outage, now + LEASE);
  }

  /** Nobody looks from here on. */
  close(now: Seconds): void {
    for (const outage of this.open.values()) end(this.outages, outage, now + 1);
    this.open.clear();
  }

  at(names: string[], time: Seconds): { outage: Outage | null; problems: string[] } {
    const holding = <Fact>(log: EvidenceLog<Fact>): Fact | undefined =>
      names.flatMap((name) => holdingAt(time, log.of(name))).at(-1)?.fact;
    return { outage: holding(this.outages) ?? null, problems: holding(this.problems) ?? [] };
  }

  private extend(outage: Evidence<Outage>, to: Seconds): void {
    this.open.set(outage.cluster, { ...outage, to });
    this.outages.put({ ...outage, to });
  }
}

function end<Fact>(log: EvidenceLog<Fact>, span: Evidence<Fact>, to: Seconds): void {
  if (to > span.from) log.put({ ...span, to });
  else log.remove(span);
}
