import { execFileSync } from 'node:child_process';
import { readdirSync, readFileSync } from 'node:fs';
import { Agent, get as httpGet, type IncomingMessage } from 'node:http';
import { buffer } from 'node:stream/consumers';
import { gunzipSync } from 'node:zlib';

/** One line of the table. */
export interface Figure {
  work: string;
  measured: string;
  target: string;
  met: boolean;
}

/** Thrown by a benchmark that can't run on this machine. */
export class Skipped extends Error {}

export function need<T>(value: T | null | false, what: string): T {
  if (!value) throw new Skipped(`needs ${what}`);
  return value;
}

function percentile(values: number[], share: number): number {
  return values.toSorted((a, b) => a - b)[Math.ceil(values.length * share) - 1];
}
export const median = (values: number[]) => percentile(values, 0.5);
export const p95 = (values: number[]) => percentile(values, 0.95);
export const p99 = (values: number[]) => percentile(values, 0.99);

export const rounded = (value: number) => Number(value.toPrecision(3)).toLocaleString('en-US');
export const ms = (value: number) => (value < 1000 ? `${rounded(value)} ms` : `${rounded(value / 1000)} s`);

/** A figure in milliseconds, which may be at most `most`. */
export const timeFigure = (work: string, took: number, most: number): Figure => ({
  work,
  measured: ms(took),
  target: ms(most),
  met: took <= most,
});

export async function timed(work: () => unknown): Promise<number> {
  const start = performance.now();
  await work();
  return performance.now() - start;
}

const agent = new Agent({ keepAlive: true });

/** Asks as a browser does, and resolves at the last byte. Anything but a 200 is an error, never a fast answer. */
export async function get(url: string) {
  const response = await new Promise<IncomingMessage>((resolve, reject) => {
    httpGet(url, { agent, headers: { 'accept-encoding': 'gzip' } }, resolve).on('error', reject);
  });
  const bytes = await buffer(response);
  if (response.statusCode !== 200) throw new Error(`GET ${url} answered ${response.statusCode}`);
  const text = () => (response.headers['content-encoding'] === 'gzip' ? gunzipSync(bytes) : bytes).toString();
  return { size: bytes.length, text, json: () => JSON.parse(text()) };
}

export function residentMegabytes(pid: number): number {
  return (Number(execFileSync('ps', ['-o', 'rss=', '-p', String(pid)], { encoding: 'utf8' })) * 1024) / 1e6;
}

function processFile(pid: number, name: string): string {
  need(process.platform === 'linux', 'Linux');
  return readFileSync(`/proc/${pid}/${name}`, 'utf8');
}

/** The most that it has ever been. */
export function peakMegabytes(pid: number): number {
  return (Number(/VmHWM:\s*(\d+)/.exec(processFile(pid, 'status'))[1]) * 1024) / 1e6;
}

/** Of all its threads, to 10 ms. */
export function cpuMilliseconds(pid: number): number {
  const [user, system] = processFile(pid, 'stat').split(') ')[1].split(' ').slice(11, 13).map(Number);
  return (user + system) * 10;
}

export function openHandles(pid: number): number {
  if (process.platform === 'linux') return readdirSync(`/proc/${pid}/fd`).length;
  return execFileSync('lsof', ['-p', String(pid)], { encoding: 'utf8' }).split('\n').length;
}
