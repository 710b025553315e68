import { z } from 'zod';
import { fleetQuery, readQuery, requireCluster } from '@/lib/core/api/query';
import { jsonRoute, viewRoute } from '@/lib/core/api/route';
import { cellView, type CellView, type CommitInfos, describeAll } from '@/lib/core/display/cell-view';
import { notFound } from '@/lib/core/errors/errors';
import type { Feature, FleetNeeds } from '@/lib/core/feature/feature';
import type { Seconds } from '@/lib/core/time/time';
import { fleetAnswer, fleetSchema, narrowedFleetQuery } from './api';
import type { MatrixNeeds } from './view';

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

export function matrixFeature(needs: MatrixNeeds): Feature {
  return {
    routes: [
      viewRoute('cell', (params) => cellDetailsView(needs, params)),
      jsonRoute({
        id: 'getFleet',
        path: '/api/v1/fleet',
        summary: 'Every cell, and what needs attention',
        parameters: narrowedFleetQuery,
        body: { name: 'Fleet', schema: fleetSchema },
        answer: (params) => fleetAnswer(needs, params),
      }),
    ],
  };
}
