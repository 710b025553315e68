import { topByRank } from '@/lib/core/collections/lists';
import { keepingTime, runIdIn, withQuery } from '@/lib/core/pages/links';
import { isoTime } from '@/lib/core/time/time';
import { type Cards, noteSentence } from './cards';
import {
  type Block,
  blocksOf,
  CARD_MARKS,
  type Commands,
  field,
  type Field,
  type Item,
  needsLook,
  type Row,
  type Table,
} from './document';
import type { ShownPage } from './page';
import { hrefOf, type RichText, withCommands } from './rich-text';

// What the forms that leave the dashboard have in common. Nothing there can be hovered over, opened or filtered.

export const PRODUCT = 'OSDC Deploy Audit';
export const DEMO_NOTE = 'A simulated fleet: none of this happened.';
export const PAST_NOTE = 'As things stood at that time. Nothing that happened later is shown.';

export function filtersLine(filters: string[]): string {
  return filters.length ? `Filters: ${filters.join(' · ')}` : 'No filters';
}

/** A whole address that opens what the export showed, however much later it is followed. */
export function frozenUrl({ baseUrl, asOf }: Pick<ShownPage, 'baseUrl' | 'asOf'>, href: string): string {
  return href.startsWith('/') ? baseUrl + keepingTime(href, isoTime(asOf)) : href;
}

export function frozenLink(page: Pick<ShownPage, 'baseUrl' | 'asOf' | 'path' | 'query' | 'presentOnly'>): string {
  const href = withQuery(page.path, page.query);
  return page.presentOnly ? page.baseUrl + href : frozenUrl(page, href);
}

/** The blocks with each custom part replaced by what stands for it on paper. */
export async function onPaper(blocks: Block[]): Promise<Block[]> {
  const resolved = blocks.map(async (block): Promise<Block[]> => {
    if (block.kind === 'custom') return onPaper((await block.onPaper?.()) ?? []);
    return [block.kind === 'section' ? { ...block, blocks: await onPaper(block.blocks) } : block];
  });
  return blocksOf(...(await Promise.all(resolved)).flat());
}

function rankOf({ rank, mark, fields }: Row): number {
  const marks = [mark, ...fields.map((one) => one.mark)];
  return rank ?? (marks.includes('failed') || marks.includes('broken') ? 0 : marks.some(needsLook) ? 1 : 2);
}

/** Cuts each table and each set of cards to the length that `room` gives it. What needs a look stays. */
export function shortened(blocks: Block[], room: (block: Table | Cards) => number): Block[] {
  return blocks.map((block): Block => {
    if (block.kind === 'section') return { ...block, blocks: shortened(block.blocks, room) };
    if (block.kind === 'table') {
      const rows = topByRank(block.rows, room(block), rankOf);
      return { ...block, rows, leftOut: block.rows.length - rows.length };
    }
    if (block.kind !== 'cards') return block;
    const cards = block.cards.slice(0, room(block));
    return { ...block, cards, leftOut: block.cards.length - cards.length };
  });
}

export function everyRow({ rows }: Pick<Table, 'rows'>): Row[] {
  return rows.flatMap((row) => [row, ...(row.folded?.rows ?? [])]);
}

/** Text can't draw a table's bars, which are its last column. */
export function withoutBars(table: Table): Table {
  if (!table.rows.some(({ fields }) => fields.at(-1)?.bar)) return table;
  const columns = table.columns.slice(0, -1);
  const rows = table.rows.map((row) => ({ ...row, fields: row.fields.slice(0, columns.length) }));
  return { ...table, columns, rows, wide: table.wide === columns.length ? undefined : table.wide };
}

export function joined(lines: RichText[]): RichText {
  return lines.flatMap((line, n) => (n ? [' · ', ...line] : line));
}

export function fieldText({ lines: [first = [], ...others], aside = [] }: Field): RichText {
  const line = aside.length ? [...first, ' ', ...aside] : first;
  return joined(line.length ? [line, ...others] : others);
}

export const runsIn = (one: Field): string[] => fieldText(one).flatMap((span) => runIdIn(hrefOf(span)) ?? []);

/** The id of the run that a row is about, or that one of its fields alone points to. It is empty where there is none. */
export function runOf({ fields }: Row): string {
  return fields.map(runsIn).find((ids, n) => (n ? new Set(ids).size === 1 : ids.length))?.[0] ?? '';
}

/** Each column's name with its note, for the forms that have one line for both. */
export function columnNames({ columns, heads }: Table): string[] {
  return columns.map((name, n) => (heads?.[n]?.note ? `${name} (${heads[n].note})` : name));
}

export function itemText({ name, text, note }: Item): RichText {
  const label: RichText = name ? [typeof name === 'string' ? { strong: `${name}:` } : name, ' '] : [];
  return [...label, ...text, ...(note ? [{ muted: ` · ${note}` }] : [])];
}

/** What a step is for, and where to look. */
export function stepText({ purpose = '', href }: Commands['steps'][number]): RichText {
  return [...withCommands(purpose), ...(href ? [' ', { href, label: 'Open' }] : [])];
}

export function legendLine({ legend = [] }: Table): string {
  return legend.flatMap(({ word, meaning }) => (meaning ? `${word}: ${meaning}` : [])).join(' · ');
}

/** Cards as a table, for the forms that have no cards. */
export function cardsTable({ cards, acknowledged, leftOut }: Cards): Table {
  const rows = cards.map(({ kind, title, lines, link, todo = [] }): Row => {
    const details = lines.map(({ text }) =>
      text.flatMap((span) => (typeof span === 'string' ? withCommands(span) : span)),
    );
    const commands = todo.map((step): RichText => [
      ...stepText(step),
      ...(step.line ? [' Changes the cluster: ', { code: step.line }] : []),
    ]);
    return {
      fields: [{ ...field([{ ...link, label: title }]), mark: CARD_MARKS[kind] }, field(...details, ...commands)],
    };
  });
  const notes = acknowledged.map((note): Row => ({ fields: [field(noteSentence(note))] }));
  return { kind: 'table', columns: ['What', 'Details'], rows: [...rows, ...notes], leftOut };
}
