// From GitHub's stand-in, through the reader, to what the matrix says.
import { expect, onTestFinished, test } from 'vitest';
import type { Ending } from '@/e2e/harness/github-run';
import { FORK } from '@/e2e/release/ci-story';
import { openArchive } from '@/lib/adapters/archive/archive';
import { releasedArchive } from '@/lib/adapters/archive/released.fixture';
import { runnerLog } from '@/lib/adapters/demo/actions/log-text';
import { DRAIN_STEPS } from '@/lib/adapters/demo/actions/simulated-run';
import { githubStage, SHA, UE1, UE2, UW1 } from '@/lib/adapters/github/github.fixture';
import { runSchema } from '@/lib/core/api/schemas';
import { cellIn, fullDeploy, MODULES, momentOf, runsIn, T0 } from '@/lib/core/audit-log/story.fixture';
import { faultNotice, wasRead } from '@/lib/core/ci/job-source';
import { auditOf } from '@/lib/core/exceptions/exceptions';
import { DAY, HOUR, MINUTE } from '@/lib/core/time/time';
import { CI_RULES } from '@/lib/features/ci/findings';
import { attentionHeadline } from '@/lib/features/matrix/headline';
import { obstaclesOnStaging } from '@/lib/core/plan/obstacles';

const LF = 'lf-prod-aws-ue1';
const OTHER = 'b'.repeat(40);
const modules = MODULES;

type Story = Ending & { commit?: string; workflow?: string; caller?: string };

/** UW1 is watched, and holds `events`. Only CI tells of LF and staging. */
async function fleetStage() {
  const stage = await githubStage();
  const events = [];
  const clusters = [{ id: 'staging' }, { id: UW1, environment: 'prod' }, { id: LF, environment: 'prod' }];
  const seen = { staging: null, [LF]: null };
  return Object.assign(stage, {
    record: (at, more = {}) => events.push(...fullDeploy(at - T0, { cluster: UW1, commit: SHA.slice(0, 7), ...more })),
    moment: (ci, at?) =>
      momentOf(events, { ci, clusters, seen, now: stage.now - T0, at: at && at - T0, findingRules: CI_RULES }),
    /** A deploy job that began so long ago, and took 280 s. */
    deployed(cluster, age, { commit = SHA, workflow = undefined, ...ending }: Story = {}) {
      const at = stage.now - age;
      const run = stage.github.dispatch({ commit, at, workflow });
      return { run, job: run.deploy(cluster, at, { at: at + 280, modules, ...ending }) };
    },
    deploying(cluster, age) {
      const run = stage.github.dispatch({ commit: OTHER, at: stage.now - age });
      const job = run.queueDeploy(cluster, { at: stage.now - age });
      run.start(job, stage.now - age);
      return { run, job };
    },
  });
}

const statesOf = (moment, cluster) => [...new Set(moment.state(cluster).cells.map(({ state }) => state))];
const messagesOf = (moment, cluster) => moment.state(cluster).findings.map(({ message }) => message);

test.each([
  ["a fork's pull request", {}],
  ['a pull request from a branch', { fork: undefined }],
  ["a fork's run of another event", { event: 'push' }],
  ['a run of an event that we have never heard of', { event: 'comment', fork: undefined }],
])('%s closes no failure, and is never read', async (_, how) => {
  const stage = await fleetStage();
  stage.deployed(LF, 2 * HOUR, { failAt: 'arc' });
  const fork = Object.assign(stage.github.pullRequest({ commit: OTHER, at: stage.now - HOUR }), how);
  fork.deploy(LF, stage.now - HOUR, { modules });
  const moment = stage.moment(await stage.follow(stage.open(), MINUTE));
  expect([cellIn(moment, 'arc', LF).state, runsIn(moment).length]).toEqual(['failed', 1]);
  expect(stage.github.requests.filter(({ path }) => path.includes(`/${fork.id}/`))).toEqual([]);
});

