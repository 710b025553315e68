import { shortCommit } from '@/lib/core/git/commit';
import { withQuery } from '@/lib/core/pages/links';
import { formatValue, type Unit } from '@/lib/core/text/quantity';
import { counted } from '@/lib/core/text/words';
import { formatDuration, isoTime, type Seconds, WEEK } from '@/lib/core/time/time';
import type { Insights, Spread, Waits } from './insights';

export interface BarPoint {
  label: string;
  /** One for each series; null where there is no sample. */
  values: (number | null)[];
  title: string;
  hint: string;
  /** Its runs. */
  href: string;
  /** Its row in the table view, after the label. */
  cells: string[];
}

/** What is drawn of a chart. */
export type DrawnChart = Pick<Chart, 'unit' | 'sideways' | 'series' | 'points'>;

export interface Chart {
  title: string;
  definition: string;
  sampleSize: string;
  /** Said in place of a chart that has no samples. */
  nothing: string | null;
  unit: Unit;
  sideways: boolean;
  series: { name: string; ink: 'done' | 'line-strong' | 'fail' }[];
  columns: string[];
  points: BarPoint[];
  /** The longest waits, each with its run. */
  longest?: { took: string; name: string; runId: string }[];
}

type Figures = Insights & { past: boolean; environment: string | null };

type Filter = Record<string, string | null>;

function runsLink({ environment, past, to }: Figures, filter: Filter): string {
  return withQuery('/timeline', { environment, ...filter, at: past ? isoTime(to) : null });
}

function weekPoint(data: Figures, week: Seconds, filter: Filter): Pick<BarPoint, 'label' | 'title' | 'href'> {
  const day = isoTime(week).slice(0, 10);
  return {
    label: data.deploys.weeks.length > 52 ? day : day.slice(5),
    title: `Week of ${day}${week + WEEK > data.to ? ', so far' : ''}`,
    href: runsLink(data, { ...filter, from: isoTime(week), to: isoTime(week + WEEK - 1) }),
  };
}

function spreadPoint({ samples, median, p90 }: Spread): Pick<BarPoint, 'values' | 'hint' | 'cells'> {
  const [typical, slow] = [formatValue(median, 'seconds'), formatValue(p90, 'seconds')];
  return {
    values: [median],
    hint: samples > 0 ? `Median ${typical}, 90th percentile ${slow}, of ${samples}` : 'No sample',
    cells: [typical, slow, formatValue(samples, 'count')],
  };
}

const SPREAD_COLUMNS = ['Median', '90th percentile', 'Samples'];

function weeklyWaits(
  data: Figures,
  { weeks }: Waits,
  filter: Filter,
): Omit<Chart, 'title' | 'definition' | 'sampleSize' | 'nothing'> {
  return {
    unit: 'seconds',
    sideways: false,
    series: [{ name: 'median', ink: 'done' }],
    columns: ['Week of', ...SPREAD_COLUMNS],
    points: weeks.map((one) => ({ ...weekPoint(data, one.week, filter), ...spreadPoint(one) })),
  };
}

function longestOf({ longest }: Waits, nameOf: (wait: Waits['longest'][number]) => string): Chart['longest'] {
  return longest.map((wait) => ({ took: formatDuration(wait.seconds), name: nameOf(wait), runId: wait.runId }));
}

function deploysChart(data: Figures): Chart {
  const { completed, failed, unfinished, weeks } = data.deploys;
  const total = completed + failed + unfinished;
  return {
    title: 'Deploys per week',
    definition: 'Runs by the week in which they began. A full deploy is one run, and so is a single module.',
    sampleSize: counted(total, 'run'),
    nothing: total > 0 ? null : 'No run began in this period.',
    unit: 'count',
    sideways: false,
    series: [
      { name: 'completed', ink: 'done' },
      { name: 'no end on record', ink: 'line-strong' },
      { name: 'failed', ink: 'fail' },
    ],
    columns: ['Week of', 'Completed', 'No end on record', 'Failed'],
    points: weeks.map((one) => {
      const values = [one.completed, one.unfinished, one.failed];
      const hint = `${one.completed} completed, ${one.failed} failed, ${one.unfinished} with no end on record`;
      return {
        ...weekPoint(data, one.week, { counted: 'deploys' }),
        values,
        hint,
        cells: values.map((n) => formatValue(n, 'count')),
      };
    }),
  };
}

