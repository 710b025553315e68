'use client';

import type { ReactNode } from 'react';
import { Bar, BarChart, CartesianGrid, LabelList, Tooltip, XAxis, YAxis } from 'recharts';
import { useUrlState } from '@/lib/client/use-url-state';
import { formatValue, type Unit } from '@/lib/core/text/quantity';
import { DAY, HOUR, MINUTE } from '@/lib/core/time/time';
import type { BarPoint, DrawnChart } from '@/lib/features/insights/charts';

const MOST_STEPS = 5;
const TIME_STEPS = [
  1,
  5,
  15,
  30,
  ...[1, 2, 5, 10, 15, 30].map((n) => n * MINUTE),
  ...[1, 2, 3, 6, 12].map((n) => n * HOUR),
];

/** From zero to past `most`, in steps that are round in the unit: whole hours, not thousands of seconds. */
export function axisTicks(most: number, unit: Unit): number[] {
  const base = { count: 1, rate: 0.01, seconds: DAY }[unit];
  const decimal = Array.from({ length: 9 }, (_, power) => [1, 2, 5].map((n) => n * base * 10 ** power)).flat();
  const steps = unit === 'seconds' ? [...TIME_STEPS, ...decimal] : decimal;
  const step = steps.find((candidate) => most <= candidate * MOST_STEPS) ?? most;
  return Array.from({ length: Math.max(1, Math.ceil(most / step - 1e-9)) + 1 }, (_, n) => n * step);
}

const TICK = { fill: 'var(--color-muted)', fontSize: 12 };
const CHARACTER_WIDTH = 6.8;
/** With more bars than this, their labels would run into each other. */
const MOST_LABELLED = 14;

function Hint({ point }: { point: BarPoint | undefined }): ReactNode {
  if (!point) return null;
  return (
    <div className="card px-2.5 py-1.5 text-xs/5 shadow-md">
      <div className="font-semibold">{point.title}</div>
      <div>{point.hint}</div>
      {point.values.some(Boolean) && <div className="text-muted">Click the bar for its runs</div>}
    </div>
  );
}

/** The picture alone: the table beside it has the same figures and links for keyboards and screen readers. */
export default function Bars({ chart: { points, series, unit, sideways } }: { chart: DrawnChart }): ReactNode {
  const url = useUrlState();
  const totalOf = ({ values }: BarPoint): number => values.reduce<number>((sum, value) => sum + (value ?? 0), 0);
  const ticks = axisTicks(Math.max(0, ...points.map(totalOf)), unit);
  const line = { tick: TICK, tickLine: false, stroke: 'var(--color-line-strong)' };
  const format = (value: number): string => formatValue(value, unit);
  const values = { ...line, type: 'number' as const, ticks, domain: [0, ticks.at(-1) ?? 1], axisLine: false };
  const names = { ...line, type: 'category' as const, dataKey: 'label' };
  const nameWidth = Math.min(170, 12 + CHARACTER_WIDTH * Math.max(...points.map(({ label }) => label.length)));
  const isLabelled = sideways || points.length <= MOST_LABELLED;

  return (
    <BarChart
      responsive
      width="100%"
      height="100%"
      data={points}
      layout={sideways ? 'vertical' : 'horizontal'}
      margin={{ top: sideways ? 0 : 18, right: sideways ? 52 : 4, bottom: 0, left: 0 }}
      accessibilityLayer={false}
    >
      <CartesianGrid horizontal={!sideways} vertical={sideways} stroke="var(--color-line)" />
      {sideways ? <XAxis {...values} tickFormatter={format} /> : <XAxis {...names} minTickGap={12} />}
      {sideways ? (
        <YAxis {...names} width={nameWidth} interval={0} />
      ) : (
        <YAxis {...values} tickFormatter={format} width={48} />
      )}
      <Tooltip
        cursor={{ fill: 'var(--color-hover)' }}
        filterNull={false}
        isAnimationActive={false}
        content={({ payload }) => <Hint point={payload[0]?.payload as BarPoint | undefined} />}
      />
      {series.map(({ name, ink }, index) => (
        <Bar
          key={name}
          dataKey={(point: BarPoint) => point.values[index]}
          stackId="all"
          fill={`var(--color-${ink})`}
          stroke="var(--color-card)"
          cursor="pointer"
          onClick={({ payload }) => url.open((payload as BarPoint).href)}
          maxBarSize={44}
          isAnimationActive={false}
        />
      ))}
      {/* An empty bar on top of the stack carries the label, which a last series of zero would drop. */}
      <Bar dataKey={() => 0} stackId="all" fill="none" minPointSize={1} maxBarSize={44} isAnimationActive={false}>
        {isLabelled && (
          <LabelList
            dataKey={(point: BarPoint) => (point.values[0] === null ? '' : format(totalOf(point)))}
            position={sideways ? 'right' : 'top'}
            className={sideways ? undefined : 'max-sm:hidden'}
            width={80}
            {...TICK}
          />
        )}
      </Bar>
    </BarChart>
  );
}
