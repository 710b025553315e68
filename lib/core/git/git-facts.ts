import type { ClusterSpec } from '@/lib/core/catalogue/cluster';
import { remember } from '@/lib/core/collections/remember';
import type { Seconds } from '@/lib/core/time/time';
import { type Answer, known } from './answer';
import { type CommitGraph, type CommitNode, isAncestor } from './commit-graph';
import { type CommitChange, type CommitRange, ModuleRange } from './commit-range';
import type { ClusterNames } from './config-keys';
import { commitInfo } from './forge';
import type { FileEdit } from './file-edits';
import type { FileVersion, GitReader } from './git-reader';
import type { Commit } from './git-source';
import { type Difference, ModuleInputs } from './module-inputs';
import { type Background, Questions } from './questions';
import type { CommitInfo, ModuleDrift } from './repo-facts';
import type { RepoSettings } from './settings';

export interface RuleSettings {
  clusters: ClusterSpec[];
  settings: RepoSettings;
}

interface Verdicts {
  rules: ModuleRange;
  byCluster: Map<string, ModuleDrift>;
}

/** What is known so far of one opened repository. Commits are hashes as recorded, and no method waits. */
export class GitFacts {
  inputs!: ModuleInputs;
  private clusters = new Map<string, ClusterNames>();
  private verdicts = new WeakMap<CommitRange, Map<string, Verdicts>>();
  private readonly infos = new WeakMap<Commit, CommitInfo>();
  private readonly commits: Questions<CommitNode>;
  private readonly ancestries: Questions<boolean | null>;
  private readonly ranges: Questions<CommitRange>;
  private readonly changes: Questions<CommitChange>;
  private readonly differences: Questions<Difference>;
  private readonly edits: Questions<string[]>;
  private readonly texts: Questions<string>;
  private readonly versions: Questions<FileVersion | null>;
  private readonly fileEdits: Questions<FileEdit[]>;
  private readonly configs: Questions<unknown>;
  private readonly folderCommits: Questions<CommitNode>;

  constructor(
    readonly reader: GitReader,
    rules: RuleSettings,
    background: Background,
  ) {
    const both = (a: string, b: string): Promise<[CommitNode, CommitNode]> =>
      Promise.all([reader.commit(a), reader.commit(b)]);
    this.commits = new Questions(background, (hash) => reader.commit(hash));
    this.ancestries = new Questions(background, async (older, newer) => isAncestor(...(await both(older, newer))));
    this.ranges = new Questions(background, (from, to) => reader.range(from, to));
    this.changes = new Questions(background, async (hash) => reader.change(await reader.commit(hash)));
    this.differences = new Questions(background, (from, to) => reader.difference(from, to));
    this.edits = new Questions(background, async (fix, version) => reader.editedFiles(...(await both(fix, version))));
    this.texts = new Questions(background, (hash, path) => reader.text(hash, path));
    this.versions = new Questions(background, (hash, path) => reader.version(hash, path));
    this.fileEdits = new Questions(background, (hash) => reader.edits(hash));
    this.configs = new Questions(background, (hash) => reader.config(hash));
    this.folderCommits = new Questions(background, (hash) => reader.lastInFolder(hash));
    this.configure(rules);
  }

  /** What was read from git stays good under new settings. */
  configure({ clusters, settings: { modules, repository } }: RuleSettings): void {
    this.inputs = new ModuleInputs({ ...repository, overrides: modules });
    this.clusters = new Map(clusters.map((cluster) => [cluster.id, cluster]));
    this.verdicts = new WeakMap();
  }

  review(): void {
    for (const questions of [
      this.commits,
      this.ancestries,
      this.ranges,
      this.changes,
      this.differences,
      this.edits,
      this.texts,
      this.versions,
      this.fileEdits,
      this.configs,
      this.folderCommits,
    ]) {
      questions.review();
    }
  }

  get graph(): CommitGraph {
    return this.reader.graph;
  }

  namesOf(id: string): ClusterNames {
    return this.clusters.get(id) ?? { id, aliases: [], clusterName: null };
  }

