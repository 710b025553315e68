import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { DAY, HOUR, MINUTE } from '@/lib/core/time/time';
import { full, START, step, testFleet } from '@/lib/features/alerts/fleet.fixture';
import type { Alert } from './alert';
import { newAlertMemory, review } from './review';

const hook = (name: string, events = null, environments = null) => ({ name, events, environments });

function watching(history = [], webhooks = [hook('ops')]) {
  const fleet = testFleet();
  const { dashboard } = fleet;
  let memory = newAlertMemory(START);
  const look = (): Alert[] => {
    const cluster = dashboard.store
      .moment()
      .fleet()
      .clusters.find(({ id }) => id === 'prod');
    const current = { cluster, history: dashboard.store.moment().history('prod'), now: dashboard.store.now() };
    const result = review(current, memory, { webhooks, unreadableAfter: 15 * MINUTE, ready: dashboard.store.ready });
    memory = JSON.parse(JSON.stringify(result.memory));
    return result.deliveries.map(({ webhook, alert }) => ({ ...alert, webhook }));
  };
  const atStart = look();
  if (history) {
    fleet.write([], 'staging');
    fleet.write(history);
    atStart.push(...look());
  }
  /** One record at a time, as a watch brings them. */
  const feed = (events) => events.flatMap((event) => (fleet.write([event]), look()));
  const idle = (seconds) => (fleet.wait(seconds), fleet.write([]), look());
  return { ...fleet, look, feed, idle, atStart, memory: () => memory };
}

const kinds = (alerts: Alert[]) => alerts.map(({ kind }) => kind);
const LOST = { access: 'unauthorized', reason: 'Log in again.' } as const;

describe('failures', () => {
  test('a failed full deploy is one alert, which says what broke and what still runs', () => {
    const { feed, dashboard } = watching(step('monitoring', START - DAY));
    const alerts = feed(full(START + 10, 'monitoring').events);
    expect(alerts).toMatchObject([
      {
        kind: 'failed',
        title: 'monitoring failed on prod',
        environment: 'prod',
        deploy: { step: 'monitoring', commit: 'bbbbbbb', user: 'runner' },
        lastGoodCommit: 'aaaaaaa',
        notReached: ['logging'],
      },
    ]);
    expect(dashboard.store.moment().run(alerts[0].deploy.runId)).toMatchObject({ kind: 'deploy', status: 'failed' });
  });

  test('it stays one alert in any order of arrival, and with any one record lost', () => {
    fc.assert(
      fc.property(
        fc.constantFrom('base', 'arc', 'logging'),
        fc.nat(),
        fc.infiniteStream(fc.nat()),
        (failAt, lost, ranks) => {
          const { early, events } = full(START + 10, failAt);
          const all = [...early, ...events];
          const arriving = all
            .filter((_, index) => index !== lost % all.length)
            .map((event) => ({ event, rank: ranks.next().value }))
            .sort((a, b) => a.rank - b.rank);
          const alerts = watching().feed(arriving.map(({ event }) => event));
          expect(kinds(alerts)).toEqual(['failed']);
        },
      ),
      { seed: 7, numRuns: 300 },
    );
  });

  test('each failed retry is an alert, and the success that follows is one', () => {
    const { feed } = watching();
    const failed = feed([...step('arc', START + 10, true), ...step('arc', START + 650, true)]);
    const recovered = feed(step('arc', START + 2000));
    expect(kinds([...failed, ...recovered])).toEqual(['failed', 'failed', 'recovered']);
    expect(recovered[0].resolves.map(({ id }) => id)).toEqual(failed.map(({ id }) => id));
    expect(feed(step('arc', START + 4000))).toEqual([]);
  });

  test('a failure that came and went while we were down is told whole', () => {
    const { write, look } = watching();
    write([...step('arc', START + 10, true), ...step('arc', START + 2000)]);
    expect(kinds(look())).toEqual(['failed', 'recovered']);
    expect(look()).toEqual([]);
  });

  test('two servers that see a failure at different moments give it one id', () => {
    const { events } = full(START + 10, 'monitoring');
    const late = watching();
    late.write(events);
    expect(late.look()[0].id).toBe(watching().feed(events)[0].id);
  });

  test('the memory empties as time passes, and nothing is raised again', () => {
    const { feed, idle, memory } = watching();
    feed([...step('arc', START + 10, true), ...step('arc', START + 2000), ...step('logging', START + 3000, true)]);
    expect([...idle(6 * DAY), ...idle(3 * DAY), ...idle(30 * DAY)]).toEqual([]);
    expect(memory().incidents).toMatchObject([{ run: { step: 'logging' }, state: 'open' }]);
  });
});

