import type { ClusterSpec } from '@/lib/core/catalogue/cluster';
import { isSameList } from '@/lib/core/collections/lists';
import { type Evidence, holdingAt } from '@/lib/core/evidence/evidence';
import { EvidenceLog } from '@/lib/core/evidence/evidence-log';
import type { Reading } from '@/lib/core/live-state/reading';
import type { Sign } from '@/lib/core/live-state/sign';
import { MINUTE, type Seconds } from '@/lib/core/time/time';
import { StandingFindings } from './standing-findings';

/** A crash loses this much of how long a reading held, which is then unknown. */
const CONFIRM_EVERY = 5 * MINUTE;

type Cluster = Pick<ClusterSpec, 'id' | 'aliases'>;

/** A workload that a deploy made, and that should therefore stay until a deploy drops it. */
export interface ExpectedWorkload {
  module: string;
  /** `Deployment/keda-operator` */
  name: string;
  release: string | null;
  /** It went between these two times. */
  gone?: { after: Seconds; by: Seconds };
}

/** What was seen in the clusters themselves, now and in the past. */
export class LiveJournal {
  readonly signs: EvidenceLog<Sign>;
  readonly standing: StandingFindings;
  readonly expected: EvidenceLog<ExpectedWorkload>;
  private readonly readings: EvidenceLog<Reading>;
  private readonly current = new Map<string, Evidence<Reading>>();
  private readonly open = new Map<string, { logs: unknown[]; open: Evidence<Sign>[] }>();

  constructor(archive: { evidence<Fact>(kind: string): EvidenceLog<Fact> } | null = null) {
    this.signs = archive?.evidence('live-sign') ?? new EvidenceLog();
    this.standing = new StandingFindings(archive?.evidence('standing-finding'));
    this.expected = archive?.evidence('live-workload') ?? new EvidenceLog();
    this.readings = archive?.evidence('live-reading') ?? new EvidenceLog();
  }

  /** Null where the cluster wasn't being read. `at` is null for the present. */
  readingAt(cluster: Cluster, at: Seconds | null): Reading | null {
    const current = this.current.get(cluster.id);
    if (at === null || (current && current.from <= at)) return current?.fact ?? null;
    return holdingAt(at, this.readings.about(cluster, '')).at(-1)?.fact ?? null;
  }

  /** The last time up to `at` when the cluster was being read and `fits` held; null if there was none. */
  lastTime({ id, aliases }: Cluster, at: Seconds, fits: (reading: Reading) => boolean): Seconds | null {
    const isMatch = ({ from, fact }: Evidence<Reading>): boolean => from <= at && fits(fact);
    const current = this.current.get(id);
    if (current && isMatch(current)) return at;
    const ends = [id, ...aliases].flatMap((name) => this.readings.of(name).findLast(isMatch)?.to ?? []);
    return ends.length > 0 ? Math.min(at, Math.max(...ends)) : null;
  }

  /** When an open finding was last seen to hold. */
  lastSeen(cluster: Cluster, { subject, from }: Evidence<Sign>, at: Seconds): Seconds {
    return Math.max(from, this.lastTime(cluster, at, ({ notSeen }) => !notSeen?.includes(subject)) ?? from);
  }

  /** The signs that stood then, oldest first. */
  signsAt(cluster: Cluster, at: Seconds | null): Evidence<Sign>[] {
    const logs = this.logsOf(cluster);
    if (at !== null) return holdingAt(at, logs.flat());
    const before = this.open.get(cluster.id);
    if (before && isSameList(before.logs, logs)) return before.open;
    const open = logs.flat().filter(({ to }) => to === null);
    this.open.set(cluster.id, { logs, open });
    return open;
  }

  /** The signs that stood at any time between the two. */
  signsWithin(cluster: Cluster, from: Seconds, to: Seconds): Evidence<Sign>[] {
    return this.logsOf(cluster)
      .flat()
      .filter((sign) => sign.from <= to && (sign.to ?? Infinity) >= from);
  }

  /** Null when the cluster is no longer being read. Returns whether that is news. */
  note(cluster: string, reading: Reading | null, now: Seconds): boolean {
    const before = this.current.get(cluster);
    if (JSON.stringify(before?.fact ?? null) === JSON.stringify(reading)) return false;
    if (before) this.readings.put({ ...before, to: now, readAt: now });
    if (reading) this.hold({ cluster, subject: '', from: now, to: now, readAt: now, fact: reading });
    else this.current.delete(cluster);
    return true;
  }

  /** The present readings still hold. They are stored with an end, so that a crash leaves none that lasts for ever. */
  confirm(now: Seconds): void {
    for (const reading of this.current.values()) {
      if (now - reading.readAt >= CONFIRM_EVERY) this.hold({ ...reading, to: now, readAt: now });
    }
  }

  private hold(reading: Evidence<Reading>): void {
    this.current.set(reading.cluster, reading);
    this.readings.put(reading);
  }

  private logsOf({ id, aliases }: Cluster): (readonly Evidence<Sign>[])[] {
    return [...aliases, id].map((name) => this.signs.of(name));
  }
}
