import { buffer } from 'node:stream/consumers';
import { setImmediate as nextTurn } from 'node:timers/promises';
import { constants, createGzip } from 'node:zlib';
import type { Dashboard } from '@/lib/server/dashboard';
import { JSON_HEADERS } from '@/lib/server/json-route';
import { fleetJson } from './fleet-json';
import { fleetQuery, readQuery, requireCluster } from './query';

const PIECES_PER_TURN = 32;

/** Compresses each batch on another thread while the next is written, and at the quickest level, which Next can't. */
async function gzipped(pieces: Iterable<Buffer>): Promise<Buffer> {
  const gzip = createGzip({ level: constants.Z_BEST_SPEED, chunkSize: 256 * 1024 });
  const whole = buffer(gzip);
  const batch: Buffer[] = [];
  for (const piece of pieces) {
    if (batch.push(piece) < PIECES_PER_TURN) continue;
    gzip.write(Buffer.concat(batch.splice(0)));
    await nextTurn();
  }
  gzip.end(Buffer.concat(batch));
  return whole;
}

export async function fleetResponse(dashboard: Dashboard, request: Request): Promise<Response> {
  const { at, baseline } = readQuery(fleetQuery, new URL(request.url).searchParams);
  const moment = dashboard.moment(at);
  if (baseline) requireCluster(moment, baseline);
  const fleet = moment.fleet(baseline);
  const pieces = fleetJson(fleet, dashboard.warnings);
  const compress =
    fleet.clusters.length > PIECES_PER_TURN && /\bgzip\b/.test(request.headers.get('accept-encoding') ?? '');
  const body = compress ? await gzipped(pieces) : Buffer.concat([...pieces]);
  return new Response(body as BodyInit, {
    headers: { ...JSON_HEADERS, ...(compress && { 'content-encoding': 'gzip' }) },
  });
}
