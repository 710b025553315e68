import type { DeployHistory } from '@/lib/core/audit-log/deploy-history';
import type { CiJob } from '@/lib/core/audit-log/deploy-job';
import type { RunnerImage } from '@/lib/core/audit-log/reading';
import { formatShortUtc, type Seconds } from '@/lib/core/time/time';
import type { FindingKind } from './finding-kinds';
import type { ClusterState, Finding, Fleet, NotSeen, Witness } from './fleet';

/** The fleet as the log tells it, before drift and before any rule's findings. */
export interface FleetFacts extends Fleet {
  history(cluster: string): DeployHistory | null;
  /** The modules that a full deploy would run there. */
  modules(cluster: string): readonly string[] | null;
  /** Oldest first. Null where GitHub wasn't read, or tells of no job there. */
  jobs(cluster: string): readonly CiJob[] | null;
  runnerImages(cluster: string): readonly RunnerImage[];
  /** A finding of git's as it was last seen, until it is seen to end. Git's answers aren't archived. */
  standing(cluster: ClusterState, kind: FindingKind): Finding | null;
}

/** What one witness says of one kind of finding on one cluster. What is neither found nor `notSeen` is absent. */
export interface Check {
  finding: Finding | null;
  notSeen?: NotSeen;
  /** The time that the witness speaks of, where that isn't the present. Of two witnesses, the later word decides. */
  asOf?: Seconds;
}

/** A finding that rests on more than one cluster's log. It runs for every cluster at every moment, so it must be quick. */
export interface FindingRule {
  kind: FindingKind;
  witness: Witness;
  /** Null where the witness has nothing to say of the cluster, which is no all-clear. */
  check(cluster: ClusterState, fleet: FleetFacts): Check | null;
}

/** Only `absent` ends a finding. */
export type Presence = 'present' | 'absent' | 'not-seen';

/** Of one module, or with null of the cluster as a whole. */
export function presenceOf(cluster: ClusterState, kind: FindingKind, module: string | null = null): Presence {
  const finding = cluster.findings.find((each) => each.kind === kind && each.urgent);
  if (finding && (module === null || finding.modules.includes(module))) {
    const { lastSeenAt } = finding.parts?.find((part) => part.module === module) ?? finding;
    return lastSeenAt === undefined ? 'present' : 'not-seen';
  }
  const notSeen = cluster.notSeen[kind] ?? 'all';
  return notSeen === 'all' || notSeen.some((each) => each === (module ?? each)) ? 'not-seen' : 'absent';
}

/** A finding that can't be checked says so wherever it is shown. */
function dated(finding: Finding, asOf: Seconds): Finding {
  const { message, lastSeenAt, parts = [] } = finding;
  const unseen = lastSeenAt === undefined ? parts : [{ module: null, lastSeenAt }];
  const notes = unseen.flatMap(({ module, lastSeenAt: at }) =>
    at === undefined
      ? []
      : `${module ? `For ${module}, this` : 'This'} was last seen at ${formatShortUtc(at, asOf)}, and can't be checked since.`,
  );
  return { ...finding, message: [message, ...notes].join(' ') };
}

/** Where two witnesses speak of the same time, the first rule decides. */
export function withFindings(fleet: FleetFacts, rules: readonly FindingRule[]): ClusterState[] {
  return fleet.clusters.map((cluster) => {
    const latest = new Map<FindingKind, { check: Check; witness: Witness; asOf: Seconds }>();
    for (const rule of rules) {
      const check = rule.check(cluster, fleet);
      const asOf = check?.asOf ?? Infinity;
      if (check && asOf > (latest.get(rule.kind)?.asOf ?? -Infinity))
        latest.set(rule.kind, { check, witness: rule.witness, asOf });
    }
    const [findings, notSeen] = [[...cluster.findings], { ...cluster.notSeen }];
    for (const [kind, { check, witness }] of latest) {
      const unseen = (notSeen[kind] = check.notSeen ?? []);
      const finding = check.finding ?? (unseen.length > 0 ? fleet.standing(cluster, kind) : null);
      if (finding) findings.push({ ...dated(finding, fleet.asOf), witness });
    }
    return { ...cluster, findings, notSeen };
  });
}
