import { expect, test } from '@playwright/test';
import { execFileSync } from 'node:child_process';
import { cpSync, existsSync, lstatSync, mkdirSync, mkdtempSync, readdirSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { send } from './harness/http';
import { projectRoot, runCli, startProduct } from './harness/product';
import { connectTools, expectSkillToWork, expectToolsToAnswer, hostedDemo } from './harness/questions';
import { builtAssets, demoLinks } from './harness/routes';

// Installing, and building inside an install, take minutes on a small machine.
test.describe.configure({ timeout: 900_000 });

let dir: string;
test.beforeAll(() => void (dir = mkdtempSync(join(tmpdir(), 'deploy-audit-package-'))));
test.afterAll(() => rmSync(dir, { recursive: true, force: true }));

const run = (cwd: string, program: string, ...args: string[]) =>
  execFileSync(program, args, { cwd, encoding: 'utf8', stdio: 'pipe' });

function install(name: string, source: string): string {
  const project = join(dir, name);
  mkdirSync(project);
  writeFileSync(join(project, 'package.json'), '{}');
  run(project, 'npm', 'install', '--prefer-offline', '--no-audit', '--no-fund', source);
  return project;
}

function snapshot(folder: string): string[] {
  const names = readdirSync(folder, { recursive: true, encoding: 'utf8' });
  return ['.', ...names].map((name) => `${name} ${lstatSync(join(folder, name)).mtimeMs}`);
}

function writeDump(folder: string): void {
  const metadata = {
    name: 'osdc-deploy-module-finish-keda',
    labels: { 'app.kubernetes.io/managed-by': 'osdc-deploy-log' },
  };
  const data = { module: 'keda', status: 'completed', commit: 'abc1234', branch: 'main', user: 'runner' };
  const items = [
    {
      kind: 'ConfigMap',
      metadata,
      data: { ...data, cluster: 'ci-prod', duration: '9', timestamp: '2026-08-21T10:00:00Z' },
    },
  ];
  mkdirSync(folder, { recursive: true });
  writeFileSync(join(folder, 'ci-prod.json'), JSON.stringify({ kind: 'List', items }));
}

async function expectItToWork(project: string): Promise<void> {
  const installed = join(project, 'node_modules', 'osdc-deploy-audit');
  const options = { command: [join(project, 'node_modules', '.bin', 'deploy-audit')] };
  const before = snapshot(installed);

  const dumps = join(project, 'dumps');
  writeDump(dumps);
  const status = await runCli(['status', '--json', '--dumps', dumps, '--data', join(project, 'data')], {}, options);
  expect(status.stderr).toBe('');
  expect(JSON.parse(status.stdout).cells).toMatchObject([
    { module: 'base' },
    { module: 'keda', good: { commit: 'abc1234' } },
  ]);

  const product = await startProduct(['--demo'], {}, options);
  try {
    const { pages, data } = await demoLinks(product.url);
    for (const path of [...pages, ...data, ...builtAssets(installed), '/icon.svg', '/robots.txt']) {
      expect((await send(product.url, path)).status, path).toBe(200);
    }
    expect((await send(product.url, '/no-such-page')).status).toBe(404);
  } finally {
    expect(await product.stop()).toBe(0);
  }
  expect(product.output()).not.toContain('"level":"error"');

  const hosted = await hostedDemo(options.command);
  try {
    await expectSkillToWork(installed, hosted);
    const client = await connectTools(options.command, [], hosted.env);
    await expectToolsToAnswer(client, hosted.failure).finally(() => client.close());
  } finally {
    await hosted.product.stop();
  }
  expect(snapshot(installed)).toEqual(before);
}

test('installed from a tarball, it serves every kind of route, answers commands and tools behind a login, and writes nothing inside itself @slow', async () => {
  const [{ filename, files }] = JSON.parse(run(projectRoot, 'npm', 'pack', '--json', '--pack-destination', dir));
  expect(files.filter(({ path }) => /^(\.next\/cache|lib|e2e)\/|^clusters\.yaml/.test(path))).toEqual([]);
  await expectItToWork(install('from-tarball', join(dir, filename)));
});

test('installed from git, it builds itself and does the same @slow', async () => {
  test.skip(!existsSync(join(projectRoot, '.git')), 'needs a git checkout');
  // The files as they are now, committed or not.
  const repository = join(dir, 'repository');
  for (const file of run(projectRoot, 'git', 'ls-files', '-z', '--cached', '--others', '--exclude-standard').split(
    '\0',
  )) {
    if (file && existsSync(join(projectRoot, file))) cpSync(join(projectRoot, file), join(repository, file));
  }
  const git = (...args: string[]) =>
    run(repository, 'git', '-c', 'user.name=tests', '-c', 'user.email=tests@example.org', ...args);
  git('init');
  git('add', '.');
  git('commit', '--no-gpg-sign', '--no-verify', '--message=Snapshot');
  await expectItToWork(install('from-git', `git+file://${repository}`));
});
