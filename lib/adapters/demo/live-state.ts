import { KeptList } from '@/lib/adapters/live-state/keep';
import { type DeployEvent, moduleOf } from '@/lib/core/audit-log/event';
import type { ClusterSpec } from '@/lib/core/catalogue/cluster';
import type { KeptObject } from '@/lib/core/live-state/objects';
import type { LiveReader, LiveSink, LiveWatch } from '@/lib/core/live-state/source';
import { MINUTE } from '@/lib/core/time/time';
import { KINDS, type List } from '@/lib/core/workloads/resource';
import type { Listing } from '@/lib/core/workloads/snapshot';
import { CAST } from './clusters';
import { FAILURE_CAUSES } from './failure-causes';
import { type Installation, installedObjects, writtenBy } from './installed-objects';
import type { KubeObject } from './kube-objects';
import type { World } from './past';
import { commitNamed, PINNED_VERSIONS } from './repository';
import { runnerTagAt } from './runner-lock';

const EDIT_AGE = 50 * MINUTE;
const MEMORY_LIMIT = { 'f:template': { 'f:spec': { 'f:containers': { 'k:{"name":"main"}': { 'f:resources': {} } } } } };

/** A simulated cluster's small kinds. They follow its deploys, and go through the parsers that a real one's do. */
export class DemoLiveState implements LiveReader {
  /** By module, the newest record of its deploy. */
  private readonly deploys = new Map<string, DeployEvent>();
  private readonly kept = new Map<string, KeptObject[]>();
  private listenersOn: DeployEvent | undefined;
  private watcher: { lists: readonly List[]; sink: LiveSink } | null = null;

  constructor(
    private readonly world: World,
    private readonly cluster: ClusterSpec,
  ) {}

  recorded(event: DeployEvent): void {
    const module = moduleOf(event);
    if (!module || event.cluster !== this.cluster.id) return;
    this.deploys.set(module, event);
    this.kept.delete(module);
    // A person answers yes when asked to restart the listeners. In CI they wait for their runner sets' upgrade.
    if (module.startsWith('arc-runners') || (module === 'arc' && event.user !== 'runner')) {
      this.listenersOn = this.deploys.get('arc');
      for (const each of this.kept.keys()) if (each.startsWith('arc-runners')) this.kept.delete(each);
    }
    if (this.watcher) this.report(this.watcher.lists, this.watcher.sink);
  }

  readOnce(lists: readonly List[], sink: LiveSink): Promise<void> {
    return Promise.resolve(this.report(lists, sink));
  }

  watch(lists: readonly List[], sink: LiveSink, signal: AbortSignal): LiveWatch {
    this.watcher = { lists, sink };
    signal.addEventListener('abort', () => (this.watcher = null));
    this.report(lists, sink);
    return { deployed: () => undefined, askAgain: () => undefined };
  }

  check(lists: readonly List[]): Promise<Listing[]> {
    return Promise.resolve(lists.map((list) => ({ ...list, gap: null })));
  }

  private report(lists: readonly List[], sink: LiveSink): void {
    for (const [module, event] of this.deploys) {
      if (this.kept.has(module)) continue;
      const raw = this.objectsOf(module, event);
      const read = ({ resource }: List): KeptObject[] =>
        new KeptList(resource).add(raw.filter(({ kind }) => kind === KINDS[resource])).objects;
      this.kept.set(module, lists.flatMap(read));
    }
    const all = [...this.kept.values()].flat();
    for (const list of lists) {
      sink.listed(
        list,
        all.filter(({ kind }) => kind === KINDS[list.resource]),
        null,
      );
    }
    sink.version(PINNED_VERSIONS.eks);
  }

  private objectsOf(module: string, event: DeployEvent): KubeObject[] {
    const { id, modules } = this.cluster;
    if (module !== 'base' && !modules?.includes(module)) return [];
    const versions = this.versionsAt(event);
    const objects = installedObjects({
      module,
      at: event.at - (event.duration ?? 0),
      versions,
      listenersOn: this.listenersOn ? this.versionsAt(this.listenersOn).arc : versions.arc,
      state: this.stateOf(module, event),
    });
    // On call, someone gave Karpenter more memory.
    const edited = id === CAST.failed && module === 'karpenter';
    return edited
      ? objects.map((each) => writtenBy('kubectl-edit', this.world.origin - EDIT_AGE, each, MEMORY_LIMIT))
      : objects;
  }

  private stateOf(module: string, { status }: DeployEvent): Installation['state'] {
    if (module === 'arc-runners' && this.cluster.id === CAST.rolledBack) return 'crashing';
    if (status !== 'failed') return status === 'started' ? 'rolling' : 'well';
    const cause = FAILURE_CAUSES.get(module) ?? '';
    return cause === 'out-of-memory'
      ? 'crashing'
      : ['unschedulable', 'crash-loop', 'image-pull'].includes(cause)
        ? 'short'
        : 'well';
  }

  private versionsAt({ commit }: DeployEvent): Installation['versions'] {
    const { repository } = this.world;
    const arc = commitNamed(repository, commit)?.document.defaults.arc;
    const chart = typeof arc === 'object' ? arc.chart_version : null;
    return { ...PINNED_VERSIONS, arc: typeof chart === 'string' ? chart : '', runner: runnerTagAt(repository, commit) };
  }
}
