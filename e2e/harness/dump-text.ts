import { mkdirSync, renameSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';

export interface Deploy {
  module: string;
  commit: string;
  /** When it began; it takes a minute. */
  at: string;
  status?: 'completed' | 'failed';
  user?: string;
  branch?: string;
}

/** What kubectl prints for a cluster whose module histories hold these deploys. */
export function dumpText(cluster: string, deploys: Deploy[]): string {
  const lines = new Map<string, string[]>();
  for (const { module, commit, at, status = 'completed', user = 'runner', branch = 'main' } of deploys) {
    const fields = { commit, branch, user, cluster, module };
    const end = new Date(Date.parse(at) + 60_000).toISOString().replace('.000', '');
    lines.set(module, [
      ...(lines.get(module) ?? []),
      JSON.stringify({ ts: at, event: 'start', ...fields, status: 'started' }),
      JSON.stringify({ ts: end, event: 'finish', ...fields, status, duration: '60' }),
    ]);
  }
  const items = [...lines].map(([module, entries]) => ({
    apiVersion: 'v1',
    data: { entries: entries.join('\n') },
    kind: 'ConfigMap',
    metadata: { name: `osdc-deploy-module-history-${module}`, namespace: 'osdc-system' },
  }));
  return JSON.stringify({ apiVersion: 'v1', items, kind: 'List' }, null, 4);
}

/** Replaces a cluster's dump in one step, and returns the folder. */
export function saveDump(dir: string, cluster: string, deploys: Deploy[]): string {
  mkdirSync(dir, { recursive: true });
  writeFileSync(join(dir, '.new'), dumpText(cluster, deploys));
  renameSync(join(dir, '.new'), join(dir, `${cluster}.json`));
  return dir;
}