describe('history', () => {
  const past = [
    ...step('arc', START - DAY, true),
    ...step('monitoring', START - 5 * HOUR).slice(0, 2),
    ...step('logging', START - HOUR, false, 'staging'),
  ];

  test('raises nothing at the first start, and nothing when it recovers', () => {
    const { atStart, idle, feed } = watching(past);
    expect([...atStart, ...idle(HOUR)]).toEqual([]);
    expect(feed(step('arc', START + 2 * HOUR))).toEqual([]);
  });

  test('of a cluster that is read late ends at our start', () => {
    const { write, look } = watching(null);
    write([...past, ...step('logging', START + 10, true)]);
    expect(look().filter(({ kind }) => kind === 'failed')).toMatchObject([{ deploy: { step: 'logging' } }]);
  });

  test('includes what was misfiled in a slower cluster', () => {
    const { write, look } = watching(null);
    write([]);
    look();
    write(step('base', START - DAY, true), 'staging');
    expect([...look(), ...look()]).toEqual([]);
  });

  test("doesn't include a new failure from a machine whose clock is behind", () => {
    expect(kinds(watching().feed(step('arc', START - HOUR, true)))).toEqual(['failed']);
  });
});

describe('stale deploys', () => {
  test('are one alert, which a new deploy ends', () => {
    const { feed, idle } = watching();
    feed(step('arc', START + 10).slice(0, 2));
    expect(idle(59 * MINUTE)).toEqual([]);
    expect(idle(2 * MINUTE)).toMatchObject([{ kind: 'stale', title: 'arc has gone stale on prod' }]);
    expect(idle(30 * DAY)).toEqual([]);
    expect(kinds(feed(step('arc', START + 31 * DAY)))).toEqual(['recovered']);
  });

  test('are not raised by our own blindness', () => {
    const { feed, sink, wait, look } = watching();
    feed(step('arc', START + 10).slice(0, 2));
    sink().lost(LOST);
    wait(2 * HOUR);
    expect(look()).toEqual([]);
  });
});

test('a deploy to the wrong cluster is one alert, until its modules are deployed here', () => {
  const { feed } = watching();
  expect(kinds(feed(full(START + 10, undefined, 'staging').events))).toEqual(['wrong-cluster']);
  expect(kinds(feed(full(START + DAY).events))).toEqual(['recovered']);
});

describe('an unreadable cluster', () => {
  test('is one alert once it has lasted, and one when it is back', () => {
    const { sink, wait, look, idle } = watching();
    sink().lost(LOST);
    const after = (seconds) => (wait(seconds), look());
    expect([...look(), ...after(14 * MINUTE)]).toEqual([]);
    expect(after(MINUTE)).toMatchObject([{ kind: 'unreadable', detail: expect.stringContaining('Log in again.') }]);
    expect(after(DAY)).toEqual([]);
    expect(idle(1)).toMatchObject([{ kind: 'recovered', title: 'prod can be read again' }]);
  });

  test('raises nothing if it is soon back, or never to be contacted', () => {
    const { sink, wait, look, idle } = watching();
    sink().lost(LOST);
    const alerts = [...look(), ...idle(MINUTE)];
    sink().lost({ access: 'no-access', reason: 'No context.' });
    alerts.push(...look());
    wait(DAY);
    expect([...alerts, ...look()]).toEqual([]);
  });
});

test('a webhook gets its environments and events, and the end only of what it was told', () => {
  const webhooks = [
    hook('prod', ['failed', 'recovered'], ['prod']),
    hook('staging', ['failed', 'recovered'], ['staging']),
    hook('stale', ['stale', 'recovered']),
    hook('ends', ['recovered']),
  ];
  const { feed } = watching([], webhooks);
  const alerts = feed(step('arc', START + 10, true));
  webhooks[2].events.push('failed');
  webhooks.push(hook('late'));
  alerts.push(...feed(step('arc', START + 2000)));
  expect(alerts.map(({ webhook, kind }) => `${webhook} ${kind}`)).toEqual([
    'prod failed',
    'prod recovered',
    'ends recovered',
  ]);
});

describe('completed', () => {
  test('goes once for each run, only where it is listed, and not for what came before', () => {
    const webhooks = [hook('ops'), hook('authors', ['completed']), hook('elsewhere', ['completed'], ['staging'])];
    const { feed, idle, atStart } = watching(step('monitoring', START - HOUR), webhooks);
    expect(atStart).toEqual([]);
    expect(feed(full(START + 10).events)).toMatchObject([
      { webhook: 'authors', kind: 'completed', title: 'The full deploy has completed on prod' },
    ]);
    expect(feed(step('arc', START + 2 * HOUR))).toMatchObject([{ deploy: { step: 'arc', commit: 'aaaaaaa' } }]);
    expect(kinds(feed(full(START + 4 * HOUR, 'monitoring').events))).toEqual(['failed']);
    expect([...idle(DAY), ...idle(9 * DAY)]).toEqual([]);
  });

  test('listing it later replays nothing', () => {
    const webhooks = [hook('ops')];
    const { feed, idle } = watching([], webhooks);
    feed(full(START + 10).events);
    webhooks.push(hook('authors', ['completed']));
    expect([...idle(MINUTE), ...idle(MINUTE)]).toEqual([]);
  });
});
