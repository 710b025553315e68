import { expect, it } from 'vitest';
import { fullDeploy, momentOf, T0 } from '@/lib/core/audit-log/story.fixture';
import { ciOf, deployJob } from '@/lib/core/ci/job.fixture';
import { newAlertMemory, review } from './review';

/** Each look is at staging, at a time in story seconds. GitHub is on from the first. */
function watching(from: number) {
  let memory = newAlertMemory(T0 + from);
  const look = (now, events, jobs, ci = 'live') => {
    const moment = momentOf(events, { now, ci: ciOf(jobs, now) });
    const current = { cluster: moment.state('staging'), history: moment.history('staging'), now: T0 + now, ci };
    const result = review(current, memory, {
      webhooks: [{ name: 'ops', events: null, environments: null }],
      unreadableAfter: 900,
      ready: true,
    });
    memory = result.memory;
    return result.deliveries.map(({ alert }) => alert);
  };
  look(from, [], []);
  return look;
}

const events = fullDeploy(1000, { ci: true, ends: ['arc', 'failed'] });
const [running, failed] = [null, 'failure'].map((conclusion) => deployJob(1000, { ends: ['arc', conclusion] }));

it("a failure waits for its job's log, and is one alert with the person, the kind and the link", () => {
  const look = watching(0);
  expect(look(1141, events, [running])).toEqual([]);
  const alerts = look(1170, events, [failed]);
  expect(alerts).toMatchObject([{ kind: 'failed', job: { url: failed.url, actor: 'dev-a', errorKind: 'tofu' } }]);
  expect(alerts[0].detail).toContain('Tofu reported an error. Commit aaaaaaa (main), deployed by dev-a.');
  expect(look(1200, events, [failed])).toEqual([]);
});

it('it waits for two minutes at most', () => {
  expect(watching(0)(1260, events, [running])).toMatchObject([{ kind: 'failed', job: { errorKind: null } }]);
});

it('a failure that CI told of first is not announced again when its records come', () => {
  const look = watching(0);
  expect(look(1170, [], [failed])).toHaveLength(1);
  expect(look(1200, events, [failed])).toEqual([]);
  const jobs = [failed, deployJob(5000)];
  // A successful job ends nothing until its cluster has its records.
  expect(look(6000, events, jobs)).toEqual([]);
  expect(look(6010, [...events, ...fullDeploy(5000, { ci: true })], jobs)).toMatchObject([{ kind: 'recovered' }]);
});

it('jobs from before GitHub was turned on are history, and one that touched nothing is no failure', () => {
  const look = watching(9000);
  expect(look(9100, [], [failed])).toEqual([]);
  expect(watching(9000)(9100, [], [failed, deployJob(5000)])).toEqual([]);
  expect(look(9900, [], [failed, deployJob(9500, { ends: ['Lint', 'failure'] })])).toEqual([]);
});

it('a silent deploy whose job is in progress raises nothing at the first start, nor when it completes', () => {
  const whole = fullDeploy(1000);
  const silent = whole.filter(({ at }) => at < T0 + 1100);
  for (const ci of ['connecting', 'failing']) {
    let memory = newAlertMemory(T0 + 6000);
    const looks = [
      [6000, silent, [], ci],
      [6010, silent, [running], 'live'],
      [7000, [...silent, ...fullDeploy(6100)], [], 'live'],
    ];
    const seen = looks.map(([now, events, jobs, ci]) => {
      const moment = momentOf(events, { now, ci: ciOf(jobs, now) });
      const cluster = moment.state('staging');
      const webhooks = [{ name: 'ops', events: null, environments: null }];
      const result = review({ cluster, history: moment.history('staging'), now: T0 + now, ci }, memory, {
        webhooks,
        ready: true,
      });
      memory = result.memory;
      return [cluster.inFlight.map(({ state }) => state), result.deliveries];
    });
    expect(seen).toEqual([
      [['stale'], []],
      [['running'], []],
      [[], []],
    ]);
  }
});

it('a restart waits for GitHub before it calls a deploy stale', () => {
  const look = watching(0);
  const silent = fullDeploy(1000).filter(({ at }) => at < T0 + 1100);
  expect(look(6000, silent, [], 'connecting')).toEqual([]);
  expect(look(6010, silent, [])).toMatchObject([{ kind: 'stale' }]);
});
