import type { FleetMoment } from '@/lib/domain/fleet-moment';
import { gapsWithin } from '@/lib/domain/gaps';
import { parseRunId } from '@/lib/domain/history/run-id';
import type { Run } from '@/lib/domain/run';
import { formatUtc, isoTime } from '@/lib/domain/time';
import type { Dashboard } from '@/lib/server/dashboard';
import { notFound } from '@/lib/server/request-error';
import { isoOrNull, runBody } from './bodies';
import { cursorOf, fleetQuery, readQuery, runsQuery } from './query';
import type { RunBody, RunsBody } from './schemas';

export function runsAnswer(dashboard: Dashboard, params: URLSearchParams): RunsBody {
  const { at, cursor, ...filter } = readQuery(runsQuery, params);
  const moment = dashboard.moment(at);
  const { runs, next } = moment.runs({ ...filter, after: cursor });
  const window = { module: filter.module, from: next?.startedAt ?? filter.from, to: cursor?.startedAt ?? filter.to };
  const gaps = gapsWithin(moment.gaps(filter), window);
  return {
    runs: runs.map(runBody),
    next: cursorOf(next),
    gaps: gaps.map((gap) => ({ ...gap, from: isoOrNull(gap.from), to: isoTime(gap.to) })),
  };
}

export function runAnswer(dashboard: Dashboard, params: URLSearchParams): RunBody {
  const { at } = readQuery(fleetQuery, params);
  return runBody(requireRun(dashboard.moment(at), params.get('id') ?? ''));
}

export function requireRun(moment: FleetMoment, id: string): Run {
  const run = moment.run(id);
  if (run) return run;
  const parts = parseRunId(id);
  if (!parts) throw notFound(`${id.slice(0, 200)} is not the id of a run. The link may have been cut short.`);
  const { cluster, what, startedAt } = parts;
  const sought = `There is no record of a run of ${what} on ${cluster} at ${formatUtc(startedAt)}`;
  if (!moment.cluster(cluster)) throw notFound(`${sought}: this dashboard doesn't know that cluster.`);
  if (moment.past) throw notFound(`${sought}, as of ${formatUtc(moment.asOf)}. Try the link without at=.`);
  throw notFound(`${sought}. It may be older than this dashboard's archive, or the cluster hasn't been read yet.`);
}
