import type { ClusterSpec } from '@/lib/core/catalogue/cluster';
import { isSameList } from '@/lib/core/collections/lists';
import { type Evidence, holdingAt } from '@/lib/core/evidence/evidence';
import { EvidenceLog } from '@/lib/core/evidence/evidence-log';
import type { LiveFinding } from '@/lib/core/live-state/live-finding';
import type { LiveSummary } from '@/lib/core/live-state/summary';
import { MINUTE, type Seconds } from '@/lib/core/time/time';
import { StandingFindings } from './standing-findings';

/** A crash loses this much of how long a summary held, which is then unknown. */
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
  readonly findings: EvidenceLog<LiveFinding>;
  readonly standing: StandingFindings;
  readonly expected: EvidenceLog<ExpectedWorkload>;
  private readonly summaries: EvidenceLog<LiveSummary>;
  private readonly current = new Map<string, Evidence<LiveSummary>>();
  private readonly open = new Map<string, { logs: unknown[]; open: Evidence<LiveFinding>[] }>();

  constructor(archive: { evidence<Fact>(kind: string): EvidenceLog<Fact> } | null = null) {
    this.findings = archive?.evidence('live-sign') ?? new EvidenceLog();
    this.standing = new StandingFindings(archive?.evidence('standing-finding'));
    this.expected = archive?.evidence('live-workload') ?? new EvidenceLog();
    this.summaries = archive?.evidence('live-reading') ?? new EvidenceLog();
  }

  /** Null where the cluster wasn't being read. `at` is null for the present. */
  summaryAt(cluster: Cluster, at: Seconds | null): LiveSummary | null {
    const current = this.current.get(cluster.id);
    if (at === null || (current && current.from <= at)) return current?.fact ?? null;
    return holdingAt(at, this.summaries.about(cluster, '')).at(-1)?.fact ?? null;
  }

  /** The last time up to `at` when the cluster was being read and `fits` held; null if there was none. */
  lastTime({ id, aliases }: Cluster, at: Seconds, fits: (summary: LiveSummary) => boolean): Seconds | null {
    const isMatch = ({ from, fact }: Evidence<LiveSummary>): boolean => from <= at && fits(fact);
    const current = this.current.get(id);
    if (current && isMatch(current)) return at;
    const ends = [id, ...aliases].flatMap((name) => this.summaries.of(name).findLast(isMatch)?.to ?? []);
    return ends.length > 0 ? Math.min(at, Math.max(...ends)) : null;
  }

  /** When an open finding was last seen to hold. */
  lastSeen(cluster: Cluster, { subject, from }: Evidence<LiveFinding>, at: Seconds): Seconds {
    return Math.max(from, this.lastTime(cluster, at, ({ notSeen }) => !notSeen?.includes(subject)) ?? from);
  }

  /** The findings that stood then, oldest first. */
  findingsAt(cluster: Cluster, at: Seconds | null): Evidence<LiveFinding>[] {
    const logs = this.logsOf(cluster);
    if (at !== null) return holdingAt(at, logs.flat());
    const before = this.open.get(cluster.id);
    if (before && isSameList(before.logs, logs)) return before.open;
    const open = logs.flat().filter(({ to }) => to === null);
    this.open.set(cluster.id, { logs, open });
    return open;
  }

  /** The findings that stood at any time between the two. */
  findingsWithin(cluster: Cluster, from: Seconds, to: Seconds): Evidence<LiveFinding>[] {
    return this.logsOf(cluster)
      .flat()
      .filter((finding) => finding.from <= to && (finding.to ?? Infinity) >= from);
  }

  /** Null when the cluster is no longer being read. Returns whether that is news. */
  note(cluster: string, summary: LiveSummary | null, now: Seconds): boolean {
    const before = this.current.get(cluster);
    if (JSON.stringify(before?.fact ?? null) === JSON.stringify(summary)) return false;
    if (before) this.summaries.put({ ...before, to: now, readAt: now });
    if (summary) this.hold({ cluster, subject: '', from: now, to: now, readAt: now, fact: summary });
    else this.current.delete(cluster);
    return true;
  }

  /** The present summaries still hold. They are stored with an end, so that a crash leaves none that lasts for ever. */
  confirm(now: Seconds): void {
    for (const summary of this.current.values()) {
      if (now - summary.readAt >= CONFIRM_EVERY) this.hold({ ...summary, to: now, readAt: now });
    }
  }

  private hold(summary: Evidence<LiveSummary>): void {
    this.current.set(summary.cluster, summary);
    this.summaries.put(summary);
  }

  private logsOf({ id, aliases }: Cluster): (readonly Evidence<LiveFinding>[])[] {
    return [...aliases, id].map((name) => this.findings.of(name));
  }
}
