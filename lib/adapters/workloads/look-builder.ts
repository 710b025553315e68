import { type Listing, type Look, emptyLook, keyOf } from '@/lib/domain/diagnosis/look';
import type { List, Resource } from '@/lib/domain/diagnosis/plan';
import type { Seconds } from '@/lib/domain/time';
import { counted } from '@/lib/domain/words';
import { readNode, readPool, readRevision, readWarning } from './read-others';
import { environmentValuesOf, readPod } from './read-pod';
import { readJob, readWorkload } from './read-workload';
import { scrub } from './scrub';

/** Turns raw objects into a look, page by page, so that no raw page outlives its turn. */
export class LookBuilder {
  readonly look: Look;
  /** Of the pods that events may speak of. Dropped with the builder. */
  private readonly environments = new Map<string, string[]>();
  private readonly unreadable = new Map<List, number>();

  constructor(takenAt: Seconds) {
    this.look = emptyLook(takenAt);
  }

  add(list: List, items: readonly unknown[]): void {
    for (const raw of items) {
      try {
        this.read(list.resource, raw);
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
    this.look.listings.push({ ...list, gap: gap ?? partly });
  }

  finish(): Look {
    for (const warning of this.look.warnings) {
      warning.message = scrub(warning.message, this.environments.get(keyOf(warning.namespace, warning.about)));
    }
    return this.look;
  }

  private read(resource: Resource, raw: unknown): unknown {
    const { look } = this;
    switch (resource) {
      case 'pods': {
        const pod = readPod(raw);
        const key = keyOf(pod.namespace, { kind: 'Pod', name: pod.name });
        if (!pod.ready) this.environments.set(key, environmentValuesOf(raw, pod));
        return look.pods.push(pod);
      }
      case 'events':
        return look.warnings.push(readWarning(raw));
      case 'deployments.apps':
        return look.workloads.push(readWorkload('Deployment', raw));
      case 'daemonsets.apps':
        return look.workloads.push(readWorkload('DaemonSet', raw));
      case 'statefulsets.apps':
        return look.workloads.push(readWorkload('StatefulSet', raw));
      case 'jobs.batch':
        return look.jobs.push(readJob(raw));
      case 'secrets':
        return look.revisions.push(readRevision(raw));
      case 'nodes':
        return look.nodes.push(readNode(raw));
      case 'nodepools.karpenter.sh':
        return look.pools.push(readPool('NodePool', raw));
      case 'ec2nodeclasses.karpenter.k8s.aws':
        return look.pools.push(readPool('EC2NodeClass', raw));
    }
  }
}
