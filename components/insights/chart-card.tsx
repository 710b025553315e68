'use client';

import clsx from 'clsx';
import dynamic from 'next/dynamic';
import type { ReactNode } from 'react';
import { Link } from '@/components/ui/link';
import { Empty, Section, Table } from '@/components/ui/section';
import type { Chart } from './chart';

const Bars = dynamic(() => import('./bars'), { ssr: false });

const HEIGHT = 200;
const ROW_HEIGHT = 24;
const AXIS_HEIGHT = 32;

export function ChartCard({
  chart,
  className,
  children,
}: {
  chart: Chart;
  className?: string;
  children?: ReactNode;
}): ReactNode {
  const { title, definition, sampleSize, nothing, series, columns, points, sideways } = chart;
  return (
    <Section title={title} aside={sampleSize} className={className}>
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
          {children}
          <div className="relative mt-2">
            {series.length > 1 && (
              <ul
                aria-label="Legend, from the bottom up"
                className="mb-2 flex flex-wrap gap-x-4 text-xs/5 text-muted sm:absolute sm:right-0"
              >
                {series.map(({ name, colour }) => (
                  <li key={name} className="flex items-center gap-1.5">
                    <span className="size-2.5 rounded-xs" style={{ background: colour }} />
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
                        <td key={index}>{cell}</td>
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
