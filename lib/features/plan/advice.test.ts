import { describe, expect, test } from 'vitest';
import { helmRevision, pod, waiting } from '@/lib/adapters/demo/kube-objects';
import { T0 } from '@/lib/core/audit-log/story.fixture';
import { check, drainJob } from '@/lib/core/ci/job.fixture';
import { DAY, HOUR } from '@/lib/core/time/time';
import { generalCommands } from '@/lib/features/diagnosis/rules/commands';
import { adviceOn } from '@/lib/features/live-state/remedies';
import {
  clustersFile,
  dispatch,
  LF,
  linesOf,
  osdcFleet,
  osdcRepository,
  REPO,
  RESTART,
  STAGING,
  UE2,
  UW1,
  without,
} from './osdc.fixture';

const at = (commit: string, line: string) => `git checkout ${commit} && ${line}`;
const RERUN = `gh run rerun 71 --failed${REPO}`;

/** Main has one commit more than the fleet, and that changes these modules. */
async function oneBehind(modules: string[], how = {}) {
  const { git, start } = osdcRepository();
  const files = modules.map((module) => [module === 'base' ? 'base/kubernetes/a.yaml' : `modules/${module}/a`, 'two']);
  const tip = git.commit('Tune (#1)', Object.fromEntries(files));
  return { git, start, tip, fleet: await osdcFleet(git, start, how) };
}

describe('a failed deploy', () => {
  test.each([
    ['keda', `just deploy-module ${STAGING} keda force`],
    ['hf-cache', `just deploy-module ${STAGING} hf-cache`],
    ['base', `HELM_FORCE_UPGRADE=1 just deploy-base ${STAGING}`],
  ])('of %s is retried or rolled back, with force where it has a chart', async (module, recipe) => {
    const { start, tip, fleet } = await oneBehind([module]);
    fleet.deploy(STAGING, module, tip, { status: 'failed' });
    expect((await fleet.next(STAGING, module)).lines).toEqual([at(tip, recipe), at(start, recipe)]);
  });

  test('is not rolled back where no commit changed the module', async () => {
    const { tip, fleet } = await oneBehind(['buildkit']);
    fleet.deploy(UW1, 'keda', tip, { status: 'failed' });
    expect((await fleet.next(UW1, 'keda')).lines).toEqual([at(tip, `just deploy-module ${UW1} keda force`)]);
  });

  test('is then finished in a step of its own, unless something has been deployed since', async () => {
    const { tip, fleet } = await oneBehind(['buildkit']);
    fleet.inCi(UW1, tip, 'keda');
    const retry = at(tip, `just deploy-module ${UW1} keda force`);
    expect((await fleet.next(UW1, 'keda')).lines).toEqual([retry, at(tip, `just deploy ${UW1}`)]);
    fleet.deploy(UW1, 'buildkit', tip);
    expect((await fleet.next(UW1, 'keda')).lines).toEqual([retry]);
  });

  test('is run again in CI, until that would take later clusters of its rollout back', async () => {
    const { git, tip, fleet } = await oneBehind(['keda']);
    fleet.inCi(UW1, tip, 'hf-cache', { heldBack: [UE2] });
    expect((await fleet.next(UW1, 'hf-cache')).steps).toEqual([{ purpose: expect.stringContaining(UE2), line: RERUN }]);

    const newer = git.commit('Tune more (#2)', { 'modules/keda/a': 'three' });
    await fleet.dashboard.repository.refresh();
    fleet.inCi(UE2, newer);
    const { lines, steps } = await fleet.next(UW1, 'hf-cache');
    expect(lines[0]).toBe(dispatch(UW1, REPO));
    expect(steps[0].purpose).toContain('It ships #2 and #1.');
    expect(lines.join()).not.toMatch(/rerun|ue2/);
  });

  test.each([
    ['is 40 days old', {}, 40 * DAY],
    ['came from the merge queue', { branch: 'gh-readonly-queue/main/pr-1-abc' }, 0],
    ['is still going', { checks: [check('Load tests', 0, null)] }, 0],
  ])('is not run again if its run %s', async (_, job, later) => {
    const { tip, fleet } = await oneBehind(['keda']);
    fleet.inCi(UW1, tip, 'hf-cache', job);
    fleet.wait(later);
    const { lines } = await fleet.next(UW1, 'hf-cache');
    expect(lines[0]).toBe(dispatch(UW1, REPO));
    expect(lines.join()).not.toContain('rerun');
  });

  test('has its locked state unlocked first', async () => {
    const { tip, fleet } = await oneBehind(['keda']);
    fleet.inCi(UW1, tip, 'keda', { error: { kind: 'state-lock', lines: [], lock: { id: 'ab-12', who: 'runner@ci' } } });
    expect(await fleet.next(UW1, 'keda')).toMatchObject({
      advice: expect.stringContaining('locked by runner@ci'),
      lines: [`just force-unlock ${UW1} keda ab-12`, RERUN],
    });
  });

  test("on an lf cluster gets the workflow, and none of a laptop's commands", async () => {
    const { tip, fleet } = await oneBehind(['keda']);
    fleet.inCi(LF, tip, 'keda', { error: { kind: 'helm-pending', lines: [], release: 'keda' } });
    fleet.wait(40 * DAY);
    const { lines, steps } = await fleet.next(LF, 'keda');
    expect(lines).toEqual([dispatch(LF, REPO), dispatch(LF, REPO)]);
    expect(steps.map(({ purpose }) => purpose).join('\n')).toMatch(
      /someone with access[^]*can't force helm[^]*Or revert #1/,
    );
    expect(generalCommands(fleet.target(LF, 'keda'))).toEqual([]);
  });

  test('has no command while it runs, at an unknown commit, or with a name that just would paste into a script', async () => {
    const { tip, fleet } = await oneBehind(['keda']);
    fleet.deploy(STAGING, 'a"; echo odd', tip, { status: 'failed' });
    expect((await fleet.next(STAGING, 'a"; echo odd')).lines).toEqual([]);
    fleet.deploy(STAGING, 'buildkit', 'unknown', { status: 'failed' });
    expect((await fleet.next(STAGING, 'buildkit')).lines.join()).not.toContain('unknown');
    fleet.deploy(STAGING, 'keda', tip, { status: 'started' });
    expect((await fleet.next(STAGING, 'keda')).lines).toEqual([]);
  });
});

