import { afterEach, beforeEach, expect, it, vi } from 'vitest';
import { Renewing } from './renewing';

beforeEach(() => void vi.useFakeTimers());
afterEach(() => vi.useRealTimers());

function source(lifeMs) {
  const state = { fetches: 0, broken: false };
  const renewing = new Renewing(async () => {
    state.fetches++;
    if (state.broken) throw new Error('down');
    return { n: state.fetches, expiresAt: Date.now() + lifeMs };
  });
  const after = (ms) => (vi.advanceTimersByTime(ms), renewing.get());
  return { state, renewing, after };
}

it('fetches once for all who ask, and again a minute before the end', async () => {
  const { after } = source(600_000);
  expect(await Promise.all([after(0), after(0)])).toMatchObject([{ n: 1 }, { n: 1 }]);
  expect((await after(539_000)).n).toBe(1);
  expect((await after(1000)).n).toBe(2);
});

it('uses a short-lived value for half its life', async () => {
  const { after } = source(2000);
  expect([await after(0), await after(900), await after(100)].map(({ n }) => n)).toEqual([1, 1, 2]);
});

it('keeps a value that is still good when renewal fails, but never an expired one', async () => {
  const { state, after } = source(600_000);
  await after(0);
  state.broken = true;
  expect((await after(550_000)).n).toBe(1);
  await expect(after(50_000)).rejects.toThrow('down');
  await expect(after(1000)).rejects.toThrow('down');
  expect(state.fetches).toBe(3);
  state.broken = false;
  expect((await after(1000)).n).toBe(4);
});

it('fetches once when many report the same refused value', async () => {
  const { renewing, after } = source(Infinity);
  const refused = await after(0);
  renewing.drop(refused);
  await after(0);
  renewing.drop(refused);
  expect((await after(0)).n).toBe(2);
});
