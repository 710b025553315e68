import type { RunStatus } from '@/lib/core/audit-log/run';
import type { AttentionCard, Cards } from './cards';
import type { Filter } from './filters';
import type { LinkSpan, RichText } from './rich-text';
import type { Tone } from './status-words';

// A page is worded once, as a document. React, the picture, Markdown, CSV and the terminal only lay it out.

/** A state's shape and colour. Those that need a look also fill their field or row. */
export type Mark = Tone | 'abandoned';

export interface Field {
  /** The first line is the field's message, and any others stand smaller below it. */
  lines: RichText[];
  mark?: Mark;
  /** It stands at the right edge of the first line. */
  aside?: RichText;
  /** It may no longer be so, and is hatched. */
  dated?: boolean;
  /** A bar between these shares of the field's width. */
  bar?: { from: number; to: number };
  /** Its lines are a list, so none stands smaller. */
  even?: boolean;
}

/** What a grid says of a column besides its name. */
export interface Head {
  /** Neighbours that share it stand under one heading. */
  group?: string;
  note?: string;
  /** The note warns that the column isn't current. */
  warns?: boolean;
  href?: string;
}

export interface Row {
  /** A row with one field, in a table with more columns, is a remark across all of them. */
  fields: Field[];
  /** It fills the whole row, and draws no shape. */
  mark?: Mark;
  /** Where a table is cut, the rows of the lowest rank stay. By default those are the rows that need a look. */
  rank?: number;
  /** Rows that a page shows only on request. `key` keeps them open while other rows come and go. */
  folded?: { key: string; label: string; rows: Row[] };
}

export interface LegendEntry {
  mark: Mark;
  word: string;
  meaning?: string;
}

export interface Table {
  kind: 'table';
  columns: string[];
  rows: Row[];
  /** For screen readers. The default is the title of its section. */
  label?: string;
  /** This column takes the spare room and the others don't wrap. On a phone such rows run on, without headings. */
  wide?: number;
  /** The columns are alike, as clusters are, so on a phone the table scrolls under a fixed first column. */
  grid?: boolean;
  /** One for each column of a grid. */
  heads?: Head[];
  /** How many rows a page shows until all are asked for. A file has every row. */
  most?: number;
  /** How many rows were cut. Only `shortened` sets it. */
  leftOut?: number;
  legend?: LegendEntry[];
  /** What stands in its place when it has no rows. With none, an empty table is dropped. */
  empty?: string;
}

/** A named fact, or with no name an item of a list. */
export interface Item {
  name?: string | LinkSpan;
  mark?: Mark;
  text: RichText;
  /** It stands smaller, below the text. */
  note?: string | null;
  /** A picture leaves them out. */
  links?: LinkSpan[];
}

export interface Section {
  kind: 'section';
  title: string;
  blocks: Block[];
  /** It stands beside the title: a definition, or links. */
  aside?: RichText;
  /** It tells of an open failure. */
  alarming?: boolean;
  /** A page shows only its title and aside until it is opened. */
  folded?: boolean;
  /** A picture has no room for it. */
  notPictured?: boolean;
  /** On a wide screen, neighbours that have a width share a row. */
  width?: 'narrow' | 'half' | 'most';
}

export interface Commands {
  kind: 'commands';
  /** They change a cluster, so they are marked, and only ever copied. */
  changeCluster: boolean;
  /** In order. A step has no line where a person must look or wait. */
  steps: { purpose?: string; line: string | null; href?: string }[];
}

/** Places run from 0 at the chart's left to 1 at its right. */
export interface Lane {
  label: string;
  /** Later ones are drawn on top. One that `runsOn` goes off the right edge. */
  bars: { from: number; to: number; status: RunStatus; runsOn: boolean }[];
  gaps: { from: number; to: number }[];
}

export type Block =
  | Section
  | Table
  | Commands
  /** A `caveat` says that what is shown may not be all there is. One `underLead` qualifies the lead. */
  | { kind: 'paragraph'; text: RichText; tone?: 'quiet' | 'caveat'; underLead?: boolean }
  | { kind: 'list'; items: Item[] }
  /** A log's or a cluster's own words. */
  | { kind: 'quote'; text: string }
  | Cards
  /** The timeline's chart, which only a picture draws. */
  | { kind: 'lanes'; lanes: Lane[]; ticks: { at: number; label: string }[]; leftOut: number }
  /** A part with React of its own, such as a chart or a form. Every other form shows `onPaper` in its place. */
  | { kind: 'custom'; name: string; data: unknown; onPaper?: () => Block[] | Promise<Block[]> };

