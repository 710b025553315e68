import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, onTestFinished, vi } from 'vitest';
import { type Context, writeKubeconfig } from '@/e2e/harness/kubeconfig';
import { scratchFolder } from '@/lib/adapters/files/scratch.fixture';
import { clusterNamed } from '@/lib/core/catalogue/cluster';
import { AccessError } from '@/lib/core/fleet/access-check';
import { connect } from './connect';
import { loadKubeconfig } from './kubeconfig';
import type { WatchTiming } from './watch';
import { watchRecords } from './watch-records';

export const SETTINGS = { bypassProxyForEks: true };

export function eventually<T>(look: () => T) {
  return expect.poll(look, { timeout: 50_000, interval: 50 });
}

/** Time passes as usual, until the function that this gives moves `setTimeout`'s clock on by so many seconds. */
export function skippableTime() {
  vi.useFakeTimers({ toFake: ['setTimeout', 'clearTimeout'], shouldAdvanceTime: true });
  onTestFinished(() => void vi.useRealTimers());
  return (seconds: number) => vi.advanceTimersByTime(seconds * 1000);
}

export async function clientFor(context: Context, spec = {}, dir = scratchFolder()) {
  const kubeconfig = await loadKubeconfig([writeKubeconfig(join(dir, 'kubeconfig'), [context])]);
  const client = connect({ ...clusterNamed(context.name), ...spec }, kubeconfig, SETTINGS);
  if (client instanceof AccessError) throw client;
  onTestFinished(() => client.close());
  return client;
}

/** A sink that keeps what a dashboard would: the view, and each change of access. */
function recordingSink() {
  const seen = { view: new Map(), access: 'connecting', reason: null, history: [], lists: 0, confirmations: 0 };
  const note = (access, reason = null) => {
    Object.assign(seen, { access, reason });
    // What is replaced within one turn of the event loop is never shown.
    queueMicrotask(() => seen.history.at(-1) !== seen.access && seen.history.push(seen.access));
  };
  const sink = {
    listed(configMaps) {
      seen.view = new Map(configMaps.map(({ name, data }) => [name, data]));
      seen.lists++;
      note('live');
    },
    changed: ({ name, data }) => (seen.view.set(name, data), note('live')),
    deleted: (name) => (seen.view.delete(name), note('live')),
    confirmed: () => (seen.confirmations++, note('live')),
    lost: ({ access, reason }) => note(access, reason),
  };
  return { seen, sink };
}

export function watching(client, timing?: WatchTiming) {
  const { seen, sink } = recordingSink();
  const stop = new AbortController();
  const ended = watchRecords(client, sink, stop.signal, timing);
  onTestFinished(() => (stop.abort(), ended));
  return seen;
}

/** An exec entry whose plugin is this shell script. */
export function plugin(dir: string, script: string, name = 'plugin') {
  writeFileSync(join(dir, name), `#!/bin/sh\ncd "$(dirname "$0")"\n${script}\n`, { mode: 0o755 });
  return { apiVersion: 'client.authentication.k8s.io/v1beta1', command: join(dir, name) };
}

export function printCredential(status: object): string {
  return `printf '%s' '${JSON.stringify({ kind: 'ExecCredential', status })}'`;
}
