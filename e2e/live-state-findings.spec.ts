import { expect, test } from '@playwright/test';
import { setTimeout as sleep } from 'node:timers/promises';
import { listenerPod } from '@/lib/adapters/demo/arc-objects';
import { failedPod, node, workload } from '@/lib/adapters/demo/kube-objects';
import { hasKubernetes } from './harness/clusters';
import {
  CONTROLLER,
  controllerImage,
  healthIn,
  kindsIn,
  messageOf,
  OperatedCluster,
  SETS,
} from './harness/operated-cluster';
import { HELMS } from './harness/operator';
import { runCli } from './harness/product';
import { findTool } from './harness/tools';
import { create, minutesAgo } from './harness/workloads';

const [OLD, NEW] = ['0.14.1-fork.17', '0.14.1-fork.18'];
/** Until what is done next can't be taken for a part of the last deploy. */
const afterTheDeploy = () => sleep(5000);

for (const helm of HELMS) {
  test.describe(`deployed with ${helm} @slow`, () => {
    test.skip(!hasKubernetes() || !findTool(helm), `needs kube-apiserver, etcd and ${helm}`);
    test.describe.configure({ mode: 'serial' });
    const prod = new OperatedCluster(helm);
    // Long enough for an outage to count, and for a deploy that lost its start record to have finished.
    const later = () => prod.statusIn(17);

    test.beforeAll(async () => {
      await prod.start();
      await prod.grant('live-state');
      await prod.deployAll(OLD);
    });
    test.afterAll(prod.stop);

    test('an ordinary upgrade raises nothing, half way or at its end', async () => {
      await prod.deploy('deploy', async () => {
        await prod.deploy('arc', () => prod.upgradeController(NEW));
        expect(kindsIn(await prod.statusIn(1))).toEqual([]);
        await prod.rollOut('arc-systems', CONTROLLER);
        await prod.deploy('arc-runners', () => prod.upgradeRunnerSets(NEW));
      });

      // Prod deploys don't restart listeners unless asked.
      expect(messageOf(await later(), 'stale-listeners')).toContain(
        `3 listeners are on ${OLD}, and the controller on ${NEW}`,
      );
      await prod.makeListeners(NEW);
      const fleet = await later();
      expect(kindsIn(fleet)).toEqual([]);
      expect(healthIn(fleet)).toEqual({
        ...{ base: 'unknown', arc: 'healthy', nodepools: 'healthy' },
        ...{ 'arc-runners': 'healthy', buildkit: 'healthy', 'cache-enforcer': 'healthy' },
      });
      const { versions } = await prod.statusIn(0, 'versions');
      const running = Object.fromEntries(versions.map((row) => [`${row.module} ${row.component}`, row.running]));
      expect(running).toMatchObject({
        'base eks': expect.stringMatching(/^1\.\d+$/),
        'base harbor': null,
        'arc arc': NEW,
        'arc-runners arc': NEW,
        'arc-runners runner-image': '2.333.0',
      });
    });

    test('a restart, autoscaling, a taint and nodes that come and go raise nothing', async () => {
      await afterTheDeploy();
      await prod.kubectl('-n', 'arc-systems', 'rollout', 'restart', CONTROLLER);
      await prod.rollOut('arc-systems', CONTROLLER);
      await prod.kubectl('-n', 'buildkit', 'scale', 'deployment/buildkitd', '--replicas=2');
      await prod.kubectl('taint', 'node', 'node-0', 'deploy.osdc.io/refresh-pending=true:NoSchedule');
      await create(prod.server, [node('node-new-1', {}), node('node-new-2', {})]);
      expect(kindsIn(await prod.statusIn(2))).toEqual([]);
      await prod.rollOut('buildkit', 'deployment/buildkitd');
      const fleet = await later();
      expect([kindsIn(fleet), healthIn(fleet)['cache-enforcer']]).toEqual([[], 'healthy']);
    });

    test('a drain is partial or whole, no forced upgrade undoes it, and an undrain leaves no trace', async () => {
      await prod.setMaxRunners(SETS[0], 0);
      expect(messageOf(await later(), 'drained')).toMatch(/^1 of 3 runner sets \(ci-l-x86-8\) has maxRunners 0/);
      await prod.setMaxRunners(SETS[1], 0);
      expect(kindsIn(await later())).toEqual(['drained']);
      const check = (...flags: string[]) => runCli(['status', '--check', ...flags, ...prod.sources]);
      expect([(await check()).code, (await check('--strict')).code]).toEqual([1, 1]);

      await prod.deploy('arc-runners', async () => {
        if (helm === 'helm-3') await prod.upgradeRunnerSets(NEW);
        else await expect(prod.upgradeRunnerSets(NEW)).rejects.toThrow(/conflict with "kubectl-patch"/);
      });
      expect(messageOf(await later(), 'drained')).toMatch(
        /^All 3 runner sets have maxRunners 0, set by kubectl patch, since .*doesn't undo a drain/,
      );
      await Promise.all([prod.setMaxRunners(SETS[0], 50), prod.setMaxRunners(SETS[1], 50)]);
      expect(kindsIn(await later())).toEqual([]);
    });

    test('a rollback by hand shows, with the skew that it makes, until the next deploy', async () => {
      await afterTheDeploy();
      await prod.helm('rollback', 'arc', '1', '--namespace', 'arc-systems');
      await prod.rollOut('arc-systems', CONTROLLER);
      const fleet = await later();
      expect(kindsIn(fleet)).toEqual(['changed-by-hand', 'stale-listeners', 'version-skew']);
      expect(messageOf(fleet, 'changed-by-hand')).toMatch(/^helm changed release\/arc outside any deploy at /);
      expect(messageOf(fleet, 'version-skew')).toContain(`controller runs chart ${OLD}`);

      await prod.deploy('arc', () => prod.upgradeController(NEW));
      await prod.rollOut('arc-systems', CONTROLLER);
      expect(kindsIn(await later())).toEqual([]);
    });

    test("a revision that changes no workload shows only where helm's records are read", async () => {
      await afterTheDeploy();
      await prod.upgradeController(NEW);
      expect(kindsIn(await later())).toEqual([]);
      await prod.grant('helm');
      prod.configure({ dashboard: { diagnosis: { helm: true } } });
      expect(messageOf(await later(), 'changed-by-hand')).toContain('release/arc');
      prod.configure();
    });

    test('an edit to a runner set outlives a forced upgrade, and goes when it is installed anew', async () => {
      const edit = ['patch', 'autoscalingrunnerset', SETS[0], '--type=merge', '-p', '{"spec":{"minRunners":9}}'];
      await prod.kubectl('-n', 'arc-runners', ...edit);
      await prod.deploy('arc-runners', () => prod.upgradeRunnerSets(NEW).catch(() => expect(helm).toBe('helm-4')));
      expect(messageOf(await later(), 'changed-by-hand')).toMatch(
        /^kubectl patch changed .*minRunners of AutoscalingRunnerSet/,
      );
      await prod.helm('-n', 'arc-runners', 'uninstall', '--wait', '--', 'arc-l-x86-8');
      await prod.deploy('arc-runners', () => prod.upgradeRunnerSets(NEW));
      expect(kindsIn(await later())).toEqual([]);
    });

    test('an edit to a Deployment outlives a deploy that skips helm', async () => {
      await prod.kubectl('-n', 'arc-systems', 'set', 'image', CONTROLLER, `main=${controllerImage('hotfix')}`);
      await prod.rollOut('arc-systems', CONTROLLER);
      await prod.deploy('arc');
      const fleet = await later();
      expect(kindsIn(fleet)).toEqual(['changed-by-hand', 'stale-listeners']);
      expect(messageOf(fleet, 'changed-by-hand')).toMatch(
        /^kubectl set changed image of Deployment\/arc-gha-rs-controller at /,
      );

      if (helm === 'helm-3') await prod.deploy('arc', () => prod.upgradeController(NEW));
      else await expect(prod.upgradeController(NEW)).rejects.toThrow(/conflict with "kubectl-set"/);
      await prod.rollOut('arc-systems', CONTROLLER);
      expect(kindsIn(await later())).toEqual(helm === 'helm-3' ? [] : ['changed-by-hand', 'stale-listeners']);
    });

    // Helm has no part in the rest.
    if (helm !== 'helm-3') return;

    test('a `kubectl apply` outside any deploy is by hand', async () => {
      await prod.applyManifest([workload('Deployment', 'buildkit', 'buildkitd', { desired: 1, image: 'other:2' })]);
      await prod.rollOut('buildkit', 'deployment/buildkitd');
      expect(messageOf(await later(), 'changed-by-hand')).toMatch(
        /^kubectl apply changed Deployment\/buildkitd outside/,
      );
      await prod.deploy('buildkit', () =>
        prod.applyManifest([workload('Deployment', 'buildkit', 'buildkitd', { desired: 0 })]),
      );
      expect(kindsIn(await later())).toEqual([]);
    });

    test('neither `kubectl rollout undo` nor a desktop client is taken for `kubectl apply`', async () => {
      const buildkit = (image: string) =>
        prod.deploy('buildkit', () =>
          prod.applyManifest([workload('Deployment', 'buildkit', 'buildkitd', { desired: 0, image })]),
        );
      await prod.kubectl('-n', 'buildkit', 'rollout', 'undo', 'deployment/buildkitd');
      expect(messageOf(await prod.statusIn(0), 'changed-by-hand')).toMatch(
        /^kubectl changed .*image.* of Deployment\/buildkitd/,
      );
      await buildkit('app:3');
      expect(kindsIn(await later())).toEqual([]);

      const image = ['deployment/buildkitd', 'main=app:4', '--field-manager=node-fetch'];
      await prod.kubectl('-n', 'buildkit', 'set', 'image', ...image);
      expect(messageOf(await later(), 'changed-by-hand')).toMatch(/^node-fetch changed image of Deployment\/buildkitd/);
      await buildkit('app:5');
    });

    test("the compactor's test raises nothing on staging until it has run too long, and leaves no trace", async () => {
      const patch = (set: string, value: number) =>
        prod.kubectl(
          ...['-n', 'arc-runners', 'patch', 'autoscalingrunnerset', set, '--type=json', '--field-manager=python-httpx'],
          ...['-p', JSON.stringify([{ op: 'replace', path: '/spec/maxRunners', value }])],
        );
      prod.configure({ environment: 'staging' });
      await Promise.all(SETS.map((set) => patch(set, 0)));
      expect(kindsIn(await later())).toEqual([]);
      expect(messageOf(await prod.statusIn(31), 'drained')).toMatch(/^All 3 runner sets .* set by python-httpx/);
      await Promise.all([patch(SETS[0], 50), patch(SETS[1], 50), patch(SETS[2], 0)]);
      expect(kindsIn(await prod.statusIn(31))).toEqual([]);
      prod.configure();
    });

    test('what a dropped module leaves is left behind', async () => {
      for (const [without, left] of [
        ['nodepools', 'NodePool/runners'],
        ['cache-enforcer', 'DaemonSet/cache-enforcer'],
        ['arc-runners', `AutoscalingRunnerSet/${SETS[0]}`],
      ]) {
        prod.configure({ without });
        const fleet = await later();
        expect([kindsIn(fleet), messageOf(fleet, 'left-behind')]).toEqual([
          ['left-behind'],
          expect.stringContaining(left),
        ]);
      }
      prod.configure();
    });

    test('a workload is degraded or broken after ten minutes, and not healthy before', async () => {
      const arcIn = async (minutes: number) => healthIn(await prod.statusIn(minutes)).arc;
      await prod.setPods('arc-systems', CONTROLLER, false, 1);
      await expect.poll(() => arcIn(11)).toBe('degraded');
      expect(kindsIn(await later())).toEqual([]);
      await prod.setPods('arc-systems', CONTROLLER, false);
      await expect.poll(() => arcIn(11)).toBe('broken');
      const soon = await prod.statusIn(2);
      expect([kindsIn(soon), healthIn(soon).arc]).toEqual([[], 'unknown']);
      expect(messageOf(await later(), 'unhealthy')).toMatch(
        /^arc has no pod available in Deployment\/arc-gha-rs-controller, since/,
      );
      await prod.rollOut('arc-systems', CONTROLLER);
    });

    test("a DaemonSet's rollout that stalls has one verdict, in the cell and in the diagnosis", async () => {
      const verdictsIn = async (minutes: number) => {
        const fleet = await prod.statusIn(minutes);
        const now = new Date(Date.now() + minutes * 60_000).toISOString();
        const { stdout } = await runCli([
          'diagnose',
          'prod',
          'cache-enforcer',
          '--json',
          '--now',
          now,
          ...prod.sources,
        ]);
        return [healthIn(fleet)['cache-enforcer'], JSON.parse(stdout).verdict, messageOf(fleet, 'unhealthy')];
      };
      await prod.grant('diagnosis');
      // No kubelet readies the new pods, so the real controller stops at two of eight.
      const bad = workload('DaemonSet', 'kube-system', 'cache-enforcer', {
        desired: 8,
        labels: { 'osdc.io/module': 'cache-enforcer' },
        image: 'registry.example/bad:1',
        spec: { updateStrategy: { type: 'RollingUpdate', rollingUpdate: { maxUnavailable: '25%' } } },
      });
      await prod.deploy('cache-enforcer', () => prod.applyManifest([bad]));
      await expect
        .poll(() => verdictsIn(11), { timeout: 60_000 })
        .toEqual(['degraded', 'degraded', expect.stringContaining('DaemonSet/cache-enforcer has stopped partway')]);
      expect(kindsIn(await prod.statusIn(2))).toEqual([]);
      await prod.rollOut('kube-system', 'daemonset/cache-enforcer');
      expect(await verdictsIn(11)).toEqual(['healthy', 'clear', undefined]);
    });

    test('runner sets whose listeners have all failed are broken at once', async () => {
      const fail = (set: string) =>
        create(prod.server, [failedPod(listenerPod(set, { startedAt: minutesAgo(0) }), minutesAgo(0))]);
      await fail(SETS[0]);
      expect(healthIn(await later())['arc-runners']).toBe('degraded');
      await fail(SETS[1]);
      const fleet = await prod.statusIn(1);
      expect(healthIn(fleet)['arc-runners']).toBe('broken');
      expect(messageOf(fleet, 'unhealthy')).toMatch(/^arc-runners has no live listener.*just heal-arc-check prod/);
    });
  });
}
