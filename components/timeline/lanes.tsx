import { type PointerEvent, type ReactNode, useRef, useState } from 'react';
import {
  CartesianGrid,
  ReferenceArea,
  ResponsiveContainer,
  Scatter,
  ScatterChart,
  Tooltip,
  XAxis,
  YAxis,
} from 'recharts';
import { GLYPH_COLOURS } from '@/components/ui/glyph';
import { Status } from '@/components/ui/status';
import { useUrlState } from '@/lib/client/use-url-state';
import { glyphOf } from '@/lib/core/document/status-words';
import { shortCommit } from '@/lib/core/git/commit';
import { runPath } from '@/lib/core/pages/links';
import { tickLabel, ticksBetween } from '@/lib/core/time/ticks';
import { formatDuration, formatUtc, isoTime, type Seconds } from '@/lib/core/time/time';
import type { ChartRun, TimelineChart } from '@/lib/features/timeline/chart';

type Point = ChartRun & { lane: number };

const RIGHT_MARGIN = 18;
const CHARACTER_WIDTH = 6.8;
const LEAST_DRAG = 8;
const TICK = { fill: 'var(--color-muted)', fontSize: 12 };

function Mark({ cx, cy, run, perSecond }: { cx: number; cy: number; run: Point; perSecond: number }): ReactNode {
  const { from, to, runsOn } = run.bar;
  const width = Math.max(4, (to - from) * perSecond);
  const glyph = glyphOf(run.status);
  const plain = run.status === 'completed' || runsOn;
  return (
    <g className={`cursor-pointer ${plain ? 'text-done' : GLYPH_COLOURS[glyph]}`}>
      <rect x={cx - 3} y={cy - 10} width={width + 6} height={20} fill="transparent" />
      <rect x={cx} y={cy - 7} width={width} height={14} rx={2} fill="currentColor" opacity={plain ? 1 : 0.35} />
      {runsOn && <path data-runs-on d={`M${cx + width - 2} ${cy - 7}h8l7 7l-7 7h-8z`} fill="currentColor" />}
      {!plain && <circle cx={cx + width} cy={cy} r={7} fill="var(--color-card)" />}
      {!plain && <use href={`#glyph-${glyph}`} x={cx + width - 8} y={cy - 8} width={16} height={16} />}
    </g>
  );
}

function Tip({ run }: { run: Point | undefined }): ReactNode {
  if (!run) return null;
  return (
    <div className="card px-3 py-2 text-sm shadow-lg">
      <p className="font-semibold">
        {run.subject} on {run.cluster}
      </p>
      <p className="flex gap-2">
        <Status status={run.status} /> <span className="text-muted">{run.detail}</span>
      </p>
      <p className="text-muted">
        {formatUtc(run.startedAt)}
        {run.length !== null && `, ${formatDuration(run.length)}`}
        <br />
        <code>{shortCommit(run.commit)}</code> by {run.user}
      </p>
    </div>
  );
}