function failureRateChart(data: Figures): Chart {
  const { completed, failed, weeks } = data.deploys;
  return {
    title: 'Deploy failure rate',
    definition:
      'Failed runs, of those that completed or failed. A deploy that completes and then does harm counts as completed.',
    sampleSize: counted(completed + failed, 'finished run'),
    nothing: completed + failed > 0 ? null : 'No run finished in this period.',
    unit: 'rate',
    sideways: false,
    series: [{ name: 'failed', ink: 'fail' }],
    columns: ['Week of', 'Failure rate', 'Failed', 'Finished'],
    points: weeks.map((one) => {
      const finished = one.completed + one.failed;
      return {
        ...weekPoint(data, one.week, { counted: 'deploys', status: 'failed' }),
        values: [one.failureRate],
        hint: `${one.failed} of ${counted(finished, 'finished run')} failed`,
        cells: [formatValue(one.failureRate, 'rate'), formatValue(one.failed, 'count'), formatValue(finished, 'count')],
      };
    }),
  };
}

function recoveryChart(data: Figures): Chart {
  const { samples, open } = data.recovery;
  return {
    title: 'Time from failure to the next success',
    definition:
      "From a step's first failure to its next completed deploy on that cluster: the median, by the week of the failure.",
    sampleSize: `${counted(samples, 'failure')}${open > 0 ? `; ${open} more with no success yet` : ''}`,
    nothing: samples > 0 ? null : 'No failure in this period has been followed by a success.',
    ...weeklyWaits(data, data.recovery, { counted: 'recovery' }),
    longest: longestOf(data.recovery, ({ what, cluster }) => `${what} on ${cluster}`),
  };
}

function lagChart(data: Figures): Chart {
  const { samples, unstaged } = data.lag;
  const scope = data.environment && data.environment !== 'prod' ? ' The environment filter does not apply.' : '';
  return {
    title: 'Staging-to-prod lag',
    definition: `From a commit's first completed run in staging to its first on each prod cluster: the median, by the week of arrival.${scope}`,
    sampleSize: `${counted(samples, 'arrival')}${unstaged > 0 ? `; ${unstaged} more at a commit that staging hadn't run` : ''}`,
    nothing: samples > 0 ? null : 'No commit went from a staging cluster to a prod cluster in this period.',
    ...weeklyWaits(data, data.lag, { environment: 'prod', counted: 'lag' }),
    longest: longestOf(data.lag, ({ what, cluster }) => `${shortCommit(what)} to ${cluster}`),
  };
}

function durationsChart(data: Figures): Chart {
  const { durations, from } = data;
  return {
    title: 'Duration per module',
    definition: 'The median of the completed deploys that recorded a duration, slowest first.',
    sampleSize: counted(
      durations.reduce((sum, { samples }) => sum + samples, 0),
      'module deploy',
    ),
    nothing: durations.length > 0 ? null : 'No module was deployed to its end in this period.',
    unit: 'seconds',
    sideways: true,
    series: [{ name: 'median', ink: 'done' }],
    columns: ['Module', ...SPREAD_COLUMNS],
    points: durations.map((one) => ({
      label: one.module,
      title: one.module,
      href: runsLink(data, { counted: 'duration', module: one.module, from: isoTime(from) }),
      ...spreadPoint(one),
    })),
  };
}

/** Each bar's link opens the very runs that it counts. */
export function chartsOf(figures: Figures): Chart[] {
  return [deploysChart, failureRateChart, recoveryChart, lagChart, durationsChart].map((chart) => chart(figures));
}
