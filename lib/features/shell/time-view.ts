import type { FleetStore } from '@/lib/core/feature/feature';
import { formatUtc, type Seconds } from '@/lib/core/time/time';
import { readWrittenTime, timeInUrl } from '@/lib/core/time/written-time';

/** What a time field makes of what was typed. The server reads it, since "now" is the server's. */
export interface TimeView {
  /** For the URL; null when it was refused. */
  value: string | null;
  remark: string | null;
  /** It named no zone and was taken as UTC. This is what it means in the reader's zone, where that is something else. */
  own: { value: string; label: string } | null;
}

function inOwnZone(text: string, now: Seconds, timeZone: string): TimeView['own'] {
  const time = readWrittenTime(text, now, timeZone);
  if ('problem' in time || time.kind === 'instant') return null;
  const value = timeInUrl(time);
  const clock = { timeZone, hour: '2-digit', minute: '2-digit', hourCycle: 'h23', timeZoneName: 'short' } as const;
  return { value, label: time.kind === 'day' ? value : new Date(time.at * 1000).toLocaleTimeString('en-US', clock) };
}

export function timeView(store: Pick<FleetStore, 'now'>, params: URLSearchParams): TimeView {
  const [text, now] = [params.get('text') ?? '', store.now()];
  const time = readWrittenTime(text, now);
  if ('problem' in time) return { value: null, remark: `“${text.slice(0, 80)}” ${time.problem}.`, own: null };
  const [value, meant] = [timeInUrl(time), inOwnZone(text, now, params.get('zone') || 'UTC')];
  const own = meant?.value === value ? null : meant;
  const remarks = [
    (time.kind === 'clock' || own) && 'Taken as UTC.',
    time.at > now && `That is in the future: it is ${formatUtc(now)}.`,
  ];
  return { value, remark: remarks.filter(Boolean).join(' ') || null, own };
}
