import { type ClusterSpec, nameInEksArn } from '@/lib/core/catalogue/cluster';
import { AccessError, unreachable } from '@/lib/core/fleet/access-check';
import { type Kubeconfig, kubeconfigCommand } from './kubeconfig';

/** `context`, else `cluster_name`, else the key, else the one EKS ARN that ends in that name. Never `current-context`. */
export function findContext(cluster: ClusterSpec, kubeconfig: Kubeconfig): string | null {
  const names = cluster.context ? [cluster.context] : [cluster.clusterName ?? cluster.id, cluster.id];
  const exact = names.find((name) => kubeconfig.entries.has(name));
  if (exact !== undefined || cluster.context) return exact ?? null;
  const [only = null, ...others] = arnContexts(cluster, kubeconfig);
  return others.length === 0 ? only : null;
}

export function explainNoContext(cluster: ClusterSpec, kubeconfig: Kubeconfig): AccessError {
  const [unreadable] = kubeconfig.unreadable;
  // Not `no-access`: nobody meant this cluster to be out of sight.
  if (unreadable) return unreachable('context', unreadable, 'It is read again when it changes.');
  const arns = cluster.context ? [] : arnContexts(cluster, kubeconfig);
  if (arns.length > 1) {
    return noAccess(`Several contexts fit: ${arns.join(', ')}.`, 'Choose one with `context` in the clusters file.');
  }
  const fix = cluster.context ? 'Correct `context` in the clusters file' : `Run ${kubeconfigCommand(cluster.id)}`;
  return noAccess(
    `There is no kubeconfig context ${cluster.context ?? cluster.clusterName ?? cluster.id}.`,
    `${fix}, or use a dump if someone else runs this cluster.`,
  );
}

export function noAccess(detail: string, fix: string): AccessError {
  return new AccessError({ step: 'context', access: 'no-access', detail, fix });
}

function arnContexts(cluster: ClusterSpec, kubeconfig: Kubeconfig): string[] {
  const name = cluster.clusterName ?? cluster.id;
  const arns = kubeconfig.contexts.filter((context) => context.endsWith(name) && nameInEksArn(context) === name);
  const inRegion = arns.filter((arn) => arn.split(':')[3] === cluster.region);
  return inRegion.length > 0 ? inRegion : arns;
}
