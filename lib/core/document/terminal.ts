import { terminalText } from '@/lib/core/text/outside-text';
import { formatUtc } from '@/lib/core/time/time';
import type { Field, Mark, Table } from './document';
import { blocksOutline, type OutlineBlock } from './outline';
import type { ShownPage } from './page';
import { everyRow, fieldText } from './paper';
import { plainText } from './rich-text';

const GUTTER = '  ';

const SIGNS: Record<Mark, string> = {
  ok: '✓',
  differs: '◇',
  running: '▶',
  stale: '▲',
  failed: '✗',
  broken: '●',
  degraded: '◐',
  never: '·',
  abandoned: '○',
  removed: '-',
  unknown: '?',
};

function aligned(rows: string[][]): string[] {
  const widths = (rows[0] ?? []).map((_, n) =>
    rows.reduce((most, row) => (row.length > 1 ? Math.max(most, row[n]?.length ?? 0) : most), 0),
  );
  return rows.map((row) =>
    row
      .map((text, n) => text.padEnd(widths[n] ?? 0))
      .join(GUTTER)
      .trimEnd(),
  );
}

function signed(one: Field): string {
  const [sign, text] = [one.mark && SIGNS[one.mark], plainText(fieldText(one))];
  return sign && sign !== text ? `${sign} ${text}` : text;
}

/** A grid is cut into blocks that fit, each within one group of columns and with the first column again. */
function gridLines({ columns, heads = [] }: Table, rows: string[][], width: number): string[] {
  const blockOf = (places: number[]): string[] =>
    aligned([
      [heads[places[0] ?? 0]?.group?.toUpperCase() ?? columns[0] ?? '', ...places.map((n) => columns[n] ?? '')],
      ...(places.some((n) => heads[n]?.note) ? [['', ...places.map((n) => heads[n]?.note ?? '')]] : []),
      ...rows.filter((row) => places.some((n) => row[n])).map((row) => [0, ...places].map((n) => row[n] ?? '')),
    ]);
  const blocks: number[][] = [];
  for (let n = 1; n < columns.length; n++) {
    const last = blocks.at(-1);
    const joins = last && heads[n]?.group === heads[n - 1]?.group;
    if (joins && blockOf([...last, n]).every((line) => line.length <= width)) last.push(n);
    else blocks.push([n]);
  }
  return blocks.flatMap((places) => ['', ...blockOf(places)]);
}

/** In columns where they fit. Otherwise a row's first field leads, and the others follow by name. */
function tableLines(table: Table, width: number): string[] {
  const { columns, grid, legend = [] } = table;
  const rows = everyRow(table).map(({ fields }) => fields.map(signed));
  const signs = legend.flatMap(({ mark, word, meaning }) => (meaning ? [] : `${SIGNS[mark]} ${word}`));
  if (grid) return [...gridLines(table, rows, width), '', ...(signs.length ? [signs.join('   ')] : [])];
  const lines = aligned([columns, ...rows]);
  if (lines.every((line, n) => line.length <= width || rows[n - 1]?.length === 1)) return lines;
  return rows.flatMap((row) =>
    row.flatMap((text, n) => (text ? [n ? `    ${columns[n]}: ${text}` : `  ${text}`] : [])),
  );
}

function linesOf(block: OutlineBlock, width: number): string[] {
  if ('heading' in block) return ['', block.heading];
  if ('paragraph' in block) return [plainText(block.paragraph)];
  if ('list' in block) return block.list.map((item) => `  ${plainText(item)}`);
  if ('code' in block) return block.code.split('\n').map((line) => `    ${line}`);
  return tableLines(block.table, width);
}

/** The answer first, then the detail, and last what wasn't checked. */
export function terminalOf(
  page: Pick<ShownPage, 'heading' | 'lead' | 'aside' | 'blocks' | 'unseen' | 'notes' | 'asOf' | 'demo'>,
  width = 120,
): string {
  const { heading, lead = [], aside, asOf, demo, unseen = [], notes } = page;
  return terminalText([
    `${demo ? 'DEMO · ' : ''}${formatUtc(asOf)}${aside ? ` · ${aside}` : ''}`,
    heading,
    ...(lead.length ? [plainText(lead)] : []),
    ...blocksOutline(page.blocks).flatMap((block) => linesOf(block, width)),
    '',
    ...notes,
    ...unseen,
  ]).trimEnd();
}
