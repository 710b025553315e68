import { afterAll, expect, test } from 'vitest';
import { markdownOf } from '@/lib/core/report/markdown';
import { FleetVersions } from '@/lib/core/versions/fleet-versions';
import { takeMatrix } from '@/lib/features/matrix/export';
import { matrixPicture } from '@/lib/features/matrix/picture';
import { matrixReport } from '@/lib/features/matrix/report';
import { pictureOf } from '@/lib/adapters/canvas/layout';
import { outlineOf } from '@/lib/core/document/outline';
import { takeTimeline, timelinePicture } from '@/lib/features/timeline/export';
import { openDashboard } from './dashboard';

const flags = { demo: true, now: '2026-08-21T23:00:00Z', publicUrl: 'https://deploys.example.com' };
const dashboard = await openDashboard(flags, { serving: false });
afterAll(() => dashboard.close());

const { store, sources, features } = dashboard;
const site = { baseUrl: () => flags.publicUrl, demo: true };
const needs = {
  sections: [],
  store,
  repository: sources.repository,
  site,
  versions: new FleetVersions({ repository: sources.repository, components: () => [], running: () => null }),
  settings: () => sources.configuration.settings,
};

const query = (text = '') => new URLSearchParams(text);
const tableOf = ({ panels }) => panels.find(({ kind }) => kind === 'table');

test('a snapshot names its moment, its filters and what it cannot see, and its link passes on nothing else', async () => {
  const { snapshot } = await takeMatrix(
    needs,
    query('environment=prod&differences=1&at=2026-08-21T20:00Z&token=s3cret'),
  );
  expect(snapshot).toMatchObject({
    past: true,
    demo: true,
    filters: ['environment prod', 'only differences'],
    link: 'https://deploys.example.com/?environment=prod&differences=1&at=2026-08-21T20:00:00Z',
  });
  expect(snapshot.unseen.join()).toMatch(/ci-prod-euw1 \(last seen 2026-08-\d\d .* UTC\).*partner-prod-use1/);
  expect((await takeTimeline(needs, query('environment=staging'))).snapshot.unseen).toEqual([]);
});

test("a cluster that isn't seen has nothing but hatched cells, and no green", async () => {
  const { columns, rows } = tableOf(matrixPicture(await takeMatrix(needs, query())));
  const cellsOf = (id) =>
    rows.flatMap((row) => row.cells[columns.findIndex(({ head }) => head.line[0].text === id)] ?? []);
  const cells = cellsOf('ci-prod-euw1');
  expect(cells.length).toBeGreaterThan(3);
  expect(
    cells.filter(({ hatched, line: [first] }) => !hatched || (first.glyph === 'ok' && first.ink !== 'muted')),
  ).toEqual([]);
  // Of one that is known from CI, only the module that no job has deployed.
  expect(cellsOf('partner-prod-use1').filter(({ hatched }) => hatched)).toHaveLength(1);
});

test('a picture that has no room for all rows keeps the troubled ones, and says so', async () => {
  const taken = await takeMatrix(needs, query());
  const calm = Array.from({ length: 60 }, (_, n) => ({
    module: `calm-${n}`,
    cells: taken.view.rows[0].cells.slice(0, 1),
  }));
  const matrix = matrixPicture({ ...taken, view: { ...taken.view, rows: [...calm, ...taken.view.rows] } });
  expect(tableOf(matrix).rows.map(({ cells }) => cells[0].line[0].text)).toContain('monitoring');
  expect(matrix.notes[0]).toMatch(/^Left out for room: the \d+ modules/);

  const timeline = await takeTimeline(needs, query());
  const { rows } = tableOf(timelinePicture(timeline));
  expect(rows.filter(({ cells }) => cells?.[3].line[0].glyph === 'failed')).toHaveLength(
    timeline.view.rows.filter(({ status }) => status === 'failed').length,
  );
});

test('every run of the demo can be told, with no hole in a sentence', async () => {
  for (const { id } of dashboard.store.moment().runs({ limit: 150 }).runs) {
    const taken = await features.pages.onPaper('run', new URLSearchParams({ id }));
    const words = [...JSON.stringify(pictureOf(taken)).matchAll(/"text":"(.*?)"/g)].map(([, text]) => text);
    expect(markdownOf(outlineOf(taken)) + words.join(' '), id).not.toMatch(/undefined|NaN|\bnull\b|\[object/);
  }
});

test("the matrix's cards end each sentence once, and set their commands as code", async () => {
  const text = markdownOf(matrixReport(await takeMatrix(needs, query())));
  expect(text).toMatch(/state is locked\.\*\* Last good/);
  expect(text).toMatch('`aws sso login --profile ci-eu`');
});

test('a cluster with findings alone is the subject of its heading, and an acronym keeps its capitals', async () => {
  const { heading } = await features.pages.onPaper('cluster', query('id=partner-prod-use1'));
  expect(heading).toBe('partner-prod-use1 is drained.');
  const { report } = await features.promotion.exports[0].take(query());
  expect(markdownOf(report())).toContain('rollback, ARC charts that differ');
});
