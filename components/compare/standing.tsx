import clsx from 'clsx';
import type { ReactNode } from 'react';
import { Glyph } from '@/components/ui/glyph';
import { standingWords } from '@/lib/domain/repo/standing-words';
import type { ComparedModule } from '@/lib/server/views/compare';

const GLYPHS = { differs: 'differs', unknown: 'unknown', matches: 'ok', apart: 'removed' } as const;

export function Standing({ module }: { module: ComparedModule }): ReactNode {
  const tone = module.standing === 'differs' ? 'font-semibold text-diff' : 'text-muted';
  return (
    <span className={clsx('inline-flex items-center gap-1.5 text-sm whitespace-nowrap', tone)}>
      <Glyph name={GLYPHS[module.standing]} />
      {standingWords(module)}
    </span>
  );
}
