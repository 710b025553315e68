import type { ClusterSpec } from '@/lib/core/catalogue/cluster';
import type { Evidence } from '@/lib/core/evidence/evidence';
import type { LiveJournal } from '@/lib/core/fleet/live-journal';
import type { LiveFinding } from '@/lib/core/live-state/live-finding';
import { MINUTE, type Seconds } from '@/lib/core/time/time';
import type { Candidate } from './watched-cluster';

/** One run of helm writes its revision and its objects seconds apart. */
const SAME_CHANGE = MINUTE;

/**
 * What became of an open finding that no rule finds any more. It is `explained` where a late record shows that it never
 * was one, and `unchecked` where live state was turned off.
 */
export type Fate = 'absent' | 'not-seen' | 'explained' | 'unchecked';

interface RuleResults {
  cluster: ClusterSpec;
  now: Seconds;
  candidates: Candidate[];
  fateOf(open: Evidence<LiveFinding>): Fate;
}

const subjectOf = ({ finding, subject }: Candidate): string => `${finding.kind} ${subject}`;

function isAnotherChange(open: LiveFinding, seen: LiveFinding): boolean {
  return seen.kind === 'changed-by-hand' && (seen.since ?? 0) - (open.since ?? 0) > SAME_CHANGE;
}

/** The cluster may date it from before the last one of its subject ended. */
function begin(journal: LiveJournal, { cluster, now }: RuleResults, candidate: Candidate): Evidence<LiveFinding> {
  const [subject, { finding }] = [subjectOf(candidate), candidate];
  const last = journal.findings.about(cluster, subject).at(-1);
  const since = Math.min(finding.since ?? now, now);
  const goesOn = last?.fact.unchecked && last.fact.since === finding.since && finding.since !== null;
  const from = goesOn ? last.from : Math.max(since, last?.to ?? since);
  return { cluster: cluster.id, subject, from, to: null, readAt: now, fact: finding };
}

/** Begins, updates and ends a cluster's findings. Returns whether any changed, and the subjects of those not seen. */
export function reconcile(journal: LiveJournal, results: RuleResults): { changed: boolean; notSeen: string[] } {
  const { cluster, now } = results;
  const notSeen: string[] = [];
  const sighted = new Map(results.candidates.map((candidate) => [subjectOf(candidate), candidate]));
  let changed = false;
  const put = (evidence: Evidence<LiveFinding>): void => {
    changed = journal.findings.put({ ...evidence, readAt: now }) || changed;
  };
  for (const open of journal.findingsAt(cluster, null)) {
    const candidate = sighted.get(open.subject);
    if (candidate && isAnotherChange(open.fact, candidate.finding)) {
      put({ ...open, to: Math.max(open.from, Math.min(candidate.finding.since ?? now, now)) });
      sighted.set(open.subject, { ...candidate, tentative: false });
    } else if (candidate) {
      if (!candidate.tentative) put({ ...open, fact: { ...candidate.finding, since: open.fact.since } });
      sighted.delete(open.subject);
    } else {
      const fate = results.fateOf(open);
      if (fate === 'not-seen') notSeen.push(open.subject);
      if (fate === 'explained') journal.findings.remove(open);
      if (fate === 'absent') put({ ...open, to: now });
      if (fate === 'unchecked') put({ ...open, to: now, fact: { ...open.fact, unchecked: true } });
      changed ||= fate === 'explained';
    }
  }
  for (const candidate of sighted.values()) if (!candidate.tentative) put(begin(journal, results, candidate));
  return { changed, notSeen };
}
