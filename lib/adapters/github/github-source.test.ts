import { expect, test } from 'vitest';
import { helmErrorText, LOCK_ID, stateLockText } from '@/lib/adapters/demo/actions/error-texts';
import { wasRead } from '@/lib/core/ci/job-source';
import { DAY, HOUR, MINUTE } from '@/lib/core/time/time';
import { githubStage, SHA, UE1, UE2, UW1 } from './github.fixture';

const MODULES = ['arc', 'monitoring'];
const STAGING = { workflow: 'osdc-pre-merge.yml', commit: SHA };
const asked = (github, part) => github.requests.filter(({ path }) => path.includes(part)).length;

function stagingDeploys({ github, now }, count, every) {
  return Array.from({ length: count }, (_, n) => {
    const at = now - (n + 1) * every;
    const run = github.dispatch({ ...STAGING, at });
    run.deploy('staging', at, { at: at + 600, caller: 'deploy-fast', modules: MODULES });
    return run;
  });
}

test('a rollout is followed from its approval, through a failure, to a re-run by someone else', async () => {
  const stage = await githubStage();
  const { github, follow } = stage;
  const source = await follow(stage.open());
  const run = github.dispatch({ commit: SHA, actor: 'ann' });
  const first = run.queueDeploy(UW1, { skipPreflight: true });
  await follow(source);
  expect(source.jobs).toMatchObject([
    { waiting: 'approval', reviewers: ['reviewer'], startedAt: null, deployStep: null },
  ]);

  run.approve('bob');
  await follow(source);
  expect(source.jobs).toMatchObject([{ waiting: 'queue', approvedBy: ['bob'], startedAt: null }]);
  run.start(first);
  await follow(source, MINUTE);
  expect(source.jobs).toMatchObject([{ waiting: null, preflightSkipped: true, deployStep: { finishedAt: null } }]);
  run.finish(first, { modules: MODULES });
  run.check(first, 'Smoke tests');
  run.deploy(UE2, stage.now, { modules: MODULES, failAt: 'base', error: stateLockText(UE2, 'dev@laptop') });
  run.other('deploy_ue1', 'skipped');
  await follow(source);
  const [passed, failed] = source.jobs;
  expect(passed).toMatchObject({ checks: [{ name: 'Smoke tests' }], heldBack: [], log: { plan: MODULES } });
  expect(failed).toMatchObject({
    heldBack: [UE1],
    partOfRollout: true,
    log: { steps: [{ name: 'base', finishedAt: null }] },
    error: { kind: 'state-lock', lock: { id: LOCK_ID, who: 'dev@laptop' } },
  });

  run.reRun('cat');
  const again = run.queueDeploy(UE2);
  run.approve('dan');
  run.start(again);
  await follow(source);
  expect(source.jobs.slice(0, 2)).toEqual([passed, failed]);
  expect(source.jobs[0]).toBe(passed);
  expect(source.jobs.slice(2)).toMatchObject([{ cluster: UE2, attempt: 2, actor: 'cat' }]);
  expect(asked(github, '/logs')).toBe(2);
  expect(stage.archived()).not.toContain(github.token);
});

test('after a restart each attempt has its own actor', async () => {
  const stage = await githubStage();
  const run = stage.github.dispatch({ commit: SHA, actor: 'ann', at: stage.now - 3 * HOUR });
  for (const [index, next] of ['bob', 'cat', null].entries()) {
    const at = stage.now - (3 - index) * HOUR;
    run.deploy(UW1, at, { at: at + 60, failAt: 'base' });
    if (next) run.reRun(next, at + HOUR);
  }
  expect((await stage.follow(stage.open())).jobs.map(({ actor }) => actor)).toEqual(['ann', 'bob', 'cat']);
});

test('a failure before the deploy step, a cancelled job and drains are told apart', async () => {
  const stage = await githubStage();
  const { github, now } = stage;
  const dispatch = (workflow?) => github.dispatch({ commit: SHA, workflow, at: now - 600 });
  dispatch().deploy(UW1, now - 500, { failedStep: 'Lint', error: 'FAILED linters: shellcheck' });
  dispatch().deploy(UE2, now - 400, { modules: MODULES, failAt: 'arc', conclusion: 'cancelled' });
  dispatch('osdc-drain.yml').drain(UE1, { at: now - 300, conclusion: 'failure' });
  dispatch('osdc-undrain.yml').drain(UE1, { at: now - 200, onlyNodes: true });
  expect((await stage.follow(stage.open())).jobs).toMatchObject([
    {
      failedStep: 'Lint',
      deployStep: null,
      preflightSkipped: false,
      error: { kind: 'other', lines: ['FAILED linters: shellcheck'] },
    },
    { error: { kind: 'cancelled' }, log: { steps: [{ name: 'base' }, { name: 'arc', finishedAt: null }] } },
    { kind: 'drain', runnersStep: { conclusion: 'failure' } },
    { kind: 'undrain', runnersStep: null, nodesStep: { conclusion: 'success' } },
  ]);
});

