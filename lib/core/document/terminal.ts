import { terminalText } from '@/lib/core/text/terminal-text';
import { formatUtc } from '@/lib/core/time/time';
import { blocksOutline, type OutlineBlock } from './outline';
import type { ShownPage } from './page';
import { plainText } from './rich-text';

const GUTTER = '  ';

/** In columns where they fit. Otherwise a row's first field leads, and the others follow by name. */
function tableLines(columns: string[], rows: string[][], width: number): string[] {
  const widths = columns.map((name, n) => rows.reduce((most, row) => Math.max(most, row[n]?.length ?? 0), name.length));
  const inColumns = (row: string[]): string => row.map((text, n) => text.padEnd(widths[n] ?? 0)).join(GUTTER);
  if (inColumns(columns).length <= width) return [columns, ...rows].map((row) => inColumns(row).trimEnd());
  return rows.flatMap((row) =>
    row.flatMap((text, n) => (text ? [n ? `    ${columns[n]}: ${text}` : `  ${text}`] : [])),
  );
}

function linesOf(block: OutlineBlock, width: number): string[] {
  if ('heading' in block) return ['', block.heading];
  if ('paragraph' in block) return [plainText(block.paragraph)];
  if ('list' in block) return block.list.map((item) => `  ${plainText(item)}`);
  if ('code' in block) return block.code.split('\n').map((line) => `    ${line}`);
  const rows = block.rows.map((row) => row.map(plainText));
  return tableLines(block.columns, rows, width);
}

/** The answer first, then the detail, and last what wasn't checked. */
export function terminalOf(page: ShownPage, width = 120): string {
  const { heading, lead = [], asOf, demo, unseen = [], notes } = page;
  return terminalText([
    `${demo ? 'DEMO · ' : ''}${formatUtc(asOf)}`,
    heading,
    ...(lead.length ? [plainText(lead)] : []),
    ...blocksOutline(page.blocks).flatMap((block) => linesOf(block, width)),
    '',
    ...notes,
    ...unseen,
  ]).trimEnd();
}
