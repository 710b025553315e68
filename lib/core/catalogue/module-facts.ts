/** A helm release that the deploy waits for. None uses `--atomic`, so nothing rolls back. */
export type HelmRelease = { timeoutSeconds: number } & ({ name: string } | { pattern: string });

export interface Wait {
  /** What the deploy waits for, in words. */
  what: string;
  timeoutSeconds: number;
  /** When false, a timeout is still recorded as `completed`. */
  fatal: boolean;
}

/** What a module is built from, and where it lives once deployed. */
export interface ModuleFacts {
  /** Files, and folders with a closing slash, relative to the folder of clusters.yaml. */
  paths: string[];
  /** Dotted keys of clusters.yaml. */
  configKeys: string[];
  namespaces: string[];
  /** The key of clusters.yaml that moves it to another namespace. */
  namespaceKey: string | null;
  helm: HelmRelease[];
  waits: Wait[];
  /** Its deploy fails while Harbor, which is part of `base`, is down. */
  needsHarbor: boolean;
  /** Workloads that can be broken after a completed deploy. */
  notAwaited: string[];
  /** Kinds of its objects that have no namespace. */
  clusterKinds: string[];
  /** The modules that must be deployed together with it. In this and the next lists, a closing `*` is any ending. */
  goesWith: string[];
  /** They go together only when its version or one of these keys changes. With no keys, on any change. */
  goesWithOn: string[];
  /** The modules that count on it while it is listed, and so are deployed again before it is removed. */
  neededBy: string[];
  /** These can't do without it: they are removed first, and while one of them stays, so does it. */
  removedAfter: string[];
  /** The whole cluster is drained for its removal. */
  drainedForRemoval: boolean;
  /** What `just remove-module` destroys, in words. */
  removalDestroys: string | null;
}

/** From the configuration. A field replaces the built-in one; the `extra` fields add to it. */
export interface ModuleOverride extends Partial<ModuleFacts> {
  extraPaths?: string[];
  extraConfigKeys?: string[];
  extraGoesWith?: string[];
  extraNeededBy?: string[];
  extraRemovedAfter?: string[];
}

export type ModuleOverrides = ReadonlyMap<string, ModuleOverride>;
