import type { Cell, Fleet } from '@/lib/domain/fleet';
import { attemptBody, fleetBody } from './bodies';

/** The present's cells, per cluster: after a change, nearly all are the same objects as before. */
const written = new WeakMap<Cell[], Buffer>();

function cellJson({ cluster, module, state, good, latest, flags, drift }: Cell): string {
  const goodJson = JSON.stringify(good && attemptBody(good));
  const latestJson = latest === good ? goodJson : JSON.stringify(latest && attemptBody(latest));
  const names = `"cluster":${JSON.stringify(cluster)},"module":${JSON.stringify(module)}`;
  const rest = `"flags":${flags.length ? JSON.stringify(flags) : '[]'},"drift":${drift ? `"${drift}"` : 'null'}`;
  return `{${names},"state":"${state}","good":${goodJson},"latest":${latestJson},${rest}}`;
}

/** `fleetBody` as JSON, in pieces. At 500 clusters it is 9 MB, too slow to make anew and in one piece. */
export function* fleetJson(fleet: Fleet, warnings: string[]): Generator<Buffer> {
  const cellless = { ...fleet, clusters: fleet.clusters.map((cluster) => ({ ...cluster, cells: [] })) };
  const { asOf, clusters, ...rest } = fleetBody(cellless, warnings);
  yield Buffer.from(`${JSON.stringify({ asOf, clusters }).slice(0, -1)},"cells":[`);
  for (const [n, { cells }] of fleet.clusters.entries()) {
    const bytes = written.get(cells) ?? Buffer.from(`,${cells.map(cellJson).join(',')}`);
    if (!fleet.past) written.set(cells, bytes);
    yield n ? bytes : bytes.subarray(1);
  }
  yield Buffer.from(`],${JSON.stringify({ ...rest, cells: undefined }).slice(1)}`);
}
