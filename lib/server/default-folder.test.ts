import { mkdirSync, readFileSync, renameSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { beforeEach, expect, it, onTestFinished, vi } from 'vitest';
import { releasedArchive } from '@/lib/adapters/archive/released.fixture';
import { scratchFolder } from '@/lib/adapters/files/scratch.fixture';
import { step } from '@/lib/core/audit-log/story.fixture';
import { HOUR } from '@/lib/core/time/time';
import { dumpOf } from './archived.fixture';
import { backUp } from './backup';
import { openDashboard } from './dashboard';

let folder: string;

beforeEach(() => {
  const home = scratchFolder();
  folder = join(home, 'osdc-deploy-audit');
  vi.stubEnv('XDG_DATA_HOME', home);
  onTestFinished(() => void vi.unstubAllEnvs());
});

function saved(name: string, text: string) {
  const dir = scratchFolder();
  writeFileSync(join(dir, name), text);
  return dir;
}

const fileOf = (text: string) => join(saved('clusters.yaml', text), 'clusters.yaml');
const dumpsOf = (at: number, outcome, id = 'prod') =>
  saved(`${id}.json`, dumpOf(step('arc', at, outcome, { cluster: id })));

async function serve(flags) {
  const { store, sources, close } = await openDashboard(
    { kubeconfig: join(saved('none', ''), 'none'), ...flags },
    { serving: true },
  );
  const failed = store
    .moment()
    .fleet()
    .clusters.flatMap(({ failures }) => failures.map(({ step }) => step));
  await close();
  return { failed, file: sources.archive.file };
}

const sameFile = (text: string, file?: string) => () => [(file ??= fileOf(text))];

it.each([
  ['dumps alone', () => []],
  ['two clusters files', () => [fileOf('clusters: {prod: {region: us-east-1}}')]],
  ['one file that only names it', sameFile('clusters: {prod: {}}')],
  ['one file of settings', sameFile('dashboard: {}')],
])('two fleets that both have a prod are never mixed: %s', async (_, clusters) => {
  const one = { clusters: clusters(), dumps: dumpsOf(0, 'failed') };
  const other = { clusters: clusters(), dumps: dumpsOf(HOUR, 'completed') };
  const served = [await serve(one), await serve(other), await serve(one), await serve(other)];
  expect(served.map(({ failed }) => failed)).toEqual([['arc'], [], ['arc'], []]);
  expect(served.slice(2)).toEqual(served.slice(0, 2));
  expect(served[0].file).toBe(join(folder, 'archive.sqlite'));
  expect(() => backUp(join(scratchFolder(), 'copy'), {})).toThrow(/Several fleets.*\n.*--data .*\n.*--data .*fleets/);
});

it('a file that says where its clusters are keeps its archive, whatever they are read from', async () => {
  const clusters = [fileOf('clusters: {prod: {region: us-east-1}}')];
  const { file } = await serve({ clusters, dumps: dumpsOf(0, 'failed') });
  expect(await serve({ clusters, dumps: dumpsOf(HOUR, 'completed') })).toEqual({ file, failed: [] });
  expect(backUp(join(scratchFolder(), 'copy'), {})).toBe(file);
});

it.each(['0.1.0', '0.2.0'])(
  'the default archive of %s goes to its own fleet, even if another comes first',
  async (release) => {
    mkdirSync(folder);
    const old = join(folder, 'archive.sqlite');
    renameSync(join(releasedArchive(release), 'archive.sqlite'), old);
    const id = 'core-prod-aws-ec1';
    for (const clusters of [[fileOf(`clusters: {${id}: {region: eu-north-1}}`)], []]) {
      expect((await serve({ clusters, dumps: dumpsOf(0, 'completed', id) })).file).not.toBe(old);
    }
    const own = readFileSync(new URL(`../../e2e/release/${release}/clusters.yaml`, import.meta.url), 'utf8');
    const clusters = [fileOf(own.replace(/^dashboard:[^]*/m, ''))];
    expect(await serve({ clusters })).toEqual({ file: old, failed: expect.arrayContaining(['keda']) });
  },
);
