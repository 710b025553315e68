import type { Agent } from 'node:http';
import { MIB, readText } from '@/lib/adapters/files/read-text';
import { agentFor } from '@/lib/adapters/net/agent';
import type { Peer } from '@/lib/adapters/net/explain-network';
import { routeFromEnvironment } from '@/lib/adapters/net/proxy';
import { messageOf } from '@/lib/core/errors/errors';
import { unreachable } from '@/lib/core/fleet/access-check';

/** The way to one of AWS's own APIs: through the environment's proxy, trusting `AWS_CA_BUNDLE` as the AWS CLI does. */
export async function reachAws(url: URL): Promise<Peer & { agent: Agent }> {
  const route = routeFromEnvironment(url);
  const bundle = process.env.AWS_CA_BUNDLE;
  const ca = bundle
    ? await readText(bundle, 16 * MIB).catch((error: unknown) => {
        throw unreachable('tls', "AWS_CA_BUNDLE names a file that can't be used.", messageOf(error));
      })
    : undefined;
  const agent = await agentFor(url, route, ca);
  return { url, route, agent, refresh: 'Behind a proxy, set HTTPS_PROXY, and AWS_CA_BUNDLE if it has its own CA.' };
}