test.each([
  ['is still listed', () => {}],
  ['is older than the history that we read', (stage) => (stage.now += 100 * DAY)],
  ['was deleted since', (stage) => (stage.github.runs = [])],
])("an archive of 0.2.0 that took in a fork's run comes right, where that %s", async (_, meanwhile) => {
  const stage = await fleetStage();
  stage.deployed(LF, 2 * HOUR, { failAt: 'arc' });
  const { run } = stage.deployed(LF, HOUR, { commit: OTHER, workflow: 'osdc-pre-merge.yml' });
  await (await stage.follow(stage.open(), MINUTE)).close();
  for (const { fact } of stage.evidence('github-run').all()) delete fact.vetted;
  Object.assign(run, { event: 'pull_request', fork: 'stranger/ci-infra' });
  meanwhile(stage);

  const upgraded = stage.open();
  expect(cellIn(stage.moment(upgraded), 'arc', LF).state).toBe('ok');
  await stage.follow(upgraded);
  expect(cellIn(stage.moment(upgraded), 'arc', LF)).toMatchObject({ state: 'failed', good: null });
  expect(stage.archived()).not.toContain(OTHER);
});

test("the archive that 0.2.0 really wrote loses its fork's job, and keeps every other", async () => {
  const archive = openArchive(releasedArchive('0.2.0'));
  onTestFinished(() => archive.close());
  const stage = await githubStage(archive);
  const source = stage.open();
  const before = source.jobs;
  const forged = before.find(({ commit }) => commit === FORK.commit);
  stage.github.pullRequest({ commit: FORK.commit, at: stage.now - DAY }).id = forged.runId;
  await stage.follow(source);
  const ids = (jobs) => jobs.map(({ id }) => id);
  expect(ids(source.jobs)).toEqual(ids(before.filter((job) => job !== forged)));
  expect(
    archive.database.all('SELECT 1 FROM evidence WHERE kind = ? AND instr(fact, ?)', 'github-run', FORK.commit),
  ).toEqual([]);
});

test.each([
  [30 * MINUTE + 15, [expect.stringMatching(`^Smoke tests timed out at .* held back ${UE2} and ${UE1}`)]],
  [5 * MINUTE, []],
])('smoke tests that are cancelled after %i s ran out of time only if that is their limit', async (took, messages) => {
  const stage = await fleetStage();
  const { run, job } = stage.deployed(UW1, HOUR);
  stage.record(job.workAt);
  run.check(job, 'Smoke tests', 'cancelled', job.finishedAt).finishedAt += took;
  run.deploy(LF, job.workAt, { modules });
  const moment = stage.moment(await stage.follow(stage.open()));
  expect(messagesOf(moment, UW1)).toEqual(messages);
  expect(attentionHeadline(moment).includes('failed its tests')).toBe(messages.length > 0);
});

test('the tests that failed are named, and nothing else of their log is kept', async () => {
  const stage = await fleetStage();
  const { run, job } = stage.deployed(LF, HOUR);
  const output = [
    'tests/test_arc.py::test_ready PASSED [ 10%]',
    '\x1b[31mFAILED\x1b[0m tests/test_dns.py::TestDns::test_resolves[hunter2] - AssertionError: password=hunter2',
    '[gw1] [ 50%] ERROR tests/test_harbor.py::test_login',
    'FAILED to log in with hunter2',
    '    ✗ test-gpu                       failure',
    '    ✓ test-cpu                       success',
  ];
  const log = () => runnerLog('just smoke', [[job.finishedAt, output.join('\n')]], 'Process completed.');
  run.check(job, 'Smoke tests', 'failure', job.finishedAt).log = log;
  const moment = stage.moment(await stage.follow(stage.open()));
  expect(messagesOf(moment, LF)[0]).toMatch(/^Smoke tests failed \(test_resolves, test_login and test-gpu\) at /);
  const { ci } = runSchema.encode({ ...runsIn(moment)[0], exceptions: [] });
  expect(ci.checks[0].failedTests[0]).toBe('tests/test_dns.py::TestDns::test_resolves');
  expect(stage.archived()).not.toContain('hunter2');
});

