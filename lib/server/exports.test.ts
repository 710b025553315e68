import { afterAll, expect, test } from 'vitest';
import { pictureOf } from '@/lib/adapters/canvas/layout';
import { markdownOf } from '@/lib/core/document/markdown';
import { outlineOf } from '@/lib/core/document/outline';
import { openDashboard } from './dashboard';
import { blocksIn } from './pages.fixture';

const flags = { demo: true, now: '2026-08-21T23:00:00Z', publicUrl: 'https://deploys.example.com' };
const dashboard = await openDashboard(flags, { serving: false });
afterAll(() => dashboard.close());

const { features } = dashboard;
const query = (text = '') => new URLSearchParams(text);
const paper = (name, text) => features.pages.onPaper(name, query(text));
const tableOf = ({ panels }) => panels.find(({ kind }) => kind === 'table');

test('a snapshot names its moment, its filters and what it cannot see, and its link passes on nothing else', async () => {
  const { snapshot } = pictureOf(
    await paper('matrix', 'environment=prod&differences=1&at=2026-08-21T20:00Z&token=s3cret'),
  );
  expect(snapshot).toMatchObject({
    past: true,
    demo: true,
    filters: ['environment prod', 'only differences'],
    link: 'https://deploys.example.com/?environment=prod&differences=1&at=2026-08-21T20:00:00Z',
  });
  expect(snapshot.unseen.join()).toMatch(/ci-prod-euw1 \(last seen 2026-08-\d\d .* UTC\).*partner-prod-use1/);
  expect((await paper('timeline', 'environment=staging')).unseen).toEqual([]);
});

test("a cluster that isn't seen has nothing but hatched cells, and no green", async () => {
  const { columns, rows } = tableOf(pictureOf(await paper('matrix')));
  const cellsOf = (id) =>
    rows
      .flatMap((row) => row.cells[columns.findIndex(({ head }) => head.line[0].text === id)] ?? [])
      .filter(({ line }) => line.length);
  const cells = cellsOf('ci-prod-euw1');
  expect(cells.length).toBeGreaterThan(3);
  expect(
    cells.filter(({ hatched, line: [first] }) => !hatched || (first.glyph === 'ok' && first.ink !== 'muted')),
  ).toEqual([]);
  // Of one that is known from CI, only the module that no job has deployed.
  expect(cellsOf('partner-prod-use1').filter(({ hatched }) => hatched)).toHaveLength(1);
});

test('a picture that has no room for all rows keeps the troubled ones, and says so', async () => {
  const page = await paper('matrix');
  const [table] = blocksIn(page, 'table');
  const calm = Array.from({ length: 60 }, (_, n) => ({
    fields: table.columns.map(() => ({ lines: [[`calm-${n}`]] })),
  }));
  const { rows } = tableOf(pictureOf({ ...page, blocks: [{ ...table, rows: [...calm, ...table.rows] }] }));
  expect(rows.map(({ cells }) => cells?.[0].line[0].text)).toContain('monitoring');
  expect(rows.at(-1).band[0].text).toMatch(/^Left out for room: \d+ rows/);

  const timeline = await paper('timeline');
  const failed = blocksIn(timeline, 'table')[0].rows.filter(({ fields }) => fields[1]?.lines[0][0].status === 'failed');
  expect(failed).not.toEqual([]);
  const pictured = tableOf(pictureOf(timeline)).rows.filter(({ cells }) => cells?.[1].line[0].glyph === 'failed');
  expect(pictured).toHaveLength(failed.length);
});

test('every run of the demo can be told, with no hole in a sentence', async () => {
  for (const { id } of dashboard.store.moment().runs({ limit: 150 }).runs) {
    const taken = await features.pages.onPaper('run', new URLSearchParams({ id }));
    const words = [...JSON.stringify(pictureOf(taken)).matchAll(/"text":"(.*?)"/g)].map(([, text]) => text);
    expect(markdownOf(outlineOf(taken)) + words.join(' '), id).not.toMatch(/undefined|NaN|\bnull\b|\[object/);
  }
});

test("the matrix's cards set their commands as code", async () => {
  const text = markdownOf(outlineOf(await paper('matrix')));
  expect(text).toMatch(/state is locked.*Last good/);
  expect(text).toMatch('`aws sso login --profile ci-eu`');
});

test('a cluster with findings alone is the subject of its heading, and an acronym keeps its capitals', async () => {
  const { heading } = await features.pages.onPaper('cluster', query('id=partner-prod-use1'));
  expect(heading).toBe('partner-prod-use1 is drained.');
  expect(markdownOf(outlineOf(await paper('promotion')))).toContain('rollback, ARC charts that differ');
});
