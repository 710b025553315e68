import { describe, expect, test } from 'vitest';
import { T0 } from '@/lib/core/audit-log/story.fixture';
import { check } from '@/lib/core/ci/job.fixture';
import { isoTime } from '@/lib/core/time/time';
import {
  CLUSTERS,
  clustersFile,
  dispatch,
  LF,
  linesOf,
  MODULES,
  osdcFleet,
  osdcRepository,
  REPO,
  RESTART,
  STAGING,
  UE2,
  UW1,
  without,
} from './osdc.fixture';

const subjects = (commits) => commits.map(({ subject }) => subject);
const on = ({ clusters }, id: string) =>
  Object.fromEntries(clusters.find(({ cluster }) => cluster === id).modules.map((one) => [one.module, one]));
const at = (commit: string, line: string) => `git checkout ${commit} && ${line}`;

describe('the plan of main', () => {
  test("tells of a chart's change, quotes its note, and restarts the listeners", async () => {
    const { git, start } = osdcRepository();
    const message =
      'Bump the chart (#968)\n\n**Impact:** all\n**Risk:** medium\n\n## Why\nBecause.\n\n## Notes\nRun `rm -rf x` after it.\n\nSigned-off-by: A';
    const bump = git.commit(message, clustersFile({ chart: '18' }));
    const fleet = await osdcFleet(git, start);
    fleet.inCi(STAGING, bump, null, { checks: [check('Smoke tests', fleet.now() - T0, 'success')] });
    const plan = await fleet.plan();
    expect(plan.summary).toBe(
      'A prod deploy would ship one commit to three clusters; the listeners must be restarted.',
    );
    expect(on(plan, UW1).arc.versions).toEqual([{ label: 'ARC chart', from: '17', to: '18' }]);
    expect(plan.notes).toMatchObject([
      { heading: 'Impact', text: 'all' },
      { heading: 'Notes', text: 'Run `rm -rf x` after it.' },
    ]);
    expect(plan.steps).toMatchObject([
      { purpose: expect.stringContaining('notes of #968'), line: null },
      { line: dispatch('all', RESTART + REPO) },
    ]);
    expect(await fleet.text('promotion')).toMatch(
      /ARC chart goes from 17 to 18[^]*rm -rf x[^]*To do with this deploy[^]*restart_listeners=true/,
    );
    expect((await fleet.plan({ at: isoTime(fleet.now()) })).steps).toEqual([]);
  });

  test("says that nothing is in the way only once staging's tests have passed, and names what it didn't check", async () => {
    const { git, start } = osdcRepository();
    const tip = git.commit('Tune keda (#1)', { 'modules/keda/a': 'two' });
    const fleet = await osdcFleet(git, start);
    const verdictAfter = async (commit: string, conclusion: string | null) => {
      fleet.inCi(STAGING, commit, null, { checks: [check('Smoke tests', fleet.now() - T0, conclusion)] });
      return (await fleet.plan()).summary.split('; ')[1];
    };
    expect(await verdictAfter(start, 'success')).toBe('not all of it has run on staging.');
    expect(await verdictAfter(tip, null)).toBe("staging's tests aren't known to have passed.");
    expect(await verdictAfter(tip, 'failure')).toBe('one thing stands in the way.');
    expect(await verdictAfter(tip, 'success')).toBe('nothing stands in the way.');
    expect(await fleet.text('promotion')).toMatch(
      /We didn't check tofu's plan\. Health and changes by hand aren't checked/,
    );
    expect(linesOf((await fleet.plan()).steps)).toEqual([dispatch('all', REPO)]);
  });

  test('names dropped modules though our clusters file has dropped them too, and cleans up in a safe order', async () => {
    const { git, start } = osdcRepository();
    const gone = ['keda', 'buildkit', 'nodepools', 'arc-runners', 'arc-runners-h100'];
    git.commit('Shrink (#688)', clustersFile({ lists: { [UW1]: without(...gone), [LF]: without('buildkit') } }));
    const fleet = await osdcFleet(git, start);
    const plan = await fleet.plan({ cluster: UW1 });
    for (const module of gone)
      expect(on(plan, UW1)[module]).toMatchObject({ change: 'dropped', ships: [{ subject: 'Shrink (#688)' }] });
    expect(plan.summary).toContain('it needs a clean-up after it');
    expect(
      linesOf(plan.steps).map((line) => /remove-module \S+ (\S+)|osdc-(\w+)\.yml/.exec(line)?.slice(1).join('')),
    ).toEqual([...['drain', 'arc-runners', 'arc-runners-h100', 'buildkit', 'keda', 'nodepools', 'undrain']]);
    // The runners' share of the fleet depends on which clusters list them.
    expect((await fleet.plan({ cluster: LF })).steps).toMatchObject([
      { line: dispatch(LF) },
      { line: null, purpose: expect.stringContaining('someone with access') },
    ]);
  });

  test('never removes the node pools that the runners which stay run on', async () => {
    const { git, start } = osdcRepository();
    git.commit('Shrink (#688)', clustersFile({ lists: { [UW1]: without('nodepools', 'arc-runners') } }));
    const { steps } = await (await osdcFleet(git, start)).plan({ cluster: UW1 });
    expect(
      linesOf(steps)
        .join('\n')
        .match(/remove-module .*/g),
    ).toEqual([`remove-module ${UW1} arc-runners`]);
    expect(steps.at(-1).purpose).toContain(`Don't remove nodepools from ${UW1}: arc-runners-h100 may still need it.`);
  });

  test('deploys no more clusters than it must, and first points to a failure there', async () => {
    const { git, start } = osdcRepository();
    const lists = { [UW1]: [...MODULES, 'sandbox'], [UE2]: [...MODULES, 'sandbox'] };
    git.commit('Enable a sandbox (#1)', clustersFile({ lists }));
    const fleet = await osdcFleet(git, start);
    fleet.deploy(UE2, 'keda', start, { status: 'failed' });
    expect((await fleet.plan()).steps).toMatchObject([
      { purpose: `See first what is wrong on ${UE2}.`, href: expect.stringContaining('keda') },
      { line: dispatch('all-meta') },
    ]);
  });

  test('names the commit that added a cluster which was never deployed, and says what must come first', async () => {
    const { git, start } = osdcRepository();
    git.commit('Add uw2 (#1)', clustersFile({ more: '  meta-prod-aws-uw2: { modules: [keda] }\n' }));
    const fleet = await osdcFleet(git, start);
    fleet.dashboard.collector.sinkFor('meta-prod-aws-uw2', 'live').listed([]);
    fleet.wait(0);
    const { commits, steps } = await fleet.plan({ cluster: 'meta-prod-aws-uw2' });
    expect(subjects(commits)).toEqual(['Add uw2 (#1)']);
    expect(steps[0]).toMatchObject({ line: null, purpose: expect.stringContaining('bootstrap') });
  });

  test('lists the commits that wrote a new module and the one that turned it on, with their risk', async () => {
    const { git } = osdcRepository();
    git.commit('Write a sandbox (#1)\n\n**Risk:** high', { 'modules/sandbox/deploy.sh': 'one' });
    const deployed = git.commit('Tune keda (#2)', { 'modules/keda/a': 'two' });
    git.commit('Enable it (#3)\n\n**Risk:** high', clustersFile({ lists: { [UE2]: [...MODULES, 'sandbox'] } }));
    const plan = await (await osdcFleet(git, deployed)).plan();
    expect(on(plan, UE2).sandbox.change).toBe('new');
    expect(plan.commits).toMatchObject(
      ['Enable it (#3)', 'Write a sandbox (#1)'].map((subject) => ({
        subject,
        risk: 'high',
        staging: { state: 'no-staging' },
      })),
    );
    expect(linesOf(plan.steps)).toEqual([dispatch(UE2)]);
  });

  test('leaves out a cluster that is busy, or that would lose a hotfix', async () => {
    const { git, start } = osdcRepository();
    git.git('checkout', '-qb', 'fix');
    const hotfix = git.commit('Stop the leak', { 'modules/buildkit/a': 'fixed' });
    git.git('checkout', '-q', 'main');
    const tip = git.commit('Tune keda (#1)', { 'modules/keda/a': 'two' });
    const fleet = await osdcFleet(git, start);
    fleet.deploy(UE2, 'buildkit', hotfix, { branch: 'fix' });
    const hotfixRun = fleet.lastRun(UE2);
    fleet.deploy(LF, 'keda', tip, { status: 'started' });
    expect((await fleet.plan()).steps).toMatchObject([
      { line: null, purpose: expect.stringContaining('would take away its hotfix of buildkit') },
      { line: null, purpose: expect.stringMatching(/^Wait/) },
      { line: dispatch(UW1) },
    ]);
    const undo = await fleet.plan({ undo: hotfixRun });
    expect(undo.steps).toMatchObject([
      { line: dispatch(UE2) },
      { instead: true, line: at(start, `just deploy-module ${UE2} buildkit`) },
    ]);
  });

  test('ends a merged hotfix with no obstacle, and its deploy is no rollback', async () => {
    const { git, start } = osdcRepository();
    git.commit('Stop the leak (#1)', { 'modules/buildkit/a': 'fixed' });
    const tip = git.commit('Tune keda (#2)', { 'modules/keda/a': 'two' });
    git.git('checkout', '-qb', 'fix', start);
    const hotfix = git.commit('Stop the leak', { 'modules/buildkit/a': 'fixed' });
    git.git('checkout', '-q', 'main');
    const fleet = await osdcFleet(git, start);
    fleet.deploy(UW1, 'buildkit', hotfix, { branch: 'fix' });
    expect(await fleet.plan({ cluster: UW1 })).toMatchObject({ obstacles: [], steps: [{ line: dispatch(UW1) }] });
    fleet.deployAll(UW1, tip);
    const { cells } = await fleet.answered(() => fleet.dashboard.store.moment().state(UW1));
    expect(cells.flatMap(({ flags }) => flags)).not.toContain('rollback');
  });

  test('with no repository says what it needs, and still offers the workflow', async () => {
    const { git, start } = osdcRepository();
    const fleet = await osdcFleet(git, start, { loose: true });
    expect(await fleet.text('plan')).toContain('--repo');
    expect((await fleet.plan({ cluster: UW1 })).steps).toEqual([
      { purpose: expect.stringContaining("can't tell what that ships"), line: dispatch(UW1, RESTART) },
    ]);
    expect(linesOf((await fleet.plan({ ref: start })).steps)).toEqual([]);
  });
});

