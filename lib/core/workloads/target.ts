import { BASE } from '@/lib/core/audit-log/event';
import type { Attempt, Run } from '@/lib/core/audit-log/run';
import { isCatalogued } from '@/lib/core/catalogue/catalogue';
import type { ClusterSpec } from '@/lib/core/catalogue/cluster';
import type { ModuleFacts } from '@/lib/core/catalogue/module-facts';
import type { Tenants } from './ownership';
import { placedFacts, type Placement, tenantsOf } from './tenants';

export const HARBOR_NAMESPACE = 'harbor-system';

/** What is being diagnosed: one step on one cluster. */
export interface Target {
  cluster: ClusterSpec;
  /** The kubeconfig context that commands are pinned to. */
  context: string;
  /** A module, `base`, or `deploy` when no inner step is in question. */
  module: string;
  /** With the namespaces that it has on this cluster. */
  facts: ModuleFacts;
  /** False when its namespace is a guess from its name. */
  catalogued: boolean;
  /** Itself included. */
  tenants: Tenants;
  stateBucket: string | null;
  /** Another organisation runs the cluster, so our reader's commands don't reach it. */
  foreign: boolean;
  /** Its newest attempt there, and the one before. */
  attempt: Attempt | null;
  previous: Attempt | null;
  /** The run of its newest attempt. */
  run: Run | null;
  /** The last good version before its newest attempt. */
  goodBefore: Attempt | null;
}

export interface TargetSources extends Placement {
  cluster: ClusterSpec;
  module: string;
  context?: string | null;
  /** Oldest first. */
  attempts?: readonly Attempt[];
  run?: Run | null;
  goodBefore?: Attempt | null;
  foreign?: boolean;
}

export function targetOf(sources: TargetSources): Target {
  const {
    cluster,
    module,
    context,
    attempts = [],
    run = null,
    goodBefore = null,
    foreign = false,
    ...placement
  } = sources;
  const stateBucket = placement.valueFor?.('state_bucket');
  return {
    cluster,
    context: context ?? cluster.context ?? cluster.clusterName ?? cluster.id,
    module,
    facts: placedFacts(module, placement),
    catalogued: isCatalogued(module, placement.overrides),
    tenants: tenantsOf([...(cluster.modules ?? []), module], placement),
    stateBucket: typeof stateBucket === 'string' && stateBucket !== '' ? stateBucket : null,
    attempt: attempts.at(-1) ?? null,
    previous: attempts.at(-2) ?? null,
    run,
    goodBefore,
    foreign,
  };
}

/** Where helm keeps the module's releases; null when it has none. */
export function helmNamespaceOf({ module, facts }: Pick<Target, 'module' | 'facts'>): string | null {
  if (facts.helm.length === 0) return null;
  return module === BASE ? HARBOR_NAMESPACE : (facts.namespaces[0] ?? null);
}
