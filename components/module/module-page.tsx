'use client';

import type { ReactNode } from 'react';
import { Share } from '@/components/export/share';
import { CellTable } from '@/components/ui/cell-table';
import { FilterBar, SelectFilter } from '@/components/ui/filters';
import { FreshnessLabel } from '@/components/ui/freshness-label';
import { Link } from '@/components/ui/link';
import { ClusterName } from '@/components/ui/names';
import { PageHeader } from '@/components/ui/page-header';
import { Pager, RunTable } from '@/components/ui/run-table';
import { Empty, Section } from '@/components/ui/section';
import { useUrlState } from '@/lib/client/use-url-state';
import { useView } from '@/lib/client/use-view';
import { withQuery } from '@/lib/core/pages/links';
import type { Live } from '@/lib/core/pages/live';
import { counted } from '@/lib/core/text/words';
import type { ModuleView } from '@/lib/features/module/view';

function Where({ cell: { cluster, freshness } }: { cell: ModuleView['cells'][number] }): ReactNode {
  return (
    <>
      <ClusterName id={cluster} />
      {freshness.note && (
        <div className="text-xs">
          <FreshnessLabel freshness={freshness} />
        </div>
      )}
    </>
  );
}

export function ModulePage({ live }: { live: Live<ModuleView> }): ReactNode {
  const view = useView(live);
  const { name, asOf, cells, rows, moreClusters } = view;
  const filters = { module: name, environment: useUrlState().get('environment') };
  const link = (path: string, label: string): ReactNode => (
    <Link href={withQuery(path, filters)} className="link">
      {label}
    </Link>
  );
  return (
    <>
      <PageHeader title={`Module ${name}`} heading={view.heading} asOf={asOf}>
        {view.summary}
      </PageHeader>
      <FilterBar end={<Share subject={{ module: name }} asOf={asOf} />}>
        <SelectFilter name="environment" label="Environment" options={view.environments} />
      </FilterBar>
      <Section
        title="Where it runs"
        aside={
          moreClusters > 0 && <>Problems first. {link('/', `${counted(moreClusters, 'more cluster')} in the matrix`)}</>
        }
        flush
      >
        {cells.length ? (
          <CellTable
            heading="Cluster"
            name={(cell) => <Where cell={cell} />}
            isDated={({ freshness }) => freshness.tone !== 'current'}
            cells={cells}
            commits={view.commits}
            asOf={asOf}
          />
        ) : (
          <Empty>It is not part of any cluster here.</Empty>
        )}
      </Section>
      <Section title="Its history everywhere" aside={link('/timeline', 'On the timeline, with any gaps')} flush>
        {rows.length ? (
          <RunTable rows={rows} folds={view.folds} asOf={asOf} />
        ) : (
          <Empty>No deploy of {name} is on record here.</Empty>
        )}
      </Section>
      <Pager next={view.next} />
    </>
  );
}
