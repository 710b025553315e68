import { execFileSync } from 'node:child_process';
import { mkdirSync, mkdtempSync, readdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { expect, test } from '@playwright/test';
import { stringify } from 'yaml';
import { type GitHubStandIn, startGitHub } from './harness/github-stand-in';
import { runCli, startProduct } from './harness/product';

let github: GitHubStandIn;
let dir: string;

/** One cluster from a dump, and one that only CI can tell of. */
function flags(settings?: object): string[] {
  const clusters = { staging: { modules: ['arc'] }, 'lf-prod-aws-ue1': { modules: ['arc'] } };
  writeFileSync(join(dir, 'clusters.yaml'), stringify({ clusters, dashboard: { github: settings } }));
  return ['--clusters', join(dir, 'clusters.yaml'), '--dumps', join(dir, 'dumps')];
}

test.beforeEach(async () => {
  github = await startGitHub();
  dir = mkdtempSync(join(tmpdir(), 'deploy-audit-ci-'));
  mkdirSync(join(dir, 'dumps'));
  writeFileSync(join(dir, 'dumps/staging.json'), '{"kind": "ConfigMap", "metadata": {"name": "kube-root-ca.crt"}}');
  const at = github.now() - 900;
  const error = `curl: (22) refused ${github.token}`;
  github
    .dispatch({ commit: 'c'.repeat(40), at })
    .deploy('lf-prod-aws-ue1', at, { modules: ['arc'], failAt: 'arc', error });
});
test.afterEach(async () => {
  rmSync(dir, { recursive: true });
  await github.close();
});

test("the flag or the setting turns GitHub on, and the clone's remote names the repository", async () => {
  const doctor = (args: string[], env = {}) => runCli(['doctor', ...args], { ...github.env, ...env });
  const unnamed = { ...github.settings, repository: undefined };
  expect((await doctor(flags(github.settings), { DEPLOY_AUDIT_GITHUB: '0' })).stdout).not.toContain('GitHub');
  expect(await doctor(flags(unnamed))).toMatchObject({
    code: 2,
    stderr: expect.stringContaining('--github pytorch/ci-infra'),
  });
  expect(await doctor([...flags(unnamed), '--github', 'ci-infra'])).toMatchObject({
    code: 2,
    stderr: expect.stringContaining('OWNER/NAME'),
  });
  expect(github.requests).toEqual([]);

  const read = { code: 0, stdout: expect.stringContaining('GitHub example/ci-infra\n  ✓ Read 1 job and 1 log.') };
  expect(await doctor([...flags(unnamed), '--github', github.repository])).toMatchObject(read);
  const git = (...args: string[]) =>
    execFileSync('git', ['-C', dir, '-c', 'user.name=a', '-c', 'user.email=a@b', ...args]);
  git('init', '--quiet', '--initial-branch=main');
  git('add', 'clusters.yaml');
  git('commit', '--quiet', '--message=first');
  git('remote', 'add', 'origin', `git@github.example:${github.repository}.git`);
  expect(await doctor([...flags(unnamed), '--repo', dir])).toMatchObject(read);
});

test('doctor fails on a wrong token, and with none says what is missing', async () => {
  const wrong = await runCli(['doctor', ...flags(github.settings)], { STAND_IN_TOKEN: 'ghp_wrong' });
  expect(wrong).toMatchObject({
    code: 1,
    stdout: expect.stringMatching(/✗ .*STAND_IN_TOKEN is wrong.*\n +→ Set STAND_IN_TOKEN/),
  });
  const none = await runCli(['doctor', ...flags(github.settings)]);
  expect(none).toMatchObject({ code: 0, stdout: expect.stringMatching(/! There is no GitHub token.*no logs/) });
});

test('with GitHub out of reach after a restart, the page keeps what was read, dated, and the token is nowhere', async () => {
  const args = [...flags(github.settings), '--data', join(dir, 'data'), '--log-level=debug'];
  const first = await startProduct(args, github.env);
  const failures = async ({ url }) => (await (await fetch(`${url}/api/v1/fleet`)).json()).failures;
  await expect.poll(() => failures(first)).toMatchObject([{ cluster: 'lf-prod-aws-ue1', step: 'arc' }]);
  expect(await first.stop()).toBe(0);
  await github.close();

  const second = await startProduct(args, github.env);
  try {
    const [{ runId }] = await failures(second);
    const page = async () => (await fetch(`${second.url}/runs/${runId}`)).text();
    await expect.poll(page).toMatch(/reach 127\.0\.0\.1.*connection was refused.*What is shown from CI is as of \d/);
    expect(await page()).toContain('curl: (22) refused …');
    const archive = readdirSync(join(dir, 'data')).map((file) => readFileSync(join(dir, 'data', file), 'latin1'));
    expect([await page(), first.output(), second.output(), ...archive].join()).not.toContain(github.token);
  } finally {
    await second.stop();
  }
});
