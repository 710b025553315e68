import { setImmediate as nextTurn } from 'node:timers/promises';
import { remember } from '@/lib/core/collections/remember';
import type { CommitNode } from '@/lib/core/git/commit-graph';
import { definitionIn, type FileEdit, readEdits } from '@/lib/core/git/file-edits';
import type { GitFacts } from '@/lib/core/git/git-facts';
import type { GitSource } from '@/lib/core/git/git-source';
import type { Difference } from '@/lib/core/git/module-inputs';
import type { Documents } from '@/lib/core/git/value-edits';

/** Commits are read so many at a time, and other requests are served in between. */
const SLICE = 300;
/** The clusters file is kept as data for about this many commits. */
const MOST_SCENES = 2000;

/** A commit of main that changed something in the OSDC folder. */
export interface Step {
  commit: CommitNode;
  files: string[];
  /** Names of the last readable clusters file before it, and after it. */
  config: [before: string | null, after: string | null];
}

/** One file along main, under every name that it has had. */
export interface FileHistory {
  /** The newest first. */
  paths: string[];
  /** What it has been called as a runner type or a node pool. */
  definitions: Set<string>;
  /** Each key that it has had, with each value. */
  keys: Map<string, Set<string>>;
  /** The oldest first. */
  edits: { step: Step; edit: FileEdit }[];
}

/** What a step changed, and the clusters file after it, for the rules that trace a commit. */
export interface StepChange {
  change: Difference;
  config: unknown;
}

/** Every file's edits along main's first parents. It is read once, and after that only what a fetch adds. */
export class FileHistories {
  files: FileHistory[] = [];
  /** It has been read up to some tip of main. */
  isWhole = false;
  private tip: CommitNode | null = null;
  private config: string | null = null;
  private readonly byPath = new Map<string, FileHistory>();
  private readonly lastRead = new Map<string, Documents>();
  private stepChanges = new Map<Step, StepChange>();
  private reading: Promise<unknown> = Promise.resolve();

  constructor(readonly source: GitSource) {}

  hasRead(tip: CommitNode): boolean {
    return this.tip === tip;
  }

  /** This isn't among the repository's questions, since every script and export waits for all of those. */
  readUpTo(tip: CommitNode): Promise<void> {
    const done = this.reading.then(() => this.read(tip));
    this.reading = done.catch(() => undefined);
    return done;
  }

  lastConfigStep({ generation }: CommitNode): Step | undefined {
    const edits = this.byPath.get(this.source.configFile)?.edits;
    return edits?.findLast(({ step }) => step.commit.generation <= generation)?.step;
  }

  async stepChangesOf(steps: readonly Step[]): Promise<ReadonlyMap<Step, StepChange>> {
    if (this.stepChanges.size > MOST_SCENES && steps.some((step) => !this.stepChanges.has(step)))
      this.stepChanges = new Map();
    const { stepChanges } = this;
    const unread = steps.filter((step) => !stepChanges.has(step));
    const names = [...new Set(unread.flatMap(({ config }) => config).filter((name) => name !== null))];
    const read = new Map<string | null, unknown>(
      (await this.source.yaml(names)).map((one, n) => [names[n] ?? '', one?.[0]]),
    );
    for (const step of unread) {
      const [before, after] = step.config.map((name) => read.get(name) ?? null);
      const config = before === after ? null : { before, after };
      stepChanges.set(step, { change: { files: step.files, config }, config: after });
    }
    return stepChanges;
  }

  private async read(tip: CommitNode): Promise<void> {
    const line: CommitNode[] = [];
    let commit: CommitNode | undefined = tip;
    // What the last commit of a shallow clone changed can't be told.
    for (; commit && commit !== this.tip && !commit.cutOff; commit = commit.parentNodes[0]) line.push(commit);
    if (commit !== this.tip) await this.startOver(commit ?? null);
    line.reverse();
    for (let at = 0; at < line.length; at += SLICE) {
      const commits = line.slice(at, at + SLICE);
      const edits = await readEdits(this.source, commits, this.lastRead);
      commits.forEach((one, n) => this.add(one, edits[n] ?? []));
      await nextTurn();
    }
    this.isWhole = true;
  }

  /** It also follows a forced push. A shallow clone begins with what its last commit holds, which is no change. */
  private async startOver(cutOff: CommitNode | null): Promise<void> {
    [this.files, this.isWhole, this.tip, this.config] = [[], false, null, null];
    this.byPath.clear();
    this.lastRead.clear();
    if (!cutOff) return;
    const [edits = []] = await readEdits(this.source, [{ ...cutOff, parents: [] }], this.lastRead);
    this.add(cutOff, edits);
    for (const file of this.files) file.edits = [];
  }

  private add(commit: CommitNode, edits: FileEdit[]): void {
    this.tip = commit;
    const before = this.config;
    const configEdit = edits.find(({ path }) => path === this.source.configFile);
    if (configEdit?.values) this.config = configEdit.after;
    const files = edits.flatMap(({ path, formerPath }) => (formerPath === null ? path : [formerPath, path]));
    const step: Step = { commit, files, config: [before, this.config] };
    for (const edit of edits) {
      const { path, formerPath, values } = edit;
      const file = remember(this.byPath, formerPath ?? path, () => this.newFile());
      if (formerPath !== null) this.byPath.delete(formerPath);
      this.byPath.set(path, file);
      if (file.paths[0] !== path) file.paths.unshift(path);
      file.edits.push({ step, edit });
      const definition = definitionIn(path);
      if (definition) file.definitions.add(definition);
      for (const { key, to } of values ?? []) {
        const seen = remember(file.keys, key, () => new Set<string>());
        if (to !== null) seen.add(to);
        // A node pool's name may differ from that of its file.
        if (to !== null && definition && /^\w+\.name$/.test(key)) file.definitions.add(to);
      }
    }
  }

  private newFile(): FileHistory {
    const file: FileHistory = { paths: [], definitions: new Set(), keys: new Map(), edits: [] };
    this.files.push(file);
    return file;
  }
}

const historiesByRepository = new WeakMap<GitFacts, FileHistories>();

export function historiesOf(facts: GitFacts): FileHistories {
  return remember(historiesByRepository, facts, () => new FileHistories(facts.reader.source));
}
