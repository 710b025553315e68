import type { StoryEntry, StorySection } from '@/lib/core/display/story';
import type { RichText } from '@/lib/core/document/rich-text';
import type { FleetStore } from '@/lib/core/feature/fleet-store';
import { type Unrecorded, unrecordedIn } from '@/lib/core/fleet/unrecorded';
import { clusterPath } from '@/lib/core/pages/links';
import { counted } from '@/lib/core/text/words';
import type { Period } from './period';

const MOST_SHOWN = 40;

/** What no deploy recorded, where it began or ended in the period. Newest first. */
export function unrecordedChanges(store: FleetStore, period: Period): Unrecorded[] {
  return unrecordedIn(store.moment(period.at), period.clusters, period)
    .filter(({ from, to }) => from >= period.from || to !== null)
    .reverse();
}

function endingOf({ from, to, unchecked }: Unrecorded): RichText {
  if (to === null) return [{ strong: 'Still so.' }];
  return to === from ? [] : [unchecked ? 'Not checked after ' : 'Gone by ', { time: to }, '.'];
}

function entryOf(one: Unrecorded): StoryEntry {
  const { cluster, from, firstSeen, message, jobUrl } = one;
  const job: RichText = jobUrl ? [' ', { href: jobUrl, label: 'Its job' }] : [];
  return {
    name: { href: clusterPath(cluster), label: cluster },
    text: [firstSeen ? 'First seen ' : '', { time: from }, `: ${message} `, ...endingOf(one), ...job],
  };
}

export function unrecordedSection(all: Unrecorded[]): StorySection | null {
  if (all.length === 0) return null;
  const more = all.length - MOST_SHOWN;
  return {
    title: 'What no deploy recorded',
    place: 'detail',
    ...(more > 0 && { opening: [`The newest ${MOST_SHOWN}, without ${counted(more, 'earlier one')}.`] }),
    entries: all.slice(0, MOST_SHOWN).map(entryOf),
  };
}
