import type { Dashboard } from '@/lib/server/dashboard';
import { JSON_HEADERS } from '@/lib/server/json-route';
import { fleetJson } from './fleet-json';
import { gzipPieces } from './gzip-pieces';
import { fleetQuery, readQuery, requireCluster } from './query';

/** From here on, Next's own compression is too slow. */
const MANY_CLUSTERS = 32;

export async function fleetResponse(dashboard: Dashboard, request: Request): Promise<Response> {
  const { at, baseline } = readQuery(fleetQuery, new URL(request.url).searchParams);
  const moment = dashboard.moment(at);
  if (baseline) requireCluster(moment, baseline);
  const fleet = moment.fleet(baseline);
  const pieces = fleetJson(fleet, dashboard.warnings);
  const compress =
    fleet.clusters.length > MANY_CLUSTERS && /\bgzip\b/.test(request.headers.get('accept-encoding') ?? '');
  const body = compress ? await gzipPieces(pieces) : [...pieces].join('');
  return new Response(body as BodyInit, {
    headers: { ...JSON_HEADERS, ...(compress && { 'content-encoding': 'gzip' }) },
  });
}
