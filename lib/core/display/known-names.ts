import type { z } from 'zod';
import { readQuery } from '@/lib/core/api/query';
import { BASE } from '@/lib/core/audit-log/event';
import { namesIn } from '@/lib/core/audit-log/names';
import { notFound } from '@/lib/core/errors/errors';
import type { FleetStore } from '@/lib/core/feature/feature';
import type { FleetMoment } from '@/lib/core/fleet/fleet-moment';
import { type NoSuchName, noSuchName } from '@/lib/core/text/alike';

export const NAME_KINDS = ['environment', 'cluster', 'module', 'user', 'branch'] as const;
export type NameKind = (typeof NAME_KINDS)[number];

export interface NameOptions {
  /** Part of an id will do for `cluster`. */
  clusterByPart?: boolean;
  /** `all` will do for `environment`. */
  everyEnvironment?: boolean;
}

/** Every name of a kind that is configured or on record, former names of clusters included. */
export function knownNames(present: FleetMoment, kind: NameKind): string[] {
  const names = present.known.flatMap((known): string[] => {
    const { spec, moduleLists } = known.memory;
    if (kind === 'environment') return [spec.environment];
    if (kind === 'cluster') return [spec.id, ...spec.aliases];
    const recorded = [...namesIn(known.log.history.events)[kind].keys()];
    if (kind === 'module')
      return [BASE, ...[spec, ...moduleLists].flatMap(({ modules }) => modules ?? []), ...recorded];
    const jobs = present.ci.jobsOf(known);
    return [...recorded, ...jobs.map((job) => (kind === 'user' ? job.actor : job.branch))];
  });
  return [...new Set(names)];
}

/** Says what is wrong with a filter's value that names nothing. Null where the name is known. */
export function unknownName(
  store: FleetStore,
  kind: NameKind,
  value: string,
  { clusterByPart, everyEnvironment }: NameOptions = {},
): NoSuchName | null {
  if (everyEnvironment && kind === 'environment' && value === 'all') return null;
  // Until every cluster has been tried, only the configuration's names are all known.
  if (!store.ready && kind !== 'cluster' && kind !== 'environment') return null;
  const names = knownNames(store.moment(), kind);
  const byPart = clusterByPart && kind === 'cluster';
  const fits = (name: string): boolean => (byPart ? name.toLowerCase().includes(value.toLowerCase()) : name === value);
  return names.some(fits) ? null : noSuchName(kind, value, names);
}

/** Refuses a filter that names nothing, since its empty answer would read as good news. */
function requireKnownNames(store: FleetStore, params: URLSearchParams, options?: NameOptions): void {
  for (const kind of NAME_KINDS) {
    const value = params.get(kind)?.trim();
    const problem = value && unknownName(store, kind, value, options);
    if (problem) throw notFound(`${problem.heading} ${problem.why}`);
  }
}

/** Reads the query of a page, a route or an export, and refuses an unknown name among its filters with a 404. */
export function readFilters<Schema extends z.ZodObject>(
  store: FleetStore,
  schema: Schema,
  params: URLSearchParams,
  options?: NameOptions,
): z.output<Schema> {
  const query = readQuery(schema, params);
  const named = [...params].filter(([name, value]) => query[name] === value.trim());
  requireKnownNames(store, new URLSearchParams(named), options);
  return query;
}