describe('a silent deploy', () => {
  async function silent() {
    const { tip, fleet } = await oneBehind(['keda']);
    const began = fleet.deploy(UW1, 'keda', tip, { status: 'started' });
    fleet.wait(5 * HOUR);
    const revision = (number, status) => helmRevision('keda', 'keda', number, status, began - (10 - number) * DAY);
    return { fleet, revision };
  }

  test('says the same on its card as on its page, and frees a stuck release first', async () => {
    const { fleet, revision } = await silent();
    const [card] = await fleet.cards(UW1);
    const { advice } = await fleet.next(UW1, 'keda');
    expect(advice).toContain('left no helm release pending');
    expect(card.lines.flatMap(({ text }) => text)).toContain(advice);
    const stuck = await fleet.next(UW1, 'keda', [revision(9, 'deployed'), revision(10, 'pending-upgrade')]);
    expect(stuck.advice).toContain('until then, every upgrade is refused');
    expect(stuck.lines.slice(0, 2)).toEqual([
      'helm --kube-context eks -n keda rollback keda 9',
      expect.stringMatching(/keda force$/),
    ]);
  });

  test('has its release uninstalled only if that has no earlier revision', async () => {
    const { fleet, revision } = await silent();
    const first = async (...earlier) =>
      (await fleet.next(UW1, 'keda', [...earlier, revision(10, 'pending-upgrade')])).lines[0];
    expect(await first()).toMatch(/uninstall keda$/);
    expect(await first(revision(9, 'failed'))).toMatch(/rollback keda 9$/);
  });
});

