'use client';

import type { ReactNode } from 'react';
import { Glyph } from '@/components/ui/glyph';
import { RUN_STATUSES } from '@/lib/core/audit-log/run';
import { glyphOf, STATUS_MEANINGS } from '@/lib/core/document/status-words';
import { counted } from '@/lib/core/text/words';
import type { TimelineChart } from '@/lib/features/timeline/chart';

import dynamic from 'next/dynamic';

const Lanes = dynamic(() => import('./lanes').then((loaded) => loaded.Lanes), { ssr: false });

/** In pixels. They are known before the chart has loaded, so that nothing moves when it arrives. */
const LANE_HEIGHT = 26;
const AXIS_HEIGHT = 26;

export function TimelineFigure({ data: chart }: { data: TimelineChart }): ReactNode {
  return (
    <figure className="card break-inside-avoid px-2 pt-2 pb-3 sm:px-3">
      <div style={{ height: chart.lanes.length * LANE_HEIGHT + AXIS_HEIGHT }}>
        <Lanes chart={chart} axisHeight={AXIS_HEIGHT} />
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
        {chart.runs.some(({ bar }) => bar.runsOn) && <span>a pointed bar: the run went on past the chart</span>}
        <span className="ml-auto">
          {chart.moreLanes > 0 && `${counted(chart.moreLanes, 'more cluster')} in the list below. `}
          Times are UTC.<span className="max-md:hidden print:hidden"> Drag across the chart to narrow them.</span>
        </span>
      </figcaption>
    </figure>
  );
}
