import type { Panel, TableCell, TableRow } from './picture';
import { type Box, type Context, fill, hatch, outline, type Rectangle, stack } from './shapes';
import { paragraph, widthOf } from './text';

type Table = Extract<Panel, { kind: 'table' }>;

const PAD = 10;
const SIZES = { line: 13, head: 12, aside: 12, note: 11 };
const WIDEST_COLUMN = 400;
const LEAST_ROW = 30;
const GROUP_HEIGHT = 20;

const sum = (numbers: number[]): number => numbers.reduce((total, number) => total + number, 0);
const asideWidth = ({ aside }: TableCell): number => (aside ? widthOf(aside, SIZES.aside) + 8 : 0);

function neededBy(cell: TableCell | null | undefined, size: number): number {
  if (!cell) return 0;
  const notes = (cell.notes ?? []).map((note) => widthOf(note, SIZES.note));
  return Math.max(widthOf(cell.line, size) + asideWidth(cell), ...notes) + 2 * PAD;
}

function naturalWidths({ columns, rows }: Table): number[] {
  return columns.map(({ head }, n) => {
    const cells = rows.map((row) => ('cells' in row ? neededBy(row.cells[n], SIZES.line) : 0));
    return Math.min(WIDEST_COLUMN, Math.max(neededBy(head, SIZES.head), ...cells));
  });
}

/** What it needs for nothing to wrap. */
export function tableWidth(table: Table): number {
  return sum(naturalWidths(table));
}

/** Spare room goes to the columns that grow; a lack of it is borne by the widest. */
function widthsWithin(table: Table, width: number): number[] {
  const natural = naturalWidths(table);
  let widest = WIDEST_COLUMN;
  while (sum(natural.map((own) => Math.min(own, widest))) > width) widest--;
  const widths = natural.map((own) => Math.min(own, widest));
  const share = (width - sum(widths)) / (sum(table.columns.map(({ grow }) => grow)) || 1);
  return table.columns.map(({ grow }, n) => Math.floor((widths[n] ?? 0) + grow * share));
}

function contentOf(cell: TableCell, width: number, size: number): Box {
  const inner = width - 2 * PAD;
  const align = cell.centred ? 'centre' : undefined;
  const line = paragraph(cell.line, inner - asideWidth(cell), { size, lines: 3, leading: 17, align });
  const aside = paragraph(cell.aside ?? [], inner, { size: SIZES.aside, ink: 'muted', leading: 17, align: 'right' });
  const notes = (cell.notes ?? []).map((note) =>
    paragraph(note, inner, { size: SIZES.note, ink: 'muted', lines: 2, leading: 15 }),
  );
  const first: Box = {
    height: line.height,
    draw: (context, x, y) => [line, aside].forEach((part) => part.draw(context, x, y)),
  };
  return stack([first, ...notes]);
}

function drawGround(context: Context, cell: TableCell, area: Rectangle): void {
  if (cell.fill) fill(context, area, cell.fill);
  if (cell.hatched) hatch(context, area);
  if (!cell.bar) return;
  const [x, y, width, height] = area;
  const { from, to, ink } = cell.bar;
  const track = width - 2 * PAD - 3;
  fill(context, [x + PAD + from * track, y + height / 2 - 5, Math.max(3, (to - from) * track), 10], ink, 2);
}

interface Grid {
  widths: number[];
  width: number;
  /** The columns that open a group, and so have a rule to their left. */
  opens: boolean[];
}

function cellsRow(cells: (TableCell | null)[], { widths, opens }: Grid, isHead: boolean): Box {
  const contents = cells.map((cell, n) => cell && contentOf(cell, widths[n] ?? 0, isHead ? SIZES.head : SIZES.line));
  const height = Math.max(LEAST_ROW, ...contents.map((content) => (content?.height ?? 0) + (isHead ? 14 : 8)));
  return {
    height,
    draw(context, x, y) {
      widths.forEach((width, n) => {
        const [cell, content] = [cells[n], contents[n]];
        if (cell) drawGround(context, cell, [x, y, width, height]);
        if (opens[n]) fill(context, [x, y, 1, height], 'line-strong');
        content?.draw(context, x + PAD, y + (isHead ? 7 : Math.round((height - content.height) / 2)));
        x += width;
      });
    },
  };
}

function bodyRow(row: TableRow, grid: Grid): Box {
  if ('cells' in row) return cellsRow(row.cells, grid, false);
  const text = paragraph(row.band, grid.width - 2 * PAD, { size: 12, ink: 'muted', lines: 2 });
  const height = text.height + 10;
  return {
    height,
    draw(context, x, y) {
      fill(context, [x, y, grid.width, height], 'subtle');
      if (row.hatched) hatch(context, [x, y, grid.width, height]);
      text.draw(context, x + PAD, y + 5);
    },
  };
}

function groupsRow({ columns }: Table, { widths, opens }: Grid): Box {
  return {
    height: opens.includes(true) ? GROUP_HEIGHT : 0,
    draw(context, x, y) {
      columns.forEach(({ group = '' }, n) => {
        if (!opens[n]) return;
        const [left, next] = [x + sum(widths.slice(0, n)), opens.indexOf(true, n + 1)];
        const room = sum(widths.slice(n, next < 0 ? undefined : next)) - 2 * PAD;
        const label = paragraph([{ text: group.toUpperCase(), strong: true }], room, { size: 11, ink: 'muted' });
        fill(context, [left, y, 1, GROUP_HEIGHT], 'line-strong');
        label.draw(context, left + PAD, y + 8);
      });
    },
  };
}

export function tableBox(table: Table, width: number): Box {
  const { columns } = table;
  const widths = widthsWithin(table, width);
  const opens = columns.map(({ group }, n) => group !== undefined && group !== columns[n - 1]?.group);
  const grid = { widths: widths.with(-1, width - sum(widths.slice(0, -1))), width, opens };
  const heads = columns.map(({ head }) => head);
  const head = stack([groupsRow(table, grid), cellsRow(heads, grid, true)]);
  const rows = table.rows.map((row) => bodyRow(row, grid));
  const height = head.height + sum(rows.map((row) => row.height));
  return {
    height,
    draw(context, x, y) {
      context.save();
      fill(context, [x, y, width, height], 'card', 8);
      context.clip();
      fill(context, [x, y, width, head.height], 'subtle');
      head.draw(context, x, y);
      let top = y + head.height;
      rows.forEach((row, n) => {
        row.draw(context, x, top);
        fill(context, [x, top, width, 1], n ? 'line' : 'line-strong');
        top += row.height;
      });
      context.restore();
      outline(context, [x, y, width, height], 'line-strong');
    },
  };
}
