import { resolve } from 'node:path';
import type { Archive } from '@/lib/adapters/archive/archive';
import { listDumps, readDump } from '@/lib/adapters/dumps/dump-files';
import { stampOf, watchFiles } from '@/lib/adapters/files/watch-files';
import { openRepository } from '@/lib/adapters/git/open-repository';
import { LiveSource } from '@/lib/adapters/kube/live-source';
import { clusterReaders } from '@/lib/adapters/live-state/cluster-reader';
import { log } from '@/lib/adapters/log/log';
import { takeSnapshot } from '@/lib/adapters/workloads/take-snapshot';
import { clusterNamed, type ClusterSpec, nameInEksArn } from '@/lib/core/catalogue/cluster';
import type { CiSource } from '@/lib/core/ci/job-source';
import { withoutRetracted } from '@/lib/core/ci/retracted-jobs';
import { messageOf, UsageError } from '@/lib/core/errors/errors';
import { LiveJournal } from '@/lib/core/fleet/live-journal';
import type { Repository } from '@/lib/core/git/repository';
import { listed } from '@/lib/core/text/words';
import type { WorkloadSource } from '@/lib/core/workloads/workload-source';
import { type Configuration, loadConfiguration } from '@/lib/server/config/configuration';
import type { SourceNeeds, Sources } from '@/lib/server/sources';
import { CiCollector } from './ci-collector';
import type { Collector } from './collector';
import type { Records } from './records';
import pLimit from 'p-limit';

const DUMPS_AT_ONCE = 8;
const KEEP_UP_MS = 1000;

function clusterOfContext(context: string): ClusterSpec {
  const name = nameInEksArn(context);
  return { ...clusterNamed(context), context, clusterName: name, aliases: name ? [name] : [] };
}

/** Decides which clusters there are, reads each from its dump or else live, and keeps that so as files change. */
export class RealSources implements Sources {
  readonly demo = false;
  readonly importRefusal = null;
  readonly archive: Archive | null;
  readonly collector: Collector;
  readonly repository: Repository;
  readonly access: LiveSource;
  readonly ci: CiSource;
  readonly workloads: WorkloadSource;
  readonly liveState = clusterReaders((id) => this.access.client(id));
  readonly journal: LiveJournal;
  private readonly github: CiCollector;
  private readonly stoppers: (() => void)[] = [];
  private dumps = new Map<string, string>();
  /** Per cluster, which state of which file was last read. */
  private dumpsRead = new Map<string, string>();
  private found: { contacted: ClusterSpec[]; dumped: [id: string, path: string][] } = { contacted: [], dumped: [] };
  private updating = Promise.resolve();

  constructor(
    private readonly needs: SourceNeeds,
    public configuration: Configuration,
    { archive, collector }: Records,
  ) {
    const { flags, onChange, warnings } = needs;
    this.archive = archive;
    this.collector = collector;
    this.repository = openRepository({ directory: flags.repo, configuration: () => this.configuration, onChange });
    this.github = new CiCollector(needs, archive, this.repository);
    this.ci = withoutRetracted(this.github, collector.revisions);
    this.access = new LiveSource({
      kubeconfigFlag: flags.kubeconfig,
      sinkFor: (id) =>
        this.collector.sinkFor(id, 'live', undefined, (spec) => `context:${this.access.contextOf(spec)}`),
      onWarnings: (problems) => warnings.set('kubeconfig', problems.join(' ') || null),
    });
    // One look can't tell when a finding ended, so it stays out of the archive.
    this.journal = new LiveJournal(needs.serving ? archive : null);
    this.workloads = {
      reaches: (id) => this.access.client(id) !== null,
      snapshot: (target, options) => {
        const client = this.access.client(target.cluster.id);
        return client && takeSnapshot(client, target, options);
      },
    };
    warnings.set('archive', archive?.warning ?? null);
    archive?.onWarningChange(() => {
      warnings.set('archive', archive.warning);
      if (archive.warning && needs.serving) log.warn(archive.warning);
    });
  }

  async start(): Promise<void> {
    const { dumps, allContexts } = this.needs.flags;
    if (this.needs.serving) {
      const { files } = this.configuration;
      const onEdit = (): void => this.later(() => this.reloadConfiguration(files));
      const onDump = (): void => this.later();
      this.stoppers.push(watchFiles(() => files, onEdit));
      if (dumps) this.stoppers.push(watchFiles(() => [dumps], onDump));
      const timer = setInterval(() => this.keepUp(), KEEP_UP_MS).unref();
      this.stoppers.push(() => clearInterval(timer));
      if (allContexts) this.access.onContextsChanged(() => this.later());
    }
    // With an archive there is still something to show when the dumps have gone.
    if (dumps && !this.archive?.clusters().size) await listDumps(dumps);
    this.updating = this.update();
    await this.updating;
  }