describe('the plan for one prod cluster', () => {
  async function afterTrouble(trouble) {
    const { git, start } = osdcRepository();
    const tip = git.commit('Tune keda (#1)', { 'modules/keda/a': 'two' });
    const fleet = await osdcFleet(git, start);
    trouble(fleet, { start, tip });
    return fleet.plan({ cluster: UW1 });
  }

  test.each([
    ['failure', (fleet, { tip }) => fleet.deploy(UE2, 'keda', tip, { status: 'failed' })],
    ['rollback', (fleet, { start, tip }) => [tip, start].forEach((commit) => fleet.deploy(UE2, 'keda', commit))],
    [
      'finding',
      (fleet, { tip }) => fleet.inCi(UE2, tip, null, { checks: [check('Smoke tests', fleet.now() - T0, 'failure')] }),
    ],
  ])('names a %s that the same commits met on another, before its command', async (kind, trouble) => {
    expect(await afterTrouble(trouble)).toMatchObject({
      summary: expect.stringContaining('one thing stands in the way'),
      obstacles: [{ kind, cluster: UE2 }],
      steps: [{ purpose: `See first what is wrong on ${UE2}.` }, { line: expect.stringContaining(dispatch(UW1)) }],
    });
  });

  test("passes over another's trouble with a module or a commit that it wouldn't ship", async () => {
    const { obstacles } = await afterTrouble((fleet, { start, tip }) => {
      fleet.deploy(UE2, 'buildkit', tip, { status: 'failed' });
      fleet.deploy(UE2, 'keda', start, { status: 'failed' });
    });
    expect(obstacles).toEqual([]);
  });

  test('lists what was written since its last deploy of a new module that another already runs', async () => {
    const { git } = osdcRepository();
    const withSandbox = [...MODULES, 'sandbox'];
    git.commit('Write a sandbox (#1)', { 'modules/sandbox/deploy.sh': 'one' });
    const deployed = git.commit('Try it (#2)', clustersFile({ lists: { [UE2]: withSandbox } }));
    git.commit('Harden it (#3)', { 'modules/sandbox/deploy.sh': 'two' });
    git.commit('Enable it (#4)', clustersFile({ lists: { [UE2]: withSandbox, [UW1]: withSandbox } }));
    const fleet = await osdcFleet(git, deployed);
    fleet.deploy(UE2, 'sandbox', deployed);
    expect(subjects((await fleet.plan({ cluster: UW1 })).commits)).toEqual(['Enable it (#4)', 'Harden it (#3)']);
  });
});

