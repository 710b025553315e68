import { join } from 'node:path';
import { afterAll, describe, expect, test, vi } from 'vitest';
import { z } from 'zod';
import { SAMPLE, SAMPLE_NOW } from '@/e2e/harness/sample-fleet';
import { CAST } from '@/lib/adapters/demo/clusters';
import { definePage } from '@/lib/core/document/page';
import { apiOf } from '@/lib/server/api.fixture';
import { openDashboard } from '@/lib/server/dashboard';
import { describeCommand } from './describe';

const demo = await openDashboard({ demo: true, now: '2026-08-21T23:00:00Z' }, { serving: false });
afterAll(() => demo.close());
const api = apiOf(demo);
const ask = (command, given = {}, more = {}) => demo.features.commands.ask({ command, given, form: 'short', ...more });
const text = async (command, given = {}, more = {}) => {
  const { output, exitCode, complaint } = await ask(command, given, more);
  expect([exitCode, complaint]).toEqual([0, '']);
  return output;
};
const json = async (command, given = {}) => JSON.parse(await text(command, given, { form: 'json' }));
const { clusters } = demo.store.moment().fleet();
const [{ run, step, commit }] = clusters.find(({ id }) => id === CAST.failed).failures;
const EXAMPLES = { id: run.id, commit, cluster: run.cluster, module: step, name: step, from: run.cluster, to: 'main' };
const exampleOf = ({ parameters }) =>
  Object.fromEntries(
    parameters.filter(({ position }) => position === 'required').map(({ name }) => [name, EXAMPLES[name] ?? step]),
  );

test('a page that says nothing of its command has one, with its required parameters by position', () => {
  const query = z.object({ at: z.string().optional(), pool: z.string().describe('A node pool.') });
  const page = definePage({ name: 'pools', path: '/pools', summary: 'Pools', query, document: () => null });
  expect(describeCommand(page, [{ path: '/api/v1/pools', answer: () => null }])).toMatchObject({
    name: 'pools',
    route: '/api/v1/pools',
    parameters: [
      { name: 'pool', position: 'required', about: 'A node pool.' },
      { name: 'at', position: null },
    ],
  });
});

test.each(demo.features.commands.describe().filter(({ name }) => name !== 'wait'))(
  '$name answers as text that fits, as JSON, and the same through the API',
  async (command) => {
    const { name, route } = command;
    const given = exampleOf(command);
    const narrow = await text(name, given, { width: 80 });
    const isPastable = (line) => /^ {4,}\S/.test(line) && /\b(kubectl|just|git|gh|helm|aws|tofu|cd) /.test(line);
    const tooLong = narrow.split('\n').filter((line) => line.length > 80 && /\S +\S/.test(line) && !isPastable(line));
    expect(tooLong).toEqual([]);

    const query = new URLSearchParams(given);
    expect(await (await api(`/api/v1/commands/${name}?${query}&width=80`)).json()).toMatchObject({ output: narrow });
    const body = await json(name, given);
    if (route) {
      const path = route.replace(/\{(\w+)\}/, (_, part) => given[part]);
      // The route calls the text of `blame` q.
      const asked = name === 'blame' ? `q=${given.text}` : query;
      expect(body).toEqual(await (await api(`${path}?${asked}`)).json());
    } else expect((await text(name, given)).split('\n')[0]).toBe(body.summary);
  },
);

