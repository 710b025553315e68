import { expect, test } from 'vitest';
import { Courier, MOST_REFUSALS, pauseAfter } from './courier';
import type { Alert } from './rules/alert';

test('pauses double up to five minutes, and honour Retry-After up to an hour', () => {
  expect([1, 2, 3, 9, 10, 5000].map((tries) => pauseAfter(tries, { reason: '' }))).toEqual([1, 2, 4, 256, 300, 300]);
  expect([30, 1e9].map((retryAfterSeconds) => pauseAfter(1, { reason: '', retryAfterSeconds }))).toEqual([30, 3600]);
});

test('a message that the receiver refuses is given up, and one that it misses never is', async () => {
  const queue = [{ id: 'refused' }, { id: 'missed' }] as Alert[];
  const tries = { refused: 0, missed: 0 };
  const outcomes = [];
  new Courier({
    next: () => queue[0],
    send: async ({ id }) => (++tries[id] > 100 ? null : { reason: id, refused: id === 'refused' }),
    done: (_, setback) => outcomes.push([queue.shift().id, setback ? 'given up' : 'delivered']),
    setBack: () => {},
    sleep: async () => {},
  }).wake();
  await expect
    .poll(() => outcomes)
    .toEqual([
      ['refused', 'given up'],
      ['missed', 'delivered'],
    ]);
  expect(tries).toEqual({ refused: MOST_REFUSALS, missed: 101 });
});
