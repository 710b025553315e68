import { afterAll, expect, onTestFinished, test } from 'vitest';
import { pictureOf } from '@/lib/adapters/canvas/layout';
import { markdownOf } from '@/lib/core/document/markdown';
import { outlineOf } from '@/lib/core/document/outline';
import { formatUtc, isoTime } from '@/lib/core/time/time';
import { apiOf } from './api.fixture';
import { openDashboard } from './dashboard';

const NOW = '2026-08-21T23:00:00Z';
const dashboard = await openDashboard(
  { demo: true, now: NOW, publicUrl: 'https://deploys.example.com' },
  { serving: false },
);
afterAll(() => dashboard.close());

const { store, features } = dashboard;
const paper = (name: string, query: Record<string, string>) => features.pages.onPaper(name, new URLSearchParams(query));
const view = (query: Record<string, string>) => paper('incident', query);
const markdown = async (query: Record<string, string>) => markdownOf(outlineOf(await view(query)));
const partOf = (text: string, title: string) => text.split('### ').find((part) => part.startsWith(title)) ?? '';

const { run, at } = store
  .moment()
  .fleet()
  .clusters.flatMap(({ failures }) => failures)
  .find(({ step }) => step === 'monitoring');
const around = { cluster: run.cluster, from: isoTime(run.startedAt - 60), to: isoTime(at + 60) };

test('it tells what was deployed and shipped, by whom, what failed and why, and the matrix on both sides', async () => {
  const text = await markdown(around);
  expect(text).toMatch(/^## One deploy ran on .*, and it failed/);
  expect(partOf(text, 'What failed')).toMatch(/monitoring failed on.*none has both.*Still open/);
  expect(partOf(text, 'What was deployed')).toContain(run.actor ?? run.user);
  expect(partOf(text, 'What that shipped')).toMatch(/\| monitoring \| not completed on/);
  const monitoring = (title: string) => /^\| monitoring .*/m.exec(partOf(text, title))[0];
  expect(monitoring('The matrix before')).not.toContain('failed');
  expect(monitoring('The matrix after')).toContain('failed');
});

test('each link of the matrix before opens that earlier moment', async () => {
  const text = partOf(await markdown(around), 'The matrix before');
  const times = [...text.matchAll(/\]\((.*?)\)/g)].map(([, link]) => new URL(link).searchParams.get('at'));
  expect(times.length).toBeGreaterThan(1);
  expect(new Set(times)).toEqual(new Set([around.from]));
});

test('a deploy that fell silent is in the heading', async () => {
  expect((await view({ cluster: 'ci-staging-euw1', from: '2026-08-21T16:00Z' })).heading).toContain('never finished');
});

test('a failure after the window is not counted in it', async () => {
  const text = await markdown({ ...around, to: isoTime(at - 30) });
  expect(text).toMatch(/^## One deploy ran on [\w-]+\.\n/);
  expect(partOf(text, 'What failed')).toBe('');
});

test('its link spells out the window and the moment, and shows the same', async () => {
  const page = await view({ environment: 'prod', token: 's3cret' });
  const query = Object.fromEntries(new URL(pictureOf(page).snapshot.link).searchParams);
  expect(query).toEqual({ environment: 'prod', from: '2026-08-21T17:00:00Z', to: NOW, at: NOW });
  const deploys = (text: string) => partOf(text, 'What was deployed').replaceAll(`?at=${NOW}`, '');
  expect(deploys(await markdown(query))).toBe(deploys(markdownOf(outlineOf(page))));
});

test('a date alone counts to its end, and a window that is backwards or nowhere is refused', async () => {
  expect((await view({ from: '2026-08-19', to: '2026-08-20' })).query.to).toBe('2026-08-20T23:59:59Z');
  await expect(view({ from: NOW, to: '2026-08-20' })).rejects.toThrow('Swap them');
  await expect(view({ environment: 'production' })).rejects.toThrow('Did you mean prod?');
  await expect(view({ cluster: 'nowhere' })).rejects.toThrow('nowhere');
});

test('every page that can be shared is told with no hole in a sentence', async () => {
  const clusters = store
    .moment()
    .fleet()
    .clusters.map(({ id }) => id);
  const asked = [
    ['incident', { from: '2026-08-01' }],
    ['failures', {}],
    ['module', { name: 'monitoring' }],
    ...clusters.flatMap((id) => [
      ['cluster', { id }],
      ['health', { id, module: 'base' }],
    ]),
  ] as [string, Record<string, string>][];
  for (const [name, query] of asked) {
    const page = await paper(name, query);
    const words = [...JSON.stringify(pictureOf(page)).matchAll(/"text":"(.*?)"/g)].map(([, text]) => text);
    expect(markdownOf(outlineOf(page)) + words.join(' '), name).not.toMatch(/undefined|NaN|\bnull\b|\[object/);
  }
});

test.each([
  ['failures', 'environment=production', 'no environment named production. Did you mean prod?'],
  ['failures', 'cluster=nowhere', 'no cluster named nowhere'],
  ['failures', 'module=monitorng', 'Did you mean monitoring?'],
  ['modules/arc', 'environment=production', 'Did you mean prod?'],
  ['changes', 'environment=production', 'Did you mean prod?'],
  ['versions', 'cluster=nowhere', 'no cluster named nowhere'],
])('the export of %s refuses %s, and gives no all-clear', async (name, query, message) => {
  for (const format of ['md', 'png', 'csv']) {
    const response = await apiOf(dashboard)(`/api/v1/export/${name}.${format}?${query}`);
    expect([response.status, (await response.json()).error.message]).toEqual([404, expect.stringContaining(message)]);
  }
});

const findingOf = (wanted: string) =>
  store
    .moment()
    .fleet()
    .clusters.flatMap(({ findings }) => findings)
    .find(({ kind }) => kind === wanted);

test('tests are told in the window in which they failed, and not in that of their deploy', async () => {
  const { cluster, at } = findingOf('checks-failed');
  const text = await markdown({ cluster, from: isoTime(at - 30), to: isoTime(at + 30) });
  expect(text).toContain(`## No deploy is on record in this window. Tests failed on ${cluster}.`);
  expect(partOf(text, 'What failed')).toMatch(new RegExp(`${formatUtc(at)}.*Still open`));
  expect(partOf(await markdown({ cluster, to: isoTime(at - 30) }), 'What failed')).toBe('');
});

test('a drain from before the window is told while it lasts', async () => {
  const { cluster, at } = findingOf('drained');
  const text = await markdown({ cluster, from: isoTime(at + 600) });
  expect(partOf(text, 'What changed by hand')).toMatch(/before the window.* drained .*Still so/);
});

test('an acknowledged failure is told with its note wherever it has receded', async () => {
  const params = new URLSearchParams({ id: run.cluster, subject: run.id, by: 'dev-a' });
  const [acknowledge, undo] = features.acknowledge.routes;
  await acknowledge.answer(params, { body: [Buffer.from('disk label')], viewer: null });
  onTestFinished(async () => void (await undo.answer(params, {})));
  for (const name of ['incident', 'failures', 'cluster']) {
    expect(markdownOf(outlineOf(await paper(name, { id: run.cluster }))), name).toMatch(
      /Acknowledged by dev-a .*: disk label/,
    );
  }
});
