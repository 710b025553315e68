import fc from 'fast-check';
import { expect, it } from 'vitest';
import { parseRunId } from '@/lib/core/audit-log/run-id';
import { emptyLog, fullDeploy, MODULES, momentOf, momentOfLog, runsIn, step } from '@/lib/core/audit-log/story.fixture';
import { jobAt } from './job-at';
import { ciOf, deployJob } from './job.fixture';

const SEEDED = { seed: 20260821, numRuns: 120 };
const NOW = 400_000;

const deed = fc.record({
  byHand: fc.constantFrom(false, false, false, true),
  conclusion: fc.constantFrom('success', 'success', 'failure', 'cancelled'),
  last: fc.constantFrom('Lint', 'base', ...MODULES),
  cluster: fc.constantFrom('staging', 'prod'),
  // Few commits, so that re-runs of one follow each other.
  commit: fc.constantFrom('aaaaaaa', 'bbbbbbb'),
  noLog: fc.boolean(),
  clockOffset: fc.integer({ min: -40, max: 40 }),
  lost: fc.uniqueArray(fc.nat(17), { maxLength: 8 }),
  pause: fc.constantFrom(430, 600, 4000, 30_000),
});

/** One deploy after another, as both witnesses tell it. The audit log loses writes, and its clock is a little off. */
const stories = fc.array(deed, { minLength: 1, maxLength: 5 }).map((deeds) => {
  let next = 1000;
  return deeds.map(({ byHand, conclusion, cluster, commit, noLog, clockOffset, lost, pause, ...deed }) => {
    const at = next;
    next += pause;
    if (byHand) return { job: null, events: step('arc', at, 'completed', { cluster, commit, user: 'dev-c' }) };
    const last = conclusion === 'success' ? 'logging' : deed.last;
    const outcome = { success: 'completed', failure: 'failed', cancelled: 'killed' }[conclusion];
    const written = fullDeploy(at + clockOffset, { cluster, commit, ci: true, ends: [last, outcome] });
    const job = deployJob(at, { cluster, commit: commit.padEnd(40, '0'), noLog, ends: [last, conclusion] });
    return { job, events: last === 'Lint' ? [] : written.filter((_, n) => !lost.includes(n)) };
  });
});

/** Each record, some twice; and each job three times over, since it is seen to begin, to deploy and to end. */
const withArrivals = stories.chain((story) => {
  const arrivals = story.flatMap((deed) => [
    ...[...deed.events, ...deed.events.slice(0, 3)].map((event) => ({ deed, event })),
    ...(deed.job ? Array(3).fill({ deed }) : []),
  ]);
  return fc.tuple(fc.constant(story), fc.shuffledSubarray(arrivals, { minLength: arrivals.length }));
});

/** Every moment on the way, as a page might have shown it. */
function* momentsOf(arrivals) {
  const [log, candidates] = [emptyLog(), new Map()];
  for (const { deed, event } of arrivals) {
    if (event) log.add(event.cluster, [{ ...event }]);
    else candidates.set(deed.job, (candidates.get(deed.job) ?? 0) + 1);
    const jobs = [...candidates].map(([job, n]) => (n === 3 ? job : jobAt(job, job.startedAt + (n - 1) * 122)));
    yield momentOfLog(log, { now: NOW, ci: ciOf(jobs, NOW) });
  }
}

function allAtOnce(story) {
  const jobs = story.flatMap(({ job }) => job ?? []);
  return momentOf(
    story.flatMap(({ events }) => events),
    { now: NOW, ci: ciOf(jobs, NOW) },
  );
}

const picture = (moment) => ({ fleet: moment.fleet(), runs: runsIn(moment) });

it('the two sources give the same runs in whatever order they arrive', () => {
  const property = fc.property(withArrivals, ([story, arrivals]) => {
    // Each moment is looked at, so that what it caches has to be right too.
    expect(Array.from(momentsOf(arrivals), picture).at(-1)).toEqual(picture(allAtOnce(story)));
  });
  fc.assert(property, SEEDED);
});

it('each deploy is one run with its true outcome, and no step is doubled', () => {
  const property = fc.property(stories, (story) => {
    const runs = runsIn(allAtOnce(story));
    expect(runs.map(({ ci, status }) => [ci?.id, status])).toEqual(
      story.map(({ job }) => [job?.id, !job || job.conclusion === 'success' ? 'completed' : 'failed']),
    );
    for (const { attempts } of runs) expect(new Set(attempts.map(({ module }) => module)).size).toBe(attempts.length);
  });
  fc.assert(property, { ...SEEDED, numRuns: 1000 });
});

it('every link that was shown on the way still leads to the run of its deploy', () => {
  const property = fc.property(withArrivals, ([story, arrivals]) => {
    const end = allAtOnce(story);
    const finalRuns = runsIn(end);
    for (const moment of momentsOf(arrivals)) {
      for (const { id, ci } of runsIn(moment)) {
        // An id is made from a job or from a record. Deploys lie minutes apart, so a record's is the last to begin.
        const recordedAt = parseRunId(id).startedAt;
        const own = id.endsWith(`_${ci?.id}`)
          ? finalRuns.find((run) => run.ci?.id === ci.id)
          : finalRuns.findLast((run) => (run.ci?.deployStep ?? run).startedAt - 60 <= recordedAt && !run.extent);
        expect(end.run(id)?.id, id).toBe(own.id);
      }
    }
  });
  fc.assert(property, SEEDED);
});
