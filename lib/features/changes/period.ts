import { z } from 'zod';
import { rangeQuery, timeParam } from '@/lib/core/api/query';
import type { TimeRange } from '@/lib/core/audit-log/cluster-memory';
import { type Gap, gapsWithin } from '@/lib/core/audit-log/gaps';
import { countsAsDeploy, type Run } from '@/lib/core/audit-log/run';
import { findRuns, type RunFilter } from '@/lib/core/audit-log/run-filter';
import { badRequest } from '@/lib/core/errors/errors';
import type { FleetMoment } from '@/lib/core/fleet/fleet-moment';
import { type Unrecorded, unrecordedIn } from '@/lib/core/fleet/unrecorded';
import type { Repository } from '@/lib/core/git/repository';
import { isUnchanged, stepBetween } from '@/lib/core/shipped/shipment';
import { formatUtc, HOUR, type Seconds } from '@/lib/core/time/time';
import { type CellChange, changedCells } from './cells';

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

type ChangesQuery = z.output<typeof changesQuery>;

/** A stretch of time, on some clusters. */
export interface Period extends TimeRange, Pick<RunFilter, 'range'> {
  /** The fleet at its end. */
  moment: FleetMoment;
  clusters: string[];
  gaps: Gap[];
}

export const periodEnd = ({ at = Infinity, to = Infinity }: ChangesQuery): Seconds => Math.min(at, to);

export function periodOf(query: ChangesQuery, moment: FleetMoment): Period {
  const { cluster, environment, range } = query;
  const to = moment.asOf;
  const from = query.from ?? to - Math.round(query.hours * HOUR);
  if (from > to) throw badRequest(`${formatUtc(from)} is after ${formatUtc(to)}. Put the earlier moment in from=.`);
  const clusters = moment.matching(query).map(({ memory }) => memory.spec.id);
  return { from, to, range, moment, clusters, gaps: gapsWithin(moment.gaps({ cluster, environment }), { from, to }) };
}

/** The runs that did anything within the period or were still running at its end, as they stood then, newest first. */
export function runsIn({ moment, clusters, from, to, range }: Period): Run[] {
  const histories = clusters.flatMap((id) => moment.history(id) ?? []);
  return findRuns(histories, { from, to, range, where: countsAsDeploy, limit: Infinity }).runs;
}

/** What no deploy recorded, where it began or ended in the period. Newest first. */
export function unrecordedChanges(period: Period): Unrecorded[] {
  return unrecordedIn(period.moment, period.clusters, period)
    .filter(({ from, to }) => from >= period.from || to !== null)
    .reverse();
}

/** `start` is the fleet at the period's beginning. */
export function cellsChangedIn({ clusters, moment }: Period, start: FleetMoment, repository: Repository): CellChange[] {
  return clusters
    .flatMap((id) => changedCells(start.state(id)?.cells ?? [], moment.state(id)?.cells ?? []))
    .map((change) => {
      const [before, after] = [change.before, change.after].map((cell) => cell?.state === 'ok' && cell.good);
      const step = before && after && stepBetween(change.cluster, before, after, moment, repository);
      return { ...change, redeployed: Boolean(step && isUnchanged(step)) };
    });
}
