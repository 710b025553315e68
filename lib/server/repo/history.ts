import type { ClusterSpec } from '@/lib/domain/cluster';
import type { CommitInfo, ModuleDrift } from '@/lib/domain/repo-facts';
import { type Answer, known } from '@/lib/domain/repo/answer';
import { type CommitGraph, type CommitNode, isAncestor } from '@/lib/domain/repo/commit-graph';
import type { ClusterNames } from '@/lib/domain/repo/config-keys';
import { commitInfo } from '@/lib/domain/repo/forge';
import type { Commit } from '@/lib/domain/repo/history-source';
import { type Difference, ModuleInputs } from '@/lib/domain/repo/module-inputs';
import { remember } from '@/lib/domain/repo/remember';
import { type CommitChange, ModuleSpan, type Span } from '@/lib/domain/repo/span';
import type { HistoryReader } from './history-reader';
import { type Background, Questions } from './questions';
import type { RepoSettings } from './settings';

export interface RuleSettings {
  clusters: ClusterSpec[];
  settings: RepoSettings;
}

interface Verdicts {
  rules: ModuleSpan;
  byCluster: Map<string, ModuleDrift>;
}

/** What is known so far of one opened repository. Commits are hashes as recorded, and no method waits. */
export class History {
  inputs!: ModuleInputs;
  private clusters = new Map<string, ClusterNames>();
  private verdicts = new WeakMap<Span, Map<string, Verdicts>>();
  private readonly infos = new WeakMap<Commit, CommitInfo>();
  private readonly commits: Questions<CommitNode>;
  private readonly ancestries: Questions<boolean | null>;
  private readonly spans: Questions<Span>;
  private readonly changes: Questions<CommitChange>;
  private readonly differences: Questions<Difference>;

  constructor(
    readonly reader: HistoryReader,
    rules: RuleSettings,
    background: Background,
  ) {
    const both = (a: string, b: string): Promise<[CommitNode, CommitNode]> =>
      Promise.all([reader.commit(a), reader.commit(b)]);
    this.commits = new Questions(background, (hash) => reader.commit(hash));
    this.ancestries = new Questions(background, async (older, newer) => isAncestor(...(await both(older, newer))));
    this.spans = new Questions(background, (from, to) => reader.span(from, to));
    this.changes = new Questions(background, async (hash) => reader.change(await reader.commit(hash)));
    this.differences = new Questions(background, (from, to) => reader.difference(from, to));
    this.configure(rules);
  }

  /** What was read from git stays good under new settings. */
  configure({ clusters, settings: { modules, repository } }: RuleSettings): void {
    this.inputs = new ModuleInputs({ ...repository, overrides: modules });
    this.clusters = new Map(clusters.map((cluster) => [cluster.id, cluster]));
    this.verdicts = new WeakMap();
  }

  review(): void {
    for (const questions of [this.commits, this.ancestries, this.spans, this.changes, this.differences]) {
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

  /** Null with no main branch, and in a shallow clone for what may lie on main beyond the cut. */
  isOnMain(commit: CommitNode): boolean | null {
    const { main, cutOff } = this.reader.refs;
    if (commit.onMain) return true;
    const mayLieBeyond = cutOff.some((sha) => {
      const end = this.graph.get(sha);
      return end?.onMain && isAncestor(end, commit) !== true;
    });
    return main.length === 0 || mayLieBeyond ? null : false;
  }

  change(hash: string): Answer<CommitChange> {
    return this.changes.ask(hash);
  }

  /** Takes whole hashes. */
  difference(from: string, to: string): Answer<Difference> {
    return this.differences.ask(from, to);
  }

  span(from: string, to: string): Answer<Span> {
    return this.spans.ask(from, to);
  }

  drift(cluster: string, module: string, from: string, to: string): ModuleDrift | null {
    const span = this.span(from, to);
    if (span.state === 'pending') return null;
    if (span.state === 'unknown') return { drift: 'unknown', behind: 0, ahead: 0, why: span.why };
    const { rules, byCluster } = this.verdictsOf(span.value, module);
    return remember(byCluster, cluster, () => rules.drift(this.namesOf(cluster)));
  }

  /** The commits that change the module's inputs: those of `to` that `from` lacks, and the other way round. */
  commitsBetween(
    cluster: string,
    module: string,
    from: string,
    to: string,
  ): Answer<{ lacking: Commit[]; extra: Commit[] }> {
    const span = this.span(from, to);
    if (span.state !== 'known') return span;
    return known(this.verdictsOf(span.value, module).rules.commits(this.namesOf(cluster)));
  }

  private verdictsOf(span: Span, module: string): Verdicts {
    const byModule = remember(this.verdicts, span, () => new Map<string, Verdicts>());
    return remember(byModule, module, () => ({
      rules: new ModuleSpan(span, module, this.inputs),
      byCluster: new Map<string, ModuleDrift>(),
    }));
  }
}
