'use client';

import clsx from 'clsx';
import dynamic from 'next/dynamic';
import type { ReactNode } from 'react';
import { Link } from '@/components/ui/link';
import { Empty, Section, Table } from '@/components/ui/section';
import { runPath } from '@/lib/core/pages/links';
import type { Chart } from '@/lib/features/insights/charts';

const Bars = dynamic(() => import('./bars'), { ssr: false });

const HEIGHT = 200;
const ROW_HEIGHT = 24;
const AXIS_HEIGHT = 32;

function Longest({ waits }: { waits: NonNullable<Chart['longest']> }): ReactNode {
  return (
    <p className="mt-1 flex flex-wrap gap-x-4 text-xs/6 text-muted">
      Longest:
      {waits.map(({ runId, took, name }) => (
        <Link key={runId + name} href={runPath(runId)} className="name">
          <span className="font-medium text-ink">{took}</span> {name}
        </Link>
      ))}
    </p>
  );
}

export function ChartCard({ chart }: { chart: Chart }): ReactNode {
  const { title, definition, sampleSize, nothing, series, columns, points, sideways } = chart;
  return (
    <Section title={title} aside={sampleSize} className={clsx(sideways && 'lg:col-span-2')}>
      <p className={clsx('text-sm text-muted', !sideways && 'lg:min-h-10')}>{definition}</p>
      {nothing ? (
        <Empty>{nothing}</Empty>
      ) : (
        <>
          <div
            role="img"
            aria-label={`${title}, as a chart. The table below it has the figures.`}
            className="mt-2 **:outline-none"
            style={{ height: sideways ? points.length * ROW_HEIGHT + AXIS_HEIGHT : HEIGHT }}
          >
            <Bars chart={chart} />
          </div>
          {chart.longest && <Longest waits={chart.longest} />}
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
                <Table label={`${title}, as a table`} columns={columns}>
                  {points.map(({ label, href, cells }) => (
                    <tr key={href}>
                      <th scope="row" className="whitespace-nowrap">
                        <Link href={href} className="name">
                          {label}
                        </Link>
                      </th>
                      {cells.map((cell, index) => (
                        <td key={index} className="tabular-nums">
                          {cell}
                        </td>
                      ))}
                    </tr>
                  ))}
                </Table>
              </div>
            </details>
          </div>
        </>
      )}
    </Section>
  );
}
