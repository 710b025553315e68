'use client';

import type { ReactNode } from 'react';
import { CommitFinder } from '@/components/ui/commit-finder';
import { TextField } from '@/components/ui/filters';
import { useUrlState } from '@/lib/client/use-url-state';
import type { ShownPage } from '@/lib/core/document/page';

/** A side that is a commit is typed, since no list could hold them all. */
export function CompareTools({ page: { query } }: { page: ShownPage }): ReactNode {
  const url = useUrlState();
  return (
    <>
      <TextField
        key={query.to}
        label="or against"
        shown=""
        placeholder="a commit or #PR"
        width={15}
        onApply={(typed) => typed && url.set({ from: query.from ?? null, to: typed })}
      />
      <CommitFinder />
    </>
  );
}
