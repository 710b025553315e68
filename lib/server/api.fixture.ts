import { onTestFinished } from 'vitest';
import { scratchFolder } from '@/lib/adapters/files/scratch.fixture';
import { openDashboard } from './dashboard';
import { routesOf } from './features';
import type { SourceFlags } from './flags';
import { Api } from './http/api';

/** A `fetch` that the dashboard's routes answer in this process, with no port and no Next. */
export function apiOf({ store, features }) {
  const api = new Api(routesOf(features), store);
  return (path: string, init?: RequestInit) => api.answerByUrl(new Request(`http://localhost${path}`, init));
}

/** Asks under /api/v1 of a dashboard that has read these sources once, and that lasts as long as the test. */
export async function apiOn(flags: SourceFlags) {
  const dashboard = await openDashboard(
    { data: scratchFolder(), ...flags },
    { serving: false, localUrl: 'http://localhost' },
  );
  onTestFinished(() => dashboard.close());
  const api = apiOf(dashboard);
  const get = (path: string) => api(`/api/v1/${path}`);
  async function json(path: string) {
    const response = await get(path);
    if (!response.ok) throw new Error(`${path}: ${response.status} ${await response.text()}`);
    return response.json();
  }
  return { get, json };
}