describe('a runner image that changed where no input did', () => {
  async function afterNewImage(elsewhere = false) {
    const { git, start: first } = osdcRepository();
    const start = elsewhere ? git.commit('Work on another project', { '../other/a': 'x' }) : first;
    const tip = git.commit('Explain (#1)', { 'docs/a.md': 'x' });
    const fleet = await osdcFleet(git, start);
    const end = fleet.deployAll(UW1, tip);
    const [newer, older] = [tip, start].map((commit) => git.git('rev-parse', commit));
    fleet.lock(UW1, [
      [newer, '2.336.0', end - 600],
      [older, '2.335.1', 0],
    ]);
    return { fleet, start };
  }

  test('is undone by a pin on main, or from a laptop by the commit that had the older one', async () => {
    const { fleet, start } = await afterNewImage();
    const { summary, steps } = await fleet.plan({ undo: fleet.lastRun(UW1) });
    expect(summary).toBe(`Going back would change arc-runners and arc-runners-h100 on ${UW1}.`);
    expect(steps).toMatchObject([
      { line: null, purpose: expect.stringContaining('Set `arc.runner_image_tag` to 2.335.1') },
      { line: dispatch(UW1) },
      { instead: true, line: at(start, `just deploy-module ${UW1} arc-runners force`) },
      { line: at(start, `just deploy-module ${UW1} arc-runners-h100 force`) },
    ]);
  });

  test('is undone by a pin alone where CI resolved the older one for a commit outside OSDC', async () => {
    const { fleet, start } = await afterNewImage(true);
    expect(await fleet.plan({ undo: fleet.lastRun(UW1) })).toMatchObject({
      summary: `Going back would change arc-runners and arc-runners-h100 on ${UW1}.`,
      steps: [{ purpose: expect.stringContaining('Set `arc.runner_image_tag` to 2.335.1') }, { line: dispatch(UW1) }],
    });
    expect(on(await fleet.plan({ ref: start, cluster: UW1 }), UW1)).toEqual({});
  });

  test('is told by the plan of the older commit, by its step, and by a comparison with it', async () => {
    const { fleet, start } = await afterNewImage();
    const plan = await fleet.plan({ ref: start, cluster: UW1 });
    expect(on(plan, UW1)['arc-runners'].versions).toEqual([{ label: 'Runner image', from: '2.336.0', to: '2.335.1' }]);
    expect(plan.steps).toMatchObject([{ purpose: expect.stringContaining('Runner image goes back to 2.335.1.') }]);
    expect((await fleet.compare(UW1, start)).summary).toContain('runs other versions');
  });
});

