import type { ClusterSpec } from '@/lib/core/catalogue/cluster';
import type { Evidence } from '@/lib/core/evidence/evidence';
import type { LiveJournal } from '@/lib/core/fleet/live-journal';
import type { Sign } from '@/lib/core/live-state/sign';
import { MINUTE, type Seconds } from '@/lib/core/time/time';
import type { Sighting } from './scene';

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
  sightings: Sighting[];
  fateOf(open: Evidence<Sign>): Fate;
}

const subjectOf = ({ sign, subject }: Sighting): string => `${sign.kind} ${subject}`;

function isAnotherChange(open: Sign, seen: Sign): boolean {
  return seen.kind === 'changed-by-hand' && (seen.since ?? 0) - (open.since ?? 0) > SAME_CHANGE;
}

/** The cluster may date it from before the last one of its subject ended. */
function begin(journal: LiveJournal, { cluster, now }: RuleResults, sighting: Sighting): Evidence<Sign> {
  const [subject, { sign }] = [subjectOf(sighting), sighting];
  const last = journal.signs.about(cluster, subject).at(-1);
  const since = Math.min(sign.since ?? now, now);
  const goesOn = last?.fact.unchecked && last.fact.since === sign.since && sign.since !== null;
  const from = goesOn ? last.from : Math.max(since, last?.to ?? since);
  return { cluster: cluster.id, subject, from, to: null, readAt: now, fact: sign };
}

/** Begins, updates and ends a cluster's signs. Returns whether any changed, and the subjects of those not seen. */
export function reconcile(journal: LiveJournal, results: RuleResults): { changed: boolean; notSeen: string[] } {
  const { cluster, now } = results;
  const notSeen: string[] = [];
  const sighted = new Map(results.sightings.map((sighting) => [subjectOf(sighting), sighting]));
  let changed = false;
  const put = (evidence: Evidence<Sign>): void => {
    changed = journal.signs.put({ ...evidence, readAt: now }) || changed;
  };
  for (const open of journal.signsAt(cluster, null)) {
    const sighting = sighted.get(open.subject);
    if (sighting && isAnotherChange(open.fact, sighting.sign)) {
      put({ ...open, to: Math.max(open.from, Math.min(sighting.sign.since ?? now, now)) });
      sighted.set(open.subject, { ...sighting, tentative: false });
    } else if (sighting) {
      if (!sighting.tentative) put({ ...open, fact: { ...sighting.sign, since: open.fact.since } });
      sighted.delete(open.subject);
    } else {
      const fate = results.fateOf(open);
      if (fate === 'not-seen') notSeen.push(open.subject);
      if (fate === 'explained') journal.signs.remove(open);
      if (fate === 'absent') put({ ...open, to: now });
      if (fate === 'unchecked') put({ ...open, to: now, fact: { ...open.fact, unchecked: true } });
      changed ||= fate === 'explained';
    }
  }
  for (const sighting of sighted.values()) if (!sighting.tentative) put(begin(journal, results, sighting));
  return { changed, notSeen };
}
