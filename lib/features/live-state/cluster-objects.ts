import type { KeptObject, LiveObjects } from '@/lib/core/live-state/objects';
import type { LiveSink } from '@/lib/core/live-state/source';
import type { List } from '@/lib/core/workloads/resource';
import type { Listing } from '@/lib/core/workloads/snapshot';

const isLeaving = (object: KeptObject): boolean => 'deletingSince' in object && object.deletingSince !== null;

/** What one cluster has reported of its lists. */
export class ClusterObjects implements LiveSink {
  /** Grows with each report. */
  reports = 0;
  serverVersion: string | null | undefined;
  private readonly held = new Map<List, { objects: readonly KeptObject[]; gap: Listing['gap'] }>();

  constructor(
    readonly lists: readonly List[],
    private readonly onReport: () => void,
  ) {}

  listed(list: List, objects: readonly KeptObject[], gap: Listing['gap']): void {
    this.held.set(list, { objects, gap });
    this.reported();
  }

  version(version: string | null): void {
    if (version === this.serverVersion) return;
    this.serverVersion = version;
    this.reported();
  }

  /** Everything has been tried. */
  get ready(): boolean {
    return this.held.size === this.lists.length && this.serverVersion !== undefined;
  }

  get listings(): Listing[] {
    return this.lists.map((list) => ({ ...list, gap: this.held.get(list)?.gap ?? null }));
  }

  get objects(): LiveObjects {
    const held = this.lists.flatMap((list) => this.held.get(list)?.objects ?? []);
    const all = held.filter((object) => !isLeaving(object) && !('deleting' in object && object.deleting));
    const ofKind = <Kind extends KeptObject['kind']>(...kinds: Kind[]): (KeptObject & { kind: Kind })[] =>
      all.filter((object): object is KeptObject & { kind: Kind } => kinds.some((kind) => kind === object.kind));
    return {
      workloads: ofKind('Deployment', 'DaemonSet', 'StatefulSet'),
      runnerSets: ofKind('AutoscalingRunnerSet'),
      listeners: ofKind('AutoscalingListener'),
      listenerPods: ofKind('Pod'),
      pools: ofKind('NodePool', 'EC2NodeClass'),
      revisions: ofKind('Secret'),
      automations: ofKind('CronJob', 'ScaledObject'),
      leaving: held.filter((object) => 'deletingSince' in object).filter(isLeaving),
    };
  }

  private reported(): void {
    this.reports++;
    this.onReport();
  }
}
