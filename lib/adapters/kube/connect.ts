import { createHash } from 'node:crypto';
import { systemRoots } from '@/lib/adapters/net/agent';
import { directly, isEksEndpoint, type Route, routeFromEnvironment, throughProxy } from '@/lib/adapters/net/proxy';
import { type ClusterSpec, nameInEksArn } from '@/lib/core/catalogue/cluster';
import { type AccessError, unreachable } from '@/lib/core/fleet/access-check';
import { KubeClient } from './client';
import { eksIdentity, identityOf } from './credentials';
import { explainNoContext, findContext, noAccess } from './find-context';
import { inClusterClient } from './in-cluster';
import { type ContextEntry, type Kubeconfig, kubeconfigCommand, rewriteAdvice } from './kubeconfig';
import { readPem } from './pem';

export interface NetworkSettings {
  bypassProxyForEks: boolean;
}

/** Makes no request and runs no plugin. An `aws` block goes before a context, unless `context` names one that exists. */
export function connect(
  cluster: ClusterSpec,
  kubeconfig: Kubeconfig,
  settings: NetworkSettings,
): KubeClient | AccessError {
  if (!cluster.accessible) {
    return noAccess('The clusters file says `accessible: false`.', 'Use a dump from whoever runs this cluster.');
  }
  if (cluster.inCluster) return inClusterClient();
  const context = findContext(cluster, kubeconfig);
  if (cluster.aws && !(cluster.context && context)) return byAwsBlock(cluster, cluster.aws, context, settings);
  const entry = context === null ? undefined : kubeconfig.entries.get(context);
  if (context === null || entry === undefined) return explainNoContext(cluster, kubeconfig);
  const id = nameInEksArn(cluster.id) ?? cluster.id;
  if (typeof entry === 'string') return unreachable('context', entry, rewriteAdvice(id));
  return byContext(id, context, entry, settings);
}

export function routeTo(url: URL, proxyUrl: string | undefined, { bypassProxyForEks }: NetworkSettings): Route {
  if (proxyUrl) return throughProxy(proxyUrl, "the kubeconfig's proxy-url");
  if (bypassProxyForEks && isEksEndpoint(url)) return directly('EKS endpoints bypass any proxy');
  return routeFromEnvironment(url);
}

function byContext(id: string, context: string, entry: ContextEntry, settings: NetworkSettings): KubeClient {
  const { cluster } = entry;
  return new KubeClient({
    context,
    fingerprint: fingerprintOf([context, entry, settings.bypassProxyForEks]),
    origin: `Uses the kubeconfig context ${context}.`,
    identity: identityOf(entry, `Renew it, or write the context again with ${kubeconfigCommand(id)}.`),
    async locate() {
      const url = new URL(cluster.server ?? '');
      const ca = await readPem(cluster, 'certificate-authority');
      return {
        url,
        route: routeTo(url, cluster['proxy-url'], settings),
        refresh: `If it was recreated, run ${kubeconfigCommand(id)}.`,
        ca: ca ?? (await systemRoots()),
        systemCa: ca === undefined,
        serverName: cluster['tls-server-name'],
        skipVerify: cluster['insecure-skip-tls-verify'],
      };
    },
  });
}

function byAwsBlock(
  cluster: ClusterSpec,
  aws: NonNullable<ClusterSpec['aws']>,
  context: string | null,
  settings: NetworkSettings,
): KubeClient {
  const login = { profile: aws.profile, role: aws.role, env: {} };
  const order = { clusterName: cluster.clusterName ?? cluster.id, region: cluster.region, login };
  return new KubeClient({
    context,
    fingerprint: fingerprintOf([context, order, settings.bypassProxyForEks]),
    origin: `Uses the \`aws\` block: EKS is asked for the endpoint of ${order.clusterName}.`,
    identity: eksIdentity(order),
    async locate(signal) {
      const { describeCluster } = await import('@/lib/adapters/aws/describe-cluster');
      const { server, ca } = await describeCluster(order, signal);
      const url = new URL(server);
      const refresh = "The cluster's endpoint must be open to this network.";
      return { url, ca, refresh, route: routeTo(url, undefined, settings) };
    },
  });
}

function fingerprintOf(settings: unknown): string {
  return createHash('sha256').update(JSON.stringify(settings)).digest('hex');
}
