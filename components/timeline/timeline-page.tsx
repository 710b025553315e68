'use client';

import dynamic from 'next/dynamic';
import type { ReactNode } from 'react';
import { Caveat } from '@/components/ui/caveat';
import { Glyph } from '@/components/ui/glyph';
import { PageHeader } from '@/components/ui/page-header';
import { Pager, RunTable } from '@/components/ui/run-table';
import { Empty } from '@/components/ui/section';
import { SmallPrint } from '@/components/ui/small-print';
import { useUrlState } from '@/lib/client/use-url-state';
import { useView } from '@/lib/client/use-view';
import { gapSentences } from '@/lib/core/audit-log/gaps';
import { RUN_STATUSES } from '@/lib/core/audit-log/run';
import { glyphOf, STATUS_MEANINGS } from '@/lib/core/display/status-words';
import type { Live } from '@/lib/core/pages/live';
import { counted } from '@/lib/core/text/words';
import type { TimelinePageView } from '@/lib/features/timeline/page-view';
import { chartHeight } from './lanes';
import { FILTERS, TimelineFilters } from './timeline-filters';

const TimelineChart = dynamic(() => import('./timeline-chart').then((loaded) => loaded.TimelineChart), { ssr: false });

const MOST_UNREAD_NOTES = 4;

function Chart({ view }: { view: TimelinePageView }): ReactNode {
  return (
    <figure className="card break-inside-avoid px-2 pt-2 pb-3 sm:px-3">
      <div style={{ height: chartHeight(view.lanes.length) }}>
        <TimelineChart view={view} />
      </div>
      <figcaption className="flex flex-wrap gap-x-4 gap-y-1 px-1 pt-1 text-xs text-muted">
        {RUN_STATUSES.map((status) => (
          <span key={status} title={STATUS_MEANINGS[status]} className="flex items-center gap-1.5">
            {status === 'completed' ? (
              <span className="h-3.5 w-1 rounded-xs bg-done" />
            ) : (
              <Glyph name={glyphOf(status)} />
            )}
            {status}
            {status === 'abandoned' && ': no finish, and run again'}
            {status === 'unrecorded' && ': no record of its end'}
          </span>
        ))}
        <span className="flex items-center gap-1.5">
          <span className="hatched h-3.5 w-5 rounded-xs border border-line-strong" />
          history incomplete
        </span>
        {view.rows.some(({ bar }) => bar.runsOn) && <span>a pointed bar: the run went on past the chart</span>}
        <span className="ml-auto">
          {view.moreLanes > 0 && `${counted(view.moreLanes, 'more cluster')} in the list below. `}
          Times are UTC.<span className="max-md:hidden print:hidden"> Drag across the chart to narrow them.</span>
        </span>
      </figcaption>
    </figure>
  );
}

export function TimelinePage({ live }: { live: Live<TimelinePageView> }): ReactNode {
  const view = useView(live);
  const url = useUrlState();
  const filters = FILTERS.flatMap((name) => (url.get(name) ? `${name} ${url.get(name)}` : []));
  const unread = gapSentences(view.gaps.filter(({ kind }) => kind === 'unwatched'));
  const dropped = view.gaps.filter(({ kind }) => kind === 'dropped');
  const untold = view.moreGaps + Math.max(0, unread.length - MOST_UNREAD_NOTES);
  return (
    <>
      <PageHeader title={['Timeline', ...filters].join(', ')} heading={view.heading} asOf={view.asOf}>
        {view.summary}
      </PageHeader>
      <TimelineFilters view={view} />
      {view.rows.length > 0 && <Chart view={view} />}
      {view.notChecked.length > 0 && (
        <Caveat>
          {view.notChecked.map((text) => (
            <span key={text} className="block">
              {text}
            </span>
          ))}
        </Caveat>
      )}
      {!view.notChecked.length && unread.length + untold > 0 && (
        <Caveat>
          {unread.slice(0, MOST_UNREAD_NOTES).map((text) => `${text} `)}
          {untold > 0 && `History has ${counted(untold, 'more gap')}; choose a cluster to see its own.`}
        </Caveat>
      )}
      <div className="card overflow-clip">
        {view.rows.length + dropped.length + view.drains.length > 0 && (
          <RunTable rows={view.rows} folds={view.folds} gaps={dropped} drains={view.drains} asOf={view.asOf} />
        )}
        {!view.rows.length && (
          <Empty>
            {filters.length
              ? 'No run fits these filters. Widen the time, or clear them.'
              : 'Runs appear here as soon as a cluster that we can read records a deploy.'}
          </Empty>
        )}
      </div>
      <SmallPrint text={view.ciNote} />
      <Pager next={view.next} />
    </>
  );
}