  async read(ids: string[]): Promise<void> {
    const { contacted, dumped } = this.found;
    const { settings } = this.configuration;
    const wanted = new Set(ids);
    const live = contacted.filter(({ id }) => wanted.has(id));
    await Promise.all([
      this.needs.serving ? this.access.follow(live, settings) : this.access.readOnce(live, settings),
      this.readDumps(dumped.filter(([id]) => wanted.has(id))),
    ]);
  }

  async close(): Promise<void> {
    for (const stop of this.stoppers) stop();
    await this.github.close();
    this.access.close();
    this.repository.close();
    this.collector.saveAll();
    this.archive?.close();
  }

  private keepUp(): void {
    try {
      this.collector.keepUp();
      this.needs.warnings.set('revisions', null);
    } catch (error) {
      this.needs.warnings.set(
        'revisions',
        `The archive can't be read (${messageOf(error)}), so a retraction may not show.`,
      );
    }
  }

  private later(first?: () => Promise<void>): void {
    this.updating = this.updating
      .then(first)
      .then(() => this.update())
      .then(
        () => this.needs.warnings.set('sources', null),
        (error: unknown) => this.needs.warnings.set('sources', messageOf(error)),
      );
  }

  private async reloadConfiguration(files: string[]): Promise<void> {
    try {
      this.configuration = await loadConfiguration(files);
      this.needs.warnings.set('configuration', null);
    } catch (error) {
      this.needs.warnings.set('configuration', `${messageOf(error)} Until then, the last good version is in use.`);
    }
  }

  private async update(): Promise<void> {
    await this.findDumps();
    const clusters = await this.clusters();
    this.collector.configure(clusters);
    if (!this.needs.serving && !this.collector.clusters.length) {
      throw new UsageError('No clusters were found. Check --clusters, --dumps or --kubeconfig, or try --demo.');
    }
    const dumped = new Map<string, string>();
    for (const { id, aliases } of clusters) {
      const [path] = [id, ...aliases].flatMap((name) => this.dumps.get(name) ?? []);
      if (path) dumped.set(id, path);
    }
    this.found = { contacted: clusters.filter(({ id }) => !dumped.has(id)), dumped: [...dumped] };
    await Promise.all([
      this.needs.onDemand || this.read(clusters.map(({ id }) => id)),
      this.github.configure(this.configuration.settings.github),
    ]);
    const used = new Set(dumped.values());
    const unused = [...this.dumps.values()].filter((path) => !used.has(path));
    const advice = `No configured cluster is named like ${listed(unused, 3)}. Name each dump after its cluster's key.`;
    this.needs.warnings.set('unused-dumps', unused.length ? advice : null);
  }

  private async findDumps(): Promise<void> {
    const { dumps } = this.needs.flags;
    try {
      // Where the files name the clusters, one that goes missing is a cluster lost, not a cluster dropped.
      const kept = this.configuration.clusters.length ? [] : this.dumps;
      if (dumps) this.dumps = new Map([...kept, ...(await listDumps(dumps))]);
      this.needs.warnings.set('dumps', null);
    } catch (error) {
      // The clusters that had a dump keep their file, and are still not contacted.
      this.needs.warnings.set('dumps', messageOf(error));
    }
  }

  private async clusters(): Promise<ClusterSpec[]> {
    const { configuration } = this;
    const { flags } = this.needs;
    if (configuration.clusters.length) return configuration.clusters;
    const contexts = flags.allContexts ? (await this.access.contexts()).map(clusterOfContext) : [];
    const names = contexts.flatMap(({ id, aliases }) => [id, ...aliases]);
    // The same name in two regions or accounts is nobody's alias.
    const unique = (alias: string): boolean => names.indexOf(alias) === names.lastIndexOf(alias);
    return [
      ...contexts.map((cluster) => ({ ...cluster, aliases: cluster.aliases.filter(unique) })),
      ...[...this.dumps.keys()].filter((name) => !names.includes(name)).map(clusterNamed),
    ];
  }

  private async readDumps(files: [id: string, path: string][]): Promise<void> {
    const { dumpsRead } = this;
    this.dumpsRead = new Map();
    const read = async (id: string, path: string): Promise<void> => {
      const stamp = stampOf(path);
      this.dumpsRead.set(id, stamp);
      if (stamp === dumpsRead.get(id)) return;
      const dump = await readDump(path);
      if ('reason' in dump) return this.collector.sinkFor(id, 'dump').lost(dump);
      const source = (): string => `file:${resolve(path)}`;
      this.collector.sinkFor(id, 'dump', () => dump.modifiedAt, source).listedAsRead(dump.readings);
    };
    const limit = pLimit(DUMPS_AT_ONCE);
    await Promise.all(files.map(([id, path]) => limit(read, id, path)));
  }
}
