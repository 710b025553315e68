import { countsAsDeploy } from '@/lib/core/audit-log/run';
import { compareText, firstWhere, groupBy } from '@/lib/core/collections/lists';
import type { ClusterRuns } from '@/lib/core/fleet/cluster-runs';
import { durationsOf, lagsOf, recoveriesOf, type Wait } from '@/lib/core/fleet/samples';
import { DAY, type Seconds, WEEK } from '@/lib/core/time/time';

export const DEFAULT_WEEKS = 12;
/** 1970-01-05 was the first Monday. */
const FIRST_MONDAY = 4 * DAY;
const LONGEST_SHOWN = 3;

export interface Spread {
  samples: number;
  /** In seconds; null with no samples. */
  median: number | null;
  p90: number | null;
}

export interface Tally {
  completed: number;
  failed: number;
  /** Running, stale, abandoned or unrecorded. */
  unfinished: number;
  /** Of the runs that finished; null if none did. */
  failureRate: number | null;
}

export interface Waits extends Spread {
  weeks: (Spread & { week: Seconds })[];
  longest: Wait[];
}

export interface Insights {
  from: Seconds;
  to: Seconds;
  deploys: Tally & { weeks: (Tally & { week: Seconds })[] };
  /** `open`: failures that no success has followed yet. */
  recovery: Waits & { open: number };
  /** `unstaged`: first deploys to a prod cluster of a commit that staging hadn't completed. */
  lag: Waits & { unstaged: number };
  /** Slowest first. */
  durations: (Spread & { module: string })[];
}

/** Its Monday, 00:00 UTC. */
function weekOf(time: Seconds): Seconds {
  return Math.floor((time - FIRST_MONDAY) / WEEK) * WEEK + FIRST_MONDAY;
}

function spreadOf(values: readonly number[]): Spread {
  const sorted = Float64Array.from(values).sort();
  const samples = sorted.length;
  if (samples === 0) return { samples, median: null, p90: null };
  const median = ((sorted[(samples - 1) >> 1] ?? 0) + (sorted[samples >> 1] ?? 0)) / 2;
  return { samples, median, p90: sorted[Math.ceil((samples * 9) / 10) - 1] ?? null };
}

export interface InsightScope {
  environment: string | null;
  /** Whole weeks, the one under way among them. */
  weeks: number;
  now: Seconds;
}

export function insightsOf(all: readonly ClusterRuns[], { environment, weeks, now }: InsightScope): Insights {
  const clusters = all.filter((cluster) => environment === null || cluster.environment === environment);
  // Before the first record we know nothing, and an empty week would say that nothing was deployed.
  const firstRecord = Math.min(now, ...clusters.map(({ index }) => index.runs[0]?.startedAt ?? now));
  const from = Math.max(weekOf(now) - (weeks - 1) * WEEK, weekOf(firstRecord));
  const mondays = Array.from({ length: (weekOf(now) - from) / WEEK + 1 }, (_, n) => from + n * WEEK);

  const summarize = (found: Wait[]): Waits => {
    const waits = found.filter(({ at }) => at <= now);
    const byWeek = groupBy(waits, ({ at }) => weekOf(at));
    const spread = (some: Wait[] = []): Spread => spreadOf(some.map(({ seconds }) => seconds));
    return {
      ...spread(waits),
      weeks: mondays.map((week) => ({ week, ...spread(byWeek.get(week)) })),
      longest: waits.sort((a, b) => b.seconds - a.seconds).slice(0, LONGEST_SHOWN),
    };
  };
  const recoveries = clusters.map((cluster) => recoveriesOf(cluster, from));
  const lags = lagsOf(all, from);
  return {
    from,
    to: now,
    deploys: deploysOf(clusters, mondays),
    recovery: {
      ...summarize(recoveries.flatMap(({ waits }) => waits)),
      open: recoveries.reduce((sum, { open }) => sum + open, 0),
    },
    lag: { ...summarize(lags.waits), unstaged: lags.unstaged },
    durations: [...durationsOf(clusters, from)]
      .map(([module, seconds]) => ({ module, ...spreadOf(seconds) }))
      .sort((a, b) => (b.median ?? 0) - (a.median ?? 0) || compareText(a.module, b.module)),
  };
}

function deploysOf(clusters: readonly ClusterRuns[], mondays: Seconds[]): Insights['deploys'] {
  const [from = 0] = mondays;
  const total = { completed: 0, failed: 0, unfinished: 0 };
  const weeks = mondays.map((week) => ({ week, ...total }));
  for (const { index } of clusters) {
    for (const { status, startedAt, extent } of index.runs.slice(
      firstWhere(index.runs, (run) => run.startedAt >= from),
    )) {
      const week = weeks[Math.floor((startedAt - from) / WEEK)];
      if (!week) break;
      if (!countsAsDeploy({ extent })) continue;
      const outcome = status === 'completed' || status === 'failed' ? status : 'unfinished';
      week[outcome]++;
      total[outcome]++;
    }
  }
  const withRate = <T extends typeof total>(tally: T): T & Tally => {
    const finished = tally.completed + tally.failed;
    return { ...tally, failureRate: finished > 0 ? tally.failed / finished : null };
  };
  return { ...withRate(total), weeks: weeks.map(withRate) };
}
