import { expect } from '@playwright/test';
import { saveDump } from './harness/dump-text';
import { runCli } from './harness/product';
import { startReceiver } from './harness/receiver';
import { allRuns, getJson, test } from './harness/workspace';

const ago = (minutes: number) => new Date(Date.now() - minutes * 60_000).toISOString().replace(/\.\d+/, '');

test('with two servers on one folder, a run is retracted and restored in silence, and a failure is sent once @slow', async ({
  workspace,
  page,
}) => {
  const history = [
    { module: 'arc', commit: 'aaaaaaa', at: ago(120), status: 'failed' as const },
    { module: 'arc', commit: 'bbbbbbb', at: ago(60) },
  ];
  const dumps = saveDump(workspace.path('dumps'), 'prod', history);
  const file = workspace.write('c.yaml', '{clusters: {prod: {}}, dashboard: {webhooks: [{name: ops, urlEnv: HOOK}]}}');
  const data = ['--data', workspace.path('data')];
  const receiver = await startReceiver();
  const told = () => receiver.accepted().map(({ event, step }) => `${event} ${step}`);
  const serve = () => workspace.serve([...data, '--clusters', file, '--dumps', dumps], { HOOK: receiver.url });
  try {
    const servers = [await serve(), await serve()];
    const states = () => Promise.all(servers.map(async (one) => (await getJson(one, 'fleet')).cells[1].state));
    const report = async () => (await fetch(`${servers[1].url}/api/v1/export/clusters/prod.md`)).text();
    const [{ id }] = await allRuns(servers[0]);
    await page.goto(`${servers[1].url}/clusters/prod`);

    const retract = ['retract', 'prod', '--run', id, ...data];
    expect((await runCli(retract)).stdout).toContain('arc on prod: ok at bbbbbbb -> failed');
    expect(await runCli([...retract, '--apply'])).toMatchObject({ code: 0, stderr: '' });
    await expect.poll(states).toEqual(['failed', 'failed']);
    await expect(page.getByRole('region', { name: 'Retracted records' })).toContainText(`2 records of the run ${id}`);
    expect(await report()).toMatch(/Retraction 1\. 2 records of the run .+, retracted at /);

    history.push({ module: 'keda', commit: 'bbbbbbb', at: ago(3), status: 'failed' });
    saveDump(dumps, 'prod', history);
    await expect.poll(told).toEqual(['failed keda']);
    expect(await states()).toEqual(['failed', 'failed']);

    expect(await runCli(['restore', 'prod', '1', ...data])).toMatchObject({ code: 0 });
    await expect.poll(states).toEqual(['ok', 'ok']);
    expect(await report()).not.toContain('retracted');
    await servers[0].kill();
    saveDump(dumps, 'prod', [...history, { module: 'keda', commit: 'ccccccc', at: ago(1) }]);
    await expect.poll(told).toEqual(['failed keda', 'recovered keda']);
  } finally {
    await receiver.stop();
  }
});
