import type { FleetStore } from '@/lib/core/feature/feature';
import { formatUtc, type Seconds } from '@/lib/core/time/time';
import { readWrittenTime, timeInUrl } from '@/lib/core/time/written-time';

/** What a time field makes of what was typed. The server reads it, since "now" is the server's. */
export interface TimeView {
  /** For the URL; null when it was refused. */
  value: string | null;
  remark: string | null;
  /** It named no zone and was taken as UTC, so the reader may have meant their own. */
  zoneless: Seconds | null;
}

export function timeView(store: Pick<FleetStore, 'now'>, params: URLSearchParams): TimeView {
  const [text, now] = [params.get('text') ?? '', store.now()];
  const time = readWrittenTime(text, now);
  if ('problem' in time) return { value: null, remark: `“${text.slice(0, 80)}” ${time.problem}.`, zoneless: null };
  const zoneless = time.kind === 'clock' ? time.at : null;
  const remarks = [
    zoneless !== null && 'Taken as UTC.',
    time.at > now && `That is in the future: it is ${formatUtc(now)}.`,
  ];
  return { value: timeInUrl(time), remark: remarks.filter(Boolean).join(' ') || null, zoneless };
}