  info(commit: Commit): CommitInfo {
    return remember(this.infos, commit, () => commitInfo(commit, this.reader.source.forgeUrl));
  }

  commit(hash: string): Answer<CommitNode> {
    return this.commits.ask(hash);
  }

  isAncestor(older: string, newer: string): Answer<boolean | null> {
    return this.ancestries.ask(older, newer);
  }

  /** With a time, whether it was by then. Null with no main branch, and in a shallow clone for what may lie on main beyond the cut. */
  isOnMain(commit: CommitNode, at: Seconds | null = null): boolean | null {
    const { main, cutOff } = this.reader.refs;
    if (commit.onMain) return at === null || commit.mergedAt === null || commit.mergedAt <= at;
    const mayLieBeyond = cutOff.some((sha) => {
      const end = this.graph.get(sha);
      return end?.onMain && isAncestor(end, commit) !== true;
    });
    return main.length === 0 || mayLieBeyond ? null : false;
  }

  /** Main's tip; with a time, its newest commit by then. Of a fork's two, the one that has come further. */
  main(at: Seconds | null): CommitNode | null {
    const tips = this.reader.refs.main.flatMap((sha) => this.graph.get(sha) ?? []);
    let [commit] = tips.sort((a, b) => b.generation - a.generation);
    while (commit && at !== null && commit.time > at) commit = commit.parentNodes[0];
    return commit ?? null;
  }

  change(hash: string): Answer<CommitChange> {
    return this.changes.ask(hash);
  }

  /** Takes whole hashes. */
  difference(from: string, to: string): Answer<Difference> {
    return this.differences.ask(from, to);
  }

  /** The files in which `version` no longer has the lines as `fix` left them. */
  editedFiles(fix: string, version: string): Answer<string[]> {
    return this.edits.ask(fix, version);
  }

  /** A file at a commit; `path` is relative to the OSDC folder. */
  text(hash: string, path: string): Answer<string> {
    return this.texts.ask(hash, path);
  }

  /** The same for a file that may be absent, and is wanted as YAML. */
  version(hash: string, path: string): Answer<FileVersion | null> {
    return this.versions.ask(hash, path);
  }

  /** What a commit did to each file, value by value. */
  editsOf(hash: string): Answer<FileEdit[]> {
    return this.fileEdits.ask(hash);
  }

  /** The clusters file at a commit, as data. */
  config(hash: string): Answer<unknown> {
    return this.configs.ask(hash);
  }

  /** The newest commit at or before this one that touches the OSDC folder. */
  lastInFolder(hash: string): Answer<CommitNode> {
    return this.folderCommits.ask(hash);
  }

  range(from: string, to: string): Answer<CommitRange> {
    return this.ranges.ask(from, to);
  }

  drift(cluster: string, module: string, from: string, to: string): ModuleDrift | null {
    const range = this.range(from, to);
    if (range.state === 'pending') return null;
    if (range.state === 'unknown') return { drift: 'unknown', behind: 0, ahead: 0, why: range.why };
    const { rules, byCluster } = this.verdictsOf(range.value, module);
    return remember(byCluster, cluster, () => rules.drift(this.namesOf(cluster)));
  }

  /** The commits that change the module's inputs: those of `to` that `from` lacks, and the other way round. */
  commitsBetween(
    cluster: string,
    module: string,
    from: string,
    to: string,
  ): Answer<{ lacking: Commit[]; extra: Commit[] }> {
    const range = this.range(from, to);
    if (range.state !== 'known') return range;
    return known(this.verdictsOf(range.value, module).rules.commits(this.namesOf(cluster)));
  }

  private verdictsOf(range: CommitRange, module: string): Verdicts {
    const byModule = remember(this.verdicts, range, () => new Map<string, Verdicts>());
    return remember(byModule, module, () => ({
      rules: new ModuleRange(range, module, this.inputs),
      byCluster: new Map<string, ModuleDrift>(),
    }));
  }
}
