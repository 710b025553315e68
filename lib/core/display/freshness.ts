import { FRESH_FOR, type Freshness, isDated, isLost } from '@/lib/core/catalogue/cluster';
import { groupBy } from '@/lib/core/collections/lists';
import type { Head } from '@/lib/core/document/document';
import type { Problem } from '@/lib/core/fleet/acknowledged';
import type { Fleet } from '@/lib/core/fleet/fleet';
import type { FleetMoment } from '@/lib/core/fleet/fleet-moment';
import { clusterPath } from '@/lib/core/pages/links';
import { counted } from '@/lib/core/text/words';
import { formatShortUtc, type Seconds } from '@/lib/core/time/time';

type Moment = Pick<Fleet, 'asOf' | 'past'>;

export interface FreshnessDisplay {
  /** `live`, `imported`, `unreachable`, … */
  word: string;
  /** `as of 08-19 00:31 UTC`, when its cells are older than the page; and what CI can't tell. */
  note: string | null;
  tone: 'current' | 'dated' | 'lost' | 'unread';
}

function wordOf({ access, importedAt, observedAt, fromCi }: Freshness, { past }: Moment): string {
  if (fromCi === 'all' && !isLost(access)) return 'from CI';
  if (past && !isLost(access)) return observedAt === null ? 'never read' : 'on record';
  return access === 'dump' && importedAt !== null ? 'imported' : access.replace('-', ' ');
}

export function freshnessDisplayOf(freshness: Freshness, moment: Moment): FreshnessDisplay {
  const dated = isDated(freshness, moment);
  const lost = isLost(freshness.access);
  const { observedAt, fromCi } = freshness;
  const asOf = dated && observedAt !== null ? `as of ${formatShortUtc(observedAt, moment.asOf)}` : null;
  const notes = fromCi === 'since' ? [asOf, 'then from CI'] : [lost && fromCi && 'from CI', asOf];
  return {
    word: wordOf(freshness, moment),
    note: [...notes, fromCi && "deploys by hand can't be seen"].filter(Boolean).join('; ') || null,
    tone: lost ? 'lost' : freshness.observedAt === null ? 'unread' : dated ? 'dated' : 'current',
  };
}

/** When a problem's own witness last spoke, if that was before the moment. An old dump doesn't date what CI tells. */
export function lastSeenOf(problem: Problem, cluster: Freshness, moment: FleetMoment): Seconds | null {
  const { observedAt } = cluster;
  if (observedAt === null || !isDated(cluster, moment)) return null;
  const isFromCi =
    'run' in problem ? problem.run.ci && problem.run.lastActivityAt > observedAt : problem.witness === 'ci';
  const { readAt } = moment.ci;
  if (!isFromCi || readAt === null) return observedAt;
  return moment.asOf - readAt > FRESH_FOR ? readAt : null;
}

const GROUP_WORDS = new Map([
  ['dump', 'from dumps'],
  ['demo', 'simulated'],
  ['no access', 'without access'],
]);

/** `6 clusters live · 2 without access` */
export function freshnessSummary(fleet: Fleet): string {
  return [...groupBy(fleet.clusters, (cluster) => wordOf(cluster, fleet))]
    .map(([word, { length }], n) => `${n ? length : counted(length, 'cluster')} ${GROUP_WORDS.get(word) ?? word}`)
    .join(' · ');
}

/** What a grid says of a cluster above its column. */
export function clusterHead(
  { id, environment }: { id: string; environment: string },
  { word, note, tone }: FreshnessDisplay,
  isBaseline: boolean,
): Head {
  const words = [word, note, isBaseline && 'baseline'].filter(Boolean).join(' · ');
  return { group: environment, href: clusterPath(id), note: words, warns: tone === 'lost' || tone === 'dated' };
}
