import { posix } from 'node:path';
import { setImmediate as nextTurn } from 'node:timers/promises';
import { decodeText } from '@/lib/adapters/files/read-text';
import { readYaml } from '@/lib/adapters/yaml/parse-yaml';
import { yamlAsText } from '@/lib/adapters/yaml/yaml-as-text';
import { messageOf } from '@/lib/core/errors/errors';
import { isKnownCommit } from '@/lib/core/git/commit';
import {
  type Commit,
  type CommitPair,
  type ConfigDocument,
  type FileAt,
  type FileChange,
  type GitSource,
  PARTIAL,
  type Refs,
} from '@/lib/core/git/git-source';
import type { Documents } from '@/lib/core/git/value-edits';
import { type Clone, type Place, runInClone } from './find-clone';
import { COMMIT_FORMAT, readCommits, readDiffs, readLinks, readObjects, readRenames } from './git-output';
import { readRefs } from './read-refs';
import { GitError, linesOf } from './run-git';
import { LinkIndex, type Links, throughLinks, type TreeChange } from './symbolic-links';

const LINK_UNREAD = 'This partial clone lacks the target of a symbolic link. Clone it again without --filter.';

export interface CloneSourceOptions extends Clone, Place {
  forgeUrl: string | null;
  mainBranch: string | null;
  signal: AbortSignal;
}

/** Reads a clone with git's plumbing, whose output no user's settings change. Its arguments are only hashes. */
export class CloneSource implements GitSource {
  readonly folder: string;
  readonly configFile: string;
  readonly forgeUrl: string | null;
  private readonly links = new LinkIndex(async (sha) => readLinks(await this.git(['ls-tree', '-r', '-z', sha])));
  private readonly linkTexts = new Map<string, string>();

  constructor(private readonly options: CloneSourceOptions) {
    this.folder = options.folder;
    this.configFile = options.configFile;
    this.forgeUrl = options.forgeUrl;
  }

  refs(): Promise<Refs> {
    return readRefs(this.options, this.options.mainBranch, this.options.signal);
  }

  async commits(tips: readonly string[], known: readonly string[]): Promise<Commit[]> {
    // A known tip may be gone by now, after a forced push and a clean-up.
    const flags = ['--ignore-missing', '--topo-order', '--reverse', '--encoding=UTF-8', `--format=${COMMIT_FORMAT}`];
    return readCommits(await this.git(['rev-list', ...flags, '--stdin'], [...tips, ...known.map((sha) => `^${sha}`)]));
  }

  /** By `--disambiguate`, since a plain look-up would take a branch that is named like the hash. */
  matching(hashes: readonly string[]): Promise<string[][]> {
    return inChunks(hashes, 300, async (chunk) => {
      const flags = chunk.filter(isKnownCommit).map((hash) => `--disambiguate=${hash.toLowerCase()}`);
      const objects = [...new Set(linesOf(await this.git(['rev-parse', ...flags])))];
      const types = await this.typesOf(objects);
      const commits = objects.filter((_, index) => types[index] === 'commit');
      return chunk.map((hash) => commits.filter((sha) => sha.startsWith(hash.toLowerCase())));
    });
  }

  async hasFolder(shas: readonly string[]): Promise<boolean[]> {
    return (await this.typesOf(shas.map((sha) => `${sha}:${this.folder}`))).map((type) => type === 'tree');
  }

  async diff(pairs: readonly CommitPair[]): Promise<FileChange[][]> {
    // A line "A B" makes git take B for A's parent from then on, so first commits are asked for apart.
    const [firsts, others] = [pairs.filter(([from]) => from === null), pairs.filter(([from]) => from !== null)];
    const diffs = [...(await this.diffLines(firsts)), ...(await this.diffLines(others))];
    const byPair = new Map<CommitPair, FileChange[]>();
    for (const [index, pair] of [...firsts, ...others].entries()) {
      const changes = diffs[index] ?? [];
      const targets = await this.targetsOf(await this.links.after(pair, changes));
      byPair.set(pair, this.inFolder(throughLinks(changes, targets)));
    }
    return pairs.map((pair) => byPair.get(pair) ?? []);
  }

  renames(pairs: readonly CommitPair[]): Promise<Map<string, string>[]> {
    const flags = [
      '--stdin',
      '--always',
      '-r',
      '--raw',
      '-z',
      '--find-renames',
      `--relative=${this.folder && `${this.folder}/`}`,
    ];
    return inChunks(pairs, 5000, async (chunk) => {
      const lines = chunk.map(([from, to]) => `${to} ${from}`);
      const found = await this.git(['diff-tree', ...flags], lines).then(readRenames, noneWhenPartial(chunk));
      return found.map((renames) => renames ?? new Map<string, string>());
    });
  }

