import { cpSync, mkdirSync, readFileSync, renameSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect } from '@playwright/test';
import { saveDump } from './harness/dump-text';
import { runCli } from './harness/product';
import { SAMPLE, SAMPLE_NOW } from './harness/sample-fleet';
import { allRuns, getJson, test } from './harness/workspace';

const first = { module: 'arc', commit: 'aaaaaaa', at: '2026-08-01T10:00:00Z' };
const second = { module: 'arc', commit: 'bbbbbbb', at: '2026-08-02T10:00:00Z' };
const commits = async (product, filter = '') => (await allRuns(product, filter)).map(({ commit }) => commit);

test('two dumps of the sample fleet add up, show their gap, and outlive their files @slow', async ({
  workspace,
  page,
}) => {
  const flags = ['--data', workspace.path('data'), '--now', SAMPLE_NOW];
  const configured = [...flags, '--clusters', join(SAMPLE, 'clusters.yaml')];
  const filter = 'cluster=core-staging-aws-uw2&module=buildkit';

  const earlier = await workspace.serve([...configured, '--dumps', join(SAMPLE, 'earlier')]);
  const links = new Set((await allRuns(earlier)).map(({ id }) => id));
  await earlier.stop();
  cpSync(join(SAMPLE, 'dumps'), workspace.path('dumps'), { recursive: true });
  const later = await workspace.serve([...configured, '--dumps', workspace.path('dumps')]);
  const runs = await allRuns(later);
  for (const { id } of runs) links.add(id);
  await later.stop();
  rmSync(workspace.path('dumps'), { recursive: true });

  for (const args of [[...configured, '--dumps', workspace.path('dumps')], flags]) {
    const product = await workspace.serve(args);
    const attempts = (await allRuns(product, filter)).flatMap((run) => run.attempts);
    expect(attempts.filter(({ module }) => module === 'buildkit')).toHaveLength(27);
    expect((await getJson(product, `runs?${filter}`)).gaps).toContainEqual(
      expect.objectContaining({
        kind: 'dropped',
        step: 'buildkit',
        from: '2026-03-05T10:18:00Z',
        to: '2026-03-10T10:40:00Z',
      }),
    );
    expect(await allRuns(product)).toEqual(runs);
    for (const id of links) {
      expect((await fetch(`${product.url}/runs/${encodeURIComponent(id)}`)).status, id).toBe(200);
    }
    await page.goto(`${product.url}/timeline?${filter}`);
    await expect(page.getByRole('main')).toContainText(/incomplete/i);
    await product.stop();
  }
});

test('history and links follow a cluster that is renamed, then dropped', async ({ workspace }) => {
  const serve = (clusters) => {
    const file = workspace.write('clusters.yaml', `clusters: ${clusters}`);
    return workspace.serve(['--clusters', file, '--dumps', workspace.path('dumps'), '--data', workspace.path('data')]);
  };
  saveDump(workspace.path('dumps'), 'old-prod', [first]);
  const before = await serve('{old-prod: {modules: [arc]}}');
  const [{ id }] = await allRuns(before);
  await before.stop();

  rmSync(workspace.path('dumps', 'old-prod.json'));
  saveDump(workspace.path('dumps'), 'new-prod', [second]);
  const renamed = await serve('{new-prod: {modules: [arc], aliases: [old-prod]}}');
  expect(await commits(renamed, 'cluster=new-prod')).toEqual(['bbbbbbb', 'aaaaaaa']);
  expect(await getJson(renamed, `runs/${id}`)).toMatchObject({ cluster: 'new-prod', commit: 'aaaaaaa' });
  expect((await getJson(renamed, 'fleet')).clusters).toMatchObject([{ id: 'new-prod' }]);
  await renamed.stop();

  rmSync(workspace.path('dumps', 'new-prod.json'));
  const dropped = await serve('{staging: {accessible: false}}');
  expect((await getJson(dropped, 'fleet')).clusters).toMatchObject([{ id: 'staging' }]);
  expect(await commits(dropped)).toEqual(['bbbbbbb', 'aaaaaaa']);
  expect((await fetch(`${dropped.url}/runs/${id}`)).status).toBe(200);
});

test('two servers share a folder, and a backup made meanwhile restores', async ({ workspace }) => {
  const data = ['--data', workspace.path('data')];
  const [dumpsOne, dumpsTwo] = [workspace.path('one'), workspace.path('two')];
  const [one, two] = await Promise.all(
    [dumpsOne, dumpsTwo].map((dir) => workspace.serve([...data, '--dumps', saveDump(dir, 'prod', [first])])),
  );
  saveDump(dumpsOne, 'prod', [second]);
  saveDump(dumpsTwo, 'prod', [second, { ...second, commit: 'ccccccc', at: '2026-08-03T10:00:00Z' }]);
  await expect.poll(() => commits(one)).toContain('bbbbbbb');
  await expect.poll(() => commits(two)).toContain('ccccccc');
  for (const product of [one, two])
    await expect.poll(async () => (await getJson(product, 'fleet')).warnings).toEqual([]);

  const copy = workspace.path('copy.sqlite');
  expect(await runCli(['backup', copy, ...data])).toMatchObject({ code: 0, stdout: '' });
  expect(await runCli(['backup', copy, ...data])).toMatchObject({
    code: 2,
    stderr: expect.stringMatching(/already exists/),
  });
  mkdirSync(workspace.path('restored'));
  renameSync(copy, workspace.path('restored', 'archive.sqlite'));
  expect(await commits(await workspace.serve(['--data', workspace.path('restored')]))).toEqual([
    'ccccccc',
    'bbbbbbb',
    'aaaaaaa',
  ]);
});

test("backup finds the server's default folder, and the demo leaves it alone", async ({ workspace }) => {
  const env = { XDG_DATA_HOME: workspace.path('share') };
  await (await workspace.serve(['--demo'], env)).stop();
  expect(await runCli(['backup', workspace.path('copy')], env)).toMatchObject({
    code: 2,
    stderr: expect.stringMatching(/no archive/),
  });
  await workspace.serve(['--dumps', saveDump(workspace.path('dumps'), 'prod', [first])], env);
  expect(await runCli(['backup', workspace.path('copy')], env)).toMatchObject({ code: 0 });
});

test('a corrupt or newer archive is refused by name and left untouched', async ({ workspace }) => {
  const flags = ['--data', workspace.path('data'), '--dumps', saveDump(workspace.path('dumps'), 'prod', [first])];
  expect(await runCli(['status', ...flags])).toMatchObject({ code: 0 });
  const file = workspace.path('data', 'archive.sqlite');
  const good = readFileSync(file);
  const newer = Buffer.from(good);
  // SQLite keeps user_version at this offset.
  newer.writeUInt32BE(99, 60);

  for (const [bytes, cause] of [
    [Buffer.from(good).fill(7, 4096, 12_288), 'is corrupt'],
    [newer, 'is from a newer release'],
  ] as const) {
    writeFileSync(file, bytes);
    for (const command of [['serve', '--port', '0'], ['status'], ['backup', workspace.path('copy')]]) {
      const { code, stderr } = await runCli([...command, ...flags]);
      expect(stderr).toContain(`${file} ${cause}`);
      expect(code).toBe(2);
    }
    expect(readFileSync(file).equals(bytes)).toBe(true);
  }
});
