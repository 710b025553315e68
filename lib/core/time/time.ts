import { remember } from '@/lib/core/collections/remember';

/** Seconds since the Unix epoch: the audit log records nothing finer. */
export type Seconds = number;

export const MINUTE = 60;
export const HOUR = 3600;
export const DAY = 86_400;
export const WEEK = 7 * DAY;

const ISO_TIME = /^(\d{4}-\d\d-\d\d)(?:[T ](\d\d:\d\d)(:\d\d)?(?:\.\d+)?\s?(Z|UTC|[+ -]\d\d:?\d\d)?)?$/i;

/** Reads ISO 8601. A time with no zone is UTC, and an offset's `+` may have become a space in a URL. */
export function parseTime(text: string): Seconds | null {
  const match = ISO_TIME.exec(text.trim());
  if (!match) return null;
  const [, day = '', clock = '00:00', seconds = ':00', zone = 'Z'] = match;
  const midnight = Date.parse(day);
  // Date.parse turns February 30 into March 2.
  if (Number.isNaN(midnight) || new Date(midnight).getUTCDate() !== Number(day.slice(8))) return null;
  const offset = /^[zu]/i.test(zone) ? 'Z' : `${zone[0] === '-' ? '-' : '+'}${zone.slice(1, 3)}:${zone.slice(-2)}`;
  const millis = Date.parse(`${day}T${clock}${seconds}${offset}`);
  // A quotient is a float to V8, and one event with a float for its time makes it rebuild every other.
  return Number.isNaN(millis) ? null : Math.floor(millis / 1000);
}

const dayNames = new Map<number, number[]>();
const ZERO = '0'.charCodeAt(0);

function midnightOf(day: number): number[] {
  if (dayNames.size > 10_000) dayNames.clear();
  return Array.from(`${new Date(day * DAY * 1000).toISOString().slice(0, 11)}00:00:00Z`, (sign) => sign.charCodeAt(0));
}

function setTwoDigits(codes: number[], place: number, value: number): void {
  codes[place] = ZERO + Math.floor(value / 10);
  codes[place + 1] = ZERO + (value % 10);
}

/** `2026-08-21T23:00:00Z`. A large fleet needs 80,000 per answer: each day is formatted once, and nothing is joined. */
export function isoTime(time: Seconds): string {
  const day = Math.floor(time / DAY);
  const codes = remember(dayNames, day, midnightOf);
  const rest = Math.floor(time) - day * DAY;
  setTwoDigits(codes, 11, Math.floor(rest / HOUR));
  setTwoDigits(codes, 14, Math.floor(rest / MINUTE) % 60);
  setTwoDigits(codes, 17, rest % 60);
  return String.fromCharCode(...codes);
}

/** `2026-08-21 23:00:00 UTC` */
export function formatUtc(time: Seconds): string {
  return isoTime(time).replace('T', ' ').replace('Z', ' UTC');
}

/** `21:36 UTC` on the day of `now`, `08-19 00:31 UTC` in its year, else with the year. */
export function formatShortUtc(time: Seconds, now: Seconds): string {
  const [iso, today] = [isoTime(time), isoTime(now)];
  const from = iso.slice(0, 10) === today.slice(0, 10) ? 11 : iso.slice(0, 4) === today.slice(0, 4) ? 5 : 0;
  return `${iso.slice(from, 16).replace('T', ' ')} UTC`;
}

/** `45s`, `3m17s`, `1h5m`, `2d3h` */
export function formatDuration(length: number): string {
  const seconds = Math.max(0, Math.round(length));
  const pair = (big: number, bigUnit: string, small: number, smallUnit: string): string => {
    const rest = Math.floor((seconds % big) / small);
    return `${Math.floor(seconds / big)}${bigUnit}${rest ? `${rest}${smallUnit}` : ''}`;
  };
  if (seconds < MINUTE) return `${seconds}s`;
  if (seconds < HOUR) return pair(MINUTE, 'm', 1, 's');
  return seconds < DAY ? pair(HOUR, 'h', MINUTE, 'm') : pair(DAY, 'd', HOUR, 'h');
}

/** The largest unit alone: `<1m`, `8m`, `6h`, `9d`. */
export function formatAge(time: Seconds, now: Seconds): string {
  const age = now - time;
  if (age < MINUTE) return '<1m';
  if (age < HOUR) return `${Math.floor(age / MINUTE)}m`;
  return age < DAY ? `${Math.floor(age / HOUR)}h` : `${Math.floor(age / DAY)}d`;
}

const UNITS: Record<string, number> = { s: 1, m: MINUTE, h: HOUR, d: DAY };

/** Reads `90s`, `45m`, `1h30m`, `2d`. */
export function parseDuration(text: string): number | null {
  if (!/^(\d+\s*[smhd]\s*)+$/.test(text.trim())) return null;
  return [...text.matchAll(/(\d+)\s*([smhd])/g)].reduce(
    (sum, [, count, unit = 's']) => sum + Number(count) * (UNITS[unit] ?? 1),
    0,
  );
}
