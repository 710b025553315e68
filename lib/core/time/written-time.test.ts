import { afterEach, describe, expect, test, vi } from 'vitest';
import { readWrittenTime, timeInUrl } from './written-time';

/** A Friday. */
const NOW = Date.parse('2026-08-21T23:00:00Z') / 1000;
const read = (text, now = NOW, zone = undefined) => {
  const time = readWrittenTime(text, now, zone);
  return time.problem ?? `${timeInUrl(time)} ${time.kind}`;
};

afterEach(() => vi.unstubAllEnvs());

describe.each(['UTC', 'America/Los_Angeles', 'Asia/Tokyo'])('on a server in %s', (zone) => {
  const expectAll = (texts, expected) => {
    vi.stubEnv('TZ', zone);
    expect(texts.map((text) => [text, read(text)])).toEqual(texts.map((text) => [text, expected]));
  };

  test('one instant, however it is written', () => {
    expectAll(
      [
        'Aug 21, 2026 at 2:30 PM PDT',
        'Aug 21, 2026, 2:30\u202fPM PDT',
        'August 21st 2026 5:30pm ET',
        '2026-08-21 14:30 PDT',
        '2026-08-21T23:30:00+02:00',
        '2026-08-21 23:30 CEST',
        '2026-08-21T21:30:00.1234567Z',
        '"2026-08-21T21:30:00Z",',
        '1787347800',
        '1787347800000',
        '1787347800.123456',
        'now-90m',
        'now - 1h30m',
        '90m ago',
        '90 minutes ago',
        '2026-08-21 21:30:00 +0000 UTC',
        '2026-08-21 21:30:00  0000 UTC',
        '2026-08-21 14:30:00.5 -0700 PDT m=+0.01',
        '08-21 21:30 UTC',
        '21:30 UTC',
        '2:30 PM PT',
        '06:30 JST',
        '21:30Z',
        '21:30:00z',
        'Aug 21 21:30Z',
        '14:30 Pacific',
        '2:30pm pacific time',
        'Aug 21 5:30 PM (Eastern)',
        '2026-08-21 15:30 US/Mountain',
        '2026-08-21 14:30 America/Los_Angeles',
        '23:30 Europe/Berlin',
        '2026-08-21 14:30:00-07',
        '2026-08-21 23:30:00.123+02',
        '2026-08-21T14:30-07',
        '14:30 -07',
        '23:30+02',
        '23:30 UTC+2',
        '2026-08-21 18:30:00 -0300 -03',
        '2026-08-21 21:30:00 UTC · 1h ago',
        `2026-08-21T21:30:00.1234567Z ##[error]${'Process completed with exit code 1. '.repeat(5)}`,
        '20260821T213000Z',
        'Fri, 21 Aug 2026 21:30:00 GMT',
        'Fri Aug 21 2026 14:30:00 GMT-0700 (Pacific Daylight Time)',
        'Fri Aug 21 21:30:00 UTC 2026',
        'Fri Aug 21 14:30:00 2026 -0700',
        '[21/Aug/2026:21:30:00 +0000]',
      ],
      '2026-08-21T21:30:00Z instant',
    );
  });

  test('a time with no zone is UTC, and says so', () => {
    expectAll(
      [
        '2026-08-21 21:30',
        '2026-08-21 21:30:00,123',
        '2026/08/21 21:30',
        '8/21/2026, 9:30:00 PM',
        '21.08.2026 21:30',
        'Aug 21 21:30',
        'today at 9:30pm',
        '21:30',
      ],
      '2026-08-21T21:30:00Z clock',
    );
  });

  test('a day stays a day', () => {
    expectAll(['2026-08-20', 'yesterday', 'Aug 20', 'Thursday', '20260820', '08-20'], '2026-08-20 day');
  });

  test('what is no time, or only part of one, is refused', () => {
    expectAll(
      [
        '',
        'soon',
        '1024',
        'August',
        'this morning',
        '2026-02-30',
        '2026-08-21 25:00',
        '2026-08-21 14:30 XYZ',
        '2026-08-21 14:30 GMT 2',
        '10:00-11',
        '10:00-11:00',
        '14:30 UTC Pacific',
        '2026-08-20T10:00:00Z to 2026-08-21T10:00:00Z',
        'Aug 20 to Aug 21',
        'now-99999999999d',
      ],
      'is no time. Write it like 2026-08-21T23:00:00Z',
    );
  });
});

