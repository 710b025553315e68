import { runIdIn } from '@/lib/core/pages/links';
import { terminalText } from '@/lib/core/text/outside-text';
import { counted } from '@/lib/core/text/words';
import { formatUtc } from '@/lib/core/time/time';
import {
  type Block,
  blocksOf,
  field,
  type Field,
  firstChange,
  type Mark,
  paragraph,
  type Row,
  section,
  type Table,
} from './document';
import type { ShownPage } from './page';
import {
  cardsTable,
  everyRow,
  fieldText,
  itemText,
  legendLine,
  runOf,
  runsIn,
  shortened,
  stepText,
  withoutBars,
} from './paper';
import { hrefOf, plainText, type RichText, type Span, spanText } from './rich-text';

const GUTTER = '  ';
/** Tables keep to this in a pipe, where sentences aren't wrapped. */
const PIPE_WIDTH = 160;
/** A short answer shows as many rows of each list as keep it within this. */
const SHORT_BYTES = 4000;
const MOST_ROWS = 40;
const MOST_TITLES = 15;
const FEWER_ROWS = [20, 14, 10, 7, 5, 3, 2];
const REST_HINT = '--all shows them.';
/** Agents read this too, and must not take a remedy for an order. */
export const CHANGES_CLUSTER = 'Changes the cluster, so it is for a person to run:';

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

const isWrittenOut = (href: string): boolean => href.startsWith('http') || runIdIn(href) !== undefined;
const tableRoom = (width: number): number => (width === Infinity ? PIPE_WIDTH : width);

/** A terminal has no links, so a run's id, which `run` takes, and an outside address are written out. */
function linked(text: RichText): string {
  const written = (span: Span): string => {
    const [label, href] = [spanText(span), hrefOf(span)];
    const target = runIdIn(href) ?? (href.startsWith('http') ? href : null);
    return target && target !== label ? `${label} <${target}>` : label;
  };
  return text.map(written).join('');
}

/** Breaks between words only, so that an id or an address can still be copied. */
function wrapped(text: string, width: number, first = '', others = first): string[] {
  const lines: string[] = [];
  for (const word of text.split(' ')) {
    const line = lines.at(-1);
    if (line !== undefined && line.length + word.length < width) lines[lines.length - 1] = `${line} ${word}`;
    else lines.push((lines.length ? others : first) + word);
  }
  return lines;
}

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
function gridLines(table: Table, width: number): string[] {
  const { columns, heads = [], legend = [] } = table;
  const rows = everyRow(table).map(({ fields }) => fields.map(signed));
  const blockOf = (places: number[]): string[] =>
    aligned([
      [heads[places[0] ?? 0]?.group?.toUpperCase() ?? columns[0] ?? '', ...places.map((n) => columns[n] ?? '')],
      ...(places.some((n) => heads[n]?.note) ? [['', ...places.map((n) => heads[n]?.note ?? '')]] : []),
      ...rows.filter((row) => places.some((n) => row[n])).map((row) => [0, ...places].map((n) => row[n] ?? '')),
    ]);
  const fits = (places: number[]): boolean => blockOf(places).every((line) => line.length <= tableRoom(width));
  const blocks: number[][] = [];
  for (let n = 1; n < columns.length; n++) {
    const last = blocks.at(-1);
    if (last && heads[n]?.group === heads[n - 1]?.group && fits([...last, n])) last.push(n);
    else blocks.push([n]);
  }
  const signs = legend.flatMap(({ mark, word, meaning }) => (meaning ? [] : `${SIGNS[mark]} ${word}`));
  const lines = blocks
    .flatMap((places) => ['', ...blockOf(places)])
    .flatMap((line) => wrapped(line, width, '', '    '));
  return [...lines, '', ...(signs.length ? wrapped(signs.join('   '), width) : [])];
}

