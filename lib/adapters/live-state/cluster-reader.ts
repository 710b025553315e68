import { setMaxListeners } from 'node:events';
import type { KubeClient } from '@/lib/adapters/kube/client';
import { openWatch } from '@/lib/adapters/kube/watch-stream';
import type { Gap } from '@/lib/adapters/workloads/pager';
import { remember } from '@/lib/core/collections/remember';
import type { LiveReader, LiveSink, LiveStateSource, LiveWatch } from '@/lib/core/live-state/source';
import type { List } from '@/lib/core/workloads/resource';
import type { Listing } from '@/lib/core/workloads/snapshot';
import { gapOf, readListVersion, readObjects, readServerVersion, rowsRequest } from './requests';
import { watchList } from './watch-list';

/** Each refusal is a line in the cluster's own audit log. */
const ASK_AGAIN_MS = 3_600_000;
const VERSION_MS = 600_000;

class ClusterReader implements LiveReader {
  constructor(private readonly client: KubeClient) {}

  async readOnce(lists: readonly List[], sink: LiveSink): Promise<void> {
    const reading = lists.map(async (list) => {
      const { objects, gap } = await readObjects(this.client, list);
      sink.listed(list, objects, gap);
    });
    sink.version(await readServerVersion(this.client));
    await Promise.all(reading);
  }

  watch(lists: readonly List[], sink: LiveSink, signal: AbortSignal): LiveWatch {
    const refused = new Map<List, Gap['why']>();
    const follow = async (list: List): Promise<void> => {
      refused.delete(list);
      const refusal = await watchList(this.client, list, ({ objects, gap }) => sink.listed(list, objects, gap), signal);
      if (refusal) refused.set(list, refusal.why);
    };
    const askAgain = (some = lists): void => {
      for (const list of some) if (refused.has(list)) void follow(list);
    };
    const askVersion = (): void =>
      void readServerVersion(this.client).then((version) => signal.aborted || sink.version(version));

    const timers = [setInterval(askAgain, ASK_AGAIN_MS).unref(), setInterval(askVersion, VERSION_MS).unref()];
    setMaxListeners(0, signal);
    signal.addEventListener('abort', () => timers.forEach(clearInterval));
    for (const list of lists) void follow(list);
    askVersion();
    return {
      askAgain,
      deployed() {
        askAgain(lists.filter((list) => refused.get(list) === 'not-served'));
        askVersion();
      },
    };
  }

  check(lists: readonly List[]): Promise<Listing[]> {
    return Promise.all(lists.map(async (list) => ({ ...list, gap: await this.tryWatch(list) })));
  }

  private async tryWatch(list: List): Promise<Gap | null> {
    try {
      (await openWatch(this.client, rowsRequest(list), await readListVersion(this.client, list), 1)).destroy();
      return null;
    } catch (error) {
      return gapOf(this.client.explain(error));
    }
  }
}

/** Reads each cluster over the connection that its audit log is read by. */
export function clusterReaders(clientOf: (clusterId: string) => KubeClient | null): LiveStateSource {
  const readers = new WeakMap<KubeClient, LiveReader>();
  return {
    readerOf(clusterId) {
      const client = clientOf(clusterId);
      return client && remember(readers, client, () => new ClusterReader(client));
    },
  };
}
