import type { KubeObject } from '@/lib/adapters/demo/kube-objects';
import { snapshotOfObjects } from '@/lib/adapters/demo/workloads';
import type { Attempt } from '@/lib/core/audit-log/run';
import { clusterNamed } from '@/lib/core/catalogue/cluster';
import { targetOf, type TargetSources } from '@/lib/core/workloads/target';
import { diagnose } from './diagnose';

export const NOW = Date.parse('2026-08-21T22:00:00Z') / 1000;
export const ago = (minutes: number) => NOW - minutes * 60;

export function attempt(status: Attempt['status'], startedMinutesAgo = 11, commit = 'd746ff3'): Attempt {
  const startedAt = ago(startedMinutesAgo);
  const durationSeconds = status === 'failed' || status === 'completed' ? 600 : null;
  const finishedAt = durationSeconds && startedAt + durationSeconds;
  return {
    runId: 'run',
    module: '',
    status,
    commit,
    branch: 'main',
    user: 'runner',
    startedAt,
    finishedAt,
    durationSeconds,
  };
}

export function target(module: string, more: Partial<TargetSources> = {}) {
  const cluster = { ...clusterNamed('prod-1'), clusterName: 'eks-prod-1', region: 'us-east-2' };
  return targetOf({ cluster, module, attempts: [attempt('failed')], ...more });
}

export function diagnosed(module: string, objects: KubeObject[], attempts = [attempt('failed')]) {
  const subject = target(module, { attempts });
  return diagnose(snapshotOfObjects(objects, subject, NOW), subject);
}

export const kinds = ({ causes }: { causes: { kind: string }[] }) => causes.map(({ kind }) => kind);