test("staging's slow tests are checks of its deploy, and stand in the way also when we read only once", async () => {
  const stage = await fleetStage();
  const staged = (age, conclusion) => {
    const { run, job } = stage.deployed('staging', age, { workflow: 'osdc-pre-merge.yml', caller: 'deploy-fast' });
    run.check(job, 'Smoke tests', 'success', job.finishedAt);
    run.other('slow-tests / Load tests', conclusion, job.finishedAt + MINUTE);
  };
  staged(5 * HOUR, 'failure');
  staged(3 * HOUR, 'cancelled');
  const source = stage.open();
  await source.readOnce();
  expect(obstaclesOnStaging(stage.moment(source).state('staging'), new Set(['arc']))).toMatchObject([
    { label: 'Failed tests', message: expect.stringMatching(/^Load tests failed/) },
  ]);
});

test("the banner in a job's log is the finding stale-listeners", async () => {
  const stage = await fleetStage();
  const { job } = stage.deployed(LF, HOUR);
  const log = job.log().replace(/^(\S+) {3}Module arc deployed/m, '$1 #  WARNING: STALE LISTENER IMAGE DETECTED\n$&');
  job.log = () => log;
  const moment = stage.moment(await stage.follow(stage.open()));
  expect(moment.state(LF).findings).toMatchObject([{ kind: 'stale-listeners', modules: ['arc'] }]);
});

test.each([
  ['stays in progress for days', 19 * DAY, () => {}],
  ['is never closed, though its run is over', 20 * MINUTE, (run, now) => (run.endedAt = now - 5 * MINUTE)],
])('a job that %s is stale, until a later deploy', async (_, age, end) => {
  const stage = await fleetStage();
  stage.deployed(LF, 20 * DAY);
  for (const cluster of [UW1, LF]) end(stage.deploying(cluster, age).run, stage.now);
  stage.record(stage.now - age, { commit: OTHER.slice(0, 7), ends: ['arc', 'killed'] });
  const source = await stage.follow(stage.open(), MINUTE);
  const inFlight = (cluster, at?) =>
    stage
      .moment(source, at)
      .state(cluster)
      .inFlight.map(({ state }) => state);
  expect([inFlight(UW1), inFlight(LF), statesOf(stage.moment(source), LF)]).toEqual([
    ['stale'],
    ['stale'],
    ['unknown'],
  ]);
  expect(inFlight(LF, stage.now - age + 5 * MINUTE)).toEqual(['running']);

  stage.deployed(LF, 300);
  await stage.follow(source);
  expect([inFlight(LF), statesOf(stage.moment(source), LF)]).toEqual([[], ['ok']]);
});

test("a job in progress goes stale while GitHub can't be read, and runs again once it can", async () => {
  const stage = await fleetStage();
  stage.deploying(LF, MINUTE);
  const source = await stage.follow(stage.open());
  stage.github.interfere = () => ({ status: 502 });
  stage.now += 2 * HOUR;
  expect(stage.moment(await stage.follow(source)).state(LF).inFlight).toMatchObject([{ state: 'stale' }]);
  stage.github.interfere = () => null;
  expect(stage.moment(await stage.follow(source)).state(LF).inFlight).toMatchObject([{ state: 'running' }]);
});

test.each([
  ["a lost runner's log holds only its first lines", (job) => job.log().split('Base deployment')[0], false],
  ['its log is empty', () => '', false],
  ['GitHub lists no steps for it, and its log is empty', () => '', true],
])('a failed job leaves its cells unknown if %s', async (_, cut, lostSteps) => {
  const stage = await fleetStage();
  stage.deployed(LF, DAY);
  const { job } = stage.deployed(LF, HOUR, { commit: OTHER, failAt: 'logging', at: stage.now - 15 * MINUTE });
  const log = cut(job);
  Object.assign(job, { log: () => log, lostSteps });
  const moment = stage.moment(await stage.follow(stage.open(), MINUTE));
  expect(statesOf(moment, LF)).toEqual(['unknown']);
  expect(moment.state(LF)).toMatchObject({ failures: [{ step: 'deploy', notReached: [] }], findings: [] });
});

