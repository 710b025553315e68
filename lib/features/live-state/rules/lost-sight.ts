import type { LiveJournal } from '@/lib/core/fleet/live-journal';
import { listed } from '@/lib/core/text/words';
import { DAY, formatShortUtc, MINUTE, type Seconds } from '@/lib/core/time/time';
import type { Listing } from '@/lib/core/workloads/snapshot';
import { gapSentences } from './lists';
import type { WatchedCluster } from './watched-cluster';

/** A list that has been refused for this long is taken to be meant so. The note under the matrix still names it. */
const WARN_FOR = 7 * DAY;
/** A watch that breaks is usually back within this time. */
const HICCUP = MINUTE;
/** Each refusal is a line in the cluster's own audit log, so the wait before asking again grows up to this. */
const LONGEST_WAIT = 2 * MINUTE;
const SHORTEST_WAIT = 5;

/** The lists of one cluster that we could read, and now can't. */
export interface LostSight {
  cluster: string;
  listings: Listing[];
  since: Seconds;
}

export function lostSight(journal: LiveJournal, { cluster, listings, now }: WatchedCluster): LostSight | null {
  const lost = listings.flatMap((listing) => {
    const since = listing.gap && journal.lastTime(cluster.spec, now, ({ read }) => !!read?.includes(listing.resource));
    return since && now - since < WARN_FOR ? { listing, since } : [];
  });
  if (lost.length === 0) return null;
  const since = Math.min(...lost.map((each) => each.since));
  return { cluster: cluster.id, listings: lost.map(({ listing }) => listing), since };
}

export function waitBeforeAsking({ since }: LostSight, now: Seconds): number {
  return Math.min(Math.max((now - since) / 2, SHORTEST_WAIT), LONGEST_WAIT);
}

/** The whole fleet gets one warning, since one change of a role can blind us everywhere. */
export function lostSightWarning(all: readonly LostSight[], now: Seconds): string | null {
  const losses = all.filter(
    ({ since, listings }) => now - since >= HICCUP || listings.some(({ gap }) => gap?.why !== 'failed'),
  );
  if (losses.length === 0) return null;
  const where = listed(
    losses.map(({ cluster }) => cluster),
    3,
  );
  const since = formatShortUtc(Math.min(...losses.map((each) => each.since)), now);
  const why = gapSentences(losses.flatMap(({ listings }) => listings)).join(' ');
  return `Since ${since} we no longer see all that runs on ${where}. ${why} What was found there stays until it is seen to end.`;
}
