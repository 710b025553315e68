import { expect, it } from 'vitest';
import { backoffMs } from './backoff';

it('doubles from 0.8 s, and stays short enough to recover within 35 s', () => {
  const waits = [1, 2, 3, 4, 5, 6, 7, 5000].map((failures) => backoffMs(failures, 0, 0, 0));
  expect(waits).toEqual([800, 1600, 3200, 6400, 12_800, 25_000, 25_000, 25_000]);
});

it('spreads clusters that failed together', () => {
  expect(backoffMs(9, 0, 0, 1)).toBe(18_750);
});

it('counts the time that an attempt hung', () => {
  expect(backoffMs(9, 15_000, 0, 0)).toBe(10_000);
  expect(backoffMs(1, 15_000, 0, 0)).toBe(0);
});

it('honours Retry-After for up to five minutes', () => {
  expect(backoffMs(1, 15_000, 60)).toBe(60_000);
  expect(backoffMs(1, 0, 86_400)).toBe(300_000);
});
