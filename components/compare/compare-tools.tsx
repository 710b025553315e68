'use client';

import type { ReactNode } from 'react';
import { CommitField, CommitFinder } from '@/components/ui/commit-finder';
import { useUrlState } from '@/lib/client/use-url-state';
import type { ShownPage } from '@/lib/core/document/page';

/** A side that is a commit is typed, since no list could hold them all. */
export function CompareTools({ page: { query } }: { page: ShownPage }): ReactNode {
  const url = useUrlState();
  return (
    <>
      <CommitField label="or against" orCluster onRead={(to) => url.set({ from: query.from ?? null, to })} />
      <CommitFinder />
    </>
  );
}
