import { build } from 'esbuild';
import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { beforeAll, expect, it } from 'vitest';
import { dumpText } from '@/e2e/harness/dump-text';
import { toData } from '@/lib/adapters/yaml/tree';
import { Parser } from './parser';

let script: URL;

beforeAll(async () => {
  // The worker finds its packages only inside the project. The file stays, as a thread may start after its test ends.
  const outfile = 'node_modules/.cache/parser-test/worker.mjs';
  const entryPoints = [join(import.meta.dirname, 'parser.worker.ts')];
  await build({ entryPoints, outfile, bundle: true, format: 'esm', platform: 'node', packages: 'external' });
  script = pathToFileURL(outfile);
});

const list = (length: number) => Buffer.from(`a:\n${'- x\n'.repeat(length)}`);
const deploys = Array.from({ length: 200 }, (_, n) => ({
  module: `m${n}`,
  commit: 'abc1234',
  at: '2026-01-01T00:00:00Z',
}));
const dump = Buffer.from(dumpText('prod', deploys));

it('gives the same on its thread as without one, refusals too', async () => {
  const [threaded, plain] = [new Parser(script), new Parser(null)];
  expect(await threaded.dumps(dump)).toEqual(await plain.dumps(dump));
  expect(toData(await threaded.yaml(list(10_000), 'c.yaml'))).toEqual({ a: Array(10_000).fill('x') });
  await expect(threaded.dumps(dump.subarray(0, -10))).rejects.toMatchObject({ name: 'UsageError', message: /cut off/ });
});

it('refuses by name what takes too much memory, and goes on', async () => {
  const parser = new Parser(script, { seconds: 50, mebibytes: 32 });
  await expect(parser.yaml(list(200_000), 'c.yaml')).rejects.toThrow(
    'c.yaml takes more memory to read than the limit of 32 MiB',
  );
  expect((await parser.dumps(dump)).flat()).toHaveLength(200);
});

it('refuses by name what takes too long, and says when many wait', async () => {
  const parser = new Parser(script, { seconds: 0.01, mebibytes: 256 });
  const pastes = Array.from({ length: 5 }, () => parser.yaml(list(200_000), 'c.yaml').catch(({ message }) => message));
  expect(parser.busy).toBe(true);
  expect(await Promise.all(pastes)).toEqual(
    Array(5).fill(expect.stringContaining('longer to read than the limit of 0.01 s')),
  );
  expect(parser.busy).toBe(false);
});
