import { existsSync } from 'node:fs';
import { watchFiles } from '@/lib/adapters/files/watch-files';
import type { SourceSink } from '@/lib/core/audit-log/source';
import type { ClusterSpec } from '@/lib/core/catalogue/cluster';
import { UsageError } from '@/lib/core/errors/errors';
import { type AccessCheck, AccessError, checksUpTo } from '@/lib/core/fleet/access-check';
import { type ClusterAccess, usualContext } from '@/lib/core/fleet/cluster-access';
import { checkAccess, checksOf } from './check-access';
import type { KubeClient } from './client';
import { connect, type NetworkSettings } from './connect';
import { findContext } from './find-context';
import { type Kubeconfig, kubeconfigPaths, loadKubeconfig } from './kubeconfig';
import { listRecords } from './records';
import { watchRecords, type WatchSink } from './watch-records';

export interface LiveSourceOptions {
  kubeconfigFlag: string | undefined;
  sinkFor(clusterId: string): SourceSink;
  /** Everything that is wrong with the kubeconfig now; an empty list once it is fixed. */
  onWarnings(warnings: string[]): void;
}

interface Line {
  cluster: ClusterSpec;
  /** A client, or why there can be none. */
  way: KubeClient | AccessError;
  stop: AbortController;
  /** The names of the ConfigMaps in view, or the latest failure; null before the first answer. */
  seen: Set<string> | AccessError | null;
}

/** The clusters that are read from their API servers, and the kubeconfig that leads to them. */
export class LiveSource implements ClusterAccess {
  readonly #options: LiveSourceOptions;
  readonly #paths: string[];
  readonly #lines = new Map<string, Line>();
  readonly #contextListeners: (() => void)[] = [];
  #loading: Promise<Kubeconfig> | null = null;
  #kubeconfig: Kubeconfig | null = null;
  #followed: { clusters: ClusterSpec[]; settings: NetworkSettings } | null = null;
  #stopWatchingFiles: (() => void) | null = null;
  #closed = false;

  constructor(options: LiveSourceOptions) {
    this.#options = options;
    this.#paths = kubeconfigPaths(options.kubeconfigFlag);
  }

