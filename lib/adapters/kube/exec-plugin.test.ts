import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { afterAll, beforeAll, describe, expect, it } from 'vitest';
import { hasKubernetes, startClusters } from '@/e2e/harness/clusters';
import { scratchFolder } from '@/lib/adapters/files/scratch.fixture';
import { clientFor, eventually, plugin, printCredential, skippableTime, watching } from './kube.fixture';
import { listRecords } from './records';

describe.skipIf(!hasKubernetes())('a credential plugin', () => {
  let clusters, server;
  beforeAll(async () => {
    clusters = await startClusters(['prod']);
    [server] = clusters.servers;
    await server.putConfigMap('a', {});
  });
  afterAll(() => clusters?.stop());

  const client = (exec, dir?) => clientFor({ ...server.context(), user: { exec } }, {}, dir);
  const runsIn = (dir) => readFileSync(join(dir, 'runs'), 'utf8').split('\n').length - 1;
  const good = (status = {}) => printCredential({ token: server.tokens.reader, ...status });

  it('runs once for many requests and clients, with its arguments and environment', async () => {
    const dir = scratchFolder();
    const script = `echo "$1 $GREETING $KUBERNETES_EXEC_INFO" >> runs; ${good()}`;
    const exec = {
      ...plugin(dir, script),
      command: './plugin',
      args: ['a b'],
      env: [{ name: 'GREETING', value: 'hello' }],
    };
    const clients = [await client(exec, dir), await client(exec, dir)];
    expect(await Promise.all([...clients, ...clients].map(listRecords))).toMatchObject(Array(4).fill([{ name: 'a' }]));
    expect(readFileSync(join(dir, 'runs'), 'utf8')).toBe(
      `a b hello {"kind":"ExecCredential","apiVersion":"${exec.apiVersion}","spec":{"interactive":false}}\n`,
    );
  });

  it('renews a token that lasts 2 s when it is next needed, and no sooner', async () => {
    const dir = scratchFolder();
    const exec = plugin(
      dir,
      `echo >> runs; ${good({ expirationTimestamp: new Date(Date.now() + 2000).toISOString() })}`,
    );
    const reader = await client(exec);
    const seen = watching(reader);
    await eventually(() => seen.access).toBe('live');
    await sleep(2500);
    const runs = runsIn(dir);
    expect(runs).toBeLessThanOrEqual(2);
    expect(await listRecords(reader)).toHaveLength(1);
    expect(runsIn(dir)).toBe(runs + 1);
  });

  it('drops a token on a 401', async () => {
    const dir = scratchFolder();
    const reader = await client(plugin(dir, printCredential({ token: 'revoked' })));
    expect(await listRecords(reader)).toMatchObject({ access: 'unauthorized', status: 401 });
    plugin(dir, good());
    expect(await listRecords(reader)).toHaveLength(1);
  });

  it('names the profile of an expired SSO session, backs off, and recovers', async () => {
    const dir = scratchFolder();
    const said = 'The SSO session associated with this profile has expired or is otherwise invalid.';
    const exec = plugin(
      dir,
      `echo >> runs; if [ -e logged-in ]; then ${good()}; else echo '${said}' >&2; exit 255; fi`,
    );
    const seen = watching(await client({ ...exec, env: [{ name: 'AWS_PROFILE', value: 'ci' }] }));
    await eventually(() => seen.access).toBe('unauthorized');
    expect(seen.reason).toMatch(/SSO session of profile ci has expired. Run `aws sso login --profile ci`/);
    await sleep(2000);
    expect(runsIn(dir)).toBeLessThanOrEqual(4);
    writeFileSync(join(dir, 'logged-in'), '');
    await eventually(() => seen.access).toBe('live');
  });

  it('ends one that hangs, with what it started, and recovers', async () => {
    const dir = scratchFolder();
    const hang = 'touch hung; (while :; do echo >> runs; sleep 0.1; done) & wait';
    const skip = skippableTime();
    const seen = watching(await client(plugin(dir, `if [ -e hung ]; then ${good()}; else ${hang}; fi`)));
    await eventually(() => runsIn(dir)).toBeGreaterThan(0);
    skip(20);
    await eventually(() => seen.reason).toMatch(/plugin gave no answer in 20 s/);
    await eventually(() => seen.access).toBe('live');
    const beats = runsIn(dir);
    await sleep(500);
    expect(runsIn(dir)).toBe(beats);
  });

  it.each([
    [
      'is missing',
      '',
      { command: 'no-such-plugin', installHint: 'Get it from IT.' },
      /no-such-plugin was not found. Get it from IT\.$/,
    ],
    ['prints something else', 'echo hunter2', {}, /printed no ExecCredential/],
    ['prints for ever', 'yes hunter2', {}, /printed more than 1 MiB/],
    [
      'echoes its secret',
      'echo "bad login $2" >&2; exit 1',
      { args: ['--client-secret', 'hunter2'] },
      /exited with 1: bad login \[hidden\]/,
    ],
  ])('explains one that %s, without a credential', async (_name, script, entry, reason) => {
    const trouble = await listRecords(await client({ ...plugin(scratchFolder(), script), ...entry }));
    expect(trouble).toMatchObject({ access: 'unauthorized', reason: expect.stringMatching(reason) });
    expect(trouble.reason).not.toContain('hunter2');
  });
});
