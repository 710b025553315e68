import { execFileSync, spawnSync } from 'node:child_process';
import { chmodSync, readdirSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { expect } from '@playwright/test';
import { CONFIG_MAPS, writeDeployEvent } from './harness/audit-writer';
import { hasKubernetes, startClusters } from './harness/clusters';
import { saveDump } from './harness/dump-text';
import { projectRoot, runCli } from './harness/product';
import { allRuns, getJson, test } from './harness/workspace';

const DEPLOY_AUDIT = [process.execPath, join(projectRoot, 'bin/deploy-audit.mjs')];
const first = { module: 'arc', commit: 'aaaaaaa', at: '2026-08-01T10:00:00Z' };
const second = { module: 'arc', commit: 'bbbbbbb', at: '2026-08-02T10:00:00Z' };
const commits = async (product) => (await allRuns(product)).map(({ commit }) => commit);
const warnings = async (product) => (await getJson(product, 'fleet')).warnings;
const has = (program) => spawnSync(program, ['--version']).status === 0;

test('50 kills during ingestion lose nothing that was shown, and duplicate nothing @slow', async ({ workspace }) => {
  test.skip(!hasKubernetes(), 'It needs kube-apiserver and etcd.');
  test.setTimeout(900_000);
  const clusters = await startClusters(['prod']);
  const [server] = clusters.servers;
  const file = workspace.write('clusters.yaml', 'clusters: {prod: {}}');
  const flags = ['--clusters', file, '--kubeconfig', clusters.kubeconfig, '--data', workspace.path('data')];
  const shown = new Map();
  let written = 0;
  const deployOnce = () => {
    const at = new Date(Date.UTC(2026, 0, 1) + ++written * 600_000);
    const commit = (0x1000000 + written).toString(16);
    return writeDeployEvent(server, { name: 'arc', status: 'completed', duration: 60, at, commit });
  };
  const expectAllShownOnce = (runs) => {
    const ids = new Map(runs.map(({ commit, id }) => [commit, id]));
    expect(runs.flatMap(({ attempts }) => attempts)).toHaveLength(ids.size);
    expect([...shown].filter(([commit, id]) => ids.get(commit) !== id)).toEqual([]);
  };

  try {
    for (let round = 0; round < 50; round++) {
      const product = await workspace.serve(flags);
      expectAllShownOnce(await allRuns(product));
      let alive = true;
      const writer = (async () => {
        while (alive) await deployOnce();
      })();
      // The kill comes straight after an answer in some rounds, and in the midst of later writes in others.
      for (const enough = shown.size + 1 + (round % 3); shown.size < enough;) {
        for (const { commit, id } of await allRuns(product)) shown.set(commit, id);
      }
      await sleep((round % 5) * 7);
      await product.kill();
      alive = false;
      await writer;
      // In every other round the archive is left with the only copy; in the rest, the same records arrive again.
      if (round % 2) expect((await server.request('DELETE', CONFIG_MAPS)).status).toBe(200);
    }
  } finally {
    await clusters.stop();
  }
  expect(shown.size).toBeGreaterThanOrEqual(50);
  expectAllShownOnce(await allRuns(await workspace.serve(['--data', workspace.path('data')])));
});

test('when the disk takes no more, the page goes on and warns, and the archive catches up @slow', async ({
  workspace,
  page,
}) => {
  test.skip(!has('prlimit'), 'It needs prlimit, to stop files from growing.');
  const data = ['--data', workspace.path('data')];
  const product = await workspace.serve([...data, '--dumps', saveDump(workspace.path('dumps'), 'prod', [first])]);
  const limitFilesTo = (size) => execFileSync('prlimit', [`--pid=${product.pid}`, `--fsize=${size}:`]);
  await page.goto(product.url);

  limitFilesTo(0);
  saveDump(workspace.path('dumps'), 'prod', [second]);
  await expect(page.getByRole('main')).toContainText('bbbbbbb');
  await expect(page.getByText(/can't be written: its disk is full/)).toBeVisible();

  limitFilesTo('unlimited');
  await expect(page.getByText(/can't be written/)).toBeHidden();
  await product.kill();
  expect(await commits(await workspace.serve(data))).toEqual(['bbbbbbb', 'aaaaaaa']);
});

test("a stop on a full disk says what isn't stored, and fails @slow", async ({ workspace }) => {
  test.skip(!has('prlimit'), 'It needs prlimit, to stop files from growing.');
  const dumps = saveDump(workspace.path('dumps'), 'prod', [first]);
  const product = await workspace.serve(['--data', workspace.path('data'), '--dumps', dumps]);
  execFileSync('prlimit', [`--pid=${product.pid}`, '--fsize=0:']);
  saveDump(dumps, 'prod', [first, second]);
  await expect.poll(() => commits(product)).toHaveLength(2);
  expect(await product.stop()).toBe(1);
  expect(product.output()).toContain('Not stored: 2 records of prod');
});

test('a data folder that is removed while serving is written anew, with a warning @slow', async ({ workspace }) => {
  const data = ['--data', workspace.path('data')];
  const product = await workspace.serve([...data, '--dumps', saveDump(workspace.path('dumps'), 'prod', [first])]);
  rmSync(workspace.path('data'), { recursive: true });
  await expect.poll(() => warnings(product)).toEqual([expect.stringContaining('has been written anew')]);
  await product.kill();
  expect(await commits(await workspace.serve(data))).toEqual(['aaaaaaa']);
});

test('a disk that is full from the start shows its history, and catches up @slow', async ({ workspace }) => {
  test.skip(!has('prlimit'), 'It needs prlimit, to stop files from growing.');
  const data = ['--data', workspace.path('data')];
  const flags = [...data, '--dumps', saveDump(workspace.path('dumps'), 'prod', [first])];
  await (await workspace.serve(flags)).kill();
  saveDump(workspace.path('dumps'), 'prod', [second]);
  const product = await workspace.serve(flags, {}, { command: ['prlimit', '--fsize=0:', ...DEPLOY_AUDIT] });
  expect(await commits(product)).toEqual(['bbbbbbb', 'aaaaaaa']);
  expect(await warnings(product)).toEqual([expect.stringContaining('its disk is full')]);

  execFileSync('prlimit', [`--pid=${product.pid}`, '--fsize=unlimited:']);
  await expect.poll(() => warnings(product)).toEqual([]);
  await product.kill();
  expect(await commits(await workspace.serve(data))).toEqual(['bbbbbbb', 'aaaaaaa']);
});

for (const ending of ['stop', 'kill']) {
  test(`a folder that is read-only after a ${ending} shows its history, warns, and catches up @slow`, async ({
    workspace,
  }) => {
    const isRoot = process.getuid() === 0;
    test.skip(isRoot && !has('setpriv'), 'As root it needs setpriv, to make permissions count.');
    const obeying = isRoot ? ['setpriv', '--bounding-set=-dac_override', '--inh-caps=-dac_override'] : [];
    const command = [...obeying, ...DEPLOY_AUDIT];
    const dir = workspace.path('data');
    const flags = ['--data', dir, '--dumps', saveDump(workspace.path('dumps'), 'prod', [first])];
    const setModes = (folder, files) => {
      chmodSync(dir, folder);
      for (const name of readdirSync(dir)) chmodSync(join(dir, name), files);
    };
    await (await workspace.serve(flags))[ending]();

    setModes(0o500, 0o400);
    saveDump(workspace.path('dumps'), 'prod', [second]);
    const product = await workspace.serve(flags, {}, { command });
    expect(await commits(product)).toEqual(['bbbbbbb', 'aaaaaaa']);
    expect(await warnings(product)).toEqual([expect.stringContaining('it is read-only')]);
    expect(await runCli(['backup', workspace.path('copy'), ...flags], {}, { command })).toMatchObject({ code: 0 });

    setModes(0o700, 0o600);
    await expect.poll(() => warnings(product)).toEqual([]);
    await product.kill();
    expect(await commits(await workspace.serve(['--data', dir]))).toEqual(['bbbbbbb', 'aaaaaaa']);
  });
}
