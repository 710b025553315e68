import { readFileSync } from 'node:fs';
import { expect, test } from '@playwright/test';
import { openStream, send } from './harness/http';
import { projectRoot, runCli, startProduct, type Product } from './harness/product';

test('--help and --version load nothing of the server', async () => {
  const { version } = JSON.parse(readFileSync(`${projectRoot}/package.json`, 'utf8'));
  expect(await runCli(['--version'])).toEqual({ code: 0, stdout: `${version}\n`, stderr: '' });
  const { code, stdout, stderr } = await runCli(['serve', '--help'], { NODE_DEBUG: 'esm' });
  expect([code, stdout]).toEqual([0, expect.stringContaining('--public-url')]);
  expect(new Set(stderr.match(/(?<=node_modules\/)[@\w-]+/g))).toEqual(new Set(['commander']));
});

test('bad usage exits with 2, and prints only to stderr', async () => {
  for (const args of [[], ['stats'], ['status', '--jsno'], ['compare', 'one'], ['serve', '--port=http'], ['status']]) {
    expect(await runCli(args), args.join(' ')).toEqual({ code: 2, stdout: '', stderr: expect.stringMatching(/\w/) });
  }
});

test('a long result reaches a slow pipe whole, and a reader may stop early @slow', async () => {
  const piped = (reader: string) => ({
    command: ['sh', '-c', `"$@" | ${reader}`, 'sh', process.execPath, `${projectRoot}/bin/deploy-audit.mjs`],
  });
  const args = ['status', '--json', '--demo', '--demo-size=30'];
  const { stdout } = await runCli(args, {}, piped('{ dd bs=1 count=1; sleep 1; cat; }'));
  expect(stdout.length).toBeGreaterThan(2 * 65_536);
  expect(JSON.parse(stdout).clusters).toHaveLength(30);
  expect(await runCli(args, {}, piped('head -c 1'))).toMatchObject({ stdout: '{', stderr: '' });
});

test('npm start serves, and stops when npm is told to', async () => {
  const command = ['sh', '-c', 'shift; exec npm start --prefix "$0" --no-update-notifier -- "$@"', projectRoot];
  const product = await startProduct(['--demo'], {}, { command });
  await product.stop();
  expect(product.output()).toContain('"Stopped"');
});

test.describe.serial('serve, given no source', () => {
  let product: Product;
  test.beforeAll(async () => void (product = await startProduct([], { DEPLOY_AUDIT_LOG_LEVEL: 'debug' })));
  test.afterAll(() => product?.kill());

  test('shows the demo', async () => {
    expect(JSON.parse((await send(product.url, '/api/v1/fleet')).body).clusters[0].access).toBe('demo');
    await expect.poll(product.output).toContain('This is the demo');
  });

  test('holds its port, and a second one says so', async () => {
    const { port } = new URL(product.url);
    const { code, stderr } = await runCli(['serve', '--port', port]);
    expect([code, stderr]).toEqual([2, expect.stringMatching(`^error: Port ${port} is already in use.*--port.\n$`)]);
  });

  test('compresses pages and the API, and never the stream', async () => {
    const encodingOf = async (path: string) =>
      (await send(product.url, path, { headers: { 'accept-encoding': 'gzip' } })).headers['content-encoding'];
    expect(await Promise.all(['/', '/api/v1/fleet', '/api/v1/stream'].map(encodingOf))).toEqual([
      'gzip',
      'gzip',
      undefined,
    ]);
  });

  test("answers a broken or unknown address in the API's form", async () => {
    for (const [path, expected] of [
      ['/api/v1/runs/%E0%A', 400],
      ['/api/v1/nothing', 404],
    ] as const) {
      const { status, body } = await send(product.url, path);
      expect([status, Object.keys(JSON.parse(body).error)]).toEqual([expected, ['code', 'message']]);
    }
  });

  test('on SIGTERM ends its streams and stops cleanly, having logged only JSON', async () => {
    const stream = await openStream(product.url);
    expect(stream.isOpen()).toBe(true);
    // Past its own deadline, it would exit with 1.
    expect(await product.stop()).toBe(0);
    await expect.poll(stream.endedCleanly).toBe(true);
    const lines = product
      .output()
      .trim()
      .split('\n')
      .map((line) => JSON.parse(line));
    expect(lines).toContainEqual(expect.objectContaining({ path: '/api/v1/fleet', status: 200 }));
    expect(lines.filter(({ level }) => level === 'error')).toEqual([]);
    expect(lines.at(-1)).toMatchObject({ level: 'info', msg: 'Stopped' });
  });
});