  locate(files: readonly FileAt[]): Promise<(string | null)[]> {
    const names = files.map(([sha, path]) => `${sha}:${posix.join(this.folder, path)}`);
    return inChunks(names, Infinity, async (chunk) => {
      const listed = this.git(['cat-file', '--batch-check=%(objecttype) %(objectname)'], chunk);
      const lines = await listed.then(linesOf, noneWhenPartial(chunk));
      return lines.map((line) => /^blob ([0-9a-f]+)$/.exec(line ?? '')?.[1] ?? null);
    });
  }

  texts(names: readonly string[]): Promise<(string | null)[]> {
    return inChunks(names, 100, async (chunk) =>
      (await this.contents(chunk)).map((object) => object?.toString() ?? null),
    );
  }

  documents(names: readonly string[]): Promise<(ConfigDocument | null)[]> {
    return inChunks(names, 100, async (chunk) => {
      const objects = await this.contents(chunk);
      const documents: (ConfigDocument | null)[] = [];
      for (const object of objects) {
        documents.push(object && this.documentIn(object));
        await nextTurn();
      }
      return documents;
    });
  }

  yaml(names: readonly string[]): Promise<(Documents | null)[]> {
    return inChunks(names, 1000, async (chunk) => {
      const files: (Documents | null)[] = [];
      for (const object of await this.contents(chunk)) {
        if (!object) throw new Error(PARTIAL);
        if (files.push(yamlAsText(object)) % 10 === 0) await nextTurn();
      }
      return files;
    });
  }

  private contents(names: readonly string[]): Promise<(Buffer | null)[]> {
    return this.git(['cat-file', '--batch'], names).then(readObjects, noneWhenPartial(names));
  }

  private documentIn(object: Buffer): ConfigDocument {
    try {
      const data = readYaml(decodeText(object, this.configFile), this.configFile);
      return typeof data === 'string' ? { problem: 'it holds no keys, and may be a symbolic link.' } : { data };
    } catch (error) {
      return { problem: messageOf(error) };
    }
  }

  private inFolder(changes: FileChange[]): FileChange[] {
    const prefix = this.folder && `${this.folder}/`;
    return changes
      .filter(({ path }) => path.startsWith(prefix))
      .map((change) => ({ ...change, path: change.path.slice(prefix.length) }));
  }

  /** Only a link in the OSDC folder leads a deploy to the others. */
  private async targetsOf(links: Links): Promise<Map<string, string>> {
    if (![...links.keys()].some((path) => path.startsWith(this.folder && `${this.folder}/`))) return new Map();
    const unread = [...links.values()].filter((name) => !this.linkTexts.has(name));
    for (const [index, text] of (await this.texts(unread)).entries()) {
      if (text === null) throw new Error(LINK_UNREAD);
      this.linkTexts.set(unread[index] ?? '', text);
    }
    return new Map([...links].map(([path, name]) => [path, this.linkTexts.get(name) ?? '']));
  }

  /** Of the whole repository, since a link may lead out of the OSDC folder. */
  private diffLines(pairs: readonly CommitPair[]): Promise<TreeChange[][]> {
    const flags = ['--stdin', '--always', '--root', '-r', '--raw', '-z', '--no-abbrev', '--no-renames'];
    return inChunks(pairs, 5000, async (chunk) => {
      const lines = chunk.map(([from, to]) => (from === null ? to : `${to} ${from}`));
      return readDiffs(await this.git(['diff-tree', ...flags], lines));
    });
  }

  private typesOf(names: readonly string[]): Promise<string[]> {
    return inChunks(names, Infinity, async (chunk) =>
      linesOf(await this.git(['cat-file', '--batch-check=%(objecttype)'], chunk)),
    );
  }

  private git(args: string[], input: readonly string[] = []): Promise<Buffer> {
    return runInClone(this.options, args, { input, signal: this.options.signal });
  }
}

/** Some versions of git give up, instead of saying `missing`, when a partial clone may not fetch. */
function noneWhenPartial(questions: readonly unknown[]): (error: unknown) => null[] {
  return (error) => {
    if (error instanceof GitError && /promisor|lazy fetch/.test(error.message)) return questions.map(() => null);
    throw error;
  };
}

/** Git passes over what it can't read, and answers that are out of step would go to the wrong questions. */
async function inChunks<Q, A>(
  questions: readonly Q[],
  size: number,
  ask: (chunk: readonly Q[]) => Promise<A[]>,
): Promise<A[]> {
  const answers: A[][] = [];
  for (let at = 0; at < questions.length; at += size) {
    const chunk = questions.slice(at, at + size);
    const some = await ask(chunk);
    if (some.length !== chunk.length)
      throw new GitError('the clone lacks some of its objects. Run `git fsck` in it', 0);
    answers.push(some);
  }
  return answers.flat();
}
