import { get as httpGet, type IncomingMessage } from 'node:http';
import { finished } from 'node:stream/promises';
import { setTimeout as sleep } from 'node:timers/promises';
import { stringify } from 'yaml';
import { DAY, isoTime } from '@/lib/core/time/time';
import { MAX_IMPORT_BYTES } from '@/lib/features/import/offer';
import type { LargeFleet } from './large-fleet';
import { timed } from './measure';

const CROWD_MS = 30_000;
const BETWEEN_VIEWS_MS = 300;

/** On a connection of its own, as a probe's or a stranger's is. */
function open(url: string, headers = {}): Promise<IncomingMessage> {
  return new Promise((resolve, reject) => httpGet(url, { agent: false, headers }, resolve).on('error', reject));
}

/** Many records, with just few enough values to be parsed in full. */
function pasteAtLimit(cluster: string, at: number): string {
  const data = { commit: 'abcdef1', branch: 'main', user: 'runner', cluster, timestamp: isoTime(at) };
  const item = (module: string) => ({
    apiVersion: 'v1',
    kind: 'ConfigMap',
    metadata: { name: `osdc-deploy-module-finish-${module}`, namespace: 'osdc-system' },
    data: { ...data, module, status: 'completed', duration: '60', note: 'x'.repeat(250) },
  });
  const itemText = (n: number) => stringify([item(`m${String(n).padStart(6, '0')}`)]);
  const count = Math.floor((0.97 * MAX_IMPORT_BYTES) / itemText(0).length);
  return `apiVersion: v1\nkind: List\nitems:\n${Array.from({ length: count }, (_, n) => itemText(n)).join('')}`;
}

/** Runs `work` while a health probe asks again and again, and gives how long each probe took. */
export async function probing(url: string, work: Promise<unknown>): Promise<number[]> {
  let isDone = false;
  const probes = [];
  const probe = async () => {
    for (; !isDone; await sleep(50))
      probes.push(await timed(async () => finished((await open(`${url}/healthz`)).resume())));
  };
  await Promise.all([work.finally(() => (isDone = true)), probe()]);
  return probes;
}

/** Scrapers, past views, readers that never read, the largest paste and a viewer, all at once. Gives what was answered. */
export async function mixedLoad({ url, origin, days, unread, addEvent }: LargeFleet): Promise<Map<string, number>> {
  const paste = pasteAtLimit(unread, origin);
  const end = performance.now() + CROWD_MS;
  const repeat = async (work: () => Promise<unknown>) => {
    while (performance.now() < end) await work();
  };
  const answered = new Map<string, number>();
  const note = async (what: string, status: number) => {
    if (status !== 200 && status !== 503) throw new Error(`One of the ${what} got ${status}.`);
    const name = status === 200 ? what : 'refusals';
    answered.set(name, (answered.get(name) ?? 0) + 1);
    if (status === 503) await sleep(5000);
  };
  const read = async (what: string, path: string) => {
    const response = await open(url + path, { 'accept-encoding': 'gzip' });
    await finished(response.resume());
    await note(what, response.statusCode);
  };
  const stall = async () => {
    const response = await open(`${url}/api/v1/changes?hours=168`);
    response.on('error', () => {});
    await note('stalled readers', response.statusCode);
    if (response.statusCode === 200) await sleep(Math.max(0, end - performance.now()));
    response.destroy();
  };
  const preview = async () => {
    const response = await fetch(`${url}/api/v1/clusters/${unread}/import?preview=true`, {
      method: 'POST',
      body: paste,
    });
    await response.arrayBuffer();
    await note('pastes', response.status);
  };
  let moments = 0;
  const somePast = () => isoTime(origin - ((++moments * 7919 * 60) % ((days - 1) * DAY)));
  const many = (count: number, work: () => Promise<unknown>) => Array.from({ length: count }, () => repeat(work));
  await Promise.all([
    ...many(10, async () => (await read('scrapes', '/metrics'), sleep(1000))),
    ...many(30, () => read('past views', `/?at=${somePast()}`)),
    ...many(20, stall),
    repeat(preview),
    repeat(async () => (await addEvent(), await sleep(BETWEEN_VIEWS_MS), read('present views', '/'))),
  ]);
  return answered;
}
