import { QueryClient, QueryClientProvider } from '@tanstack/react-query';
import { marked } from 'marked';
import { renderToStaticMarkup } from 'react-dom/server';
import { afterAll, expect, test } from 'vitest';
import { Blocks } from '@/components/document/blocks';
import { Matrix } from '@/components/matrix/matrix';
import { pictureOf } from '@/lib/adapters/canvas/layout';
import { UrlStateContext } from '@/lib/client/use-url-state';
import { htmlOf } from '@/lib/core/document/html';
import { markdownOf } from '@/lib/core/document/markdown';
import { outlineOf } from '@/lib/core/document/outline';
import { everyRow } from '@/lib/core/document/paper';
import { spanText } from '@/lib/core/document/rich-text';
import { tablesSheet } from '@/lib/core/document/sheet';
import { terminalOf } from '@/lib/core/document/terminal';
import { openDashboard } from '@/lib/server/dashboard';
import { blocksIn } from '@/lib/server/pages.fixture';

const dashboard = await openDashboard({ demo: true, now: '2026-08-21T23:00:00Z' }, { serving: false });
afterAll(() => dashboard.close());

const { pages } = dashboard.features;
const { clusters } = dashboard.store.moment().fleet();
const { run } = clusters.flatMap(({ failures }) => failures)[0];

/** What each page needs before it can show anything. */
const QUERIES = {
  cluster: { id: run.cluster },
  health: { id: run.cluster, module: 'arc', look: '1' },
  module: { name: 'monitoring' },
  commit: { commit: run.commit },
  run: { id: run.id },
  compare: { from: clusters[0].id, to: run.cluster },
  blame: { q: 'arc.chart_version' },
};

const squeezed = (text) => text.replace(/[^\p{L}\p{N}]/gu, '').toLowerCase();
const textOfHtml = (html) => html.replace(/<[^>]*>|&#?\w+;/g, '');
const ownText = (text) => text.replace(/[&<>"']/g, '');
/** A page writes a time as briefly as its own date allows, and a file writes it whole. */
const wordsOf = (line) => line.filter((span) => span.time === undefined).map(spanText);
const rowWords = ({ fields }) => fields.flatMap(({ lines }) => lines.flatMap(wordsOf));

function factsIn(page, rowsOf) {
  const of = (kind, facts) => blocksIn(page, kind).flatMap(facts);
  return [
    ...of('section', ({ title }) => title),
    ...of('paragraph', ({ text }) => wordsOf(text)),
    ...of('list', ({ items }) => items.flatMap(({ text, note }) => [...wordsOf(text), note ?? ''])),
    ...of('quote', ({ text }) => text),
    ...of('commands', ({ steps }) => steps.flatMap(({ purpose, line }) => [purpose ?? '', line ?? ''])),
    ...of('cards', ({ cards }) => cards.map(({ title }) => title)),
    ...of('table', (table) => rowsOf(table).flatMap(rowWords)),
  ];
}

function expectFacts(form, facts, text) {
  const whole = squeezed(text);
  expect(
    facts.filter((fact) => !whole.includes(squeezed(ownText(fact)))),
    form,
  ).toEqual([]);
}

function reactText(blocks, { title, asOf, path }, parts = {}) {
  const url = { path, params: new URLSearchParams(), get: () => '', hrefWith: () => path };
  return textOfHtml(
    renderToStaticMarkup(
      <QueryClientProvider client={new QueryClient()}>
        <UrlStateContext value={url}>
          <Blocks blocks={blocks} title={title} context={{ now: asOf, path, parts }} />
        </UrlStateContext>
      </QueryClientProvider>,
    ),
  );
}

const pictured = (blocks) =>
  blocks
    .filter((block) => !block.notPictured)
    .map((block) => (block.blocks ? { ...block, blocks: pictured(block.blocks) } : block));

test.each(pages.all.map(({ name }) => name))('%s has the same facts in every form', async (name) => {
  const params = new URLSearchParams({ ...QUERIES[name], all: '1' });
  const page = await pages.onPaper(name, params);
  const facts = [page.heading, ...wordsOf(page.lead ?? []), ...factsIn(page, everyRow), ...(page.unseen ?? [])];
  expect(facts.length).toBeGreaterThan(2);
  expectFacts('Markdown', facts, textOfHtml(marked.parse(markdownOf(outlineOf(page)))));
  expectFacts('the clipboard', facts, textOfHtml(htmlOf(outlineOf(page))));
  expectFacts('the terminal', facts, terminalOf(page, Infinity));

  const cells = [];
  for await (const batch of tablesSheet(page).batches) cells.push(...batch.flat());
  expectFacts('CSV', [page.heading, ...blocksIn(page, 'table').flatMap(everyRow).flatMap(rowWords)], cells.join());

  // A picture cuts a long table, and says so.
  const picture = pictureOf(page);
  const drawn = [];
  JSON.stringify(picture, (key, value) => {
    if (typeof value === 'string' && !['ink', 'glyph', 'fill', 'kind'].includes(key)) drawn.push(value);
    return value;
  });
  const isCut = drawn.some((text) => text.startsWith('Left out for room'));
  const kept = factsIn({ blocks: pictured(page.blocks) }, ({ rows }) => (isCut && rows.length > 30 ? [] : rows));
  expectFacts('the picture', [page.heading, ...kept], drawn.join(''));

  const { data: screen } = await pages.live(name, params);
  expect(screen.heading).toBe(page.heading);
  const shown = factsIn(screen, ({ rows }) => rows);
  expect(shown.filter((fact) => !facts.includes(fact) && fact)).toEqual([]);
  expectFacts('React', shown, reactText(screen.blocks, screen));
});

test("the matrix's own React has each cell's commit and state that its table has", async () => {
  const [page, { data: screen }] = [
    await pages.onPaper('matrix', new URLSearchParams()),
    await pages.live('matrix', new URLSearchParams()),
  ];
  const text = squeezed(reactText(blocksIn(screen, 'custom'), screen, { matrix: Matrix }));
  let from = 0;
  for (const { lines, aside = [] } of blocksIn(page, 'table')[0].rows.flatMap(({ fields }) => fields)) {
    for (const word of [...wordsOf(lines[0] ?? []), ...wordsOf(aside)]) {
      from = text.indexOf(squeezed(word), from);
      expect(from, word).toBeGreaterThan(-1);
    }
  }
  expect(from).toBeGreaterThan(1000);
});
