'use client';

import type { ReactNode } from 'react';
import { Share } from '@/components/export/share';
import { AcknowledgedList } from '@/components/acknowledge/acknowledged-list';
import { AttentionCards } from '@/components/ui/attention-cards';
import { CellTable } from '@/components/ui/cell-table';
import { CopyButton } from '@/components/ui/copy-button';
import { FilterBar } from '@/components/ui/filters';
import { FreshnessLabel } from '@/components/ui/freshness-label';
import { Link } from '@/components/ui/link';
import { Commit, ModuleName } from '@/components/ui/names';
import { PageHeader } from '@/components/ui/page-header';
import { RunTable } from '@/components/ui/run-table';
import { Empty, Section, Table } from '@/components/ui/section';
import { Time } from '@/components/ui/time';
import { useView } from '@/lib/client/use-view';
import { findingLabel } from '@/lib/core/fleet/finding-kinds';
import { clusterPath, withQuery } from '@/lib/core/pages/links';
import type { Live } from '@/lib/core/pages/live';
import type { ClusterView } from '@/lib/features/cluster/view';
import { Access } from './access';

function Findings({ view: { findings, gaps } }: { view: ClusterView }): ReactNode {
  const notes = [
    ...findings.map(({ kind, message }) => ({ title: findingLabel(kind), text: message })),
    ...gaps.map(({ text }) => ({ title: 'A gap', text })),
  ];
  if (!notes.length) return null;
  return (
    <Section title="Findings" aside="Oddities in this cluster's records">
      <ul className="flex flex-col gap-2 text-sm">
        {notes.map(({ title, text }) => (
          <li key={text} className="wrap-break-word text-muted">
            <strong className="font-medium text-ink">{title}.</strong> {text}
          </li>
        ))}
      </ul>
    </Section>
  );
}

function RunnerImages({ view: { runnerImages, asOf } }: { view: ClusterView }): ReactNode {
  return (
    <Section title="Runner image lock" aside="The image that arc-runners was pinned to, newest first" flush>
      {!runnerImages.length && (
        <Empty>This cluster has no lock that we can read. A deploy of arc-runners writes it.</Empty>
      )}
      {runnerImages.length > 0 && (
        <Table label="Runner images" columns={['Tag', 'Digest', 'For commit', 'Resolved']} flowing>
          {runnerImages.map(({ tag, digest, commit, resolvedAt }, n) => (
            <tr key={n} className="whitespace-nowrap">
              <th scope="row">{tag}</th>
              <td>
                <code title={digest} className="text-xs">
                  {digest.slice(0, 19)}…
                </code>
                <CopyButton text={digest} label={`Copy the digest of ${tag}`} />
              </td>
              <td data-label="for">
                <Commit commit={commit} />
              </td>
              <td>{resolvedAt !== null && <Time at={resolvedAt} now={asOf} />}</td>
            </tr>
          ))}
        </Table>
      )}
    </Section>
  );
}

export function ClusterPage({ live, importer }: { live: Live<ClusterView>; importer: ReactNode }): ReactNode {
  const view = useView(live);
  const { id, asOf, freshness, rows } = view;
  const wasRead = view.observedAt !== null;
  const allRuns = (
    <Link href={withQuery('/timeline', { cluster: id })} className="link">
      All runs
    </Link>
  );
  return (
    <>
      <PageHeader
        title={`Cluster ${id}`}
        heading={view.heading}
        asOf={asOf}
        note={<FreshnessLabel freshness={freshness} />}
      >
        {view.summary || 'Nothing is known of what runs there.'}
      </PageHeader>
      <FilterBar end={<Share subject={{ cluster: id }} asOf={asOf} />}>
        <Link href={withQuery('/incident', { cluster: id })} className="control print:hidden">
          Incident report
        </Link>
      </FilterBar>
      <AttentionCards cards={view.cards} here={clusterPath(view.id)} />
      <AcknowledgedList notes={view.acknowledged} open />
      <div className="grid gap-4 lg:grid-cols-2 lg:*:last:odd:col-span-2">
        <Access view={view} />
        {importer}
        <Findings view={view} />
      </div>
      <Section title="Modules" aside="In deploy order" flush>
        <CellTable
          heading="Module"
          name={({ module }) => <ModuleName name={module} />}
          isDated={() => freshness.tone !== 'current'}
          cells={view.cells}
          commits={view.commits}
          asOf={asOf}
        />
      </Section>
      {wasRead && view.fromCi !== 'all' && <RunnerImages view={view} />}
      {wasRead && (
        <Section title="Recent runs" aside={allRuns} flush>
          {rows.length ? (
            <RunTable rows={rows} asOf={asOf} showCluster={false} />
          ) : (
            <Empty>No deploy is on record here.</Empty>
          )}
        </Section>
      )}
    </>
  );
}
