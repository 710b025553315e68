import DataLoader from 'dataloader';
import { remember } from '@/lib/core/collections/remember';
import { isKnownCommit, shortCommit } from './commit';
import { CommitGraph, type CommitNode, divergence } from './commit-graph';
import type { CommitChange, CommitRange } from './commit-range';
import { keepsChange } from './fix-presence';
import { type FileEdit, isYaml, readEdits } from './file-edits';
import { type CommitPair, type FileAt, type GitSource, PARTIAL, type Refs } from './git-source';
import type { Documents } from './value-edits';
import type { Difference } from './module-inputs';

const SLICE = 2000;

/** A file as one commit has it. */
export interface FileVersion {
  /** The name of its contents. */
  name: string;
  /** Null where it is no YAML. */
  documents: Documents | null;
}

/** Reads what the rules need from a source: questions of one moment go in one batch, and no commit is read twice. */
export class GitReader {
  readonly graph: CommitGraph;
  private readonly changes = new Map<string, CommitChange>();
  private readonly commits = cachedBatches((hashes) => this.findCommits(hashes));
  private readonly folders = cachedBatches((shas) => this.source.hasFolder(shas));
  private readonly documents = cachedBatches(async (names) =>
    (await this.source.documents(names)).map((document) => document ?? new Error(PARTIAL)),
  );
  private readonly texts = cachedBatches(async (names) =>
    (await this.source.texts(names)).map((text) => text ?? new Error(PARTIAL)),
  );
  private readonly yaml = cachedBatches((names) => this.source.yaml(names));
  private readonly fileEdits = new DataLoader((commits: readonly CommitNode[]) => readEdits(this.source, commits), {
    cache: false,
    maxBatchSize: 300,
  });
  private readonly locations = new DataLoader((files: readonly FileAt[]) => this.source.locate(files), {
    cache: false,
  });
  private readonly diffs = new DataLoader((pairs: readonly CommitPair[]) => this.source.diff(pairs), { cache: false });

  private constructor(
    readonly source: GitSource,
    public refs: Refs,
  ) {
    this.graph = new CommitGraph(new Set(refs.cutOff));
  }

  static async open(source: GitSource): Promise<GitReader> {
    const refs = await source.refs();
    const reader = new GitReader(source, refs);
    await reader.takeIn(refs, []);
    return reader;
  }

  /** Brings in what a fetch added. */
  async takeIn(refs: Refs, known: readonly string[] = this.refs.tips): Promise<void> {
    this.graph.add(await this.source.commits(refs.tips, known));
    this.graph.markMain(refs.main);
    this.refs = refs;
  }

  /** Rejects with the cause and the fix unless exactly one commit has this hash. */
  commit(hash: string): Promise<CommitNode> {
    return this.commits(hash);
  }

  /** `path` is relative to the OSDC folder. */
  async text(hash: string, path: string): Promise<string> {
    return this.texts(await this.locate(hash, path));
  }

  /** Null where the commit has no such file. */
  async version(hash: string, path: string): Promise<FileVersion | null> {
    const name = await this.locations.load([(await this.commit(hash)).sha, path]);
    // A clone that lacks the contents can't name them either.
    if (name === null) return this.locate(hash, this.source.configFile).then(() => null);
    return { name, documents: isYaml(path) ? await this.yaml(name) : null };
  }

  async edits(hash: string): Promise<FileEdit[]> {
    return this.fileEdits.load(expectParents(await this.commit(hash)));
  }

  /** The clusters file at a commit, as data. Commits that hold the same file share one object. */
  async config(hash: string): Promise<unknown> {
    const document = await this.documents(await this.locate(hash, this.source.configFile));
    if ('data' in document) return document.data;
    throw new Error(`The clusters file can't be read at ${shortCommit(hash)}: ${document.problem}`);
  }

  async difference(from: string | null, to: string): Promise<Difference> {
    const files = await this.diffs.load([from, to]);
    const paths = files.map(({ path }) => path);
    const config = files.find(({ path }) => path === this.source.configFile);
    if (!config) return { files: paths, config: null };
    const read = (name: string | null): ReturnType<typeof this.documents> | { data: null } =>
      name === null ? { data: null } : this.documents(name);
    const [before, after] = await Promise.all([read(config.before), read(config.after)]);
    const unreadable = (sha: string, problem: string): Difference => ({
      files: paths,
      config: { problem: `The clusters file can't be read at ${shortCommit(sha)}: ${problem}` },
    });
    if ('problem' in before) return unreadable(from ?? to, before.problem);
    if ('problem' in after) return unreadable(to, after.problem);
    return { files: paths, config: { before: before.data, after: after.data } };
  }

  async change(commit: CommitNode): Promise<CommitChange> {
    const kept = this.changes.get(commit.sha);
    if (kept) return kept;
    expectParents(commit);
    const parents = commit.parents.length > 0 ? commit.parents : [null];
    const differences = await Promise.all(parents.map((parent) => this.difference(parent, commit.sha)));
    return remember(this.changes, commit.sha, () => ({ commit, differences }));
  }

