import type { AttentionCard } from '@/lib/core/document/cards';
import { type RichText, spanText } from '@/lib/core/document/rich-text';
import { type AnyStatus, glyphOf, statusWord } from '@/lib/core/document/status-words';
import type { Seconds } from '@/lib/core/time/time';

// What a picture shows, as plain data that can be sent to another thread. The painter decides where it goes.

/** The names of the pages' colours. */
export type Ink = 'ink' | 'muted' | 'link' | 'ok' | 'fail' | 'warn' | 'run' | 'diff' | 'past' | 'done';
export type Fill = 'fail-fill' | 'warn-fill' | 'run-fill' | 'diff-fill';
export type Glyph =
  | 'ok'
  | 'differs'
  | 'running'
  | 'stale'
  | 'failed'
  | 'broken'
  | 'degraded'
  | 'never'
  | 'abandoned'
  | 'removed'
  | 'unknown'
  | 'equivalent';

export interface Words {
  text: string;
  ink?: Ink;
  strong?: boolean;
  mono?: boolean;
}

export type TextPiece = Words | { glyph: Glyph | 'hatched'; ink?: Ink };

/** A stretch of the available width, from 0 to 1. */
export interface Bar {
  from: number;
  to: number;
  ink: Ink;
}

export interface TableCell {
  line: TextPiece[];
  /** At the right edge of the line. */
  aside?: TextPiece[];
  /** Small lines below. */
  notes?: TextPiece[][];
  centred?: boolean;
  fill?: Fill;
  hatched?: boolean;
  bar?: Bar;
}

export interface TableColumn {
  head: TableCell;
  /** Written above the first of the columns that share it. */
  group?: string;
  /** Its share of the width that is left over. */
  grow: number;
}

/** A `band` runs across all columns. */
export type TableRow = { cells: (TableCell | null)[] } | { band: TextPiece[]; hatched?: boolean };

/** Places run from 0 at the chart's left to 1 at its right. */
export interface DrawnLane {
  label: string;
  /** Later ones are drawn on top. One that `runsOn` goes off the right edge. */
  bars: (Bar & { glyph: Glyph | null; runsOn?: boolean })[];
  gaps: { from: number; to: number }[];
}

export type Panel =
  | { kind: 'lanes'; lanes: DrawnLane[]; ticks: { at: number; label: string }[] }
  | { kind: 'cards'; cards: AttentionCard[] }
  | { kind: 'table'; columns: TableColumn[]; rows: TableRow[] }
  | { kind: 'text'; title: string; paragraphs: TextPiece[][] };

export interface Picture {
  snapshot: Snapshot;
  /** Under the time. */
  aside: string;
  panels: Panel[];
  legend: TextPiece[][];
  /** Small print: what was left out, and what can't be told. */
  notes: string[];
}

/** What a picture or a report says of itself, so that it can be understood far from the dashboard. */
export interface Snapshot {
  /** `Matrix`, `Timeline`, `Run` */
  title: string;
  /** The page's answer, in a sentence, and the one after it. */
  heading: string;
  lead: RichText;
  /** It qualifies the lead, in smaller type. */
  remark?: RichText;
  asOf: Seconds;
  past: boolean;
  demo: boolean;
  /** Null for a page that has none to offer. */
  filters: string[] | null;
  /** The clusters that couldn't be read or are out of date, a sentence per cause. */
  unseen: string[];
  /** The page, frozen at `asOf`. */
  link: string;
}

/** Only what needs a look gets a fill. */
export const EMPHASIS: Partial<Record<string, { ink: Ink; fill: Fill }>> = {
  failed: { ink: 'fail', fill: 'fail-fill' },
  stale: { ink: 'warn', fill: 'warn-fill' },
  overdue: { ink: 'warn', fill: 'warn-fill' },
  broken: { ink: 'fail', fill: 'fail-fill' },
  degraded: { ink: 'warn', fill: 'warn-fill' },
  running: { ink: 'run', fill: 'run-fill' },
  differs: { ink: 'diff', fill: 'diff-fill' },
};

/** A status as shape and word. */
export function statusPieces(status: AnyStatus, text = statusWord(status)): TextPiece[] {
  const ink = EMPHASIS[status]?.ink;
  return [{ glyph: glyphOf(status) }, { text, ink: ink ?? 'muted', strong: ink !== undefined }];
}

export function piecesOf(text: RichText): TextPiece[] {
  return text.flatMap((span): TextPiece[] => {
    // The fonts draw this sign too small to read.
    if (typeof span === 'string')
      return span.split(/(≈)/).map((text) => (text === '≈' ? { glyph: 'equivalent' } : { text }));
    if ('status' in span) return statusPieces(span.status, span.words);
    if ('strong' in span) return [{ text: span.strong, strong: true, ink: 'ink' }];
    const ink = 'muted' in span ? 'muted' : 'chip' in span ? 'diff' : undefined;
    return [{ text: spanText(span), ink, mono: 'code' in span || 'commit' in span }];
  });
}