test.each([
  ['status', { differences: '1' }, /^Prod .*staging/m],
  ['history', { cluster: CAST.failed }, run.id],
  ['run', { id: run.id }, `${step} failed on ${CAST.failed}`],
  ['failures', {}, /stale/],
  ['changes', { at: '1h ago' }, 'before 22:00 UTC'],
  ['where', { commit }, /^#\d+ /],
])('%s answers within 4 kB', async (name, given, answer) => {
  const output = await text(name, given);
  expect(output).toMatch(answer);
  expect(Buffer.byteLength(output)).toBeLessThan(4000);
});

test("any one module's version on one cluster takes 1 kB of text and 4 kB of JSON", async () => {
  for (const { cluster, module, good, state } of clusters.flatMap(({ cells }) => cells)) {
    const output = await text('status', { cluster, module });
    expect(Buffer.byteLength(output), output).toBeLessThan(1000);
    if (good && state !== 'unknown') expect(output.split('\n')[0]).toContain(good.commit.slice(0, 7));
    const body = await text('status', { cluster, module }, { form: 'json' });
    expect(Buffer.byteLength(body), body).toBeLessThan(4000);
    expect(JSON.parse(body).cells).toMatchObject([{ cluster, module }]);
  }
});

test('a cut list says how to get the rest, and offers no cursor that would skip it', async () => {
  const [short, whole] = [await text('history'), await text('history', {}, { form: 'whole' })];
  expect(short).toMatch(/Left out: \d+ more rows\. --all shows them\./);
  expect(short).not.toContain('--cursor');
  expect(whole).not.toContain('Left out');
  const [, cursor] = /--cursor (\S+)/.exec(await text('history', { limit: '2' }));
  const { runs } = await json('history', { limit: '3' });
  expect(await text('history', { limit: '1', cursor })).toContain(runs[2].id);
});

test('the filters narrow the check, and an unknown name is refused', async () => {
  expect(await ask('status', { check: '1', cluster: CAST.failed })).toMatchObject({ exitCode: 1 });
  expect(await ask('status', { check: '1', cluster: CAST.failed, module: 'karpenter' })).toMatchObject({ exitCode: 0 });
  expect(await ask('status', { check: '1', cluster: CAST.lost, module: 'karpenter' })).toMatchObject({ exitCode: 1 });
  for (const given of [{ module: 'karpentr' }, { cluster: 'ci-prod-use3' }, { cluster: '' }])
    expect(await ask('status', given)).toMatchObject({ exitCode: 2, output: '' });
  for (const route of ['fleet', 'versions', 'promotion']) {
    expect((await api(`/api/v1/${route}?module=karpentr`)).status).toBe(404);
    const body = await (await api(`/api/v1/${route}?cluster=${CAST.next}&module=karpenter`)).json();
    const named = (body.cells ?? body.versions ?? body.clusters).map(({ cluster }) => cluster);
    expect(new Set(named)).toEqual(new Set([CAST.next]));
  }
});

test('times are taken as people paste them, and a guess is said or refused', async () => {
  const then = await text('status', { at: '2026-08-21T21:00:00Z' });
  for (const at of ['2h ago', 'Aug 21 2026 2:00 PM PDT', '1787346000']) expect(await text('status', { at })).toBe(then);
  expect(await ask('status', { at: '21:00' })).toMatchObject({
    output: then,
    warnings: [expect.stringContaining('taken as 2026-08-21 21:00:00 UTC')],
  });
  expect(await ask('status', { at: 'noonish' })).toMatchObject({
    exitCode: 2,
    complaint: expect.stringContaining('is no time'),
  });
  expect(await ask('history', { from: '2027-01-01' })).toMatchObject({ exitCode: 2 });
});

test('a link to a run, its job or a pull request will do', async () => {
  const plain = await text('run', { id: run.id });
  for (const id of [`https://deploys.example.org/runs/${run.id}`, run.ci.url, `<${run.ci.url}>`])
    expect(await text('run', { id })).toBe(plain);
  const at = '2026-08-21T21:50:00Z';
  expect(await text('run', { id: `https://deploys.example.org/runs/${run.id}?at=${at}` })).toBe(
    await text('run', { id: run.id, at }),
  );
  expect(await text('plan', { undo: run.ci.url })).toBe(await text('plan', { undo: run.id }));
  const { pullRequest } = (await json('where', { commit })).info;
  const link = run.ci.url.replace(/actions.*/, `pull/${pullRequest}/files`);
  expect(await text('where', { commit: link })).toBe(await text('where', { commit }));
  expect((await ask('run', { id: link })).complaint).toContain('for another command: `where');
  expect((await ask('run', { id: run.ci.url.replace(/runs.*/, 'runs/5') })).complaint).toContain('No deploy is known');
});

test("a server doesn't pass over a flag or a command that it doesn't know", async () => {
  for (const path of ['status?newer=1', 'newer']) {
    const response = await api(`/api/v1/commands/${path}`);
    expect([response.status, (await response.json()).error.code]).toEqual([404, 'unknown-command']);
  }
});

describe('with no server', () => {
  const flags = { clusters: [join(SAMPLE, 'clusters.yaml')], dumps: join(SAMPLE, 'dumps'), now: SAMPLE_NOW };
  const [BASELINE, PROD, STAGING] = ['core-staging-aws-uw2', 'core-prod-aws-ec1', 'core-staging-aws-ec1'];
  const DEPLOYING = 'core-prod-aws-ew1';

  async function once(question, onDemand) {
    const dashboard = await openDashboard(flags, { serving: false, onDemand });
    const read = vi.spyOn(dashboard.sources, 'read');
    const reply = await dashboard.features.commands.ask(question);
    await dashboard.close();
    return { reply, read: read.mock.calls.flat(2) };
  }

  test.each([
    ['status', { cluster: PROD, module: 'keda' }, [PROD, BASELINE]],
    ['status', { cluster: PROD, check: '1' }, [PROD, BASELINE]],
    ['status', { cluster: DEPLOYING, module: 'arc-runners' }, [DEPLOYING, BASELINE]],
    ['status', { cluster: DEPLOYING }, expect.arrayContaining([DEPLOYING, PROD])],
    ['failures', { cluster: DEPLOYING }, expect.arrayContaining([DEPLOYING, PROD])],
    ['status', { cluster: PROD, baseline: STAGING, module: 'arc' }, [PROD, STAGING]],
    ['status', { cluster: BASELINE, module: 'arc' }, [BASELINE]],
    ['versions', { cluster: PROD }, [PROD, BASELINE]],
    ['cluster', { cluster: PROD }, [PROD, BASELINE]],
    ['history', { cluster: STAGING }, [STAGING]],
    ['history', { cluster: PROD, exception: 'any' }, [PROD, BASELINE, 'core-staging-aws-ew1', STAGING]],
    ['failures', { cluster: PROD }, [PROD]],
    ['changes', { cluster: PROD }, [PROD, BASELINE]],
    ['compare', { from: PROD, to: STAGING }, [PROD, STAGING]],
    ['diagnose', { cluster: PROD, module: 'monitoring' }, [PROD]],
  ])('%s %j reads only what it needs, and answers as if it had read all', async (command, given, needed) => {
    for (const form of ['whole', 'json']) {
      const [few, all] = [await once({ command, given, form }, true), await once({ command, given, form }, false)];
      expect(few.reply.output).not.toBe('');
      expect(few.reply).toEqual(all.reply);
      expect(few.read).toEqual(needed);
    }
  });

  test('a name that only another cluster knows is not refused, and one that none knows is', async () => {
    const history = async (user) =>
      (await once({ command: 'history', given: { cluster: 'core-staging-aws-ew1', user }, form: 'short' }, true)).reply;
    expect([(await history('dev2')).exitCode, (await history('dev3')).exitCode]).toEqual([0, 2]);
  });
});
