'use client';

import type { MouseEvent, ReactNode } from 'react';
import { formatShortUtc, formatUtc, isoTime, type Seconds } from '@/lib/core/time/time';

interface Props {
  at: Seconds;
  /** Given the page's own moment, the time leaves out what it shares with that. */
  now?: Seconds;
  className?: string;
  /** Other words for the same time. */
  children?: ReactNode;
}

/** An absolute UTC time. The reader's own is on hover, since the server can't know their zone. */
export function Time({ at, now, className, children }: Props): ReactNode {
  const showLocal = ({ currentTarget }: MouseEvent<HTMLElement>): void => {
    const local = new Date(at * 1000).toLocaleString(undefined, { dateStyle: 'medium', timeStyle: 'long' });
    currentTarget.title = `${formatUtc(at)}\n${local} (your time)`;
  };
  return (
    <time dateTime={isoTime(at)} className={`whitespace-nowrap ${className ?? ''}`} onMouseEnter={showLocal}>
      {children ?? (now === undefined ? formatUtc(at) : formatShortUtc(at, now))}
    </time>
  );
}