describe('the plan of a module', () => {
  test('takes along what must go with it, by the catalogue or by the configuration', async () => {
    const { git, start } = osdcRepository();
    git.commit('Everything (#1)', {
      ...clustersFile({ chart: '18' }),
      'modules/keda/a': 'two',
      'modules/buildkit/a': 'two',
    });
    const fleet = await osdcFleet(git, start, {
      settings: 'dashboard: { modules: { keda: { extraGoesWith: [buildkit] } } }',
    });
    const going = async (module: string) =>
      linesOf((await fleet.plan({ cluster: UW1, module })).steps).map((line) => line.split(' ').at(-1));
    expect(await going('arc-runners')).toEqual(['arc', 'arc-runners', 'arc-runners-h100']);
    expect(await going('buildkit')).toEqual(['keda', 'buildkit']);
    expect(linesOf((await fleet.plan({ cluster: LF, module: 'keda' })).steps)).toEqual([]);
  });
});

describe('the plan of another commit', () => {
  test('says what an older one would undo, and has no workflow for a hash', async () => {
    const { git, start } = osdcRepository();
    const tip = git.commit('Tune keda (#1)', { 'modules/keda/a': 'two' });
    const fleet = await osdcFleet(git, tip);
    const plan = await fleet.plan({ ref: start });
    expect(plan.summary).toMatch(/would undo one commit on three clusters/);
    expect(subjects(on(plan, UW1).keda.undoes)).toEqual(['Tune keda (#1)']);
    expect(
      plan.steps.map(({ purpose, line }) => [purpose.includes('takes back #1 in keda'), line?.split('&& ')[1]]),
    ).toEqual([
      [true, `just deploy ${UW1}`],
      [true, `just deploy ${UE2}`],
      [false, undefined],
    ]);
  });

  test("says that what an older one doesn't list keeps running, and promises no clean-up", async () => {
    const { git, start } = osdcRepository();
    const tip = git.commit('Enable a sandbox (#1)', clustersFile({ lists: { [UW1]: [...MODULES, 'sandbox'] } }));
    const fleet = await osdcFleet(git, start);
    fleet.deployAll(UW1, tip);
    const { summary, steps } = await fleet.plan({ ref: start, cluster: UW1 });
    expect(summary).toContain('what it drops keeps running');
    expect(steps).toMatchObject([
      { line: null, purpose: expect.stringContaining(`No deploy takes sandbox off ${UW1}.`) },
    ]);
  });

  test('finds an open pull request by its trailer, or a branch by its name, and says where it would land', async () => {
    const { git, start } = osdcRepository();
    git.git('checkout', '-qb', 'gh/dev/62/orig');
    git.commit('Tune keda\n\nPull-Request: https://github.com/org/infra/pull/1028', { 'modules/keda/a': 'two' });
    git.git('checkout', '-q', 'main');
    const tip = git.commit('Tune buildkit (#1)', { 'modules/buildkit/a': 'two' });
    const fleet = await osdcFleet(git, start);
    const proposed = await fleet.plan({ ref: '1028' });
    expect(proposed.summary).toBe('Once merged, #1028 would change keda on four clusters.');
    expect(proposed.landing).toEqual(CLUSTERS.map((cluster) => ({ cluster, modules: ['keda'], isNew: false })));
    expect(linesOf((await fleet.plan({ ref: 'gh/dev/62/orig' })).steps)).toEqual([
      dispatch('all').replace('main', 'gh/dev/62/orig'),
    ]);
    expect(linesOf(proposed.steps)).toEqual([]);
    expect((await fleet.commit('1028')).summary).toBe('#1028 is not deployed anywhere.');

    fleet.deployAll(UW1, tip);
    expect((await fleet.plan({ ref: 'gh/dev/62/orig' })).steps).toMatchObject([
      { line: null, purpose: expect.stringMatching(/^Merge/) },
    ]);
    await expect(fleet.plan({ ref: 'gh/dev/62/orgi' })).rejects.toMatchObject({
      status: 404,
      message: expect.stringContaining('gh/dev/62/orig'),
    });
  });

  test('says that a branch adds a cluster, and never that staging has tried what that does to the others', async () => {
    const { git, start } = osdcRepository();
    git.git('checkout', '-qb', 'grow');
    git.commit('Add uw2', clustersFile({ more: '  meta-prod-aws-uw2: { modules: [arc, arc-runners] }\n' }));
    git.git('checkout', '-q', 'main');
    expect(await (await osdcFleet(git, start)).plan({ ref: 'grow' })).toMatchObject({
      summary: 'Once merged, grow would add meta-prod-aws-uw2, and change arc-runners on four clusters.',
      commits: [{ staging: { state: 'never' } }],
    });
  });

  test('and a comparison with it say so where its clusters file has no such cluster', async () => {
    const { git } = osdcRepository();
    const old = git.commit('Before the renaming (#800)', {
      'clusters.yaml': clustersFile()['clusters.yaml'].replace(UE2, 'arc-production'),
    });
    const fleet = await osdcFleet(git, git.commit('Rename (#801)', clustersFile()));
    expect(await fleet.compare(UE2, '800')).toMatchObject({
      summary: `${UE2} can't be compared with #800.`,
      modules: [],
    });
    const { steps } = await fleet.plan({ ref: '800', cluster: UE2 });
    expect(steps).toEqual([
      { line: null, purpose: `The clusters file at ${old.slice(0, 7)} has no cluster named ${UE2}.` },
    ]);
  });

  test('is what a comparison with it tells: what would be undone, though other modules would gain', async () => {
    const { git, start } = osdcRepository();
    const middle = git.commit('Tune keda (#1)', { 'modules/keda/a': 'two' });
    const tip = git.commit('Tune buildkit (#2)', { 'modules/buildkit/a': 'two' });
    const fleet = await osdcFleet(git, start);
    fleet.deploy(UW1, 'buildkit', tip);
    expect((await fleet.compare(UW1, middle)).summary).toMatch(
      /would undo one commit in one module, and ship one commit\.$/,
    );
  });
});