test.each([
  ['23:30', '2026-08-20T23:30:00Z clock'],
  ['Sunday 10:00', '2026-08-16T10:00:00Z clock'],
  ['yesterday 8am JST', '2026-08-20T23:00:00Z instant'],
  ['Feb 10 14:30', '2026-02-10T14:30:00Z clock'],
  ['Feb 10 14:30 Pacific', '2026-02-10T22:30:00Z instant'],
  ['02-10 14:30 UTC', '2026-02-10T14:30:00Z instant'],
  ['Dec 24', '2025-12-24 day'],
  ['Aug 31', '2026-08-31 day'],
  ['tomorrow', '2026-08-22 day'],
  ['now-1w', '2026-08-14T23:00:00Z instant'],
  ['08-09 10:00 UTC', '2026-08-09T10:00:00Z instant'],
  ['2026/08/09 10:00:05.12', '2026-08-09T10:00:05Z clock'],
])('%s is %s', (text, time) => expect(read(text)).toBe(time));

test.each([
  ['08/09/2026 10:00', '08 may be the day or the month'],
  ['3.4.2026', '3 may be the day or the month'],
  ['08-09-2026', '08 may be the day or the month'],
  ['2026-08-21 14:30 IST', 'IST may be Indian, Irish or Israeli time'],
  ['Aug 21 2:30pm cst', 'CST may be US Central or Chinese time'],
])('%s is refused by name', (text, why) => expect(read(text)).toContain(`is ambiguous: ${why}`));

test('with no clock, only a time that is the same on every day is read', () => {
  expect(read('Aug 21, 2026 at 2:30 PM PDT', null)).toBe('2026-08-21T21:30:00Z instant');
  for (const text of ['noon', 'yesterday', 'now-1h', 'Aug 21 10:00']) expect(read(text, null)).toMatch(/^is no time/);
});

test.each([
  ['Europe/Berlin', '2026-08-21T23:00:00Z', '23:45', '2026-08-21T21:45:00Z clock'],
  ['Europe/Berlin', '2026-08-21T23:00:00Z', '00:30', '2026-08-21T22:30:00Z clock'],
  ['Europe/Berlin', '2026-08-21T23:00:00Z', 'today', '2026-08-22 day'],
  ['Europe/Berlin', '2026-08-21T23:00:00Z', '2026-01-10 12:00', '2026-01-10T11:00:00Z clock'],
  ['America/Los_Angeles', '2026-08-22T01:00:00Z', 'yesterday 2:45pm', '2026-08-20T21:45:00Z clock'],
  ['America/Los_Angeles', '2026-08-22T01:00:00Z', 'Saturday 10:00', '2026-08-15T17:00:00Z clock'],
  ['America/Los_Angeles', '2026-08-22T01:00:00Z', '90 minutes ago', '2026-08-21T23:30:00Z instant'],
  ['America/Los_Angeles', '2026-08-22T01:00:00Z', '00:30Z', '2026-08-22T00:30:00Z instant'],
  ['Asia/Kolkata', '2026-12-31T20:00:00Z', 'Dec 31 23:00', '2026-12-31T17:30:00Z clock'],
])('in %s at %s, %s is %s', (zone, now, text, time) => expect(read(text, Date.parse(now) / 1000, zone)).toBe(time));

test.each([
  ['2026-03-08 02:30 Pacific', 'never came in America/Los_Angeles'],
  ['2025-10-26 02:30 Europe/Berlin', 'came twice in Europe/Berlin'],
  ['14:30 Europe/Atlantis', 'is in no zone that we know'],
])('%s is refused, since it %s', (text, why) => expect(read(text)).toContain(why));
