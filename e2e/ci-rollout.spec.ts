import { expect } from '@playwright/test';
import { stateLockText } from '../lib/adapters/demo/actions/error-texts';
import { writeDeployEvent } from './harness/audit-writer';
import { hasKubernetes, startClusters } from './harness/clusters';
import { startGitHub } from './harness/github-stand-in';
import { startReceiver } from './harness/receiver';
import { allRuns, test } from './harness/workspace';

const [PROD, PARTNER] = ['meta-prod-aws-uw1', 'lf-prod-aws-ue1'];
const COMMIT = 'c0ffee1'.padEnd(40, '0');
const modules = ['arc'];

test('a prod rollout is followed from its approval, through a failure with no record, to a re-run by someone else @slow', async ({
  page,
  workspace,
}) => {
  test.skip(!hasKubernetes(), 'It needs kube-apiserver and etcd.');
  const [clusters, github, receiver] = await Promise.all([startClusters([PROD]), startGitHub(), startReceiver()]);
  try {
    const run = github.dispatch({ commit: COMMIT, actor: 'dev-a' });
    const [first, partner] = [run.queueDeploy(PROD, { skipPreflight: true }), run.queueDeploy(PARTNER)];
    const file = workspace.write(
      'clusters.yaml',
      JSON.stringify({
        clusters: { [PROD]: { modules }, [PARTNER]: { modules, accessible: false } },
        dashboard: { github: github.settings, webhooks: [{ name: 'oncall', url: receiver.url }] },
      }),
    );
    const product = await workspace.serve(['--clusters', file, '--kubeconfig', clusters.kubeconfig], github.env);
    const heading = page.getByRole('heading', { level: 1 });
    const card = (title: string) => page.getByRole('listitem').filter({ hasText: title });
    const region = (name: string) => page.getByRole('region', { name, exact: true });

    await page.goto(product.url);
    await expect(heading).toHaveText('Two deploys are waiting for approval.');
    await expect(card(`A deploy to ${PROD} is waiting for approval`)).toContainText('Begun by dev-a');

    run.approve('dev-b');
    for (const job of [first, partner]) run.start(job);
    await expect(card(`Deploying to ${PROD}`)).toBeVisible();
    await card(`Deploying to ${PROD}`).getByRole('link', { name: 'Open run' }).click();
    await expect(heading).toHaveText(`A full deploy to ${PROD} is running.`);
    const failedLink = page.url();

    // Tofu fails before there is a kubeconfig, so the cluster hears nothing of it.
    run.finish(first, { modules, failAt: 'base', error: stateLockText(PROD, 'dev-d@laptop') });
    run.finish(partner, { modules });
    run.other('deploy_ue2', 'skipped');
    await expect(heading).toHaveText(`base failed on ${PROD}.`);
    await expect(page.getByRole('main').getByRole('region').first()).toContainText(
      /Why it failed.*state is locked.*Error acquiring the state lock/s,
    );
    await expect(page.locator('code', { hasText: `just force-unlock ${PROD} base` })).toBeVisible();
    await expect(region('Its CI job')).toContainText(/dev-a.*Approved bydev-b.*skipped.*meta-prod-aws-ue2/s);
    const report = await fetch(failedLink.replace('/runs/', '/api/v1/export/runs/') + '.md');
    expect(await report.text()).toContain('Error acquiring the state lock');
    await expect
      .poll(receiver.accepted)
      .toMatchObject([{ event: 'failed', step: 'base', actor: 'dev-a', errorKind: 'state-lock' }]);
    await page.getByRole('heading', { name: 'Its CI job' }).click();
    expect(receiver.accepted()[0].jobUrl).toBe(await page.getByRole('link', { name: 'Open job' }).getAttribute('href'));

    run.reRun('dev-c');
    const again = run.queueDeploy(PROD);
    run.approve('dev-b');
    run.start(again);
    await expect(region('What runs there')).toContainText('dev-c is retrying it');
    await region('What runs there').getByRole('link', { name: 'a later run' }).click();
    await expect(region('Its CI job')).toContainText('Re-run bydev-c');
    const retryLink = page.url();

    const write = (name, status) =>
      writeDeployEvent(clusters.servers[0], { name, status, commit: COMMIT.slice(0, 7), duration: 1 });
    await write('deploy-base', 'completed');
    await write('arc', 'started');
    await write('arc', 'completed');
    run.finish(again, { modules });
    run.check(again, 'Smoke tests');
    await expect(heading).toHaveText(`A full deploy to ${PROD} completed.`);
    await expect(region('Its CI job')).toContainText(/Smoke tests.*passed/);
    await expect(page.getByRole('main')).not.toContainText('by runner');

    const runs = await allRuns(product, `cluster=${PROD}`);
    expect(runs.map(({ status, ci, attempts }) => [status, ci.actor, attempts.map(({ source }) => source)])).toEqual([
      ['completed', 'dev-c', ['audit-log', 'audit-log']],
      ['failed', 'dev-a', ['ci']],
    ]);
    // The records gave the re-run another id.
    expect(retryLink.endsWith(runs[0].id)).toBe(false);
    await page.goto(retryLink);
    await expect(heading).toHaveText(`A full deploy to ${PROD} completed.`);
    await page.goto(failedLink);
    await expect(region('What runs there')).toContainText('It was fixed');

    await page.goto(product.url);
    await expect(heading).toHaveText('Nothing needs attention, as far as we can see.');
    await expect(page.getByRole('columnheader', { name: PARTNER })).toContainText("deploys by hand can't be seen");
    await expect(page.locator(`tr[data-module=arc] td[data-cluster=${PARTNER}]`)).toContainText('c0ffee1');
    await product.stop();
  } finally {
    await Promise.all([clusters.stop(), github.close(), receiver.stop()]);
  }
});
