import assert from 'node:assert/strict';
import { readdirSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { projectRoot } from '@/e2e/harness/product';
import { CAST } from '@/lib/adapters/demo/clusters';
import { messageOf } from '@/lib/core/errors/errors';
import { DAY, isoTime } from '@/lib/core/time/time';
import { type LargeFleet, serveLargeFleet, type Size } from './large-fleet';
import { mixedLoad, probing } from './load';
import {
  cpuMilliseconds,
  type Figure,
  get,
  median,
  ms,
  p95,
  p99,
  peakMegabytes,
  rounded,
  timed,
  timeFigure,
} from './measure';
import type { Stage } from './stage';

const [WARM_UP, SAMPLES] = [2, 20];

/** By name, the path to ask for the nth time. */
type Paths = Record<string, (n: number) => string>;

/** Every page under app/, so that a new one is measured from its first day. */
async function everyPage({ url, origin }: LargeFleet): Promise<Paths> {
  const { runs } = (await get(`${url}/api/v1/runs?limit=1000&to=${isoTime(origin)}`)).json();
  const known = runs.filter(({ commit }) => /^[0-9a-f]+$/.test(commit));
  const files = readdirSync(join(projectRoot, 'app'), { recursive: true }) as string[];
  const routes = files.filter((file) => file.endsWith('page.tsx')).map((file) => dirname(`/${file}`));
  const fill = (route: string, { id, commit }) =>
    route
      .replace('/runs/[id]', `/runs/${id}`)
      .replace('[id]', CAST.failed)
      .replace('[commit]', commit)
      .replace(/\[(name|module)\]/, 'arc');
  return Object.fromEntries(routes.map((route) => [route, (n) => fill(route, known[(n * 37) % known.length])]));
}

/** The p95 of the slowest path. Each request follows a new event, so that no answer is one that was kept. */
async function slowest({ url, pid, addEvent }: LargeFleet, work: string, paths: Paths, most: number): Promise<Figure> {
  const results = [];
  for (const [name, pathOf] of Object.entries(paths)) {
    const failure = await get(url + pathOf(0)).then(() => null, messageOf);
    if (failure) {
      console.error(`  ${failure}`);
      results.push({ name: `${name} fails`, took: Infinity });
      continue;
    }
    const [times, cpu] = [[], []];
    for (let n = 0; n < WARM_UP + SAMPLES; n++) {
      await addEvent();
      const before = cpuMilliseconds(pid);
      times.push(await timed(() => get(url + pathOf(n))));
      cpu.push(cpuMilliseconds(pid) - before);
    }
    const warm = times.slice(WARM_UP);
    console.error(`  ${name}: p95 ${ms(p95(warm))}, median ${ms(median(warm))}, median CPU ${ms(median(cpu))}`);
    results.push({ name, took: p95(warm) });
  }
  const [{ name, took }] = results.sort((a, b) => b.took - a.took);
  return timeFigure(`${work}, p95${results.length > 1 ? ` (\`${name}\`)` : ''}`, took, most);
}

async function wholeTimeline({ url, origin, days }: LargeFleet): Promise<Figure[]> {
  const start = performance.now();
  const download = get(`${url}/api/v1/export/timeline.csv?from=${isoTime(origin - (days + 30) * DAY)}`);
  const took = download.then(() => performance.now() - start);
  const probes = await probing(url, took);
  const rows = (await download).text().trimEnd().split('\r\n');
  const oldest = Date.parse(rows.at(-1).split(',')[0]) / 1000;
  assert.ok(oldest < origin - (days - 7) * DAY, 'The file must reach back to the first deploy.');
  return [
    timeFigure(`\`timeline.csv\`, ${(rows.length - 1).toLocaleString('en-US')} runs`, await took, 10_000),
    timeFigure('`/healthz` meanwhile, slowest', Math.max(...probes), 250),
  ];
}

async function underLoad(fleet: LargeFleet, mostMs: number, mostMegabytes: number): Promise<Figure[]> {
  console.error(`  peak memory before the load: ${rounded(peakMegabytes(fleet.pid))} MB`);
  const load = mixedLoad(fleet);
  const probes = await probing(fleet.url, load);
  console.error(`  under load: ${[...(await load)].map(([what, count]) => `${count} ${what}`).join(', ')}`);
  const peak = peakMegabytes(fleet.pid);
  const [measured, target] = [peak, mostMegabytes].map((megabytes) => `${rounded(megabytes)} MB`);
  return [
    timeFigure('Mixed load: `/healthz`, p99', p99(probes), mostMs),
    { work: 'Mixed load: peak memory', measured, target, met: peak <= mostMegabytes },
  ];
}

const sizeOf = ({ events }: LargeFleet) => `${events.toLocaleString('en-US')} events`;

/** Ten times the usual fleet's events, in one shape or another. */
export async function benchTenfold(stage: Stage, size: Omit<Size, 'extraModules'>): Promise<Figure[]> {
  const fleet = await serveLargeFleet(stage, `${size.clusters}-clusters`, { ...size, extraModules: 7 });
  const past = (n: number) => fleet.origin - ((n + 0.5) * (size.days - 31) * DAY) / (WARM_UP + SAMPLES);
  const at = (path: string) => (n: number) => `${path}?at=${isoTime(past(n))}`;
  const audit = (n: number) => `/timeline?exception=any&from=${isoTime(past(n) - 30 * DAY)}&to=${isoTime(past(n))}`;
  return [
    timeFigure(`A restart on ${sizeOf(fleet)}`, fleet.restart, 5000),
    await slowest(fleet, 'Slowest page', await everyPage(fleet), 200),
    await slowest(fleet, '`at=`', { '/': at('/'), '/api/v1/fleet': at('/api/v1/fleet') }, 200),
    await slowest(fleet, "A month's audit", { audit }, 200),
    ...(await wholeTimeline(fleet)),
    ...(await underLoad(fleet, 250, 700)),
  ];
}

export async function benchHuge(stage: Stage): Promise<Figure[]> {
  const fleet = await serveLargeFleet(stage, '500-clusters', { clusters: 500, days: 39, extraModules: 31 });
  return [
    await slowest(fleet, `${sizeOf(fleet)}: slowest page`, await everyPage(fleet), 500),
    ...(await underLoad(fleet, 1000, 1500)),
  ];
}
