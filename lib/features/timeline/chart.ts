import type { TimeRange } from '@/lib/core/audit-log/cluster-memory';
import type { GapNote } from '@/lib/core/audit-log/gaps';
import type { Run } from '@/lib/core/audit-log/run';
import type { RunFilter } from '@/lib/core/audit-log/run-filter';
import type { RunRow } from '@/lib/core/display/run-row';
import type { Block } from '@/lib/core/document/document';
import { FleetMoment } from '@/lib/core/fleet/fleet-moment';
import { tickLabel, ticksBetween } from '@/lib/core/time/ticks';
import { MINUTE, type Seconds } from '@/lib/core/time/time';

const MOST_LANES = 20;
const MOST_TICKS = 11;

export interface ChartRun extends Pick<
  RunRow,
  'id' | 'cluster' | 'subject' | 'detail' | 'status' | 'startedAt' | 'length' | 'commit' | 'user'
> {
  /** The part of the run that lies in the chart. One that `runsOn` ended later, so its outcome gets no mark there. */
  bar: TimeRange & { runsOn: boolean };
}

export interface TimelineChart extends TimeRange {
  /** In the order in which they are drawn, so trouble is last, on top. */
  runs: ChartRun[];
  /** The clusters that the chart has room for, in column order, and how many it leaves out. */
  lanes: string[];
  moreLanes: number;
  gaps: GapNote[];
}

function lanesOf(moment: FleetMoment, runs: RunRow[], filter: RunFilter): { lanes: string[]; moreLanes: number } {
  const active = new Set(runs.map(({ cluster }) => cluster));
  const all = moment
    .matching(filter)
    .flatMap(({ memory: { spec }, retired }) => (retired && !active.has(spec.id) ? [] : spec.id));
  if (all.length <= MOST_LANES) return { lanes: all, moreLanes: 0 };
  const troubled = runs.filter(({ status }) => status !== 'completed').map(({ cluster }) => cluster);
  const kept = new Set([...new Set([...troubled, ...active])].slice(0, MOST_LANES));
  return { lanes: all.filter((id) => kept.has(id)), moreLanes: active.size - kept.size };
}

export function chartOf(
  moment: FleetMoment,
  runs: { run: Run; row: RunRow }[],
  filter: RunFilter,
  { from, to }: TimeRange,
  gaps: GapNote[],
): TimelineChart {
  // The chart begins a little early, so that its first run doesn't lean on the axis.
  const start = Math.floor(from - Math.max(MINUTE, (to - from) / 100));
  const within = (time: Seconds): Seconds => Math.min(to, Math.max(start, time));
  const drawn = runs.map(({ run, row }): ChartRun => {
    const { id, cluster, subject, detail, status, startedAt, length, commit, user } = row;
    const end = length === null ? run.lastActivityAt : startedAt + length;
    const bar = { from: within(startedAt), to: within(end), runsOn: end > to };
    return { id, cluster, subject, detail, status, startedAt, length, commit, user, bar };
  });
  drawn.sort(
    (a, b) => Number(a.status !== 'completed') - Number(b.status !== 'completed') || a.startedAt - b.startedAt,
  );
  return {
    from: start,
    to,
    runs: drawn,
    gaps,
    ...lanesOf(
      moment,
      runs.map(({ row }) => row),
      filter,
    ),
  };
}

/** The chart as a picture draws it. */
export function lanesBlock({ runs, lanes, moreLanes, gaps, from, to }: TimelineChart): Block {
  const place = (time: Seconds): number => Math.min(1, Math.max(0, (time - from) / (to - from)));
  return {
    kind: 'lanes',
    leftOut: moreLanes,
    ticks: ticksBetween(from, to, MOST_TICKS).map((time) => ({ at: place(time), label: tickLabel(time, to - from) })),
    lanes: lanes.map((label) => ({
      label,
      bars: runs
        .filter(({ cluster }) => cluster === label)
        .map(({ bar, status }) => ({ from: place(bar.from), to: place(bar.to), status, runsOn: bar.runsOn })),
      gaps: gaps
        .filter(({ cluster }) => cluster === label)
        .map((gap) => ({ from: place(gap.from ?? from), to: place(gap.to) })),
    })),
  };
}