test('a run that we saw deploying and that is deleted leaves its cells unknown, also after a restart', async () => {
  const stage = await fleetStage();
  stage.deployed(LF, DAY);
  stage.deploying(LF, MINUTE);
  const source = await stage.follow(stage.open(), MINUTE);
  stage.github.runs.pop();
  expect(statesOf(stage.moment(await stage.follow(source)), LF)).toEqual(['unknown']);
  await source.close();
  expect(statesOf(stage.moment(await stage.follow(stage.open())), LF)).toEqual(['unknown']);
});

test.each([
  [DRAIN_STEPS.undrain[1], /^releaser tried to resume .* and that step failed\. .* some runner sets may still/],
  [DRAIN_STEPS.undrain[0], /^releaser drained .* It takes no jobs/],
])('an undrain that fails at %s leaves the finding, in words that fit', async (failedStep, words) => {
  const stage = await fleetStage();
  const ran = (workflow, at, conclusion) =>
    stage.github.dispatch({ commit: SHA, workflow, at }).drain(LF, { at, conclusion });
  ran('osdc-drain.yml', stage.now - 2 * HOUR, 'success');
  ran('osdc-undrain.yml', stage.now - HOUR, 'failure').failedStep = failedStep;
  expect(messagesOf(stage.moment(await stage.follow(stage.open())), LF)).toEqual([expect.stringMatching(words)]);
});

test("a deploy isn't called by hand while the list of runs may lag behind it", async () => {
  const stage = await fleetStage();
  stage.deployed(LF, DAY);
  stage.record(stage.now - 10 * MINUTE);
  const source = await stage.follow(stage.open(), MINUTE);
  const audit = () => {
    const moment = stage.moment(source);
    return auditOf(runsIn(moment).at(-1), moment, null, 'by-hand');
  };
  expect(audit()).toMatchObject({ exceptions: [], unchecked: [{ why: 'GitHub may not list its job yet' }] });
  stage.now += HOUR;
  await stage.follow(source);
  expect(audit()).toMatchObject({ exceptions: [{ kind: 'by-hand' }], unchecked: [] });
});

test.each([
  ["a run's jobs", ({ run }) => `/runs/${run.id}/jobs`],
  ["a workflow's runs", () => 'osdc-pre-merge.yml/runs'],
  ['the list of workflows', () => '/workflows([?]|$)'],
  ['a log', ({ job }) => `^/logs/${job.id}`],
])('a reply for %s that trickles meets its deadline and is a warning, and the rest is read', async (_, pathOf) => {
  const stage = await fleetStage();
  const slow = stage.deployed('staging', 10 * MINUTE, { workflow: 'osdc-pre-merge.yml', failAt: 'arc' });
  stage.deployed(LF, 20 * MINUTE);
  const trickle = { status: 200, headers: { 'content-type': 'application/json' }, trickles: true };
  stage.github.interfere = (path) => new RegExp(pathOf(slow)).test(path) && trickle;
  const source = stage.open({ deadlines: { api: 2, log: 2 } });
  await source.poll();
  expect(faultNotice(source.status)).toContain("didn't finish a reply within 2 s");
  expect(source.jobs.map(({ cluster }) => cluster)).toContain(LF);

  stage.github.interfere = () => null;
  stage.now += MINUTE;
  await stage.follow(source);
  expect([faultNotice(source.status), source.jobs.length]).toEqual([null, 2]);
  expect(wasRead(source.status, stage.now - HOUR)).toBe(true);
});
