import { glyphOf, statusWord, type AnyStatus } from '@/lib/core/display/status-words';
import { type RichText, spanText } from '@/lib/core/document/rich-text';
import type { Fill, Ink, TextPiece } from './picture';

export function piecesOf(phrase: RichText): TextPiece[] {
  return phrase.map((part) => {
    if (typeof part === 'object' && 'strong' in part) return { text: part.strong, strong: true, ink: 'ink' };
    return { text: spanText(part), mono: typeof part === 'object' && ('code' in part || 'commit' in part) };
  });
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
