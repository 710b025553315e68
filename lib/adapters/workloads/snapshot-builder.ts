import { counted } from '@/lib/core/text/words';
import type { Seconds } from '@/lib/core/time/time';
import { keyOf } from '@/lib/core/workloads/objects';
import type { List } from '@/lib/core/workloads/resource';
import { emptySnapshot, type Listing, type WorkloadSnapshot } from '@/lib/core/workloads/snapshot';
import { environmentValuesOf } from './read-pod';
import { READERS } from './readers';
import { scrub } from './scrub';

/** Turns raw objects into a look, page by page, so that no raw page outlives its turn. */
export class SnapshotBuilder {
  readonly snapshot: WorkloadSnapshot;
  /** Of the pods that events may speak of. Dropped with the builder. */
  private readonly environments = new Map<string, string[]>();
  private readonly unreadable = new Map<List, number>();

  constructor(takenAt: Seconds) {
    this.snapshot = emptySnapshot(takenAt);
  }

  add(list: List, items: readonly unknown[]): void {
    for (const raw of items) {
      try {
        this.read(list, raw);
      } catch {
        this.unreadable.set(list, (this.unreadable.get(list) ?? 0) + 1);
      }
    }
  }

  ended(list: List, gap: Listing['gap']): void {
    const skipped = this.unreadable.get(list);
    const partly = skipped
      ? ({ why: 'cut-short', detail: `${counted(skipped, 'object')} couldn't be read.` } as const)
      : null;
    this.snapshot.listings.push({ ...list, gap: gap ?? partly });
  }

  finish(): WorkloadSnapshot {
    for (const warning of [...this.snapshot.warnings, ...this.snapshot.nominations]) {
      warning.message = scrub(warning.message, this.environments.get(keyOf(warning.namespace, warning.about)));
    }
    return this.snapshot;
  }

  private read({ resource, reason }: List, raw: unknown): unknown {
    const { snapshot } = this;
    switch (resource) {
      case 'pods': {
        const pod = READERS.pods(raw);
        const key = keyOf(pod.namespace, { kind: 'Pod', name: pod.name });
        if (!pod.ready) this.environments.set(key, environmentValuesOf(raw, pod));
        return snapshot.pods.push(pod);
      }
      case 'events':
        return (reason ? snapshot.nominations : snapshot.warnings).push(READERS.events(raw));
      case 'deployments.apps':
      case 'daemonsets.apps':
      case 'statefulsets.apps':
        return snapshot.workloads.push(READERS[resource](raw));
      case 'jobs.batch':
        return snapshot.jobs.push(READERS[resource](raw));
      case 'cronjobs.batch':
        return snapshot.cronJobs.push(READERS[resource](raw));
      case 'scaledobjects.keda.sh':
        return snapshot.scalers.push(READERS[resource](raw));
      case 'secrets':
        return snapshot.revisions.push(READERS[resource](raw));
      case 'nodes':
        return snapshot.nodes.push(READERS[resource](raw));
      case 'nodepools.karpenter.sh':
      case 'ec2nodeclasses.karpenter.k8s.aws':
        return snapshot.pools.push(READERS[resource](raw));
      case 'autoscalingrunnersets.actions.github.com':
        return snapshot.runnerSets.push(READERS[resource](raw));
      case 'autoscalinglisteners.actions.github.com':
        return snapshot.listeners.push(READERS[resource](raw));
    }
  }
}
