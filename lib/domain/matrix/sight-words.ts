import { isLost, isReadable, type Sight } from '@/lib/domain/cluster';
import type { Fleet } from '@/lib/domain/fleet';
import { isDated } from '@/lib/domain/fleet-moment';
import { groupBy } from '@/lib/domain/sorted';
import { formatShortUtc } from '@/lib/domain/time';
import { counted } from '@/lib/domain/words';

type Moment = Pick<Fleet, 'asOf' | 'past'>;

export interface SightLook {
  /** `live`, `imported`, `unreachable`, … */
  word: string;
  /** `as of 08-19 00:31 UTC`, when its cells are older than the page. */
  since: string | null;
  tone: 'current' | 'dated' | 'lost' | 'unread';
}

function wordOf({ access, importedAt, observedAt }: Sight, { past }: Moment): string {
  if (past) return observedAt === null ? 'never read' : 'on record';
  return access === 'dump' && importedAt !== null ? 'imported' : access.replace('-', ' ');
}

export function sightLookOf(sight: Sight, moment: Moment): SightLook {
  const dated = isDated(sight, moment);
  const lost = !moment.past && isLost(sight.access);
  return {
    word: wordOf(sight, moment),
    since: dated && sight.observedAt !== null ? `as of ${formatShortUtc(sight.observedAt, moment.asOf)}` : null,
    tone: lost ? 'lost' : sight.observedAt === null ? 'unread' : dated ? 'dated' : 'current',
  };
}

/** We know what it held at this moment, or have a dump that stands for that. */
export function isSeen(sight: Sight, moment: Moment): boolean {
  return sight.observedAt !== null && (moment.past || isReadable(sight.access));
}

const GROUP_WORDS = new Map([
  ['dump', 'from dumps'],
  ['demo', 'simulated'],
  ['no access', 'without access'],
]);

/** `6 clusters live · 2 without access` */
export function sightSummary(fleet: Fleet): string {
  return [...groupBy(fleet.clusters, (cluster) => wordOf(cluster, fleet))]
    .map(([word, { length }], n) => `${n ? length : counted(length, 'cluster')} ${GROUP_WORDS.get(word) ?? word}`)
    .join(' · ');
}
