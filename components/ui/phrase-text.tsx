import type { ReactNode } from 'react';
import { type RichText, spanText } from '@/lib/core/document/rich-text';
import { Commit } from './commit';

/** One of our own messages, in which backticks mark what to type. */
export function Message({ text }: { text: string }): ReactNode {
  return text.split(/`([^`]+)`/).map((part, n) =>
    n % 2 ? (
      <code key={n} className="rounded bg-hover px-1 text-[0.92em] text-ink select-all">
        {part}
      </code>
    ) : (
      part
    ),
  );
}

export function PhraseText({ phrase }: { phrase: RichText }): ReactNode {
  return phrase.map((part, n) => {
    if (typeof part === 'string') return <Message key={n} text={part} />;
    if ('commit' in part) return <Commit key={n} commit={part.commit} copy={false} />;
    if ('code' in part) return <Commit key={n} commit={part.code} copy={false} />;
    return (
      <strong key={n} className="font-semibold text-ink">
        {spanText(part)}
      </strong>
    );
  });
}
