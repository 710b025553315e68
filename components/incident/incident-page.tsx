'use client';

import type { ReactNode } from 'react';
import { Share } from '@/components/export/share';
import { Matrix } from '@/components/matrix/matrix';
import { ClearFilters, FilterBar, SelectFilter } from '@/components/ui/filters';
import { PageHeader } from '@/components/ui/page-header';
import { Message, PhraseText } from '@/components/ui/phrase-text';
import { Section } from '@/components/ui/section';
import { StoryTableCard } from '@/components/ui/story-table';
import { TimeFilter } from '@/components/ui/time-filter';
import { useView } from '@/lib/client/use-view';
import type { Block } from '@/lib/core/document/document';
import type { Live } from '@/lib/core/pages/live';
import type { IncidentView } from '@/lib/features/incident/view';
import type { MatrixView } from '@/lib/features/matrix/view';

function MatrixThen({ title, matrix }: { title: string; matrix: Block }): ReactNode {
  return <Section title={title}>{matrix.kind === 'custom' && <Matrix data={matrix.data as MatrixView} />}</Section>;
}

export function IncidentPage({ live }: { live: Live<IncidentView<Block>> }): ReactNode {
  const { asOf, heading, lead, window, tables, matrices, notes, options } = useView(live);
  return (
    <>
      <PageHeader title="Incident report" heading={heading} asOf={asOf}>
        <PhraseText phrase={lead} />
      </PageHeader>
      <FilterBar end={<Share subject="incident" asOf={asOf} shown={window} />}>
        <TimeFilter name="from" label="From" none="6 hours before" />
        <TimeFilter name="to" label="To" none="Now" />
        <SelectFilter name="environment" label="Environment" options={options.environments} />
        <SelectFilter name="cluster" label="Cluster" options={options.clusters} />
        <ClearFilters names={['from', 'to', 'environment', 'cluster']} />
      </FilterBar>
      {/* A long last column would else squeeze the names before it into several lines. */}
      <div className="contents lg:[&_td]:min-w-36 lg:[&_td:nth-child(2)]:min-w-72">
        {tables.map((table) => (
          <StoryTableCard key={table.title} table={table} now={asOf} />
        ))}
      </div>
      {notes.length > 0 && (
        <ul
          aria-label="What we can't see"
          className="card hatched flex flex-col gap-0.5 px-4 py-2 text-sm wrap-anywhere"
        >
          {notes.map((note) => (
            <li key={note}>
              <Message text={note} />
            </li>
          ))}
        </ul>
      )}
      {matrices.map((each, n) => (
        <MatrixThen key={n} {...each} />
      ))}
    </>
  );
}
