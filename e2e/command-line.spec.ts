import { expect } from '@playwright/test';
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { dumpText } from './harness/dump-text';
import { FROZEN_DEMO, projectRoot, runCli, startProduct } from './harness/product';
import {
  BUILT,
  connectTools,
  expectSkillToWork,
  expectToolsToAnswer,
  type Hosted,
  hostedDemo,
} from './harness/questions';
import { test } from './harness/workspace';

test.describe('against a server with a login', () => {
  test.describe.configure({ mode: 'default' });
  let hosted: Hosted;
  test.beforeAll(async () => void (hosted = await hostedDemo()));
  test.afterAll(() => hosted.product.stop());

  test('the output and the exit code are those of reading the sources', async () => {
    const { env, failure } = hosted;
    const lines = [
      ['status', '--check'],
      ['run', failure.runId, '--json'],
      ['promotion', failure.cluster],
      ['history', '--user', 'nobody'],
    ];
    const codes = [];
    for (const args of lines) {
      // A source that is typed overrides the server's variable.
      const [there, here] = await Promise.all([runCli(args, env), runCli([...args, ...FROZEN_DEMO], env)]);
      expect(there).toEqual(here);
      codes.push(there.code);
    }
    expect(codes).toEqual([1, 0, 0, 2]);
  });

  test('a wrong token, no token, and a server beside a source are errors', async () => {
    const { env, product } = hosted;
    const refused = (words: string) => ({ code: 2, stdout: '', stderr: expect.stringContaining(words) });
    expect(await runCli(['status'], { ...env, DEPLOY_AUDIT_TOKEN: 'wrong' })).toEqual(refused('refused the token'));
    expect(await runCli(['wait', '812', '--server', product.url])).toEqual(refused('Set DEPLOY_AUDIT_TOKEN'));
    expect(await runCli(['status', '--server', product.url, '--demo'])).toEqual(refused("can't go with --demo"));
  });

  test('every command in the skill file works', () => expectSkillToWork(projectRoot, hosted));

  for (const [source, flags] of Object.entries({ 'the server': [], 'the sources': FROZEN_DEMO })) {
    test(`the SDK's client gets each answer from ${source}`, async () => {
      const client = await connectTools(BUILT, flags, hosted.env);
      await expectToolsToAnswer(client, hosted.failure).finally(() => client.close());
    });
  }
});

test("wait shows its progress, outlasts the server's restart, and ends when the commit arrives", async ({
  workspace,
}) => {
  const deploy = (commit: string, at: string) =>
    workspace.write(
      'prod.json',
      dumpText(
        'prod',
        ['base', 'keda'].map((module) => ({ module, commit, at })),
      ),
    );
  deploy('aaaaaaa', '2026-08-21T10:00:00Z');
  const flags = ['--dumps', workspace.path()];
  let product = await startProduct(flags);
  const server = ['--server', product.url];
  const waiting = spawn(BUILT[0], [BUILT[1], 'wait', 'bbbbbbb', '--cluster', 'prod', ...server]);
  const exited = once(waiting, 'close');
  let printed = '';
  for (const output of [waiting.stdout, waiting.stderr]) output.on('data', (text) => (printed += text));
  try {
    expect(await runCli(['wait', 'bbbbbbb', '--timeout', '1s', ...server])).toMatchObject({
      code: 1,
      stderr: expect.stringContaining('The time is up'),
    });
    await expect.poll(() => printed, { timeout: 30_000 }).toContain('prod: ');
    await product.stop();
    await expect.poll(() => printed, { timeout: 30_000 }).toContain('Trying again');
    deploy('bbbbbbb', '2026-08-21T11:00:00Z');
    product = await startProduct([...flags, '--port', new URL(product.url).port]);
    expect((await exited)[0], printed).toBe(0);
    expect(printed).toContain('bbbbbbb has reached prod.');
  } finally {
    waiting.kill();
    await product.stop();
  }
});
