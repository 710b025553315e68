import { isoTime, type Seconds } from '@/lib/core/time/time';
import type { Block, Table } from './document';
import type { Sheet, ShownPage, Value } from './page';
import { cardsTable, everyRow, fieldText, withoutBars } from './paper';
import { plainText } from './rich-text';

/** A sheet's columns, in order. People script against the names, so they only ever grow. */
export type Columns<Row> = Record<string, (row: Row) => Value>;

export const timeCell = (at: Seconds | null | undefined): Value => (typeof at === 'number' ? isoTime(at) : null);

/**
 * An apostrophe goes wherever a spreadsheet could begin a cell with a formula: at the start, and after a
 * semicolon, tab or line break, at which some locales split a line whatever its quotes say.
 */
export function inert(value: Value): Value {
  return typeof value === 'string' ? value.replace(/(?<=^|[;\t\r\n])(?=[\s\p{Cc}"]*[=+\-@＝＋－＠])/gu, "'") : value;
}

export function sheetOf<Row>(columns: Columns<Row>, batches: Iterable<Row[]> | AsyncIterable<Row[]>): Sheet {
  const cells = Object.values(columns);
  async function* values(): AsyncGenerator<Value[][]> {
    for await (const rows of batches) yield rows.map((row) => cells.map((cell) => cell(row)));
  }
  return { header: Object.keys(columns), batches: values() };
}

function tablesIn(blocks: Block[], title: string): { title: string; table: Table }[] {
  return blocks.flatMap((block) => {
    if (block.kind === 'section') return tablesIn(block.blocks, block.title);
    if (block.kind === 'cards') return [{ title: 'Needs attention', table: cardsTable(block) }];
    return block.kind === 'table' ? [{ title, table: withoutBars(block) }] : [];
  });
}

/** A page's tables, one below the other. Its answer and its notes are rows too, or an empty sheet would read as good news. */
export function tablesSheet({ title, heading, blocks, notes, unseen = [], next, asOf }: ShownPage): Sheet {
  type Line = { table: string; note?: string; values?: Map<string | undefined, string> };
  const tables = tablesIn(blocks, title);
  const remarks = [heading, ...notes, ...unseen, ...(next ? ['There are older runs.'] : [])];
  const lines = tables.flatMap(({ title, table }) =>
    everyRow(table).map(({ fields }): Line => {
      const texts = fields.map((one) => plainText(fieldText(one)));
      if (fields.length < table.columns.length) return { table: title, note: texts[0] };
      return { table: title, values: new Map(texts.map((text, n) => [table.columns[n], text])) };
    }),
  );
  const names = tables.flatMap(({ table }) => table.columns);
  const columns: Columns<Line> = {
    as_of: () => isoTime(asOf),
    table: ({ table }) => table,
    ...Object.fromEntries(names.map((name) => [name, ({ values }: Line) => values?.get(name)])),
    note: ({ note }) => note,
  };
  return sheetOf(columns, [lines, remarks.map((note) => ({ table: title, note }))]);
}
