import { homedir } from 'node:os';
import { delimiter, join } from 'node:path';
import { isMissingFile } from '@/lib/adapters/files/read-text';
import { nameInEksArn } from '@/lib/core/catalogue/cluster';
import { messageOf } from '@/lib/core/errors/errors';
import { shellCommand } from '@/lib/core/text/shell';
import {
  type ClusterEntry,
  type Entry,
  type KubeconfigFile,
  readKubeconfigFile,
  type UserEntry,
} from './kubeconfig-file';

export interface ContextEntry {
  cluster: ClusterEntry;
  user: UserEntry | null;
}

export interface Kubeconfig {
  paths: string[];
  /** Names, in order, those that can't be used included. */
  contexts: string[];
  entries: Map<string, Entry<ContextEntry>>;
  /** Everything that is wrong, each with its fix. */
  problems: string[];
  /** The problems of files that gave us nothing, and so may hide any context. */
  unreadable: string[];
  /** The last good content of each file. */
  files: Map<string, KubeconfigFile>;
}

/** As kubectl: the flag, else `KUBECONFIG`, else `~/.kube/config`. */
export function kubeconfigPaths(flag?: string): string[] {
  const listed = flag ? [flag] : (process.env.KUBECONFIG ?? '').split(delimiter).filter(Boolean);
  const paths = listed.length > 0 ? listed : [join('~', '.kube', 'config')];
  return [...new Set(paths.map((path) => path.replace(/^~(?=[\\/])/, () => homedir())))];
}

/** Missing files are skipped and the first definition of a name wins. A file that broke since `previous` stays as it was. */
export async function loadKubeconfig(paths: string[], previous?: Kubeconfig): Promise<Kubeconfig> {
  const files = new Map<string, KubeconfigFile>();
  const problems: string[] = [];
  const unreadable: string[] = [];
  for (const path of paths) {
    const lastGood = previous?.files.get(path);
    try {
      const file = await readKubeconfigFile(path);
      if (file) files.set(path, file);
      else if (lastGood) throw new Error(`${path} is empty. Restore it.`);
    } catch (error) {
      if (isMissingFile(error)) continue;
      const problem = `The kubeconfig ${messageOf(error)}`;
      problems.push(lastGood ? `${problem} Its last good version is still in use.` : problem);
      if (lastGood) files.set(path, lastGood);
      else unreadable.push(problem);
    }
  }
  const entries = joinEntries([...files.values()]);
  for (const [name, entry] of entries) {
    if (typeof entry === 'string') problems.push(`${entry} ${rewriteAdvice(nameInEksArn(name) ?? name)}`);
  }
  return { paths, contexts: [...entries.keys()], entries, problems, unreadable, files };
}

export function kubeconfigCommand(clusterId: string): string {
  return `\`${shellCommand('just', 'kubeconfig', clusterId)}\``;
}

export function rewriteAdvice(clusterId: string): string {
  return `Write it again with ${kubeconfigCommand(clusterId)}.`;
}

function joinEntries(files: KubeconfigFile[]): Map<string, Entry<ContextEntry>> {
  const clusters = firstWins(files.flatMap((file) => file.clusters));
  const users = firstWins(files.flatMap((file) => file.users));
  const entries = new Map<string, Entry<ContextEntry>>();
  for (const [name, context] of firstWins(files.flatMap((file) => file.contexts))) {
    if (typeof context === 'string') {
      entries.set(name, context);
      continue;
    }
    const lacks = (what: string): string => `The context ${name} names ${what}, which no kubeconfig defines.`;
    const cluster = clusters.get(context.cluster ?? '') ?? lacks(`the cluster "${context.cluster ?? ''}"`);
    const user = context.user ? (users.get(context.user) ?? lacks(`the user "${context.user}"`)) : null;
    entries.set(name, typeof cluster === 'string' ? cluster : typeof user === 'string' ? user : { cluster, user });
  }
  return entries;
}

function firstWins<T>(pairs: [string, T][]): Map<string, T> {
  const map = new Map<string, T>();
  for (const [name, value] of pairs) if (!map.has(name)) map.set(name, value);
  return map;
}
