import { z } from 'zod';
import { atParam, rangeQuery, requireCluster } from '@/lib/core/api/query';
import type { TimeRange } from '@/lib/core/audit-log/cluster-memory';
import type { RunFilter } from '@/lib/core/audit-log/run-filter';
import { readFilters } from '@/lib/core/display/known-names';
import { badRequest } from '@/lib/core/errors/request-error';
import type { FleetStore } from '@/lib/core/feature/fleet-store';
import type { FleetMoment } from '@/lib/core/fleet/fleet-moment';
import { formatUtc, HOUR, MINUTE } from '@/lib/core/time/time';

const USUAL_LENGTH = 6 * HOUR;

export const incidentQuery = z.object({
  ...rangeQuery.shape,
  environment: z.string().optional(),
  cluster: z.string().optional(),
  at: atParam,
});

export interface IncidentWindow extends TimeRange, Pick<RunFilter, 'range'> {
  /** The report tells what is known at this moment, such as a fix that came after the window. */
  moment: FleetMoment;
  scope: { environment?: string; cluster?: string };
  clusters: string[];
}

export function readWindow(store: FleetStore, params: URLSearchParams): IncidentWindow {
  const query = readFilters(store, incidentQuery, params);
  const moment = store.moment(query.at);
  const to = Math.min(query.to ?? Infinity, moment.asOf);
  // On the minute, so that a page which follows the clock doesn't work out another past every second.
  const from = query.from ?? to - USUAL_LENGTH - (to % MINUTE);
  if (from > to)
    throw badRequest(`The window begins at ${formatUtc(from)}, after its end at ${formatUtc(to)}. Swap them.`);
  const cluster = query.cluster && requireCluster(moment, query.cluster).memory.spec.id;
  const scope = { environment: query.environment, cluster };
  const clusters = moment.matching(scope).map(({ memory }) => memory.spec.id);
  if (query.environment && clusters.length === 0) {
    throw badRequest(
      `No cluster${cluster ? ` named ${cluster}` : ''} is in the environment ${query.environment.slice(0, 80)}.`,
    );
  }
  return { from, to, range: query.range, moment, scope, clusters };
}
