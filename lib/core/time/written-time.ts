import { casual } from 'chrono-node/en';
import { DAY, HOUR, isoTime, MINUTE, parseDuration, parseTime, type Seconds, WEEK } from './time';

export interface WrittenTime {
  at: Seconds;
  /** A `day` has no clock time, and begins at `at`. A `clock` time named no zone, and was given one. */
  kind: 'instant' | 'clock' | 'day';
}

/** Why it was refused, to follow the text itself: `noonish` is no time. */
export interface Unreadable {
  problem: string;
}

const NO_TIME = { problem: 'is no time. Write it like 2026-08-21T23:00:00Z' };
const [LONGEST_LINE, LONGEST_TIME] = [2000, 100];
/** A date with no year may lie this far ahead, as the end of this month does. Further off, it is last year's. */
const NEAR_FUTURE = 31 * DAY;
const LAST_SECOND = 253_402_300_799;
const AMBIGUOUS_ZONES: Record<string, string> = {
  AST: 'Atlantic or Arabian',
  BST: 'British or Bangladeshi',
  CST: 'US Central or Chinese',
  GST: 'Gulf or South Georgian',
  IST: 'Indian, Irish or Israeli',
};
const SPOKEN_ZONES: Record<string, string> = {
  p: 'America/Los_Angeles',
  m: 'America/Denver',
  c: 'America/Chicago',
  e: 'America/New_York',
};
/** A zone whose offset goes by the date: `Pacific`, `ET` or `Europe/Berlin`. */
const NAMED_ZONE = / \(?(?:(?:US[/ ])?(pacific|mountain|central|eastern|[pmce]t)(?: time)?|([a-z]+(?:\/[a-z_-]+)+))$/i;

/** What logs and programs write, in forms that the readers below know. */
const REWRITES: [RegExp, string][] = [
  [/\s+/g, ' '],
  [/[−–]/g, '-'],
  [/^[ "'`[(<]+|[ "'`\])>.,;]+$/g, ''],
  // A line of a log begins with its time, and one of our own times may be followed by its age.
  [/^(\d{4}-\d\d-\d\d[T ]\d\d:\d\d:[\d.]+(?:Z| UTC))\]? (?![+-] ?\d|.*\d{4}-\d\d-\d\d).*/, '$1'],
  // JavaScript names the zone after its offset, and so does Go. In a URL, the offset's + has become a space.
  [/(GMT[+-]\d{4}) \(.*$/, '$1'],
  [/(:\d\d(?:\.\d+)?) ([+-]?\d{4}) (?:[A-Z]{3,5}|[+-]\d\d)(?: m=.*)?$/, '$1 $2'],
  // PostgreSQL gives an offset's hours alone. `10:00-11` is left as it is, since it may be a range.
  [/(:\d\d:\d\d(?:\.\d+)?|-\d\d[T ]\d\d:\d\d|:\d\d(?= |\+)) ?([+-]\d\d)$/, '$1 $0200'],
  [/^(\d{4})(\d\d)(\d\d)[T-](\d\d)(\d\d)(\d\d)(Z?)$/i, '$1-$2-$3T$4:$5:$6$7'],
  [/^(20\d\d)(\d\d)(\d\d)$/, '$1-$2-$3'],
  [/(:\d\d(?:\.\d+)?) ?Z$/i, '$1 UTC'],
  // Python's logging, a web server's, `date` and `git log`.
  [/(:\d\d),\d{3}\b/, '$1'],
  [/^(\d\d)\/([a-z]{3})\/(\d{4}):/i, '$1 $2 $3 '],
  [/^(\w{3} \w{3} \d\d?) (\d\d:\d\d:\d\d(?: [AP]M)?(?: [A-Z]+)?) (\d{4})/, '$1 $3 $2'],
];

function ambiguityIn(text: string): string | null {
  const zone = Object.keys(AMBIGUOUS_ZONES).find((name) => new RegExp(`(?<![a-z])${name}\\b`, 'i').test(text));
  if (zone) return `is ambiguous: ${zone} may be ${AMBIGUOUS_ZONES[zone]} time. Write its offset, like +05:30`;
  const [, first = '', second = ''] = /(?<![\d:./-])(\d\d?)(?:[/.]|-(?=\d\d?-))(\d\d?)(?![\d:])/.exec(text) ?? [];
  if (!first || Number(first) > 12 || Number(second) > 12 || Number(first) === Number(second)) return null;
  return `is ambiguous: ${first} may be the day or the month. Name the month, or write it like 2026-08-21`;
}

function fromEpoch(text: string): Seconds | null {
  // Seconds, or their thousandths, millionths or billionths.
  return /^\d{10}(\d{3}){0,3}(\.\d+)?$/.test(text) ? Number(text.slice(0, 10)) : null;
}

/** `now-90m` as Grafana writes it, and `2d3h ago` as we do. */
function fromNow(text: string, now: Seconds): Seconds | null {
  const [, sign, length = ''] = /^(?:now ?)?([+-]) ?(.+)$/i.exec(text) ?? /^()(.+) ago$/i.exec(text) ?? [];
  const seconds = parseDuration(length.replace(/(\d+)w/, (_, weeks: string) => `${7 * Number(weeks)}d`));
  return seconds === null ? null : now + (sign === '+' ? seconds : -seconds);
}

/** The same date and time in the last year that has it by `limit`. */
function inLatestYear(time: Seconds, limit: Seconds): Seconds {
  for (let year = Number(isoTime(limit).slice(0, 4)); ; year--) {
    const moved = parseTime(`${year}${isoTime(time).slice(4)}`);
    if (moved !== null && moved <= limit) return moved;
  }
}

function fromWords(words: string, now: Seconds | null): WrittenTime | null {
  // Our own short form, 08-21 21:30 UTC.
  const text = words.replace(/^(\d\d)-(\d\d)(?= |$)/, '$1/$2');
  const parse = (time: Seconds, timezone: number): ReturnType<typeof casual.parse>[number] | undefined =>
    casual.parse(text, { instant: new Date(time * 1000), timezone })[0];
  // "Yesterday" is that of the zone that the text names.
  const offset = parse(now ?? 0, 0)?.start.get('timezoneOffset') ?? 0;
  const found = parse(now ?? 0, offset);
  if (!found || found.end || found.text.length < text.replace(/^(at|on) /i, '').length) return null;
  const { start } = found;
  if (
    now === null &&
    parse(400 * DAY, offset)
      ?.date()
      .getTime() !== found.date().getTime()
  )
    return null;

  const [timed, dated] = [start.isCertain('hour'), start.isCertain('day')];
  const weekday = !dated && start.isCertain('weekday');
  const midnight = Date.UTC(start.get('year') ?? NaN, (start.get('month') ?? NaN) - 1, start.get('day') ?? NaN) / 1000;
  if (!timed && (/morning|noon|evening|night/i.test(text) || !(dated || weekday))) return null;
  let at = timed ? Math.floor(found.date().getTime() / 1000) : midnight - offset * 60;
  if (now !== null && dated && !start.isCertain('year')) at = inLatestYear(at, now + NEAR_FUTURE);
  // A bare clock time or weekday is the last one that there was.
  if (now !== null && !dated && (!weekday || at > now)) {
    const period = weekday ? WEEK : DAY;
    at -= Math.ceil((at - now) / period) * period;
  }
  return { at, kind: start.isCertain('timezoneOffset') && (timed || offset) ? 'instant' : timed ? 'clock' : 'day' };
}

function readAsUtc(text: string, now: Seconds | null): WrittenTime | Unreadable {
  if (text.length > LONGEST_TIME) return NO_TIME;
  const iso = parseTime(text);
  if (iso !== null) {
    const zoned = /:\d\d(\.\d+)? ?(Z|UTC|[+ -]\d\d:?\d\d)$/i.test(text);
    return { at: iso, kind: zoned ? 'instant' : text.includes(':') ? 'clock' : 'day' };
  }
  const exact = fromEpoch(text) ?? (now === null ? null : fromNow(text, now));
  const problem = exact === null && ambiguityIn(text);
  if (problem) return { problem };
  const time = exact === null ? fromWords(text, now) : ({ at: exact, kind: 'instant' } as const);
  return time && time.at >= 0 && time.at <= LAST_SECOND ? time : NO_TIME;
}

/** How far a zone's clocks are ahead of UTC at a time; null for a zone that doesn't exist. */
function offsetsOf(timeZone: string): ((time: Seconds) => number) | null {
  try {
    const format = new Intl.DateTimeFormat('en-US', { timeZone, timeZoneName: 'longOffset' });
    return (time) => {
      const [, sign, hours = 0, minutes = 0] = /GMT([+-])(\d\d):(\d\d)/.exec(format.format(time * 1000)) ?? [];
      return (sign === '-' ? -1 : 1) * (Number(hours) * HOUR + Number(minutes) * MINUTE);
    };
  } catch {
    return null;
  }
}

/**
 * Reads a time as people write and paste it, and never guesses. Without `now`, it must not depend on today.
 * One that names no zone is read by the clocks and the calendar of `ownZone`, or else of UTC.
 */
export function readWrittenTime(written: string, now: Seconds | null, ownZone?: string): WrittenTime | Unreadable {
  if (written.length > LONGEST_LINE) return NO_TIME;
  const whole = REWRITES.reduce((rewritten, [from, to]) => rewritten.replace(from, to), written);
  const [, spoken, listed] = NAMED_ZONE.exec(whole) ?? [];
  const named = spoken ? SPOKEN_ZONES[spoken.charAt(0).toLowerCase()] : listed;
  const [text, zone] = [whole.replace(NAMED_ZONE, ''), named ?? ownZone];
  const asUtc = readAsUtc(text, now);
  if (!zone || 'problem' in asUtc) return asUtc;
  if (asUtc.kind === 'instant') return named ? NO_TIME : asUtc;

  const offsetAt = offsetsOf(zone);
  if (!offsetAt) return { problem: `is in no zone that we know. Write its offset, like -07:00` };
  const shown = readAsUtc(text, now === null ? null : now + offsetAt(now));
  if ('problem' in shown || (shown.kind === 'day' && !named)) return shown;
  const offsets = new Set([offsetAt(shown.at - DAY), offsetAt(shown.at + DAY)]);
  const [offset, another] = [...offsets].filter((one) => offsetAt(shown.at - one) === one);
  if (offset !== undefined && another === undefined)
    return { at: shown.at - offset, kind: named ? 'instant' : 'clock' };
  const came = offset === undefined ? 'never came' : 'came twice';
  return { problem: `${came} in ${zone}, whose clocks changed then. Write its offset, like -07:00` };
}

/** As it stands in a URL. A day stays a day, so that a range that ends on it can hold all of it. */
export function timeInUrl({ at, kind }: WrittenTime): string {
  return kind === 'day' ? isoTime(at).slice(0, 10) : isoTime(at);
}