  async editedFiles(fix: CommitNode, version: CommitNode): Promise<string[]> {
    const [made, since] = await Promise.all([
      this.diffs.load([fix.parents[0] ?? null, fix.sha]),
      this.diffs.load([fix.sha, version.sha]),
    ]);
    const later = new Map(since.map(({ path, after }) => [path, after]));
    // The clusters file is compared key by key.
    const files = made.filter(({ path }) => later.has(path) && path !== this.source.configFile);
    const textOf = async (name?: string | null): Promise<string> => (name ? this.texts(name) : '');
    const kept = await Promise.all(
      files.map(async ({ path, before, after }) =>
        keepsChange(...(await Promise.all([textOf(before), textOf(after), textOf(later.get(path))]))),
      ),
    );
    return files.filter((_, n) => !kept[n]).map(({ path }) => path);
  }

  /** The newest commit at or before this one that touches the OSDC folder, as `git log -1 -- .` there would say. */
  async lastInFolder(hash: string): Promise<CommitNode> {
    for (let commit = await this.commit(hash); ;) {
      const { differences } = await this.change(commit);
      const alike = commit.parentNodes.find((_, n) => differences[n]?.files.length === 0);
      if (!alike) return commit;
      commit = alike;
    }
  }

  async range(fromHash: string, toHash: string): Promise<CommitRange> {
    const [from, to] = await Promise.all([this.commit(fromHash), this.commit(toHash)]);
    const { onlyFrom, onlyTo } = divergence(from, to);

    const isCutOff = [...onlyFrom, ...onlyTo].some(({ cutOff }) => cutOff);
    const [difference, sides] = await Promise.all([
      this.difference(from.sha, to.sha),
      isCutOff ? null : Promise.all([this.changesOf(onlyFrom), this.changesOf(onlyTo)]),
      this.expectFolder(from),
      this.expectFolder(to),
    ]);
    return { from, to, difference, sides: sides && { onlyFrom: sides[0], onlyTo: sides[1] } };
  }

  private async locate(hash: string, path: string): Promise<string> {
    const { sha } = await this.commit(hash);
    const name = await this.locations.load([sha, path]);
    if (name === null) throw new Error(`The clone holds no ${path} at ${shortCommit(sha)}.`);
    return name;
  }

  /** A slice at a time, so that a very long span doesn't hold up the pages. */
  private async changesOf(commits: CommitNode[]): Promise<CommitChange[]> {
    const slices: CommitChange[][] = [];
    for (let at = 0; at < commits.length; at += SLICE) {
      slices.push(await Promise.all(commits.slice(at, at + SLICE).map((commit) => this.change(commit))));
    }
    return slices.flat();
  }

  /** From before the folder was moved, a commit would seem to hold no module at all. */
  private async expectFolder({ sha }: CommitNode): Promise<void> {
    if (await this.folders(sha)) return;
    throw new Error(`Commit ${shortCommit(sha)} has no folder ${this.source.folder}, so its modules can't be found.`);
  }

  private async findCommits(hashes: readonly string[]): Promise<(CommitNode | Error)[]> {
    const valid = hashes.filter(isKnownCommit);
    const matches = new Map((await this.source.matching(valid)).map((shas, index) => [valid[index], shas]));
    const loose = [...matches.values()].flat().filter((sha) => !this.graph.get(sha));
    if (loose.length > 0) {
      // Left behind by a forced push, or fetched since the last look: only main's present tip tells which.
      const { main } = await this.source.refs();
      this.graph.add(await this.source.commits([...loose, ...main], this.refs.tips));
      this.graph.markMain(main);
    }
    return hashes.map((hash) => {
      const shas = matches.get(hash);
      if (!shas) return new Error('No commit was recorded: it was deployed from outside a git clone.');
      if (shas.length > 1) return new Error(`The hash ${hash} is ambiguous: ${shas.length} commits begin with it.`);
      return this.graph.get(shas[0] ?? '') ?? new Error(this.whyMissing(hash));
    });
  }

  private whyMissing(hash: string): string {
    return this.refs.cutOff.length > 0
      ? `The shallow clone doesn't hold commit ${hash}. Run \`git fetch --unshallow\` in it.`
      : `The clone doesn't hold commit ${hash}. Run \`git fetch\` in it; if that doesn't bring it, no pushed branch has it.`;
  }
}

function expectParents(commit: CommitNode): CommitNode {
  if (!commit.cutOff) return commit;
  throw new Error(`The shallow clone ends at ${shortCommit(commit.sha)}. Run \`git fetch --unshallow\` in it.`);
}

/** Keeps answers and forgets failures, since a fetch may fix those. */
function cachedBatches<T>(load: (keys: readonly string[]) => Promise<(T | Error)[]>): (key: string) => Promise<T> {
  const loader = new DataLoader(load);
  return (key) =>
    loader.load(key).catch((error: unknown) => {
      loader.clear(key);
      throw error;
    });
}
