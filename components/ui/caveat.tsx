import type { ReactNode } from 'react';
import { Glyph } from './glyph';

/** Says that what is shown may not be all there is. */
export function Caveat({ children }: { children: ReactNode }): ReactNode {
  return (
    <p className="card hatched flex items-baseline gap-2 px-3 py-2 text-sm">
      <Glyph name="unknown" className="translate-y-0.5" />
      <span className="min-w-0 wrap-break-word">{children}</span>
    </p>
  );
}
