import { EXPORT_PATIENCE_MS, SCRIPT_PATIENCE_MS, whenAnswered } from '@/lib/adapters/git/when-answered';
import type { Exportable, Sheet } from '@/lib/core/report/export-types';
import { laidOut, sheetOf, type Taken, taken } from '@/lib/core/report/exportable';
import { filtersOf } from '@/lib/core/report/filters';
import type { Panel, Picture, TableCell, TextPiece } from '@/lib/core/report/picture';
import { EMPHASIS } from '@/lib/core/report/pieces';
import { type Block, listOf, reportOf, section, sentences, type Text } from '@/lib/core/report/report';
import type { Columns } from '@/lib/core/report/sheets';
import { unseenOf } from '@/lib/core/report/unseen';
import type { RichText } from '@/lib/core/document/rich-text';
import { isoTime } from '@/lib/core/time/time';
import { versionsAnswer, type VersionsBody } from './api';
import { type VersionCell, type VersionsNeeds, versionsQuery, type VersionsView, versionsView } from './view';

const GLYPHS = { ok: 'ok', confirmed: 'ok', differs: 'differs', wrong: 'stale', unknown: 'hatched' } as const;

function pictureCell(cell: VersionCell | null, current: boolean): TableCell | null {
  if (!cell) return null;
  const { tone, declared, confirmed, notes } = cell;
  if (tone === 'unknown') return { line: [{ text: '?', ink: 'muted' }], hatched: true, centred: true };
  const emphasis = EMPHASIS[GLYPHS[tone]];
  const version: TextPiece = { text: declared ?? '?', mono: true, strong: !!emphasis, ink: emphasis ? 'ink' : 'muted' };
  return {
    line: emphasis ? [{ glyph: GLYPHS[tone] }, version] : [version],
    aside: confirmed ? [{ glyph: 'ok' }] : [],
    notes: notes.map((text) => [{ text, ink: tone === 'wrong' ? 'warn' : 'muted' }]),
    fill: emphasis?.fill,
    hatched: !current,
  };
}

export const columnNote = ({ freshness: { word, note }, baseline }: VersionsView['columns'][number]): string =>
  [word, note, baseline && 'baseline'].filter(Boolean).join(' · ');

const plainNotes = ({ notes }: VersionsView): string[] => notes.map((note) => note.replaceAll('`', ''));

function versionsPicture({ view, snapshot }: Taken<VersionsView>): Picture {
  const table: Panel = {
    kind: 'table',
    columns: [
      { head: { line: [{ text: 'Component', strong: true }] }, grow: 0.2 },
      ...view.columns.map((column) => ({
        head: { line: [{ text: column.id, strong: true }], notes: [[{ text: columnNote(column) }]] },
        group: column.environment,
        grow: column.freshness.tone === 'unread' ? 0.2 : 1,
      })),
    ],
    rows: view.rows.map(({ label, module, cells }) => ({
      cells: [
        { line: [{ text: label }], notes: [[{ text: module }]] },
        ...cells.map((cell, n) => pictureCell(cell, view.columns[n]?.freshness.tone === 'current')),
      ],
    })),
  };
  return {
    snapshot,
    aside: view.freshness,
    panels: [{ kind: 'cards', cards: view.cards }, ...(view.rows.length ? [table] : [])],
    legend: view.legend.map(({ tone, text }) =>
      tone === 'ok' ? [{ text: `1.2.3: ${text}` }] : [{ glyph: GLYPHS[tone] }, { text }],
    ),
    notes: plainNotes(view),
  };
}

/** A cell where there is no colour. */
export function cellWords(cell: VersionCell | null): RichText {
  if (!cell) return [];
  const { tone, declared, confirmed, notes } = cell;
  const remarks = [...(confirmed ? ['running'] : []), ...(tone === 'differs' ? ['differs'] : []), ...notes].join('; ');
  return [
    declared === null ? '?' : { code: declared },
    ...(remarks ? [' (', tone === 'ok' ? remarks : { strong: remarks }, ')'] : []),
  ];
}

function versionsReport({ view, snapshot }: Taken<VersionsView>): Block[] {
  const table = {
    columns: ['Component', 'Module', ...view.columns.map((column) => `${column.id} (${columnNote(column)})`)],
    rows: view.rows.map(({ label, module, cells }) => [[label], [module], ...cells.map(cellWords)]),
  };
  const cards = view.cards.map(({ title, lines }): Text => [
    { strong: `${title}.` },
    ...lines.flatMap(({ text }) => [' ', ...text]),
  ]);
  const legend =
    "Each is what the last good commit declares; ? can't be read, and a blank is not part of that cluster.";
  return reportOf(snapshot, [
    ...section('Needs attention', ...listOf(cards)),
    ...section('Versions', ...(view.rows.length ? [table] : []), ...sentences([legend, ...plainNotes(view)])),
  ]);
}

async function takeVersions(needs: VersionsNeeds, params: URLSearchParams): Promise<Taken<VersionsView>> {
  const view = await whenAnswered(needs.repository, () => versionsView(needs, params), EXPORT_PATIENCE_MS);
  const { words, query } = filtersOf('versions', params);
  const fleet = needs.store.moment(view.past ? view.asOf : null).fleet();
  const own = { title: 'Versions', heading: view.heading, lead: view.lead, filters: words };
  return taken(needs.site, view, { ...own, unseen: unseenOf(fleet.clusters, fleet), path: '/versions', query });
}

async function versionsSheet(needs: VersionsNeeds, params: URLSearchParams): Promise<Sheet> {
  const { asOf, versions } = await versionsAnswer(needs, params, SCRIPT_PATIENCE_MS);
  const columns: Columns<VersionsBody['versions'][number]> = {
    as_of: () => isoTime(asOf),
    cluster: ({ cluster }) => cluster,
    module: ({ module }) => module,
    component: ({ component }) => component,
    declared: ({ declared }) => declared,
    running: ({ running }) => running,
    why: ({ why }) => why,
  };
  return sheetOf(asOf, columns, [versions]);
}

export function versionsExport(needs: VersionsNeeds): Exportable {
  return {
    name: 'versions',
    path: 'versions',
    parameters: versionsQuery,
    take: laidOut((params) => takeVersions(needs, params), versionsPicture, versionsReport),
    sheet: { parameters: versionsQuery, take: (params) => versionsSheet(needs, params) },
  };
}
