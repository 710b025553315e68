import { expect, it } from 'vitest';
import { step, T0 } from '@/lib/core/audit-log/story.fixture';
import { isSeen } from '@/lib/core/catalogue/cluster';
import { attentionCards } from '@/lib/core/display/attention-cards';
import { freshnessDisplayOf } from '@/lib/core/display/freshness';
import { HOUR, MINUTE } from '@/lib/core/time/time';
import { cellOf, EXPIRED, kindsOf, startOn, written } from '@/lib/server/archived.fixture';

function shown({ store }, at?: number) {
  const moment = store.moment(at === undefined ? null : T0 + at);
  const state = moment.state('staging');
  const cards = attentionCards([state], moment, { describe: () => null }).map(({ kind }) => kind);
  return { state, cards, seen: isSeen(state, moment), freshness: freshnessDisplayOf(state, moment) };
}

function lostAtTwo() {
  const server = startOn(undefined, { now: HOUR });
  server.sink().listed(written(step('arc', 0)));
  server.setNow(2 * HOUR);
  server.sink().confirmed();
  server.sink().lost(EXPIRED);
  for (let time = 2 * HOUR; time <= 3 * HOUR; time += MINUTE) server.setNow(time);
  return server;
}

it('a link to a moment when a cluster was unauthorized shows what the page showed, for good', () => {
  const server = lostAtTwo();
  const then = shown(server);
  expect(then).toMatchObject({ state: { ...EXPIRED, observedAt: T0 + 2 * HOUR }, cards: ['lost'], seen: false });
  expect(shown(server, 3 * HOUR)).toEqual(then);

  server.setNow(3 * HOUR + 30);
  server.sink().listed(written([...step('arc', 0), ...step('arc', 2.5 * HOUR, 'failed')]));
  expect(shown(server, 3 * HOUR)).toEqual(then);
  expect(cellOf(shown(server, 3 * HOUR + 30).state).state).toBe('failed');
  server.stop();
  expect(shown(startOn(server.dir), 3 * HOUR)).toEqual(then);
});

it('a failure from a slow clock that came during the outage stays out of that link', () => {
  const server = lostAtTwo();
  const then = shown(server);
  server.setNow(3 * HOUR + 30);
  server.sink().listed(written([...step('arc', 0), ...step('arc', -HOUR, 'failed')]));
  expect([shown(server, 3 * HOUR), cellOf(server.state()).state]).toEqual([then, 'failed']);
});

it("today's trouble isn't shown in a past that didn't have it", () => {
  expect(shown(lostAtTwo(), 1.5 * HOUR)).toMatchObject({
    state: { access: 'live', reason: null },
    cards: [],
    seen: true,
  });
});

it('an outage ends soon after a crash, since nobody was looking', () => {
  const next = startOn(lostAtTwo().dir);
  next.sink().listed(written(step('arc', 0)));
  expect([3 * HOUR, 4 * HOUR].map((at) => shown(next, at).state.access)).toEqual(['unauthorized', 'live']);
});

it('a record that was unreadable then is a finding then, and only then', () => {
  const server = startOn(null, { now: HOUR });
  server.sink().listed([{ name: 'osdc-deploy-module-history-arc', data: { entries: 'nonsense' } }]);
  server.setNow(2 * HOUR);
  server.sink().listed([]);
  expect([0, HOUR, 2 * HOUR].map((at) => kindsOf(server.state('staging', at)))).toEqual([
    [],
    ['unreadable-record'],
    [],
  ]);
});
