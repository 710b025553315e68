import type { ReactNode } from 'react';
import type { RichText, Span } from '@/lib/core/document/rich-text';
import type { Seconds } from '@/lib/core/time/time';
import { Link } from './link';
import { AnyLink } from './links';
import { Commit } from './names';
import { PhraseText } from './phrase-text';
import { Status } from './status';
import { Time, TimeAndAge } from './time';

function linked(href: string | undefined, content: ReactNode): ReactNode {
  return href ? (
    <Link href={href} className="hover:underline hover:*:underline">
      {content}
    </Link>
  ) : (
    content
  );
}

function Part({ part, now }: { part: Span; now: Seconds }): ReactNode {
  // Not through PhraseText: a commit's subject may hold backticks, and they are not ours.
  if (typeof part === 'string') return part;
  if ('label' in part) return <AnyLink link={part} className="name" />;
  if ('muted' in part) return <span className="text-muted">{part.muted}</span>;
  if ('commit' in part) return <Commit commit={part.commit} info={part.info} />;
  if ('time' in part) {
    if (part.href) return linked(part.href, <TimeAndAge at={part.time} now={now} />);
    return <Time at={part.time} now={part.whole ? undefined : now} />;
  }
  if ('status' in part) {
    return (
      <span className="inline-flex align-bottom">
        {linked(part.href, <Status status={part.status} words={part.words} />)}
      </span>
    );
  }
  return <PhraseText phrase={[part]} />;
}

export function Line({ line, now }: { line: RichText; now: Seconds }): ReactNode {
  return line.map((part, n) => <Part key={n} part={part} now={now} />);
}
