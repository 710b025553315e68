import { BUILT_IN_MODULES, familyInputs } from './built-in-modules';
import type { ModuleFacts, ModuleOverrides } from './module-facts';

/** Files that no deploy reads, wherever they lie. */
export const NOT_INPUTS = ['**/tests/**', '**/test_*.py', '**/*_test.py', '**/*.md'];

/** Every deploy runs these. A change to one is worth a mention, and is drift only for a module that has it as an input. */
export const TOOLING_PATHS = [
  'justfile',
  'mise.toml',
  ...['cluster-config.py', 'mise-activate.sh', 'deploy-log.sh', 'kubeconfig-lock.sh', 'state-config.sh'].map(
    (name) => `scripts/${name}`,
  ),
];

/** More than one module lives in these, so an object there need not be the asked module's. */
export const SHARED_NAMESPACES = ['kube-system', 'arc-runners', 'arc-systems', 'harbor-system'];

/** Some objects carry their module's name in this label. */
export const MODULE_LABEL = 'osdc.io/module';

/** A closing `*` in `pattern` stands for any ending. */
export function fitsName(pattern: string, module: string): boolean {
  return pattern.endsWith('*') ? module.startsWith(pattern.slice(0, -1)) : module === pattern;
}

/** What belongs together in a deploy or a removal. The first entry that fits a module counts. */
const BONDS: [modules: string, facts: Partial<ModuleFacts>][] = [
  [
    'arc',
    {
      goesWith: ['arc-runners*'],
      goesWithOn: ['arc.chart_version', 'arc.image_repository', 'arc.image_tag'],
      removedAfter: ['arc-runners*'],
    },
  ],
  [
    'arc-runners*',
    { drainedForRemoval: true, removalDestroys: 'its runner sets; each goes only when its last job has ended' },
  ],
  // Every runner's own pod runs on a pool of `nodepools`, whichever pool its job has.
  ['nodepools*', { removedAfter: ['arc-runners*'], removalDestroys: 'its node pools, and so their nodes' }],
  ['karpenter', { removedAfter: ['nodepools*'], removalDestroys: 'its objects, its IAM role and its queue' }],
  // New nodes carry a startup taint that only the DaemonSet of hf-cache, or of cache-enforcer, clears.
  [
    'hf-cache',
    {
      neededBy: ['nodepools*', 'arc-runners*'],
      removalDestroys: 'its objects, and its bucket with all that is cached',
    },
  ],
  ['cache-enforcer', { neededBy: ['nodepools*'] }],
  [
    'pypi-cache',
    { neededBy: ['arc-runners*'], removalDestroys: 'its objects, and its file system with all that is cached' },
  ],
  ['bin-pack-scheduler', { neededBy: ['arc-runners*'] }],
  // Some of buildkit's objects are of KEDA's kinds.
  ['keda', { removedAfter: ['buildkit'] }],
];

/** Whether `moduleFacts` knows the module, rather than going by its name. */
export function isCatalogued(name: string, overrides?: ModuleOverrides): boolean {
  return BUILT_IN_MODULES.has(name) || (overrides?.has(name) ?? false);
}

export function cataloguedModules(overrides?: ModuleOverrides): string[] {
  return [...new Set([...BUILT_IN_MODULES.keys(), ...(overrides?.keys() ?? [])])];
}

/** What isn't listed follows OSDC's convention: a folder, a key and a namespace named after the module. */
export function moduleFacts(name: string, overrides?: ModuleOverrides): ModuleFacts {
  const {
    extraPaths = [],
    extraConfigKeys = [],
    extraGoesWith = [],
    extraNeededBy = [],
    extraRemovedAfter = [],
    ...replaced
  } = overrides?.get(name) ?? {};
  const facts: ModuleFacts = {
    paths: [`modules/${name}/`],
    configKeys: [...new Set([name, name.replaceAll('-', '_'), name.replaceAll('_', '-')])],
    namespaces: [name],
    namespaceKey: null,
    helm: [],
    waits: [],
    needsHarbor: false,
    notAwaited: [],
    clusterKinds: [],
    goesWith: [],
    goesWithOn: [],
    neededBy: [],
    removedAfter: [],
    drainedForRemoval: false,
    removalDestroys: null,
    ...BONDS.find(([pattern]) => fitsName(pattern, name))?.[1],
    ...(BUILT_IN_MODULES.get(name) ?? familyInputs(name)),
    ...replaced,
  };
  return {
    ...facts,
    paths: [...facts.paths, ...extraPaths],
    configKeys: [...facts.configKeys, ...extraConfigKeys],
    goesWith: [...facts.goesWith, ...extraGoesWith],
    neededBy: [...facts.neededBy, ...extraNeededBy],
    removedAfter: [...facts.removedAfter, ...extraRemovedAfter],
  };
}
