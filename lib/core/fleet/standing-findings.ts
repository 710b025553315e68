import type { ClusterSpec } from '@/lib/core/catalogue/cluster';
import { EvidenceLog } from '@/lib/core/evidence/evidence-log';
import { MINUTE, type Seconds } from '@/lib/core/time/time';
import type { FindingKind } from './finding-kinds';
import { presenceOf } from './finding-rule';
import type { ClusterState, Finding } from './fleet';

const CONFIRM_EVERY = 5 * MINUTE;

/** The findings that rest on git, as they were last seen. The other witnesses' evidence is itself archived. */
export class StandingFindings {
  constructor(private readonly log = new EvidenceLog<Finding>()) {}

  of(cluster: ClusterSpec, kind: FindingKind): Finding | null {
    return this.log.about(cluster, kind).at(-1)?.fact ?? null;
  }

  /** For a finding that nothing could ever show to have ended. */
  forget(cluster: ClusterSpec, kind: FindingKind): void {
    for (const kept of this.log.about(cluster, kind)) this.log.remove(kept);
  }

  /** Keeps what is present, and forgets what is absent. */
  update(cluster: ClusterState, now: Seconds): void {
    for (const kept of [cluster.id, ...cluster.spec.aliases].flatMap((name) => this.log.of(name))) {
      if (presenceOf(cluster, kept.fact.kind) === 'absent') this.log.remove(kept);
    }
    for (const finding of cluster.findings) {
      const { kind, witness, message } = finding;
      if (witness !== 'git' || presenceOf(cluster, kind) !== 'present') continue;
      const before = this.of(cluster.spec, kind);
      // A part that is out of sight would be lost with the earlier finding.
      if (before && cluster.notSeen[kind]?.length) continue;
      if (before?.message === message && now - (before.lastSeenAt ?? 0) < CONFIRM_EVERY) continue;
      const fact = { ...finding, acknowledged: undefined, lastSeenAt: now };
      this.log.put({ cluster: cluster.id, subject: kind, from: 0, to: null, readAt: now, fact });
    }
  }
}