test('history is read back 90 days, once, and a quiet poll is free', async () => {
  const stage = await githubStage();
  const { github, follow } = stage;
  const runs = stagingDeploys(stage, 130, 18 * HOUR - 1);
  const source = await follow(stage.open());
  expect(source.jobs).toHaveLength(120);
  expect([89, 91].map((days) => wasRead(source.status, stage.now - days * DAY))).toEqual([true, false]);
  const [{ counted }, { version, jobs }] = [github, source];
  await follow(source, 2 * MINUTE);
  expect([github.counted, source.version]).toEqual([counted, version]);
  await source.close();

  github.requests = [];
  const restarted = stage.open();
  expect(restarted.jobs).toEqual(jobs);
  await follow(restarted);
  expect([asked(github, '/jobs'), asked(github, 'page=2')]).toEqual([0, 0]);
  runs[30].reRun('bob');
  runs[30].queueDeploy('staging', { caller: 'other' });
  expect((await follow(restarted)).jobs.at(-1)).toMatchObject({ actor: 'bob', waiting: 'approval' });
});

test('history stops at half of the quota, newest first, while new jobs still show', async () => {
  const stage = await githubStage();
  const { github, follow } = stage;
  stagingDeploys(stage, 60, DAY);
  const source = stage.open();
  await source.poll();
  github.used = 2300;
  await follow(source, MINUTE);
  expect(github.used).toBeLessThan(2500);
  expect(source.status).toMatchObject({ state: 'live', faults: [{ kind: 'quota' }] });
  expect([10, 55].map((days) => wasRead(source.status, stage.now - days * DAY))).toEqual([true, false]);
  github.dispatch({ commit: SHA }).queueDeploy(UW1);
  expect((await follow(source)).jobs.at(-1).cluster).toBe(UW1);
  stage.now += HOUR;
  expect((await follow(source)).jobs).toHaveLength(61);
  expect(source.status.faults).toEqual([]);
});

test("reading once goes back to each cluster's last good deploy, and claims no more", async () => {
  const stage = await githubStage();
  const [newest] = stagingDeploys(stage, 20, DAY);
  newest.finish(newest.jobs[0], {
    at: newest.jobs[0].finishedAt,
    modules: MODULES,
    failAt: 'monitoring',
    error: helmErrorText('monitoring'),
  });
  const source = stage.open();
  await source.readOnce();
  expect(source.jobs).toMatchObject([
    { conclusion: 'success' },
    { error: { kind: 'helm-timeout', release: 'monitoring' } },
  ]);
  expect([2.5, 3.5].map((days) => wasRead(source.status, stage.now - days * DAY))).toEqual([true, false]);
});

test('time that passed while we were stopped is not known until its runs are read', async () => {
  const stage = await githubStage();
  const { github, follow } = stage;
  await (await follow(stage.open())).close();
  stage.now += 5 * DAY;
  const [, older] = stagingDeploys(stage, 2, 2 * DAY);
  github.interfere = (path) => path.includes(`${older.id}/jobs`) && { status: 500 };
  const source = await follow(stage.open());
  const known = () => [6, 4, 1].map((days) => wasRead(source.status, stage.now - days * DAY));
  expect([known(), source.status.faults[0].kind]).toEqual([[true, false, true], 'server']);
  github.interfere = () => null;
  await follow(source, MINUTE);
  expect([known(), source.status.faults]).toEqual([[true, true, true], []]);
});

test('a job whose run was deleted does not run for ever', async () => {
  const stage = await githubStage();
  const run = stage.github.dispatch({ commit: SHA });
  run.start(run.queueDeploy(UW1));
  const source = await stage.follow(stage.open());
  expect(source.jobs).toHaveLength(1);
  stage.github.runs = [];
  expect((await stage.follow(source)).jobs).toMatchObject([{ lost: { why: 'deleted' } }]);
});

test('a drain is not known without its undrain when the quota runs out between them', async () => {
  const { github, now, open } = await githubStage();
  for (const [kind, age] of [
    ['drain', 2 * DAY],
    ['undrain', DAY],
  ] as const) {
    github.dispatch({ commit: SHA, workflow: `osdc-${kind}.yml`, at: now - age }).drain(UW1, { at: now - age });
  }
  github.interfere = () => asked(github, '/approvals') > 0 && { status: 429 };
  const source = open();
  await source.readOnce();
  expect(source.jobs.map(({ kind }) => kind)).toEqual(['undrain']);
  expect(source.status).toMatchObject({ state: 'failing', readAt: now, read: [] });
});

test('a failed deploy stays one when GitHub drops its steps', async () => {
  const { github, now, open, follow } = await githubStage();
  const run = github.dispatch({ commit: SHA, at: now - DAY });
  const job = run.deploy(UW1, now - DAY, { at: now - DAY + 60, failAt: 'base' });
  const source = await follow(open());
  const [before] = source.jobs;
  job.startedAt = Infinity;
  run.other('later');
  expect((await follow(source)).jobs).toEqual([before]);
  expect(asked(github, `${run.id}/jobs`)).toBe(2);
});
