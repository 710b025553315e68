import { onTestFinished } from 'vitest';
import type { ClusterMemory } from '@/lib/core/audit-log/cluster-memory';
import type { DeployEvent } from '@/lib/core/audit-log/event';
import { clusterNamed } from '@/lib/core/catalogue/cluster';
import { openArchive } from './archive';

export const READ = { source: 'context:prod', readAt: 100 };

export function open(dir: string | null) {
  const archive = openArchive(dir);
  onTestFinished(() => archive.close());
  return archive;
}

export function event(at: number, fields: Partial<DeployEvent> = {}): DeployEvent {
  const origin = { commit: 'abc1234', branch: 'main', user: 'runner', cluster: 'prod' };
  return { scope: 'module', name: 'arc', at, status: 'completed', ...origin, duration: 60, ...fields };
}

export function memory(fields: Partial<ClusterMemory> = {}): ClusterMemory {
  const lists = { moduleLists: [], coverage: [], watched: [], runnerImages: [], problems: [] };
  return { spec: clusterNamed('prod'), observedAt: 100, importedAt: null, ...lists, ...fields };
}
