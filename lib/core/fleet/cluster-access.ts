import type { ClusterSpec } from '@/lib/core/catalogue/cluster';
import type { AccessCheck } from './access-check';

/** How clusters are reached, for a source that contacts them. */
export interface ClusterAccess {
  /** The kubeconfig context that commands for the cluster should name. */
  contextOf(spec: ClusterSpec): string;
  /** The steps of reaching it, from what is already known. Empty for a cluster that isn't contacted. */
  lastChecks(clusterId: string): AccessCheck[];
  /** The same, tried anew. */
  check(clusterId: string): Promise<AccessCheck[]>;
}

/** For a cluster that no kubeconfig leads to. */
export function usualContext({ context, clusterName, id }: ClusterSpec): string {
  return context ?? clusterName ?? id;
}
