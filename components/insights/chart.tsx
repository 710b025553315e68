'use client';

import type { ReactNode } from 'react';
import { TableView } from '@/components/document/table';
import type { Table } from '@/lib/core/document/document';
import type { Seconds } from '@/lib/core/time/time';
import type { DrawnChart } from '@/lib/features/insights/charts';

import dynamic from 'next/dynamic';

const Bars = dynamic(() => import('./bars'), { ssr: false });

const HEIGHT = 200;
const ROW_HEIGHT = 24;
const AXIS_HEIGHT = 32;

export function InsightsChart({
  data: chart,
  now,
}: {
  data: DrawnChart & { title: string; table: Table };
  now: Seconds;
}): ReactNode {
  const { title, table, series, points, sideways } = chart;
  return (
    <>
      <div
        role="img"
        aria-label={`${title}, as a chart. The table below it has the figures.`}
        className="mt-2 **:outline-none"
        style={{ height: sideways ? points.length * ROW_HEIGHT + AXIS_HEIGHT : HEIGHT }}
      >
        <Bars chart={chart} />
      </div>
      <div className="relative mt-2">
        {series.length > 1 && (
          <ul
            aria-label="Legend, from the bottom up"
            className="mb-2 flex flex-wrap gap-x-4 text-xs/5 text-muted sm:absolute sm:right-0"
          >
            {series.map(({ name, ink }) => (
              <li key={name} className="flex items-center gap-1.5">
                <span className="size-2.5 rounded-xs" style={{ background: `var(--color-${ink})` }} />
                {name}
              </li>
            ))}
          </ul>
        )}
        <details>
          <summary className="link w-fit text-sm print:hidden">Table view</summary>
          <div className="mt-2 overflow-clip rounded-md border">
            <TableView table={table} title={title} now={now} />
          </div>
        </details>
      </div>
    </>
  );
}