describe('a module that completed and is broken', () => {
  test('goes back with what must go with it, and its card leaves that to the diagnosis', async () => {
    const { git, start } = osdcRepository();
    const bump = git.commit('Bump the chart (#963)', clustersFile({ chart: '18' }));
    const fleet = await osdcFleet(git, start);
    const startedAt = fleet.deployAll(UW1, bump);
    fleet.wait(HOUR);
    const crashing = pod('arc-systems', 'arc-gha-rs-controller-1', { startedAt, status: waiting('CrashLoopBackOff') });
    expect((await fleet.next(UW1, 'arc', [crashing])).lines).toEqual([
      dispatch(UW1, RESTART),
      at(start, `ARC_RESTART_LISTENERS=yes just deploy-module ${UW1} arc force`),
      at(start, `just deploy-module ${UW1} arc-runners force`),
      at(start, `just deploy-module ${UW1} arc-runners-h100 force`),
    ]);
    const cluster = fleet.dashboard.store.moment().state(UW1);
    expect(adviceOn({ kind: 'unhealthy', module: 'arc', runners: null }, cluster)).toEqual({
      advice: 'Its diagnosis says what to do.',
    });
  });

  test('takes arc back with the runners, whose charts would otherwise differ', async () => {
    const { git, start } = osdcRepository();
    const bump = git.commit('Bump the chart (#963)', clustersFile({ chart: '18' }));
    const fleet = await osdcFleet(git, start);
    fleet.deployAll(STAGING, bump, { at: 'arc-runners', status: 'failed' });
    const { steps } = await fleet.next(STAGING, 'arc-runners');
    expect(linesOf(steps.slice(steps.findIndex(({ instead }) => instead)))).toEqual([
      at(start, `ARC_RESTART_LISTENERS=yes just deploy-module ${STAGING} arc force`),
      at(start, `just deploy-module ${STAGING} arc-runners force`),
    ]);
  });
});

describe("a finding's card", () => {
  const todoOf = async (fleet, cluster) => (await fleet.cards(cluster)).find(({ todo }) => todo?.length)?.todo ?? [];

  test('has node pools and runners deployed before hf-cache is removed, and says what that destroys', async () => {
    const { git, start } = osdcRepository();
    git.commit('Drop hf-cache (#1)', clustersFile({ lists: { [UW1]: without('hf-cache') } }));
    const tip = git.git('rev-parse', 'HEAD');
    const fleet = await osdcFleet(git, start);
    fleet.find(UW1, 'left-behind', ['hf-cache'], [{ kind: 'remove', module: 'hf-cache' }]);
    const steps = await todoOf(fleet, UW1);
    const first = ['nodepools', 'arc-runners', 'arc-runners-h100'].map((module) =>
      at(tip, `just deploy-module ${UW1} ${module}`),
    );
    expect(linesOf(steps)).toEqual([...first, at(tip, `just remove-module ${UW1} hf-cache`)]);
    expect(steps.at(-2)).toMatchObject({ line: null, purpose: expect.stringContaining('Check that nodepools') });
    expect(steps.at(-1).purpose).toContain('its bucket');

    const blind = await osdcFleet(git, start, { loose: true });
    blind.find(UW1, 'left-behind', ['hf-cache'], [{ kind: 'remove', module: 'hf-cache' }]);
    expect(await todoOf(blind, UW1)).toEqual([
      { line: null, purpose: expect.stringContaining("Don't remove hf-cache before nodepools") },
    ]);
  });

  test('offers nothing that would strand the jobs of a runner set that was edited by hand', async () => {
    const { fleet } = await oneBehind(['keda']);
    const edit = {
      kind: 'changed-by-hand',
      module: 'arc-runners',
      undo: 'reinstall',
      release: 'arc-l-x86',
      fields: ['template'],
    };
    expect(adviceOn(edit, fleet.dashboard.store.moment().state(UW1))).toEqual({
      advice: expect.stringContaining('by hand'),
    });
  });

  test('says to wait, with a link, while someone is deploying there', async () => {
    const { start, tip, fleet } = await oneBehind(['keda']);
    fleet.find(UW1, 'changed-by-hand', ['keda'], [{ kind: 'redeploy', module: 'keda', force: true }]);
    expect(linesOf(await todoOf(fleet, UW1))).toEqual([at(start, `just deploy-module ${UW1} keda force`)]);
    fleet.deploy(UW1, 'keda', tip, { status: 'started' });
    expect(await todoOf(fleet, UW1)).toEqual([
      {
        line: null,
        purpose: `Wait: runner is deploying to ${UW1} now.`,
        href: `/runs/${encodeURIComponent(fleet.lastRun(UW1))}`,
      },
    ]);
  });

  test('ends a drain that CI tells of by the workflow, and leads to its job', async () => {
    const { fleet } = await oneBehind(['keda']);
    const job = {
      ...drainJob('drain', fleet.now() - T0 - 100),
      cluster: LF,
      url: 'https://github.com/org/infra/actions/runs/5/job/6',
    };
    fleet.addJobs({ ...job, runnersStep: { ...job.runnersStep } });
    expect(await todoOf(fleet, LF)).toMatchObject([
      { line: null, href: job.url },
      { line: `gh workflow run osdc-undrain.yml --ref main -f cluster=${LF}${REPO}` },
    ]);
  });
});