/** The short fields run on, each by name, and the lines of the wide one stand below them. */
function recordLines(row: Row, { columns, wide }: Table, width: number): string[] {
  const run = runOf(row);
  const beside = Math.max(
    0,
    row.fields.findIndex((one, n) => n !== wide && runsIn(one).includes(run)),
  );
  const named = row.fields.flatMap((one, n) => {
    const text = n && n === wide ? '' : signed(one) + (run && n === beside ? ` <${run}>` : '');
    if (n === 0) return text;
    return text ? `${columns[n] ? `${columns[n]}: ` : ''}${text}` : [];
  });
  const long = wide ? row.fields[wide] : undefined;
  const details = (long?.lines ?? []).map((line, n) => signed(n ? field(line) : { ...long, lines: [line] }));
  return [
    ...wrapped(named.join(' | '), width, '  ', '      '),
    ...details.flatMap((line) => (line ? wrapped(line, width, '      ', '        ') : [])),
  ];
}

/** In columns where they fit, and otherwise as records. */
function tableLines(table: Table, width: number): string[] {
  const all = everyRow(table);
  const hasRuns = all.some(runOf);
  const rows = all.map((row) => [...row.fields.map(signed), ...(hasRuns && row.fields.length > 1 ? [runOf(row)] : [])]);
  const lines = aligned([hasRuns ? [...table.columns, 'Run id'] : table.columns, ...rows]);
  const fits = lines.every((line, n) => line.length <= tableRoom(width) || rows[n - 1]?.length === 1);
  return fits ? lines.flatMap((line) => wrapped(line, width)) : all.flatMap((row) => recordLines(row, table, width));
}

function stepLines(block: Extract<Block, { kind: 'commands' }>, width: number, indent = ''): string[] {
  return block.steps.flatMap((step) => [
    ...(step === firstChange(block) ? wrapped(CHANGES_CLUSTER, width, indent) : []),
    ...(step.purpose ? wrapped(linked(stepText(step)), width, `${indent}  `) : []),
    // A command is never wrapped, so that it can be pasted.
    ...(step.line?.split('\n') ?? []).map((line) => `${indent}    ${line}`),
  ]);
}

function cardLines(block: Extract<Block, { kind: 'cards' }>, width: number): string[] {
  const { rows } = cardsTable({ ...block, cards: block.cards.map((card) => ({ ...card, todo: [] })) });
  return rows.flatMap(({ fields: [title = field(), details = field()] }, n) => [
    ...wrapped(linked(fieldText(title)), width, title.mark ? `${SIGNS[title.mark]} ` : '  ', '  '),
    ...details.lines.flatMap((line) => wrapped(plainText(line), width, '    ')),
    ...stepLines({ kind: 'commands', changeCluster: true, steps: block.cards[n]?.todo ?? [] }, width, '    '),
  ]);
}

function linesOf(block: Block, width: number): string[] {
  const sentence = (text: string | undefined | 0): string[] => (text ? wrapped(text, width) : []);
  const rest = (count: number | undefined, what: string): string[] =>
    sentence(count && `Left out: ${counted(count, `more ${what}`)}. ${REST_HINT}`);
  switch (block.kind) {
    case 'section': {
      const { aside = [] } = block;
      const saysMore = aside.some((span) => (hrefOf(span) ? isWrittenOut(hrefOf(span)) : /\w/.test(spanText(span))));
      const title = saysMore ? `${block.title} · ${linked(aside)}` : block.title;
      return ['', ...sentence(title), ...block.blocks.flatMap((one) => linesOf(one, width))];
    }
    case 'paragraph':
      return sentence(linked(block.text));
    case 'list':
      return block.items.flatMap((item) => {
        const links = (item.links ?? []).filter(({ href }) => isWrittenOut(href));
        return wrapped([itemText(item), ...links.map((link) => [link])].map(linked).join(' · '), width, '  ', '    ');
      });
    case 'quote':
      return block.text.split(/\r?\n/).flatMap((line) => wrapped(line.replaceAll('\t', '  '), width, '  | '));
    case 'commands':
      return stepLines(block, width);
    case 'cards':
      return ['', 'Needs attention', ...cardLines(block, width), ...rest(block.leftOut, 'problem')];
    case 'table': {
      if (!block.rows.length) return sentence(block.empty);
      const lines = block.grid ? gridLines(block, width) : tableLines(withoutBars(block), width);
      return [...lines, ...rest(block.leftOut, 'row'), ...sentence(legendLine(block))];
    }
    default:
      return [];
  }
}

/** A grid is the answer itself, unless its page would cut it too. */
const staysWhole = (block: Block): boolean => block.kind === 'table' && Boolean(block.grid) && !block.most;

