import { Client } from '@modelcontextprotocol/client';
import { StdioClientTransport } from '@modelcontextprotocol/client/stdio';
import { expect } from '@playwright/test';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { FROZEN_DEMO, projectRoot, runCli, startProduct } from './product';
import { settingsFlag } from './settings-file';

export const TOKEN = 't'.repeat(32);
export const BUILT = [process.execPath, join(projectRoot, 'bin/deploy-audit.mjs')];

export const LOGIN = {
  auth: { mode: 'proxy', proxy: { header: 'X-Forwarded-Email', trustedAddresses: ['127.0.0.1'] } },
};

/** The frozen demo behind a login, and the variables with which a laptop asks it. */
export async function hostedDemo(command = BUILT) {
  const product = await startProduct(
    [...FROZEN_DEMO, ...settingsFlag(LOGIN)],
    { DEPLOY_AUDIT_TOKENS: TOKEN },
    { command },
  );
  const env = { DEPLOY_AUDIT_SERVER: product.url, DEPLOY_AUDIT_TOKEN: TOKEN };
  const { failures, cells } = JSON.parse((await runCli(['status', '--json'], env, { command })).stdout);
  const failure = failures.find(({ step }) => step === 'monitoring');
  const { good } = cells.find(({ cluster, module }) => cluster === failure.cluster && module === failure.step);
  return { product, env, command, failure: { ...failure, lastGood: good.commit } };
}

export type Hosted = Awaited<ReturnType<typeof hostedDemo>>;

/** The SDK's own client, on `deploy-audit mcp`. */
export async function connectTools([command, ...first]: string[], flags: string[], env = {}): Promise<Client> {
  const client = new Client({ name: 'tests', version: '1.0.0' });
  const args = [...first, 'mcp', ...flags];
  await client.connect(new StdioClientTransport({ command, args, env: { ...process.env, ...env } }));
  return client;
}

/** Each question that operators ask, put to the tools, with the demo's answer. */
export async function expectToolsToAnswer(
  client: Client,
  { cluster, runId, commit, lastGood }: Hosted['failure'],
): Promise<void> {
  const { tools } = await client.listTools();
  expect(JSON.stringify(tools).length).toBeLessThan(12_000);
  expect(tools.filter(({ annotations }) => !annotations.readOnlyHint)).toEqual([]);
  const questions: [string, object, RegExp][] = [
    [
      'status',
      { cluster, module: 'monitoring' },
      new RegExp(`^> monitoring on ${cluster}: last good version ${lastGood}`),
    ],
    ['status', { differences: true }, /Prod.* differs from staging/],
    ['history', { cluster, limit: 1 }, /ci-prod-use2_deploy_20260821T214000Z.*demo-releaser/],
    ['run', { id: runId }, /can't be scheduled[^]*Wait: .* is waiting for approval/],
    ['plan', {}, /Changes the cluster, so it is for a person to run:\n.*\n> +gh workflow run /],
    ['failures', {}, /stale.* on ci-staging-euw1/],
    ['changes', { at: '22:30 UTC', cluster }, /Pin Prometheus to the monitoring nodes/],
    ['where', { commit }, /^> #\d+ is on \w+ of the \w+ clusters/m],
  ];
  for (const [name, values, answer] of questions) {
    const { content, isError } = await client.callTool({ name, arguments: { ...values } });
    const [preface, ...lines] = (content[0] as { text: string }).text.split('\n');
    expect([isError, preface], name).toEqual([false, expect.stringContaining('quoted data')]);
    expect(lines.filter((line) => !line.startsWith('>'))).toEqual([]);
    expect(lines.join('\n')).toMatch(answer);
  }
  for (const values of [{ cluster: 'ci-prod-use3' }, { clusters: cluster }])
    expect((await client.callTool({ name: 'status', arguments: values })).isError).toBe(true);
}

/** Runs every command in the skill file of the package at `root`. */
export async function expectSkillToWork(root: string, { env, command, failure }: Hosted): Promise<void> {
  const skill = readFileSync(join(root, 'skills/deploy-audit/SKILL.md'), 'utf8');
  expect(skill).toMatch(/^---\nname: deploy-audit\ndescription: .{50,1024}\n---\n/);
  const { cluster: CLUSTER, step: MODULE, runId: RUN, lastGood: COMMIT } = failure;
  const lines = [...skill.matchAll(/`deploy-audit ([^`]+)`/g)].map(([, line]) => line);
  expect(lines.length).toBeGreaterThan(10);
  for (const line of lines) {
    const args = line
      .match(/"[^"]*"|\S+/g)
      .map((word) => ({ CLUSTER, MODULE, RUN, COMMIT })[word] ?? word.replaceAll('"', ''));
    const { code, stdout, stderr } = await runCli(args, env, { command });
    expect(code, `${line}\n${stderr}`).toBe(line.includes('--check') ? 1 : 0);
    expect(stdout, line).toContain('DEMO');
  }
}