  async contexts(): Promise<string[]> {
    return (await this.#load()).contexts;
  }

  onContextsChanged(listener: () => void): void {
    this.#contextListeners.push(listener);
  }

  /** Lists every cluster at once, and resolves when each has answered or failed. */
  async readOnce(clusters: ClusterSpec[], settings: NetworkSettings): Promise<void> {
    const kubeconfig = await this.#load();
    await Promise.all(
      clusters.map(async (cluster) => {
        const way = connect(cluster, kubeconfig, settings);
        const sink = this.#sinkOf(this.#open(cluster, way));
        const result = way instanceof AccessError ? way : await listRecords(way);
        if (result instanceof AccessError) sink.lost(result);
        else sink.listed(result);
      }),
    );
  }

  /** Watches these clusters and no others. One whose connection settings are unchanged keeps its watch. */
  async follow(clusters: ClusterSpec[], settings: NetworkSettings): Promise<void> {
    this.#followed = { clusters, settings };
    this.#reconcile(await this.#load());
  }

  client(clusterId: string): KubeClient | null {
    const way = this.#lines.get(clusterId)?.way;
    return !way || way instanceof AccessError ? null : way;
  }

  contextOf(spec: ClusterSpec): string {
    const contacted = this.#lines.has(spec.id) && this.#kubeconfig;
    return (contacted && findContext(spec, contacted)) || usualContext(spec);
  }

  /** The steps of reaching a cluster. One that `readOnce` could list is also tried with a watch. */
  async check(clusterId: string): Promise<AccessCheck[]> {
    const client = this.client(clusterId);
    return client && this.#lines.get(clusterId)?.seen instanceof Set ? checkAccess(client) : this.lastChecks(clusterId);
  }

  /** The same steps from what the watch already knows, with no request. Empty until the cluster has been tried. */
  lastChecks(clusterId: string): AccessCheck[] {
    const line = this.#lines.get(clusterId);
    if (!line?.seen) return [];
    if (line.way instanceof AccessError) return checksUpTo(line.way.fault, {});
    return checksOf(line.way, line.seen instanceof AccessError ? line.seen : line.seen.size);
  }

  close(): void {
    this.#closed = true;
    this.#stopWatchingFiles?.();
    for (const id of this.#lines.keys()) this.#drop(id);
  }

  #load(): Promise<Kubeconfig> {
    if (this.#loading) return this.#loading;
    const flag = this.#options.kubeconfigFlag;
    if (flag && !this.#paths.every((path) => existsSync(path))) {
      throw new UsageError(`The kubeconfig ${flag} doesn't exist. Check the path given to --kubeconfig.`);
    }
    this.#stopWatchingFiles = watchFiles(
      () => this.#paths,
      () => void this.#reload(),
    );
    return (this.#loading = this.#read());
  }

  async #read(previous?: Kubeconfig): Promise<Kubeconfig> {
    const kubeconfig = await loadKubeconfig(this.#paths, previous);
    this.#kubeconfig = kubeconfig;
    if (String(kubeconfig.problems) !== String(previous?.problems ?? [])) this.#options.onWarnings(kubeconfig.problems);
    return kubeconfig;
  }

  async #reload(): Promise<void> {
    const before = this.#load();
    this.#loading = before.then((previous) => this.#read(previous));
    const [previous, kubeconfig] = await Promise.all([before, this.#loading]);
    if (this.#closed) return;
    this.#reconcile(kubeconfig);
    if (String(previous.contexts) !== String(kubeconfig.contexts))
      this.#contextListeners.forEach((listener) => listener());
  }

  #reconcile(kubeconfig: Kubeconfig): void {
    if (!this.#followed || this.#closed) return;
    const { clusters, settings } = this.#followed;
    const wanted = new Set(clusters.map(({ id }) => id));
    for (const id of this.#lines.keys()) if (!wanted.has(id)) this.#drop(id);
    for (const cluster of clusters) {
      const way = connect(cluster, kubeconfig, settings);
      const old = this.#lines.get(cluster.id);
      if (old && stampOf(old.way) === stampOf(way)) {
        old.cluster = cluster;
        continue;
      }
      const line = this.#open(cluster, way);
      if (way instanceof AccessError) this.#sinkOf(line).lost(way);
      else void watchRecords(way, this.#sinkOf(line), line.stop.signal);
    }
  }

  #open(cluster: ClusterSpec, way: Line['way']): Line {
    this.#drop(cluster.id);
    const line = { cluster, way, stop: new AbortController(), seen: null };
    this.#lines.set(cluster.id, line);
    return line;
  }

  #drop(clusterId: string): void {
    this.#lines.get(clusterId)?.stop.abort();
    this.client(clusterId)?.close();
    this.#lines.delete(clusterId);
  }

  /** The collector's sink, with a note taken on the way for `lastChecks`. */
  #sinkOf(line: Line): WatchSink {
    const sink = (): SourceSink => this.#options.sinkFor(line.cluster.id);
    return {
      listed(configMaps) {
        line.seen = new Set(configMaps.map(({ name }) => name));
        sink().listed(configMaps);
      },
      changed(configMap) {
        if (line.seen instanceof Set) line.seen.add(configMap.name);
        sink().changed(configMap);
      },
      deleted(name) {
        if (line.seen instanceof Set) line.seen.delete(name);
        sink().deleted(name);
      },
      confirmed: () => sink().confirmed(),
      lost(trouble) {
        line.seen = trouble;
        sink().lost({ access: trouble.access, reason: trouble.reason });
      },
    };
  }
}

function stampOf(way: Line['way']): string {
  return way instanceof AccessError ? way.reason : way.fingerprint;
}
