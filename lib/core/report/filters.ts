import { formatUtc, parseTime } from '@/lib/core/time/time';

const asTime = (value: string): string => {
  const time = parseTime(value);
  return time === null ? value : formatUtc(time);
};

const switched = (words: string) => (value: string) => (['0', 'false'].includes(value) ? null : words);

type Wording = Record<string, (value: string) => string | null>;

const named = (...names: string[]): Wording =>
  Object.fromEntries(names.map((name) => [name, (value: string) => `${name} ${value}`]));

export type FilteredPage =
  'matrix' | 'versions' | 'promotion' | 'compare' | 'rollout' | 'timeline' | 'insights' | 'failures' | 'module';

const WORDINGS: Record<FilteredPage, Wording> = {
  failures: { ...named('environment', 'cluster', 'module'), limit: () => null, cursor: () => 'not the newest page' },
  module: { ...named('environment'), cursor: () => 'not the newest page' },
  matrix: {
    ...named('environment', 'module', 'baseline'),
    cluster: (value) => `clusters named like ${value}`,
    differences: switched('only differences'),
    removed: switched('with modules that are no longer configured'),
    page: () => null,
  },
  versions: {
    ...named('environment', 'module', 'baseline'),
    cluster: (value) => `clusters named like ${value}`,
  },
  promotion: named('cluster'),
  compare: named('from', 'to'),
  rollout: { ...named('environment', 'commit'), limit: (value) => `${value} commits` },
  insights: named('environment', 'period'),
  timeline: {
    ...named('environment', 'cluster', 'module', 'status', 'user', 'branch', 'commit'),
    from: (value) => `from ${asTime(value)}`,
    to: (value) => `to ${asTime(value)}`,
    range: (value) => (value === 'active' ? 'with runs that were under way then' : null),
    exception: (value) => `exceptions in prod: ${value}`,
    counted: (value) => `as Insights counts ${value}`,
    limit: () => null,
    cursor: () => 'not the newest page',
  },
};

export interface Filters {
  words: string[];
  /** The page's own parameters alone, so that a link passes on nothing else that came with a request. */
  query: Record<string, string>;
}

export function filtersOf(page: FilteredPage, params: URLSearchParams): Filters {
  const given = Object.entries(WORDINGS[page]).flatMap(([name, wording]) => {
    const value = params
      .getAll(name)
      .findLast((text) => text.trim())
      ?.trim();
    return value ? [{ name, value, words: wording(value) }] : [];
  });
  return {
    words: given.flatMap(({ words }) => words ?? []),
    query: Object.fromEntries(given.map(({ name, value }) => [name, value])),
  };
}
