import { compareText } from '@/lib/core/collections/lists';
import type { FleetMoment } from '@/lib/core/fleet/fleet-moment';

export interface FilterOptions {
  environments: string[];
  clusters: string[];
  modules: string[];
}

/** What the lists of runs can be narrowed to, retired clusters and removed modules included. */
export function filterOptions(moment: FleetMoment): FilterOptions {
  const specs = moment.known.map(({ memory }) => memory.spec);
  const modules = new Set<string>();
  for (const { id } of specs) for (const module of moment.history(id)?.modules ?? []) modules.add(module);
  return {
    environments: [...new Set(specs.map(({ environment }) => environment))],
    clusters: specs.map(({ id }) => id),
    modules: [...modules].sort(compareText),
  };
}
