import type { RichText } from '@/lib/core/document/rich-text';

type Shape = 'ok' | 'differs' | 'running' | 'stale' | 'failed' | 'never' | 'abandoned' | 'removed' | 'unknown';

/** A verdict as a table gives it, and its legend. */
export interface TableMark {
  glyph: Shape;
  word: string;
  meaning: string;
}

export interface StoryField {
  /** The first is the field's message; any others stand smaller below it. */
  lines: RichText[];
  /** Its shape, and its fill if it needs a look. */
  mark?: Shape;
}

/** A table that is worded once, for a page, a picture, a report and the terminal to lay out. */
export interface StoryTable {
  title: string;
  columns: string[];
  rows: StoryField[][];
  /** How many rows it leaves out. */
  more?: number;
}

/** A field of these lines, without those that have nothing to say. */
export function fieldOf(...lines: (RichText | string | null | undefined | false)[]): StoryField {
  return { lines: lines.flatMap((line) => (line && line.length ? [typeof line === 'string' ? [line] : line] : [])) };
}
