import { RUN_STATUSES } from '@/lib/core/audit-log/run';
import { noteSentence } from '@/lib/core/document/cards';
import {
  type Block,
  type Field,
  isBare,
  needsLook,
  type Row,
  type Table,
  remarkOf,
} from '@/lib/core/document/document';
import type { ShownPage } from '@/lib/core/document/page';
import { frozenLink, itemText, shortened } from '@/lib/core/document/paper';
import { plainText, withCommands } from '@/lib/core/document/rich-text';
import { glyphOf } from '@/lib/core/document/status-words';
import { counted } from '@/lib/core/text/words';
import { EMPHASIS, type Panel, type Picture, piecesOf, type TableCell, type TableRow, type TextPiece } from './picture';

const ROOM = { cards: 12, grid: 45, table: 30 };

function cellOf({ lines: [first = [], ...others], mark, aside, dated, bar }: Field, row: Row): TableCell {
  const ground = needsLook(mark) ? mark : (row.mark ?? mark);
  return {
    // A check mark that is out of date must not be green.
    line: [
      ...(mark && !isBare(first)
        ? [{ glyph: mark, ink: mark === 'ok' && dated ? ('muted' as const) : undefined }]
        : []),
      ...piecesOf(first),
    ],
    aside: aside && piecesOf(aside),
    bar: bar && { ...bar, ink: EMPHASIS[row.mark ?? '']?.ink ?? 'done' },
    notes: others.map(piecesOf),
    fill: ground && EMPHASIS[ground]?.fill,
    hatched: ground === 'unknown' || dated,
  };
}

function rowsOf(row: Row, { columns }: Table): TableRow[] {
  const { fields, folded, mark } = row;
  if (fields.length < columns.length)
    return [{ band: piecesOf(fields[0]?.lines.flat() ?? []), hatched: mark === 'unknown' }];
  return [
    { cells: fields.map((one) => cellOf(one, row)) },
    ...(folded ? [{ band: [{ text: `And ${folded.label}.` }] }] : []),
  ];
}

function tablePanel(table: Table, title: string | undefined): Panel {
  const { columns, heads = [], rows, leftOut, wide } = table;
  return {
    kind: 'table',
    columns: columns.map((text, n) => ({
      head: {
        line: [{ text, strong: true }],
        notes: heads[n]?.note ? [[{ text: heads[n].note, ink: heads[n].warns ? 'warn' : 'muted' }]] : [],
      },
      group: title ?? heads[n]?.group,
      grow: n === wide ? 30 : 1,
    })),
    rows: [
      ...rows.flatMap((row) => rowsOf(row, table)),
      ...(leftOut ? [{ band: [{ text: `Left out for room: ${counted(leftOut, 'row')}.` }] }] : []),
    ],
  };
}

function lanesPanel({ lanes, ticks }: Extract<Block, { kind: 'lanes' }>): Panel {
  return {
    kind: 'lanes',
    ticks,
    lanes: lanes.map(({ bars, ...lane }) => ({
      ...lane,
      bars: bars.map(({ status, ...bar }) => ({
        ...bar,
        ink: (bar.runsOn ? undefined : EMPHASIS[status]?.ink) ?? 'done',
        glyph: status === 'completed' || bar.runsOn ? null : glyphOf(status),
      })),
    })),
  };
}

const LANES_LEGEND: TextPiece[][] = [
  [{ text: 'a plain bar: completed' }],
  ...RUN_STATUSES.flatMap((text) => (text === 'completed' ? [] : [[{ glyph: glyphOf(text) }, { text }]])),
  [{ glyph: 'hatched' }, { text: 'history incomplete' }],
  [{ text: 'a pointed bar: the run went on past the chart' }],
];

function linesOf(block: Block): TextPiece[][] {
  switch (block.kind) {
    case 'paragraph':
      return [piecesOf(block.text)];
    case 'list':
      return block.items.map((item) => [...(item.mark ? [{ glyph: item.mark }] : []), ...piecesOf(itemText(item))]);
    case 'quote':
      return block.text.split('\n').map((text) => [{ text, mono: true }]);
    case 'commands':
      return block.steps.flatMap(({ purpose, line }) => [
        ...(purpose ? [piecesOf(withCommands(purpose))] : []),
        ...(line
          ? [
              [
                ...(block.changeCluster ? [{ text: 'Changes the cluster: ', ink: 'warn' as const }] : []),
                { text: line, mono: true },
              ],
            ]
          : []),
      ]);
    case 'table':
      return block.rows.length ? [] : [[{ text: block.empty ?? '' }]];
    case 'lanes':
      return block.leftOut ? [[{ text: `The chart leaves out ${counted(block.leftOut, 'cluster')}.` }]] : [];
    case 'cards':
      return [
        ...(block.leftOut ? [[{ text: `Left out for room: ${counted(block.leftOut, 'more problem')}.` }]] : []),
        ...block.acknowledged.map((note) => [{ text: noteSentence(note) }]),
      ];
    default:
      return [];
  }
}

/** Running text that stands together shares a panel. The first panel carries the title. */
function panelsOf(blocks: Block[], title?: string): Panel[] {
  const takesNoTitle = ['section', 'cards', 'lanes'].includes(blocks[0]?.kind ?? '');
  const panels: Panel[] = title && takesNoTitle ? [{ kind: 'text', title, paragraphs: [] }] : [];
  for (const block of blocks) {
    if (block.kind === 'section' && !block.notPictured) panels.push(...panelsOf(block.blocks, block.title));
    if (block.kind === 'lanes') panels.push(lanesPanel(block));
    if (block.kind === 'cards' && block.cards.length) panels.push({ kind: 'cards', cards: block.cards });
    if (block.kind === 'table' && block.rows.length) panels.push(tablePanel(block, panels.length ? undefined : title));
    const [lines, last] = [linesOf(block), panels.at(-1)];
    if (!lines.length) continue;
    if (last?.kind === 'text' && (title || !last.title)) last.paragraphs.push(...lines);
    else panels.push({ kind: 'text', title: panels.length ? '' : (title ?? ''), paragraphs: lines });
  }
  return panels;
}

function legendOf(blocks: Block[]): TextPiece[][] {
  return blocks.flatMap((block) => {
    if (block.kind === 'section') return legendOf(block.blocks);
    if (block.kind === 'lanes') return LANES_LEGEND;
    const entries = block.kind === 'table' ? (block.legend ?? []) : [];
    return entries.map(({ mark, word, meaning }) => [
      { glyph: mark },
      { text: meaning ? `${word}: ${meaning}` : word },
    ]);
  });
}

/** What the painter draws for a page whose custom parts are on paper. */
export function pictureOf(page: ShownPage): Picture {
  const { title, heading, lead = [], asOf, past, demo, filterWords, unseen = [], aside, notes, next } = page;
  const remark = remarkOf(page);
  const blocks = shortened(
    page.blocks.filter((block) => block !== remark),
    (block) => ROOM['grid' in block && block.grid ? 'grid' : block.kind],
  );
  return {
    snapshot: {
      title,
      heading,
      lead,
      remark: remark?.text,
      asOf,
      past,
      demo,
      filters: filterWords,
      unseen,
      link: frozenLink(page),
    },
    aside: aside ?? '',
    panels: panelsOf(blocks),
    legend: legendOf(blocks),
    notes: [...(next ? ['There are older runs.'] : []), ...notes.map((note) => plainText(withCommands(note)))],
  };
}
