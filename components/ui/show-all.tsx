'use client';

import type { ReactNode } from 'react';
import { useUrlState } from '@/lib/client/use-url-state';
import { Link } from './link';

/** Under a table that keeps the rows which need a look, and leaves `more` out. */
export function ShowAll({ shown, more }: { shown: number; more: number }): ReactNode {
  const url = useUrlState();
  if (more === 0) return null;
  return (
    <p className="border-t px-4 py-2 text-sm text-muted">
      Left out: {more === 1 ? 'the one that least needs' : `the ${more.toLocaleString('en-US')} that least need`} a
      look.{' '}
      <Link href={url.hrefWith({ all: '1' })} scroll={false} className="link">
        Show all {(shown + more).toLocaleString('en-US')}
      </Link>
    </p>
  );
}
