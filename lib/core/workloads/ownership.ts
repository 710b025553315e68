import { MODULE_LABEL, SHARED_NAMESPACES } from '@/lib/core/catalogue/catalogue';
import type { HelmRelease, ModuleFacts } from '@/lib/core/catalogue/module-facts';
import { arcRoleOf, SCALE_SET_LABEL } from './arc';
import {
  controllerOf,
  keyOf,
  type Listener,
  type Named,
  type Owner,
  type Pod,
  type RunnerSet,
  type Workload,
} from './objects';

/** The modules that an object may belong to, with the namespaces that they have on its cluster. */
export type Tenants = ReadonlyMap<string, ModuleFacts>;

export type Owned = Pod | Listener | (Named & { owner?: Owner | null; release?: string | null });

export function findRelease({ helm }: ModuleFacts, name: string): HelmRelease | undefined {
  return helm.find((release) => ('name' in release ? release.name === name : new RegExp(release.pattern).test(name)));
}

export function isNamedAfter(name: string, stem: string): boolean {
  return name === stem || name.startsWith(`${stem}-`);
}

/** Of the modules that claim a release, the longest name is the narrowest claim: `arc-runners-h100` before `arc-runners`. */
export function moduleOfRelease(tenants: Tenants, release: string): string | null {
  const claimants = [...tenants].filter(([, facts]) => findRelease(facts, release)).map(([name]) => name);
  return claimants.sort((a, b) => b.length - a.length)[0] ?? null;
}

function moduleByName(tenants: Tenants, name: string): string | null {
  const stems = [...tenants].flatMap(([module, facts]) =>
    [...facts.notAwaited, ...(facts.helm.length === 0 ? [module] : [])].map((stem) => ({ module, stem })),
  );
  return stems.find(({ stem }) => isNamedAfter(name, stem))?.module ?? null;
}

/** What nobody claims goes to the modules that install charts there, not to one that adds a single workload. */
export function takesUnclaimed({ helm, notAwaited }: ModuleFacts): boolean {
  return helm.length > 0 || notAwaited.length === 0;
}

/** Which module each of a cluster's objects is part of. */
export class Ownership {
  private readonly workloads: Map<string, Workload>;
  private readonly runnerSets: Map<string, Pick<RunnerSet, 'release'>>;
  private readonly scaleSets = new Map<string, string>();
  private readonly residents = new Map<string, Tenants>();

  /** A pod goes with its workload, and a listener with its runner set, so those are needed too. */
  constructor(
    private readonly tenants: Tenants,
    parents: { workloads: readonly Workload[]; runnerSets: readonly Pick<RunnerSet, 'name' | 'release'>[] },
  ) {
    this.workloads = new Map(parents.workloads.map((each) => [keyOf(each.namespace, each), each]));
    this.runnerSets = new Map(parents.runnerSets.map((each) => [each.name, each]));
  }

  /** The module that claims it, else the one whose namespace it is in. A label may name a module that is no tenant. */
  moduleOf(object: Owned): string | null {
    const claim = this.claimOn(object);
    if (claim !== null) return claim;
    const residents = [...this.residentsOf(object.namespace)];
    const isSoleResident = residents.length === 1 && !SHARED_NAMESPACES.includes(object.namespace);
    const takers = residents.filter(([, facts]) => isSoleResident || takesUnclaimed(facts));
    return (takers.find(([, { namespaces }]) => namespaces[0] === object.namespace) ?? takers[0])?.[0] ?? null;
  }

  /** The module that its label, its parent, its name or its release points to. */
  claimOn(object: Owned): string | null {
    const label = object.labels.get(MODULE_LABEL);
    if (label) return label;
    if (object.namespace === '') return this.claimOnPool(object.name);
    if ('runnerSet' in object) return this.moduleOfScaleSet(object.runnerSet.name);
    if ('maxRunners' in object) return this.moduleOfScaleSet(object.name);
    if ('phase' in object && arcRoleOf(object)) {
      return this.moduleOfScaleSet(object.labels.get(SCALE_SET_LABEL) ?? object.name);
    }
    const workload = object.owner && this.workloads.get(keyOf(object.namespace, controllerOf(object.owner)));
    if (workload) return this.claimOn(workload);
    const residents = this.residentsOf(object.namespace);
    const release = ('release' in object && object.release) || object.labels.get('app.kubernetes.io/instance');
    return moduleByName(residents, object.name) ?? (release ? moduleOfRelease(residents, release) : null);
  }

  /** buildkit's node pools and classes carry no label, and are named after it. */
  private claimOnPool(name: string): string | null {
    const makers = [...this.tenants].filter(
      ([module, facts]) => facts.clusterKinds.length > 0 && isNamedAfter(name, module),
    );
    return makers.map(([module]) => module).sort((a, b) => b.length - a.length)[0] ?? null;
  }

  /** Where the runner set wasn't seen: it is named like its release, with the cluster's prefix in place of `arc-`. */
  private moduleOfScaleSet(name: string): string {
    let module = this.scaleSets.get(name);
    if (module === undefined) {
      const release = this.runnerSets.get(name)?.release ?? `arc-${/(?:^|-)((?:rel-)?l-.*)$/.exec(name)?.[1] ?? ''}`;
      module = moduleOfRelease(this.tenants, release) ?? 'arc-runners';
      this.scaleSets.set(name, module);
    }
    return module;
  }

  private residentsOf(namespace: string): Tenants {
    let residents = this.residents.get(namespace);
    if (!residents) {
      residents = new Map([...this.tenants].filter(([, { namespaces }]) => namespaces.includes(namespace)));
      this.residents.set(namespace, residents);
    }
    return residents;
  }
}
