import fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import { type DeployEvent, moduleOf } from './event';
import { runsOf } from './runs';
import { emptyLog, fullDeploy, MODULES, momentOf, momentOfLog, runsIn, step, T0 } from './story.fixture';

const SEEDED = { seed: 20260821, numRuns: 150 };
const NOW = { now: 400_000 };

const deed = fc.record({
  full: fc.boolean(),
  ci: fc.boolean(),
  module: fc.constantFrom('base', ...MODULES),
  outcome: fc.constantFrom('completed', 'completed', 'failed', 'killed'),
  cluster: fc.constantFrom('staging', 'prod'),
  user: fc.constantFrom('runner', 'dev-a'),
  pause: fc.constantFrom(1, 20, 100, 290, 310, 4000, 30_000),
});

/** One deploy after another, each at a commit of its own. */
const stories = fc.array(deed, { minLength: 1, maxLength: 9 }).map((deeds) => {
  let at = 0;
  return deeds.flatMap(({ full, ci, module, outcome, pause, ...who }, n) => {
    const by = { ...who, commit: `c0ffee${n}` };
    const ends = [outcome === 'completed' ? 'logging' : module, outcome];
    const events = full ? fullDeploy(at, { ...by, ci, ends }) : step(module, at, outcome, by);
    at = Math.max(at, ...events.map((event) => event.at - T0)) + pause;
    return events;
  });
});

const picture = (moment) => ({ fleet: moment.fleet(), runs: runsIn(moment) });
const shuffled = (events: DeployEvent[]) =>
  fc.shuffledSubarray([...events, ...events], { minLength: 2 * events.length });
const withArrivals = stories.chain((events) => fc.tuple(fc.constant(events), shuffled(events)));

describe('whatever happened', () => {
  it('the order of arrival and duplicates change nothing, however often we look in between', () => {
    const property = fc.property(withArrivals, ([events, arrivals]) => {
      const log = emptyLog();
      for (const event of arrivals) {
        log.add(event.cluster, [{ ...event }]);
        momentOfLog(log, NOW).fleet();
      }
      expect(picture(momentOfLog(log, NOW))).toEqual(picture(momentOf(events, NOW)));
    });
    fc.assert(property, { ...SEEDED, numRuns: 60 });
  });

  it('cutting history into episodes changes nothing', () => {
    const property = fc.property(stories, (events) => {
      const { history } = momentOf(events).cluster('staging').log;
      expect(history.current().runs).toEqual(
        runsOf(history.events, {
          cluster: 'staging',
          isNextStep: (previous, module) => MODULES[MODULES.indexOf(previous) + 1] === module,
        }),
      );
    });
    fc.assert(property, SEEDED);
  });

  it("any one lost write never produces a version or a failure that didn't happen", () => {
    const property = fc.property(stories, (events) => {
      const key = (cluster, module, commit, status) => `${cluster} ${module} ${commit} ${status}`;
      const happened = new Set(events.map((e) => key(e.cluster, moduleOf(e) ?? 'deploy', e.commit, e.status)));
      const failedRuns = (moment) => runsIn(moment).filter(({ status }) => status === 'failed').length;
      const failedInTruth = failedRuns(momentOf(events, NOW));
      for (const lost of events) {
        const moment = momentOf(
          events.filter((event) => event !== lost),
          NOW,
        );
        const claims = [
          ...runsIn(moment).flatMap(({ cluster, attempts }) =>
            attempts
              .filter(({ status }) => status === 'completed' || status === 'failed')
              .map(({ module, commit, status }) => key(cluster, module, commit, status)),
          ),
          ...moment
            .fleet()
            .clusters.flatMap(({ id, failures }) => failures.map((f) => key(id, f.step, f.commit, 'failed'))),
        ];
        expect(claims.filter((claim) => !happened.has(claim))).toEqual([]);
        expect(failedRuns(moment)).toBeLessThanOrEqual(failedInTruth);
      }
    });
    fc.assert(property, { ...SEEDED, numRuns: 60 });
  });

  it('the past is the same function over fewer events', () => {
    const property = fc.property(stories, fc.nat(), (events, pick) => {
      const at = (events[pick % events.length]?.at ?? T0) - T0 + (pick % 3) - 1;
      const then = momentOf(
        events.filter((event) => event.at <= T0 + at),
        { now: at },
      );
      expect(runsIn(momentOf(events, { ...NOW, at }))).toEqual(runsIn(then));
    });
    fc.assert(property, SEEDED);
  });

  it('a link that was ever shown still leads to a run that holds its commit', () => {
    const property = fc.property(withArrivals, ([events, arrivals]) => {
      const end = momentOf(events, NOW);
      const log = emptyLog();
      for (const event of arrivals) {
        log.add(event.cluster, [event]);
        for (const { id, commit } of runsIn(momentOfLog(log, NOW))) {
          const run = end.run(id);
          expect(
            [run, ...(run?.attempts ?? [])].map((part) => part?.commit),
            id,
          ).toContain(commit);
        }
      }
    });
    fc.assert(property, { ...SEEDED, numRuns: 40 });
  });
});
