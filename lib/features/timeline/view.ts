import { cursorOf } from '@/lib/core/api/query';
import type { TimeRange } from '@/lib/core/audit-log/cluster-memory';
import { type GapNote, gapNotes, gapsWithin } from '@/lib/core/audit-log/gaps';
import type { Run } from '@/lib/core/audit-log/run';
import type { RunFilter } from '@/lib/core/audit-log/run-filter';
import { auditOf } from '@/lib/core/audit/exceptions';
import { ciNote } from '@/lib/core/display/ci-note';
import { type DrainNote, drainNotes } from '@/lib/core/display/drain-notes';
import { filterOptions, type FilterOptions } from '@/lib/core/display/filter-options';
import { readFilters } from '@/lib/core/display/known-names';
import { runRow, type RunRow } from '@/lib/core/display/run-row';
import type { FleetNeeds } from '@/lib/core/feature/fleet-store';
import type { FleetMoment } from '@/lib/core/fleet/fleet-moment';
import type { Repository } from '@/lib/core/git/repository';
import { capitalized, spelled } from '@/lib/core/text/words';
import { formatUtc, HOUR, MINUTE, type Seconds } from '@/lib/core/time/time';
import { timelineHeading } from './headline';
import { timelineQuery } from './query';
import { selectRuns } from './select-runs';

const MOST_LANES = 20;
const MOST_GAPS = 30;

export interface TimelineRow extends RunRow {
  exceptions: string[];
  /** The part of it that lies in the chart. One that `runsOn` ended later, so its outcome gets no mark there. */
  bar: TimeRange & { runsOn: boolean };
}

export interface TimelineView {
  asOf: Seconds;
  past: boolean;
  heading: string;
  summary: string;
  rows: TimelineRow[];
  /** The cursor of the older runs. */
  next: string | null;
  chart: TimeRange;
  /** The clusters that the chart has room for, in column order, and how many it leaves out. */
  lanes: string[];
  moreLanes: number;
  gaps: GapNote[];
  moreGaps: number;
  /** In an audit, what couldn't be checked. */
  notChecked: string[];
  drains: DrainNote[];
  ciNote: string | null;
  options: FilterOptions;
}

function lanesOf(moment: FleetMoment, runs: Run[], filter: RunFilter): { lanes: string[]; moreLanes: number } {
  const active = new Set(runs.map(({ cluster }) => cluster));
  const all = moment
    .matching(filter)
    .flatMap(({ memory: { spec }, retired }) => (retired && !active.has(spec.id) ? [] : spec.id));
  if (all.length <= MOST_LANES) return { lanes: all, moreLanes: 0 };
  const troubled = runs.filter(({ status }) => status !== 'completed').map(({ cluster }) => cluster);
  const kept = new Set([...new Set([...troubled, ...active])].slice(0, MOST_LANES));
  return { lanes: all.filter((id) => kept.has(id)), moreLanes: active.size - kept.size };
}

function rowOf(run: Run, moment: FleetMoment, repository: Repository, { from, to }: TimeRange): TimelineRow {
  const row = runRow(run, moment, repository);
  const end = row.length === null ? run.lastActivityAt : run.startedAt + row.length;
  const within = (time: Seconds): Seconds => Math.min(to, Math.max(from, time));
  return {
    ...row,
    exceptions: auditOf(run, moment, repository).exceptions.map(({ text }) => text),
    bar: { from: within(run.startedAt), to: within(end), runsOn: end > to },
  };
}

export function timelineView({ store, repository }: FleetNeeds, params: URLSearchParams): TimelineView {
  const query = readFilters(store, timelineQuery, params);
  const moment = store.moment(query.at);
  const { asOf, past } = moment;
  const selection = selectRuns(moment, repository, query);
  const { runs, next, audit } = selection;
  const latest = Math.max(asOf, runs[0]?.startedAt ?? 0);
  const to = query.cursor?.startedAt ?? Math.min(query.to ?? latest, latest);
  const oldest = runs.at(-1)?.startedAt;
  const from = Math.min((next ? oldest : (query.from ?? audit?.since ?? oldest)) ?? to - HOUR, to);
  // The chart begins a little early, so that its first run doesn't lean on the axis.
  const chart = { from: Math.floor(from - Math.max(MINUTE, (to - from) / 100)), to };
  const window = { module: query.module, from: next ? from : query.from, to };
  const scope = { ...query, environment: query.environment ?? (audit ? 'prod' : undefined) };
  const gaps = gapNotes(gapsWithin(moment.gaps(scope), window), asOf);
  const clusters = new Set(runs.map(({ cluster }) => cluster)).size;
  const period = `from ${formatUtc(from).slice(0, 16)} to ${formatUtc(to).slice(0, 16)} UTC`;
  const incomplete = gaps.length ? ' History is incomplete where it is hatched.' : '';
  const told =
    runs.length && !audit
      ? `On ${spelled(clusters, 'cluster')}, ${period}.`
      : (audit ?? query.from)
        ? `${capitalized(period)}.`
        : '';
  return {
    asOf,
    past,
    heading: timelineHeading(selection, query),
    summary: told && told + incomplete,
    rows: runs.map((run) => rowOf(run, moment, repository, chart)),
    next: cursorOf(next),
    chart,
    ...lanesOf(moment, runs, scope),
    gaps: gaps.slice(0, MOST_GAPS),
    moreGaps: Math.max(0, gaps.length - MOST_GAPS),
    notChecked: audit?.notChecked ?? [],
    drains: (audit ?? query.counted) ? [] : drainNotes(moment, { ...query, from: window.from, to }),
    ciNote: audit ? null : ciNote(moment, 'runs'),
    options: filterOptions(moment),
  };
}
