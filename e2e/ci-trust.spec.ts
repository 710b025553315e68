import { expect } from '@playwright/test';
import { writeDeployEvent } from './harness/audit-writer';
import { hasKubernetes, startClusters } from './harness/clusters';
import { startGitHub } from './harness/github-stand-in';
import { runCli } from './harness/product';
import { startReceiver } from './harness/receiver';
import { allRuns, test } from './harness/workspace';

const PROD = 'meta-prod-aws-uw1';
const [BROKEN, FORKED, CLAIMED] = ['badc0de', 'f0cced1', 'c1a10ed'].map((sha) => sha.padEnd(40, '0'));
const modules = ['arc'];

test("neither a fork's run nor a job that left no record closes a failure, and the job can be retracted @slow", async ({
  page,
  workspace,
}) => {
  test.skip(!hasKubernetes(), 'It needs kube-apiserver and etcd.');
  const [clusters, github, receiver] = await Promise.all([startClusters([PROD]), startGitHub(), startReceiver()]);
  try {
    const file = workspace.write(
      'clusters.yaml',
      JSON.stringify({
        clusters: { [PROD]: { modules } },
        dashboard: { github: github.settings, webhooks: [{ name: 'oncall', url: receiver.url }] },
      }),
    );
    const data = ['--data', workspace.path('ci-data')];
    const sources = ['--clusters', file, '--kubeconfig', clusters.kubeconfig];
    const product = await workspace.serve([...sources, ...data], github.env);
    const cell = page.locator(`tr[data-module=arc] td[data-cluster=${PROD}]`);
    const card = page.getByRole('listitem').filter({ hasText: 'holds no record of it' });
    const events = () => receiver.accepted().map(({ event }) => event);

    await page.goto(product.url);
    for (const status of ['started', 'failed'])
      await writeDeployEvent(clusters.servers[0], { name: 'arc', status, commit: BROKEN.slice(0, 7), duration: 1 });
    await expect.poll(events).toEqual(['failed']);

    const at = github.now() + 1;
    github.pullRequest({ commit: FORKED }).deploy(PROD, at, { at, modules });
    github.dispatch({ commit: CLAIMED, actor: 'dev-a' }).deploy(PROD, at, { at, modules });
    await expect(card).toContainText(`dev-a deployed ${CLAIMED.slice(0, 7)}`);
    await expect(cell).toContainText(/failed/i);
    await expect.poll(events).toEqual(['failed', 'unconfirmed-deploy']);
    const runs = await allRuns(product, `cluster=${PROD}`);
    expect(runs.map(({ status, commit }) => [status, commit.slice(0, 7)])).toEqual([
      ['unrecorded', CLAIMED.slice(0, 7)],
      ['failed', BROKEN.slice(0, 7)],
    ]);

    const retracted = await runCli(['retract', PROD, '--run', runs[0].id, '--apply', ...data]);
    expect(retracted.stdout).toContain('1 CI job');
    await expect(card).toHaveCount(0);
    await expect(cell).toContainText(/failed/i);
    await page.goto(`${product.url}/clusters/${PROD}`);
    await expect(page.getByRole('region', { name: 'Retracted records' })).toContainText('1 CI job of the run');
    await product.stop();
    expect(events()).toEqual(['failed', 'unconfirmed-deploy']);
  } finally {
    await Promise.all([clusters.stop(), github.close(), receiver.stop()]);
  }
});
