import type { ReactNode } from 'react';
import type { Phrase } from '@/lib/domain/phrase';
import { Commit } from './names';

export function PhraseText({ phrase }: { phrase: Phrase }): ReactNode {
  return phrase.map((part, n) => {
    if (typeof part === 'string') return part;
    if ('hash' in part) return <Commit key={n} commit={part.hash} copy={false} />;
    return (
      <strong key={n} className="font-semibold text-ink">
        {part.strong}
      </strong>
    );
  });
}
