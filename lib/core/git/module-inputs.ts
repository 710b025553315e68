import picomatch from 'picomatch';
import { moduleFacts } from '@/lib/core/catalogue/catalogue';
import { listedKey, moduleListedBy } from '@/lib/core/catalogue/derived-keys';
import type { ModuleFacts, ModuleOverrides } from '@/lib/core/catalogue/module-facts';
import { remember } from '@/lib/core/collections/remember';
import { changedKeys, type ClusterNames, isUnderKey, type KeyChange } from './config-keys';

/** What differs in the OSDC folder between two commits. */
export interface Difference {
  files: string[];
  /** Null when clusters.yaml is the same in both. */
  config: { before: unknown; after: unknown } | { problem: string } | null;
}

export interface InputSettings {
  overrides: ModuleOverrides;
  notInputs: string[];
  toolingPaths: string[];
}

/** For fewer, keeping the answer would cost more than working it out. */
const MANY_FILES = 8;

function isUnderPath(file: string, path: string): boolean {
  return file === path || file.startsWith(path.endsWith('/') ? path : `${path}/`);
}

/** A link or a submodule stands for all that lies under it. */
function affects(file: string, path: string): boolean {
  return isUnderPath(file, path) || path.startsWith(`${file}/`);
}

/** Picks a module's inputs out of a difference. What it works out is shared by all clusters, or all modules. */
export class ModuleInputs {
  private readonly isIgnored: (file: string) => boolean;
  private readonly facts = new Map<string, ModuleFacts>();
  private readonly fileChanges = new WeakMap<Difference, Map<string, string[]>>();
  private readonly keyChanges = new WeakMap<Difference, Map<string, KeyChange[]>>();

  constructor(readonly settings: InputSettings) {
    this.isIgnored = picomatch(settings.notInputs, { dot: true });
  }

  factsOf(module: string): ModuleFacts {
    return remember(this.facts, module, () => moduleFacts(module, this.settings.overrides));
  }

  files(difference: Difference, module: string): string[] {
    const isInput = (file: string): boolean => this.readsFile(module, file);
    if (difference.files.length < MANY_FILES) return difference.files.filter(isInput);
    const byModule = remember(this.fileChanges, difference, () => new Map<string, string[]>());
    return remember(byModule, module, () => difference.files.filter(isInput));
  }

  readsFile(module: string, file: string): boolean {
    return this.factsOf(module).paths.some((path) => affects(file, path)) && !this.isIgnored(file);
  }

  keys(difference: Difference, module: string, cluster: ClusterNames): KeyChange[] {
    const changes = this.allKeys(difference, cluster);
    return changes.length === 0 ? changes : changes.filter(({ key }) => this.readsKey(module, key));
  }

  /** Whether a key of the clusters file is among the module's inputs. */
  readsKey(module: string, key: string): boolean {
    return key === listedKey(module) || this.factsOf(module).configKeys.some((parent) => isUnderKey(key, parent));
  }

  /** The modules that come into the cluster's list, or go from it. */
  switches(difference: Difference, cluster: ClusterNames): { module: string; on: boolean }[] {
    return this.allKeys(difference, cluster).flatMap(({ key, after }) => {
      const module = moduleListedBy(key);
      return module === null ? [] : [{ module, on: after !== null }];
    });
  }

  /** Why the keys can't be compared, if they can't. */
  problem({ config }: Difference): string | null {
    return config && 'problem' in config ? config.problem : null;
  }

  /** The changed files and keys in one list, to hold against another such list. */
  names(difference: Difference, module: string, cluster: ClusterNames): string[] {
    return [...this.files(difference, module), ...this.keys(difference, module, cluster).map(({ key }) => `:${key}`)];
  }

  /** The changed scripts that every deploy runs, and that are no input of these modules. */
  tooling(difference: Difference, modules: readonly string[]): string[] {
    const inputs = new Set(modules.flatMap((module) => this.files(difference, module)));
    const isTooling = (file: string): boolean => this.settings.toolingPaths.some((path) => isUnderPath(file, path));
    return difference.files.filter((file) => isTooling(file) && !inputs.has(file));
  }

  private allKeys(difference: Difference, cluster: ClusterNames): KeyChange[] {
    const { config } = difference;
    if (config === null || 'problem' in config) return [];
    const byCluster = remember(this.keyChanges, difference, () => new Map<string, KeyChange[]>());
    return remember(byCluster, cluster.id, () => changedKeys(config.before, config.after, cluster));
  }
}
