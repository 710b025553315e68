import { z } from 'zod';
import { rangeQuery, timeParam } from '@/lib/core/api/query';
import type { TimeRange } from '@/lib/core/audit-log/cluster-memory';
import { type Gap, gapsWithin } from '@/lib/core/audit-log/gaps';
import type { Run } from '@/lib/core/audit-log/run';
import type { RunFilter } from '@/lib/core/audit-log/run-filter';
import { readFilters } from '@/lib/core/display/known-names';
import { badRequest } from '@/lib/core/errors/request-error';
import type { FleetStore } from '@/lib/core/feature/fleet-store';
import type { FleetMoment } from '@/lib/core/fleet/fleet-moment';
import type { Repository } from '@/lib/core/git/repository';
import { recedes, stepBetween } from '@/lib/core/shipped/shipment';
import { formatUtc, HOUR } from '@/lib/core/time/time';
import { type CellChange, changedCells } from './cells';
import { runsDuring } from './deploys';

const HOURS_RULE = 'is no number of hours. Use one above 0, and at most 8760';

export const changesQuery = z.object({
  at: timeParam.optional().describe('The moment in question, as `to` is. Default: now.'),
  hours: z.coerce
    .number(HOURS_RULE)
    .positive(HOURS_RULE)
    .max(8760, HOURS_RULE)
    .default(6)
    .describe('How far to look back from it, where there is no `from`.'),
  ...rangeQuery.shape,
  cluster: z.string().optional(),
  environment: z.string().optional(),
});

/** A stretch of time, on some clusters. */
export interface Period extends TimeRange, Pick<RunFilter, 'range'> {
  /** Its end was named, so it shows the past. */
  at: number | null;
  /** Two moments were named. */
  comparing: boolean;
  clusters: string[];
  gaps: Gap[];
}

export function readPeriod(store: FleetStore, params: URLSearchParams): Period {
  const query = readFilters(store, changesQuery, params);
  const { cluster, environment, range } = query;
  const moment = store.moment(Math.min(query.at ?? Infinity, query.to ?? Infinity));
  const to = moment.asOf;
  const from = query.from ?? to - Math.round(query.hours * HOUR);
  if (from > to) throw badRequest(`${formatUtc(from)} is after ${formatUtc(to)}. Put the earlier moment in from=.`);
  const clusters = moment.matching(query).map(({ memory }) => memory.spec.id);
  const gaps = gapsWithin(moment.gaps({ cluster, environment }), { from, to });
  return { from, to, range, at: moment.past ? to : null, comparing: query.from !== undefined, clusters, gaps };
}

/** As they stood at the period's end, newest first. */
export function runsIn(store: FleetStore, period: Period): Run[] {
  const moment = store.moment(period.at);
  return runsDuring(
    period.clusters.flatMap((id) => moment.history(id) ?? []),
    period,
  );
}

/** On one cluster, between two moments. */
export function cellsChangedOn(
  id: string,
  before: FleetMoment,
  after: FleetMoment,
  repository: Repository,
): (CellChange & { redeployed: boolean })[] {
  return changedCells(before.state(id)?.cells ?? [], after.state(id)?.cells ?? []).map((change) => ({
    ...change,
    redeployed: isRedeployed(change, after, repository),
  }));
}

/** It was good and is good, and holds the same module under another commit. */
function isRedeployed({ cluster, before, after }: CellChange, moment: FleetMoment, repository: Repository): boolean {
  if (before?.state !== 'ok' || after?.state !== 'ok' || !before.good || !after.good) return false;
  return recedes(stepBetween(cluster, before.good, after.good, moment, repository));
}
