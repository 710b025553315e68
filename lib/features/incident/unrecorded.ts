import { fieldOf, type StoryField } from '@/lib/core/display/story-table';
import type { Unrecorded } from '@/lib/core/fleet/unrecorded';
import { clusterPath } from '@/lib/core/pages/links';
import { listed } from '@/lib/core/text/words';
import type { IncidentWindow } from './window';

export const UNRECORDED_COLUMNS = ['When', 'Cluster', 'What', 'Until'];

export function unrecordedRow(one: Unrecorded, window: IncidentWindow): StoryField[] {
  const { cluster, kind, message, from, to, firstSeen, unchecked, jobUrl } = one;
  const what = fieldOf(jobUrl ? [message, ' ', { href: jobUrl, label: 'Its job' }] : message);
  return [
    fieldOf([{ time: from, whole: true }], firstSeen && 'first seen', from < window.from && 'before the window'),
    fieldOf([{ href: clusterPath(cluster), label: cluster }]),
    { ...what, mark: kind === 'unhealthy' ? 'failed' : 'differs' },
    to === null
      ? fieldOf([{ strong: 'Still so' }])
      : fieldOf(to > from && [{ time: to, whole: true }], unchecked && 'when we could no longer look'),
  ];
}

/** The clusters where a change by hand wasn't looked for at one end of the window, as a sentence. */
export function notWatchedNote(unwatched: string[], all: string[]): string | null {
  if (unwatched.length === 0) return null;
  const where = unwatched.length === all.length ? '' : ` on ${listed(unwatched, 6)}`;
  return `Changes by hand may be missing${where}: the workloads weren't being watched throughout.`;
}
