import { z } from 'zod';
import { fleetQuery, readQuery, requireCluster } from '@/lib/core/api/query';
import { cellView, type CellView, type CommitInfos, describeAll } from '@/lib/core/display/cell-view';
import { notFound } from '@/lib/core/errors/errors';
import type { FleetNeeds } from '@/lib/core/feature/feature';
import type { Seconds } from '@/lib/core/time/time';

const cellQuery = fleetQuery.extend({ cluster: z.string(), module: z.string() });

export interface CellDetailsView {
  asOf: Seconds;
  cell: CellView;
  commits: CommitInfos;
  /** Why the cluster can't be read. */
  reason: string | null;
}

/** Asked for on hover, so that the matrix itself stays small. */
export function cellDetailsView({ store, repository }: FleetNeeds, params: URLSearchParams): CellDetailsView {
  const { at, baseline, cluster, module } = readQuery(cellQuery, params);
  const moment = store.moment(at);
  const { id } = requireCluster(moment, cluster).memory.spec;
  const state = moment.fleet(baseline).clusters.find((column) => column.id === id);
  const cell = state?.cells.find((candidate) => candidate.module === module);
  if (!state || !cell) throw notFound(`${module} is not part of ${id}.`);
  const commits = describeAll(repository, [cell.good, cell.latest]);
  return { asOf: moment.asOf, cell: cellView(cell, moment.asOf), commits, reason: state.reason };
}
