import type { CommitNode } from './commit-graph';
import type { CommitPair, FileChange, GitSource } from './git-source';
import { type Documents, type ValueEdit, valueEdits } from './value-edits';

/** What a commit did to one file, against its first parent. */
export interface FileEdit extends FileChange {
  /** The path that it had before, if the commit renamed it. */
  formerPath: string | null;
  /** Null where the file is no YAML, or can't be read as that. */
  values: ValueEdit[] | null;
}

export const isYaml = (path: string): boolean => /\.ya?ml$/.test(path);

/** The runner type or node pool that a file defines; null for any other file. */
export function definitionIn(path: string): string | null {
  return /(?:^|\/)defs\/([^/]+)\.ya?ml$/.exec(path)?.[1] ?? null;
}

/** A renamed file is one change, where a plain diff has two. */
function joined(changes: FileChange[], formerPaths: ReadonlyMap<string, string>): Omit<FileEdit, 'values'>[] {
  const gone = new Set(formerPaths.values());
  const kept = changes.filter(({ path }) => !gone.has(path));
  return kept.map((change) => {
    const formerPath = formerPaths.get(change.path) ?? null;
    const former = formerPath === null ? change : changes.find(({ path }) => path === formerPath);
    return { ...change, before: former?.before ?? null, formerPath };
  });
}

/**
 * The edits of each commit. Along a line of commits, oldest first, `lastRead` carries each file's last readable
 * version, so that none is read twice, and a value that changed while its file was broken isn't lost.
 */
export async function readEdits(
  source: GitSource,
  commits: readonly CommitNode[],
  lastRead?: Map<string, Documents>,
): Promise<FileEdit[][]> {
  const pairs = commits.map(({ sha, parents }): CommitPair => [parents[0] ?? null, sha]);
  const diffs = await source.diff(pairs);
  const mayRename = pairs.filter(
    (_, n) => diffs[n]?.some(({ before }) => before === null) && diffs[n].some(({ after }) => after === null),
  );
  const renames = new Map((await source.renames(mayRename)).map((found, n) => [mayRename[n], found]));
  const changes = diffs.map((diff, n) => joined(diff, renames.get(pairs[n]) ?? new Map()));

  const needed = changes
    .flat()
    .filter(({ path }) => isYaml(path))
    .flatMap(({ path, formerPath, before, after }) => [lastRead?.has(formerPath ?? path) ? null : before, after]);
  const names = [...new Set(needed.filter((name) => name !== null))];
  const read = new Map((await source.yaml(names)).map((documents, n) => [names[n], documents]));
  const documentsOf = (name: string | null): Documents | null => (name === null ? [] : (read.get(name) ?? null));

  const valuesOf = ({ path, formerPath, before, after }: Omit<FileEdit, 'values'>): ValueEdit[] | null => {
    const was = (before === null ? null : lastRead?.get(formerPath ?? path)) ?? documentsOf(before);
    const is = documentsOf(after);
    const readable = is ?? was;
    if (readable) lastRead?.set(path, readable);
    return was && is && valueEdits(was, is, path === source.configFile);
  };
  return changes.map((files) => files.map((file) => ({ ...file, values: isYaml(file.path) ? valuesOf(file) : null })));
}