export interface Document {
  /** It names the tab, the bookmark and the export. */
  title: string;
  /** The tab's words, where they say more than the title. */
  tab?: string;
  /** One plain sentence that answers the page's question. */
  heading: string;
  mark?: Mark;
  lead?: RichText;
  /** The lead is a verdict of its own, and has this shape. */
  leadMark?: Mark;
  /** A few words under the time. */
  aside?: string | null;
  /** Buttons beside the filters, which a file lists as links. */
  links?: LinkSpan[];
  /** Where a POST acknowledges the page's problem, and a DELETE undoes that. */
  acknowledge?: { url: string; done: boolean };
  /** Buttons that change the filters. */
  shortcuts?: { label: string; change: Record<string, string | null> }[];
  blocks: Block[];
  /** What can't be seen, a sentence for each cause. */
  unseen?: string[];
  /** Small print, in which backticks mark a command. */
  notes?: (string | null | false | undefined)[];
  /** Why what the link names doesn't exist. A page can still help to find it, but a script gets this as an error. */
  missing?: string;
  /** The cursor of the older runs. */
  next?: string | null;
  /** What the page took where its link gave nothing, so that a shared link shows the same. */
  pinned?: Record<string, string>;
  /** What only this moment can tell of a filter, such as its default. */
  filters?: Record<string, Partial<Filter>>;
}

type Nothing = null | undefined | false | '';
type Words = RichText | string | Exclude<Nothing, ''>;

/** A field of these lines, without those that have nothing to say. */
export function field(...lines: Words[]): Field {
  return { lines: lines.flatMap((line) => (line && line.length ? [typeof line === 'string' ? [line] : line] : [])) };
}

/** These blocks, without those that have nothing to show. */
export function blocksOf(...blocks: (Block | Nothing)[]): Block[] {
  return blocks.filter((block): block is Block => {
    if (!block) return false;
    if (block.kind === 'section') return block.blocks.length > 0;
    if (block.kind === 'table') return block.rows.length > 0 || block.empty !== undefined;
    if (block.kind === 'list') return block.items.length > 0;
    if (block.kind === 'cards') return block.cards.length + block.acknowledged.length > 0;
    return block.kind !== 'commands' || block.steps.length > 0;
  });
}

type SectionHead = string | Omit<Section, 'kind' | 'blocks'>;

export function section(head: SectionHead, ...blocks: (Block | Nothing)[]): Section {
  return { kind: 'section', ...(typeof head === 'string' ? { title: head } : head), blocks: blocksOf(...blocks) };
}

export function paragraph(text: Words, tone?: 'quiet' | 'caveat'): Block | null {
  return text && text.length ? { kind: 'paragraph', text: typeof text === 'string' ? [text] : text, tone } : null;
}

/** What qualifies a lead that has a mark. It comes first among the blocks. */
export function underLead(text: RichText = []): Block[] {
  return text.length ? [{ kind: 'paragraph', text, tone: 'quiet', underLead: true }] : [];
}

export function remarkOf({ blocks }: Pick<Document, 'blocks'>): Extract<Block, { kind: 'paragraph' }> | undefined {
  return blocks.filter((block) => block.kind === 'paragraph').find((block) => block.underLead);
}

export function list(items: (Item | Nothing)[]): Block {
  return { kind: 'list', items: items.flatMap((item) => item || []) };
}

/** Names and values, without those that have no value. */
export function facts(named: Record<string, Words>): Block {
  return list(
    Object.entries(named).map(([name, text]) => text && { name, text: typeof text === 'string' ? [text] : text }),
  );
}

/** The step before which every form warns that a cluster will be changed. */
export function firstChange({ changeCluster, steps }: Commands): Commands['steps'][number] | undefined {
  return changeCluster ? steps.find(({ line }) => line) : undefined;
}

const NEED_A_LOOK: readonly (Mark | undefined)[] = ['failed', 'broken', 'stale', 'degraded', 'running', 'differs'];

/** A lone question mark is its own shape, and takes no second one. */
export const isBare = (line: RichText): boolean => line.length === 1 && line[0] === '?';

export const needsLook = (mark: Mark | undefined): boolean => NEED_A_LOOK.includes(mark);

export const CARD_MARKS: Record<AttentionCard['kind'], Mark> = {
  failed: 'failed',
  running: 'running',
  waiting: 'never',
  stale: 'stale',
  broken: 'broken',
  finding: 'differs',
  lost: 'unknown',
};