function cutField(one: Field, most: number): Field {
  const left = one.lines.length - most;
  return left < 2 ? one : { ...one, lines: [...one.lines.slice(0, most), [`Left out: ${left} more. ${REST_HINT}`]] };
}

/** Cuts each list to `most`. */
function cut(blocks: Block[], most: number): Block[] {
  return blocks.flatMap((block): Block[] => {
    if (block.kind === 'section') return [{ ...block, blocks: cut(block.blocks, most) }];
    if (block.kind === 'list') {
      // Named facts are few, and each says something else.
      const isFacts = block.items.every(({ name }) => typeof name === 'string') && block.items.length <= 12;
      const left = isFacts ? 0 : block.items.length - most;
      if (left < 2) return [block];
      return blocksOf(
        { ...block, items: block.items.slice(0, most) },
        paragraph(`Left out: ${left} more. ${REST_HINT}`),
      );
    }
    if (block.kind === 'cards') {
      const detailed = Math.min(most, MOST_TITLES);
      // A problem loses its details long before it loses its place.
      const cards = block.cards.map((card, n) => (n < detailed ? card : { ...card, lines: [], todo: [] }));
      const note =
        block.cards.length > detailed && paragraph(`Left out: details of all but the first ${detailed}. ${REST_HINT}`);
      return blocksOf(...shortened([{ ...block, cards }], () => MOST_TITLES), note);
    }
    if (block.kind !== 'table') return [block];
    if (staysWhole(block)) return [block];
    const rows = everyRow(block).map((row) => ({
      ...row,
      fields: row.fields.map((one) => cutField(one, most + 1)),
      folded: undefined,
    }));
    return shortened([{ ...block, rows }], () => most);
  });
}

/** Without the sections that a page shows closed, which are named at the end. */
function withoutFolded(blocks: Block[]): Block[] {
  const titles = blocks.flatMap((block) => (block.kind === 'section' && block.folded ? block.title : []));
  const open = blocks.filter((block) => block.kind !== 'section' || !block.folded);
  return blocksOf(...open, titles.length > 0 && section('Left out', paragraph(`${titles.join('; ')}. ${REST_HINT}`)));
}

function lacksRows(block: Block): boolean {
  return block.kind === 'section' ? block.blocks.some(lacksRows) : block.kind === 'table' && Boolean(block.leftOut);
}

type Printed = Pick<ShownPage, 'heading' | 'lead' | 'aside' | 'blocks' | 'unseen' | 'notes' | 'asOf' | 'demo' | 'next'>;

/** The answer first, then the detail, and last what wasn't checked. Only tables are fitted to a pipe. */
export function terminalOf(page: Printed, width = Infinity): string {
  const { heading, lead = [], aside, asOf, demo, unseen = [], notes, next } = page;
  const fitted = (...texts: (string | null | undefined)[]): string[] =>
    texts.flatMap((text) => (text ? wrapped(text, width) : []));
  const lines = [
    ...fitted(
      heading,
      plainText(lead),
      `${demo ? 'DEMO · ' : ''}As of ${formatUtc(asOf)}${aside ? ` · ${aside}` : ''}`,
    ),
    '',
    ...page.blocks.flatMap((block) => linesOf(block, width)),
    ...fitted(next && `There are older runs: add --cursor ${next}`),
    '',
    ...fitted(...notes, ...unseen),
  ];
  return terminalText(lines.filter((line, n) => line || lines[n - 1])).trimEnd();
}

/** The same with long lists cut. The width has no say in what is left out. */
export function shortTerminalOf(page: Printed, width = Infinity): string {
  const [withAll, withOpen] = [page.blocks, withoutFolded(page.blocks)];
  const tries = [cut(withAll, MOST_ROWS), ...[MOST_ROWS, ...FEWER_ROWS].map((most) => cut(withOpen, most))];
  const fits = (blocks: Block[]): boolean =>
    new TextEncoder().encode(terminalOf({ ...page, blocks: blocks.filter((one) => !staysWhole(one)) })).length <
    SHORT_BYTES;
  const blocks = tries.find(fits) ?? tries.at(-1) ?? [];
  // The cursor would skip the rows that were left out.
  return terminalOf({ ...page, blocks, next: blocks.some(lacksRows) ? null : page.next }, width);
}
