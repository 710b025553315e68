import type { TimeRange } from '@/lib/core/audit-log/cluster-memory';
import { type Drain, drainsOf, drainWords, endsDrain } from '@/lib/core/ci/drains';
import { findingWords } from '@/lib/core/live-state/finding-words';
import type { LiveFindingKind } from '@/lib/core/live-state/live-finding';
import { listed } from '@/lib/core/text/words';
import type { Seconds } from '@/lib/core/time/time';
import type { FleetMoment } from './fleet-moment';

/** What stood in a cluster, or a workflow did to it, and is in no deploy's record. */
export interface Unrecorded {
  cluster: string;
  kind: LiveFindingKind | Exclude<Drain['action'], 'drain'>;
  module: string | null;
  message: string;
  byHand: boolean;
  from: Seconds;
  /** Null: it is still so. Equal to `from` for a deed with no end to tell. */
  to: Seconds | null;
  /** It may have begun before `from`. */
  firstSeen?: boolean;
  /** It ended because we could no longer look. */
  unchecked?: boolean;
  jobUrl?: string;
}

function findingsOn(cluster: string, moment: FleetMoment, since: Seconds): Unrecorded[] {
  return moment.liveFindings(cluster, since).map(({ from, to, fact }) => ({
    ...{ cluster, from, to },
    kind: fact.kind,
    module: fact.module,
    message: `${findingWords(fact)}.`,
    byHand: fact.kind === 'changed-by-hand' || fact.kind === 'drained',
    firstSeen: fact.since === null,
    unchecked: fact.unchecked,
  }));
}

function drainsOn(cluster: string, moment: FleetMoment): Unrecorded[] {
  const all = drainsOf(cluster, moment.jobs(cluster) ?? []);
  const endOf = ({ action, at }: Drain, n: number): Seconds | null => {
    if (action !== 'drain') return at;
    const resume = all.slice(n).find(endsDrain);
    if (resume) return resume.finishedAt ?? resume.at;
    return moment.state(cluster)?.findings.some(({ kind }) => kind === 'drained') ? null : at;
  };
  return all.map((drain, n) => ({
    cluster,
    kind: drain.action === 'drain' ? 'drained' : drain.action,
    module: null,
    message: drainWords(drain),
    byHand: true,
    from: drain.at,
    to: endOf(drain, n),
    jobUrl: drain.url,
  }));
}

/** All that reached into the span, oldest first. */
export function unrecordedIn(moment: FleetMoment, clusters: readonly string[], span: TimeRange): Unrecorded[] {
  return clusters
    .flatMap((id) => [...findingsOn(id, moment, span.from), ...drainsOn(id, moment)])
    .filter(({ from, to }) => from <= span.to && (to ?? Infinity) >= span.from)
    .sort((a, b) => a.from - b.from);
}

/** To follow a heading: the clusters that were changed by hand from `since` on. */
export function byHandSentence(all: readonly Unrecorded[], since: Seconds): string {
  const clusters = [
    ...new Set(all.flatMap(({ byHand, from, cluster }) => (byHand && from >= since ? cluster : []))),
  ].sort();
  return clusters.length ? ` ${listed(clusters, 2)} ${clusters.length === 1 ? 'was' : 'were'} changed by hand.` : '';
}
