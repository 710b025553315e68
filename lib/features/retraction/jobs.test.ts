import { expect, it } from 'vitest';
import { RunStore } from '@/lib/adapters/github/run-store';
import { fullDeploy, step, T0 } from '@/lib/core/audit-log/story.fixture';
import { ciOf, deployJob, drainJob } from '@/lib/core/ci/job.fixture';
import { DAY } from '@/lib/core/time/time';
import { withArchivedFleet } from '@/lib/server/archived-fleet';
import { cellOf, startOn, written } from '@/lib/server/archived.fixture';
import { restore, retract } from './cli';

const retractIn = (data, cluster, flags) => withArchivedFleet({ data }, (fleet) => retract(fleet, cluster, flags));

const JOBS = [
  deployJob(1000, { cluster: 'partner', runId: 1, ends: ['arc', 'failure'] }),
  deployJob(5000, { cluster: 'partner', runId: 2, commit: 'b'.repeat(40) }),
  { ...drainJob('drain', 7000), cluster: 'partner', runId: 3 },
  deployJob(9000, { runId: 4 }),
];

/** It has read and archived the jobs, each as its workflow run ended. */
function serverWithJobs(events = fullDeploy(9000)) {
  const server = startOn(undefined, { ci: ciOf(JOBS) });
  for (const job of JOBS) {
    const store = new RunStore('github', () => job.finishedAt, server.archive.evidence.bind(server.archive));
    store.put({
      id: job.runId,
      workflow: job.workflow,
      createdAt: job.createdAt,
      endedAs: '',
      jobs: [job],
      passed: {},
    });
  }
  server.sink().listed(written(events));
  return server;
}

it("lists CI's jobs among a cluster's sources", () => {
  expect(retractIn(serverWithJobs().dir, 'partner', {})).toMatch(
    /github {2}3 CI jobs\n[^]*github:3 {2}drain by dev-a at .*, success\n.*github:2 {2}deploy/,
  );
});

it.each([
  { run: 'partner_deploy_20260101T011620Z_6000' },
  { source: 'github:2' },
  { source: 'github', readFrom: T0 + 5000, readTo: T0 + 6000 },
])('a job is previewed, retracted for good and restored by %j, while the server runs', (choice) => {
  const server = serverWithJobs();
  const wrong = server.picture();
  expect(retractIn(server.dir, 'partner', choice)).toMatch(/^1 CI job of[^]*arc on partner: ok at bbbbbbb -> failed/);
  retractIn(server.dir, 'partner', { ...choice, apply: true });
  server.setNow(DAY);
  expect(server.state('partner').failures).toHaveLength(1);
  expect(cellOf(server.state('partner', 6000)).state).toBe('failed');
  expect(cellOf(startOn(server.dir, { ci: ciOf(JOBS) }).state('partner')).state).toBe('failed');
  expect(retractIn(server.dir, 'partner', {})).toMatch(/Retractions:\n {2}1 {2}1 CI job .* retracted at/);

  const restored = withArchivedFleet({ data: server.dir }, (fleet) => restore(fleet, 'partner', 1));
  expect(restored).toContain('Restored 1 CI job');
  server.setNow(DAY);
  expect(server.picture()).toEqual(wrong);
});

it.each([
  ['whole', fullDeploy(9000), 16],
  ['in pieces', [...step('arc', 9072), ...step('logging', 9212)], 8],
])('a run that was recorded %s goes with its job, which would else still tell of it', (_, events, count) => {
  const server = serverWithJobs(events);
  const { id } = server.picture().runs.at(-1);
  expect(retractIn(server.dir, 'staging', { run: id, apply: true })).toContain(`${count} records and 1 CI job of`);
  server.setNow(DAY);
  expect(server.picture().runs.filter(({ cluster }) => cluster === 'staging')).toEqual([]);
});

it("the records of a retracted job aren't taken for a deploy by hand, and a read time alone takes no job", () => {
  const server = serverWithJobs();
  expect(() => retractIn(server.dir, 'partner', { readFrom: T0 })).toThrow(/no records/);
  retractIn(server.dir, 'staging', { source: 'github', apply: true });
  server.setNow(DAY);
  const run = server.picture().runs.at(-1);
  expect([run.ci, server.store.moment().ci.wouldShowJobOf(run)]).toEqual([null, false]);
});
