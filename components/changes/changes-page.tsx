'use client';

import type { ReactNode } from 'react';
import { Link } from '@/components/ui/link';
import { PageHeader } from '@/components/ui/page-header';
import { PhraseText } from '@/components/ui/phrase-text';
import { Empty, Section } from '@/components/ui/section';
import { SmallPrint } from '@/components/ui/small-print';
import { Time } from '@/components/ui/time';
import { useView } from '@/lib/client/use-view';
import { withQuery } from '@/lib/core/pages/links';
import type { Live } from '@/lib/core/pages/live';
import { isoTime } from '@/lib/core/time/time';
import type { ChangesData } from '@/lib/features/changes/view';
import { CellChanges } from './cell-changes';
import { ChangesFilters } from './changes-filters';
import { RunChanges } from './run-changes';
import { Unrecorded } from './unrecorded';

export function ChangesPage({ live }: { live: Live<ChangesData> }): ReactNode {
  const view = useView(live);
  const { asOf, from, runs, cells, shown, total, gaps } = view;
  const matrix = (
    <Link href={withQuery('/', { at: isoTime(from) })} className="link print:hidden">
      The matrix as it stood before
    </Link>
  );
  return (
    <>
      <PageHeader title="What changed" heading={view.heading} asOf={asOf}>
        <PhraseText phrase={view.lead} /> From <Time at={from} /> to <Time at={asOf} />.
        {gaps.length > 0 && ' History has gaps, so more may have changed.'}
      </PageHeader>
      <ChangesFilters view={view} />
      {gaps.length > 0 && (
        <ul
          aria-label="Gaps in the history"
          className="card hatched flex flex-col gap-0.5 px-4 py-2 text-sm wrap-anywhere"
        >
          {gaps.map((text) => (
            <li key={text}>{text}</li>
          ))}
        </ul>
      )}
      {view.unrecorded && <Unrecorded section={view.unrecorded} now={asOf} />}
      <Section title={runs ? 'Deploys, newest first' : 'Cells that differ'} aside={matrix} flush>
        {runs && shown > 0 && <RunChanges runs={runs} now={asOf} />}
        {cells && shown > 0 && <CellChanges cells={cells} now={asOf} />}
        {view.redeployed.length > 0 && (
          <ul className="flex flex-col gap-1 px-4 py-2 text-sm text-muted not-first:border-t">
            {view.redeployed.map((text) => (
              <li key={text}>{text}</li>
            ))}
          </ul>
        )}
        {!shown && !view.redeployed.length && <Empty>Nothing to show. Look further back, or clear the filters.</Empty>}
        {shown < total && (
          <p className="border-t px-4 py-2 text-sm text-muted">
            These are the first {shown} of {total}. Choose a shorter time, an environment or a cluster to see the rest.
          </p>
        )}
      </Section>
      <SmallPrint text={view.liveNote} />
    </>
  );
}