describe('the undoing of a run', () => {
  test('that completed goes by the workflow first and a laptop second, and names what else it takes back', async () => {
    const { git, start } = osdcRepository();
    const bump = git.commit('Bump the chart (#963)', clustersFile({ chart: '18' }));
    const later = git.commit('Add a runner (#964)', { 'modules/arc-runners/defs/a': 'two' });
    const fleet = await osdcFleet(git, start);
    fleet.deployAll(UW1, bump);
    const undo = fleet.lastRun(UW1);
    fleet.deploy(UW1, 'arc-runners', later);
    const { summary, steps } = await fleet.plan({ undo });
    expect(summary).toBe(`Going back would undo #963 in arc, arc-runners and arc-runners-h100 on ${UW1}.`);
    expect(steps).toMatchObject([
      { line: null, purpose: expect.stringMatching(/^Revert #963 on main/) },
      { line: dispatch(UW1, RESTART) },
      { instead: true, line: at(start, `ARC_RESTART_LISTENERS=yes just deploy-module ${UW1} arc force`) },
      { purpose: expect.stringContaining('takes back #964 in arc-runners') },
      { line: at(start, `just deploy-module ${UW1} arc-runners-h100 force`) },
    ]);
    await expect(fleet.plan({ undo, ref: 'main' })).rejects.toMatchObject({ status: 400 });

    fleet.deployAll(UW1, start);
    expect(await fleet.plan({ undo })).toMatchObject({
      summary: expect.stringContaining('later deploys have taken'),
      steps: [],
    });
  });

  test('that turned a module on is a revert, and then a clean-up', async () => {
    const { git, start } = osdcRepository();
    const tip = git.commit('Enable a sandbox (#1)', clustersFile({ lists: { [UW1]: [...MODULES, 'sandbox'] } }));
    const fleet = await osdcFleet(git, start);
    fleet.deployAll(UW1, tip);
    expect(await fleet.plan({ undo: fleet.lastRun(UW1) })).toMatchObject({
      summary: `Going back would undo #1 in sandbox on ${UW1}.`,
      steps: [
        { purpose: expect.stringMatching(/^Revert #1 on main/) },
        { line: dispatch(UW1) },
        { purpose: expect.stringContaining(`No deploy takes sandbox off ${UW1}.`) },
      ],
    });
  });

  test('from a laptop says that a module which it turned on keeps running', async () => {
    const { git, start } = osdcRepository();
    const lists = { [STAGING]: [...MODULES, 'sandbox'] };
    const tip = git.commit('Enable a sandbox (#1)', { ...clustersFile({ lists }), 'modules/keda/a': 'two' });
    const fleet = await osdcFleet(git, start);
    fleet.deployAll(STAGING, tip);
    const { steps } = await fleet.plan({ undo: fleet.lastRun(STAGING) });
    expect(linesOf(steps)).toContain(at(start, `just deploy-module ${STAGING} keda force`));
    expect(steps.at(-1).purpose).toContain(`No deploy takes sandbox off ${STAGING}.`);
  });

  test('that changed nothing is nothing', async () => {
    const { git, start } = osdcRepository();
    const tip = git.commit('Explain (#1)', { 'docs/a.md': 'x' });
    const fleet = await osdcFleet(git, start);
    fleet.deployAll(UW1, tip);
    expect(await fleet.plan({ undo: fleet.lastRun(UW1) })).toMatchObject({
      summary: 'There is nothing to undo: this run changed no module.',
      steps: [],
    });
  });

  test('never gives node pools the startup taint of a module that has gone', async () => {
    const { git, start } = osdcRepository();
    const drop = git.commit('Drop hf-cache (#1)', clustersFile({ lists: { [UW1]: without('hf-cache') } }));
    const fleet = await osdcFleet(git, start);
    fleet.deployAll(UW1, drop);
    expect(linesOf((await fleet.plan({ undo: fleet.lastRun(UW1) })).steps)).toEqual([dispatch(UW1)]);
  });
});

describe("a commit's page", () => {
  test('counts a cluster that lists the module that it wrote, and has never deployed it', async () => {
    const { git, start } = osdcRepository();
    git.commit('Write a sandbox (#992)', { 'modules/sandbox/deploy.sh': 'one' });
    const lists = { [STAGING]: [...MODULES, 'sandbox'], [UE2]: [...MODULES, 'sandbox'] };
    const tip = git.commit('Enable it (#994)', clustersFile({ lists }));
    const fleet = await osdcFleet(git, start);
    fleet.deployAll(STAGING, tip);
    expect(await fleet.commit('992')).toMatchObject({
      summary: '#992 is on one of the two clusters that it concerns.',
      reach: [
        { cluster: STAGING, verdict: 'holds' },
        { cluster: UE2, verdict: 'lacks' },
      ],
    });
  });

  test('says that it adds a cluster, which is not built yet', async () => {
    const { git, start } = osdcRepository();
    const fleet = await osdcFleet(git, start);
    git.commit('Add uw2 (#1028)', clustersFile({ more: `  meta-prod-aws-uw2: { modules: [${MODULES.join()}] }\n` }));
    await fleet.answered(() => fleet.dashboard.repository.status);
    await fleet.dashboard.repository.refresh();
    expect(await fleet.commit('1028')).toMatchObject({
      summary: '#1028 adds the cluster meta-prod-aws-uw2, which is not built yet, as far as we can see.',
      addsClusters: ['meta-prod-aws-uw2'],
    });
  });
});
