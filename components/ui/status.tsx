import clsx from 'clsx';
import type { ReactNode } from 'react';
import { type AnyStatus, glyphOf, STATUS_MEANINGS, statusWord } from '@/lib/core/document/status-words';
import { Glyph, GLYPH_COLOURS } from './glyph';

/** A run's status or a cell's state, as shape and word. */
export function Status({ status, words }: { status: AnyStatus; words?: string }): ReactNode {
  const glyph = glyphOf(status);
  const tone = glyph === 'ok' || glyph === 'never' ? 'text-muted' : clsx(GLYPH_COLOURS[glyph], 'font-medium');
  return (
    <span
      title={STATUS_MEANINGS[status]}
      className={clsx('inline-flex items-baseline gap-1.5 whitespace-nowrap', tone)}
    >
      <Glyph name={glyph} className="self-center" />
      {words ?? statusWord(status)}
    </span>
  );
}
