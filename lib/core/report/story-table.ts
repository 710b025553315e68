import type { StoryField, StoryTable, TableMark } from '@/lib/core/display/story-table';
import { topByRank } from '@/lib/core/collections/top-by-rank';
import { counted } from '@/lib/core/text/words';
import type { Taken } from './exportable';
import type { Panel, Picture, TableCell } from './picture';
import { EMPHASIS } from './pieces';
import { type Block, reportOf, section, sentences, type Text } from './report';
import { plainText, type RichText, withCommands } from '@/lib/core/document/rich-text';
import { inlineOf, piecesOfPart } from './story';

/** A page whose body is tables, and small print. */
export interface Tabular {
  tables: StoryTable[];
  notes: string[];
}

/** Of all a picture's tables together. */
const MOST_PICTURED = 36;

const needsLook = (row: StoryField[]): boolean => row.some(({ mark }) => mark && EMPHASIS[mark]);

export function legendNote(marks: TableMark[]): string {
  return `${marks.map(({ word, meaning }) => `${word}: ${meaning}`).join(' · ')}.`;
}

function pictureCell({ lines: [first = [], ...others], mark }: StoryField): TableCell {
  return {
    line: [...(mark ? [{ glyph: mark }] : []), ...first.flatMap(piecesOfPart)],
    notes: others.map((line) => line.flatMap(piecesOfPart)),
    fill: mark && EMPHASIS[mark]?.fill,
    hatched: mark === 'unknown',
  };
}

function tablePanel({ title, columns, rows, more = 0 }: StoryTable, room: number): Panel {
  const shown = topByRank(rows, room, (row) => (needsLook(row) ? 0 : 1));
  const leftOut = more + rows.length - shown.length;
  return {
    kind: 'table',
    columns: columns.map((text) => ({ head: { line: [{ text, strong: true }] }, group: title, grow: 1 })),
    rows: [
      ...shown.map((row) => ({ cells: row.map(pictureCell) })),
      ...(leftOut ? [{ band: [{ text: `Left out for room: ${counted(leftOut, 'row')}.` }] }] : []),
    ],
  };
}

export function tabularPicture({ view: { tables, notes }, snapshot }: Taken<Tabular>, room = MOST_PICTURED): Picture {
  const panels = tables.map((table) => tablePanel(table, Math.ceil(room / tables.length)));
  return { snapshot, aside: '', panels, legend: [], notes: notes.map((note) => plainText(withCommands(note))) };
}

export function tableBlocks({ title, columns, rows, more }: StoryTable, url: Taken<Tabular>['url']): Block[] {
  const textOf = ({ lines }: StoryField): Text =>
    lines.flatMap((line, n) => [n ? ' · ' : '', ...line.map((part) => inlineOf(part, url))]);
  return section(
    title,
    { columns, rows: rows.map((row) => row.map(textOf)) },
    ...sentences(more ? [`And ${more} more.`] : []),
  );
}

export function tabularReport({ view: { tables, notes }, snapshot, url }: Taken<Tabular>): Block[] {
  return reportOf(snapshot, [
    ...tables.flatMap((table) => tableBlocks(table, url)),
    ...notes.map((note) => ({ paragraph: withCommands(note) })),
  ]);
}

/** For a terminal, which is too narrow for columns: a row's first field leads, and the others follow by name. */
export function tableLines({ title, columns, rows }: StoryTable): string[] {
  const plain = (line: RichText): string =>
    line
      .flatMap(piecesOfPart)
      .map((piece) => ('text' in piece ? piece.text : ''))
      .join('');
  const linesOf = ({ lines }: StoryField, n: number): string[] =>
    lines.length ? [`${n ? `    ${columns[n]}: ` : '  '}${lines.map(plain).join(' · ')}`] : [];
  return ['', title, ...rows.flatMap((row) => row.flatMap(linesOf))];
}
