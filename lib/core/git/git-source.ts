import type { Seconds } from '@/lib/core/time/time';

/** A part of a commit's message that is meant for whoever deploys it. */
export interface CommitNote {
  heading: string;
  text: string;
}
import type { Documents } from './value-edits';

export interface Commit {
  sha: string;
  parents: string[];
  /** When it was committed: for a squashed pull request, when it was merged. */
  time: Seconds;
  subject: string;
  author: string;
  /** What its message says after `**Risk:**`. */
  risk: string | null;
  notes?: CommitNote[];
  /** The pull request that a trailer of its message names, as on a branch that isn't merged yet. */
  proposedIn?: number;
}

export interface FileChange {
  /** Relative to the OSDC folder. */
  path: string;
  /** Names of its contents; null where the file doesn't exist. */
  before: string | null;
  after: string | null;
}

export interface Refs {
  /** Differs whenever a commit may have arrived or a branch moved. */
  stamp: string;
  tips: string[];
  /** The tips of the main branch; a fork has two. */
  main: string[];
  /** In a mirror, each pull request's newest commit. */
  pullRequests?: ReadonlyMap<number, string>;
  /** Each branch's tip. A workflow can only be run from one that is pushed. */
  branches?: ReadonlyMap<string, { sha: string; pushed: boolean }>;
  /** In a shallow clone, the commits whose parents were cut off. */
  cutOff: string[];
}

export const PARTIAL = 'This partial clone lacks old versions of its files. Clone it again without --filter.';

/** A clusters.yaml as data, or why it isn't any. */
export type ConfigDocument = { data: unknown } | { problem: string };

/** Two commits to compare; null stands for the emptiness before the first commit. */
export type CommitPair = readonly [from: string | null, to: string];

/** A whole hash, and a path relative to the OSDC folder. */
export type FileAt = readonly [sha: string, path: string];

/** All that the rules ask of a repository. Each list of answers is in the order of its questions. */
export interface GitSource {
  /** The OSDC folder inside the repository; empty for its top. */
  folder: string;
  /** The name of the clusters file in that folder. */
  configFile: string;
  /** The repository's page on its forge. */
  forgeUrl: string | null;
  refs(): Promise<Refs>;
  /** What `tips` reach and `known` doesn't, parents first. */
  commits(tips: readonly string[], known: readonly string[]): Promise<Commit[]>;
  /** The commits that begin with each hash, also those that no branch reaches any more. */
  matching(hashes: readonly string[]): Promise<string[][]>;
  hasFolder(shas: readonly string[]): Promise<boolean[]>;
  diff(pairs: readonly CommitPair[]): Promise<FileChange[][]>;
  /** For each pair, the former path of each file that git takes for renamed, by its new one. */
  renames(pairs: readonly CommitPair[]): Promise<Map<string, string>[]>;
  /** The name of each file's contents; null where the commit has no such file, or the clone lacks it. */
  locate(files: readonly FileAt[]): Promise<(string | null)[]>;
  /** By the names that `locate` gave. */
  texts(names: readonly string[]): Promise<(string | null)[]>;
  /** By the names that `diff` or `locate` gave. Null for what is no YAML. It rejects where the clone lacks one. */
  yaml(names: readonly string[]): Promise<(Documents | null)[]>;
  /** By the names that `diff` or `locate` gave. Null where the clone lacks the contents. */
  documents(names: readonly string[]): Promise<(ConfigDocument | null)[]>;
}