/** A lane per cluster. The table below holds the same runs, for keyboards and screen readers. */
export function Lanes({ chart, axisHeight }: { chart: TimelineChart; axisHeight: number }): ReactNode {
  const { runs, lanes, gaps, from, to } = chart;
  const url = useUrlState();
  const [width, setWidth] = useState(0);
  // Not state: drawing the chart anew between a press and its release would swallow the click.
  const pressedAt = useRef<Seconds | null>(null);
  const [dragged, setDragged] = useState<{ from: Seconds; to: Seconds } | null>(null);
  const labelWidth = Math.min(width * 0.38, Math.max(...lanes.map(({ length }) => length)) * CHARACTER_WIDTH + 16);
  const perSecond = (width - labelWidth - RIGHT_MARGIN) / (to - from);
  const ticks = ticksBetween(from, to, Math.max(2, (width - labelWidth) / 80));
  const points = runs.flatMap((row): Point[] =>
    lanes.includes(row.cluster) ? [{ ...row, lane: lanes.indexOf(row.cluster) }] : [],
  );

  const timeAt = ({ clientX, currentTarget }: PointerEvent): Seconds => {
    const offset = clientX - currentTarget.getBoundingClientRect().left - labelWidth;
    return Math.round(Math.min(to, Math.max(from, from + offset / perSecond)));
  };
  const drag = (event: PointerEvent): void => {
    const [start, end] = [pressedAt.current, timeAt(event)];
    if (start === null || Math.abs(end - start) * perSecond < LEAST_DRAG) return;
    setDragged({ from: Math.min(start, end), to: Math.max(start, end) });
  };
  const endDrag = (): void => {
    if (dragged) url.set({ from: isoTime(dragged.from), to: isoTime(dragged.to) });
    pressedAt.current = null;
    setDragged(null);
  };
  // The end of a long name is what tells it from its neighbours.
  const laneLabel = (lane: number): string => {
    const [name, room] = [lanes[lane] ?? '', Math.round((labelWidth - 16) / CHARACTER_WIDTH)];
    return name.length > room ? `…${name.slice(1 - room)}` : name;
  };

  return (
    <div
      role="img"
      aria-label="The runs below, over time, in a lane per cluster"
      className="h-full select-none **:outline-none"
      onPointerDown={(event) => (pressedAt.current = event.pointerType === 'mouse' ? timeAt(event) : null)}
      onPointerMove={drag}
      onPointerUp={endDrag}
      onPointerLeave={endDrag}
    >
      <ResponsiveContainer onResize={setWidth}>
        <ScatterChart accessibilityLayer={false} margin={{ top: 0, right: RIGHT_MARGIN, bottom: 0, left: 0 }}>
          <defs>
            <pattern id="gap" width="5" height="5" patternUnits="userSpaceOnUse" patternTransform="rotate(45)">
              <rect width="1.2" height="5" fill="var(--color-muted)" opacity="0.4" />
            </pattern>
          </defs>
          <CartesianGrid stroke="var(--color-line)" syncWithTicks />
          <XAxis
            type="number"
            dataKey="bar.from"
            domain={[from, to]}
            ticks={ticks}
            tickFormatter={(time: Seconds) => tickLabel(time, to - from)}
            height={axisHeight}
            tick={TICK}
            stroke="var(--color-line-strong)"
            allowDataOverflow={false}
          />
          <YAxis
            type="number"
            dataKey="lane"
            domain={[-0.5, lanes.length - 0.5]}
            ticks={lanes.map((_, lane) => lane)}
            tickFormatter={laneLabel}
            interval={0}
            width={labelWidth}
            tick={{ ...TICK, fill: 'var(--color-ink)' }}
            axisLine={false}
            tickLine={false}
            reversed
          />
          {gaps.map((gap) => {
            const [lane, x1, x2] = [lanes.indexOf(gap.cluster), Math.max(from, gap.from ?? from), Math.min(to, gap.to)];
            const area = { x1, x2, y1: lane - 0.36, y2: lane + 0.36 };
            return lane >= 0 && x1 < x2 && <ReferenceArea key={gap.text} {...area} fill="url(#gap)" fillOpacity={1} />;
          })}
          {dragged && <ReferenceArea x1={dragged.from} x2={dragged.to} fill="var(--color-link)" fillOpacity={0.15} />}
          <Tooltip
            cursor={false}
            isAnimationActive={false}
            wrapperStyle={{ zIndex: 10 }}
            content={({ payload }) => <Tip run={payload[0]?.payload as Point | undefined} />}
          />
          <Scatter
            data={points}
            isAnimationActive={false}
            shape={({ cx = 0, cy = 0, payload }) => (
              <Mark cx={cx} cy={cy} run={payload as Point} perSecond={perSecond} />
            )}
            onClick={({ payload }) => url.open(runPath((payload as Point).id))}
          />
        </ScatterChart>
      </ResponsiveContainer>
    </div>
  );
}
