import { expect } from '@playwright/test';
import { z } from 'zod';
import { fleetSchema } from '@/lib/features/matrix/api';
import { runsSchema } from '@/lib/features/timeline/api';
import { saveDump } from './harness/dump-text';
import { answersOf, KNOWN_FLEETS } from './harness/known-fleets';
import { runCli } from './harness/product';
import { allRuns, getJson, test } from './harness/workspace';

/** The body as it came, which must fit the schema. */
const checked = (schema, body) => z.encode(schema, schema.parse(body));

const deploy = { module: 'arc', commit: '1111111', at: '2026-01-01T00:00:00Z' };

for (const { name, dumps, flags, answers, runCounts } of KNOWN_FLEETS) {
  test(`status and the API give every right answer for the ${name} fleet`, async ({ workspace }) => {
    const { code, stdout } = await runCli(['status', '--json', ...flags, '--dumps', dumps]);
    expect(code).toBe(0);
    expect(answersOf(checked(fleetSchema, JSON.parse(stdout)))).toEqual(answers);

    const product = await workspace.serve([...flags, '--dumps', dumps]);
    expect(await getJson(product, 'fleet')).toEqual(JSON.parse(stdout));
    for (const [cluster, count] of Object.entries(runCounts)) {
      expect(await allRuns(product, `cluster=${cluster}`), cluster).toHaveLength(count);
    }
    const first = checked(runsSchema, await getJson(product, 'runs?limit=30'));
    const second = checked(runsSchema, await getJson(product, `runs?limit=30&cursor=${first.next}`));
    expect([...first.runs, ...second.runs]).toEqual(await allRuns(product));
    expect(second.next).toBeNull();
    expect(await getJson(product, `runs/${first.runs[2].id}`)).toEqual({
      ...first.runs[2],
      shipped: null,
      notCompared: expect.any(Array),
    });
  });
}

test('status --check fails on a failure or an unreadable cluster, and not on one without access', async ({
  workspace,
}) => {
  const dumps = saveDump(workspace.path('dumps'), 'prod', [deploy]);
  const file = workspace.write('clusters.yaml', 'clusters:\n  prod: {modules: [arc]}\n  partner: {modules: [arc]}\n');
  const check = () => runCli(['status', '--check', '--clusters', file, '--dumps', dumps]);
  expect(await check()).toMatchObject({
    code: 0,
    stdout: expect.stringContaining('Nothing needs attention'),
    stderr: '',
  });
  saveDump(dumps, 'prod', [{ ...deploy, status: 'failed', commit: '\u001b[2J' }]);
  const failed = await check();
  expect(failed).toMatchObject({ code: 1, stdout: expect.stringContaining('arc failed on prod') });
  expect(failed.stdout).not.toContain('\u001b');
  expect(failed.stderr).toMatch(/The check failed:\n {2}arc failed on prod/);
  saveDump(dumps, 'prod', []);
  expect(await check()).toMatchObject({ code: 1, stdout: expect.stringContaining('is an empty list') });
  workspace.write('dumps/prod.json', 'NAME   DATA   AGE\n');
  expect(await check()).toMatchObject({ code: 1, stdout: expect.stringContaining("prod can't be read") });
});

test('bad usage exits with 2 and names the fix', async ({ workspace }) => {
  const broken = workspace.write('broken.yaml', 'clusters:\n  prod:\n    modules: [arc\n');
  const cases: [string[], RegExp][] = [
    [[], /No clusters are configured.*--clusters/],
    [['--clusters', broken], /broken\.yaml\D+\d/],
    [['--demo', '--now', 'noon'], /--now .*is no time/],
    [['--demo', '--baseline', 'nope'], /no cluster named nope/],
    [['--dumps', workspace.path('absent')], /absent/],
  ];
  for (const [args, message] of cases) {
    expect(await runCli(['status', ...args])).toEqual({ code: 2, stdout: '', stderr: expect.stringMatching(message) });
  }
});

test('the API refuses in JSON, and the stream announces a change', async ({ workspace }) => {
  const dumps = saveDump(workspace.path('dumps'), 'prod', [deploy]);
  const { url } = await workspace.serve(['--dumps', dumps, '--now', '2026-02-01']);
  const refusals = {
    'fleet?at=noon': 400,
    'fleet?baseline=nope': 404,
    'runs?limit=0': 400,
    'runs?status=fine': 400,
    'runs?cursor=x': 400,
    'runs/x': 404,
    nope: 404,
  };
  for (const [path, status] of Object.entries(refusals)) {
    const response = await fetch(`${url}/api/v1/${path}`);
    const error = { code: expect.any(String), message: expect.any(String) };
    expect([path, response.status, await response.json()]).toEqual([path, status, { error }]);
  }

  const stream = await fetch(`${url}/api/v1/stream`);
  expect(stream.headers.get('content-type')).toContain('text/event-stream');
  const versions = new Set<string>();
  for await (const chunk of stream.body.pipeThrough(new TextDecoderStream())) {
    for (const [version] of chunk.matchAll(/"version":\d+/g)) versions.add(version);
    if (versions.size > 1) break;
    saveDump(dumps, 'prod', [deploy, { ...deploy, at: '2026-01-02T00:00:00Z' }]);
  }
  expect(versions.size).toBeGreaterThan(1);
});
