import { yamlAsText } from '@/lib/adapters/yaml/yaml-as-text';
import type { FileChange, GitSource } from '@/lib/core/git/git-source';
import type { DemoCommit, DemoRepository } from './repository';

const CONFIG_FILE = 'clusters.yaml';

/** The demo's commits, as the rules would get them from git. A file's contents go by the commit that wrote them. */
export function demoGitSource(repository: DemoRepository): GitSource {
  const indexed = new Map<string, { commit: DemoCommit; tree: Map<string, string> }>();
  const index = (): typeof indexed => {
    for (const commit of repository.commits.slice(indexed.size)) {
      const inherited = indexed.get(commit.parents[0] ?? '')?.tree ?? [];
      const written = commit.files.map((path) => [path, `${commit.sha}:${path}`] as const);
      indexed.set(commit.sha, { commit, tree: new Map([...inherited, ...written]) });
    }
    return indexed;
  };
  const writerOf = (name: string): DemoCommit | undefined => index().get(name.split(':')[0] ?? '')?.commit;
  const textOf = (name: string): string => {
    const [writer, path] = [writerOf(name), name.slice(name.indexOf(':') + 1)];
    return path === CONFIG_FILE ? JSON.stringify(writer?.document) : (writer?.texts[path] ?? '');
  };
  const diff = (from: string | null, to: string): FileChange[] => {
    const [before, after] = [index().get(from ?? '')?.tree, index().get(to)?.tree];
    return [...new Set([...(before?.keys() ?? []), ...(after?.keys() ?? [])])]
      .sort()
      .map((path) => ({ path, before: before?.get(path) ?? null, after: after?.get(path) ?? null }))
      .filter((change) => change.before !== change.after);
  };

  return {
    folder: 'osdc',
    configFile: CONFIG_FILE,
    forgeUrl: null,
    refs: () =>
      Promise.resolve({
        stamp: String(repository.commits.length),
        tips: [repository.main, ...repository.branches.values()],
        main: [repository.main],
        branches: new Map([...repository.branches].map(([name, sha]) => [name, { sha, pushed: true }])),
        cutOff: [],
      }),
    commits: () => Promise.resolve([...repository.commits]),
    matching: (hashes) =>
      Promise.resolve(hashes.map((hash) => [...index().keys()].filter((sha) => sha.startsWith(hash.toLowerCase())))),
    hasFolder: (shas) => Promise.resolve(shas.map(() => true)),
    diff: (pairs) => Promise.resolve(pairs.map(([from, to]) => diff(from, to))),
    renames: (pairs) => Promise.resolve(pairs.map(() => new Map<string, string>())),
    locate: (files) => Promise.resolve(files.map(([sha, path]) => index().get(sha)?.tree.get(path) ?? null)),
    texts: (names) => Promise.resolve(names.map(textOf)),
    yaml: (names) =>
      Promise.resolve(names.map((name) => (textOf(name) ? yamlAsText(Buffer.from(textOf(name))) : null))),
    documents: (names) => Promise.resolve(names.map((name) => ({ data: writerOf(name)?.document }))),
  };
}
