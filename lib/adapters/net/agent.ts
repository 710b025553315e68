import http from 'node:http';
import https from 'node:https';
import { rootCertificates } from 'node:tls';
import { HttpProxyAgent, HttpsProxyAgent } from 'hpagent';
import { MIB, readBytes } from '@/lib/adapters/files/read-text';
import type { Route } from './proxy';

// `timeout` closes idle connections, and ends the wait for a proxy that never opens its tunnel.
const OPTIONS = { keepAlive: true, timeout: 20_000 };

export async function agentFor(url: URL, { proxy }: Route, ca?: string): Promise<http.Agent> {
  const options = ca ? { ...OPTIONS, ca } : OPTIONS;
  const secure = url.protocol === 'https:';
  if (!proxy) return new (secure ? https.Agent : http.Agent)(options);
  if (!proxy.protocol.startsWith('socks'))
    return new (secure ? HttpsProxyAgent : HttpProxyAgent)({ ...options, proxy });
  const { SocksProxyAgent } = await import('socks-proxy-agent');
  // As for kubectl, the proxy resolves the name: a private endpoint has none on this side.
  return new SocksProxyAgent(proxy.href.replace(/^socks5:/, 'socks5h:'), { keepAlive: true });
}

/** When one connection has died silently, its idle neighbours have too. */
export function dropIdleConnections(agent: http.Agent): void {
  for (const socket of Object.values(agent.freeSockets).flat()) socket?.destroy();
}

const BUNDLES = ['/etc/ssl/certs/ca-certificates.crt', '/etc/pki/tls/certs/ca-bundle.crt', '/etc/ssl/cert.pem'];

/** The authorities that this machine trusts, as kubectl finds them. Node's own list lacks a company's. */
export async function systemRoots(): Promise<string> {
  const { SSL_CERT_FILE, NODE_EXTRA_CA_CERTS = '' } = process.env;
  // The comments between certificates come in any encoding.
  const read = (path: string): Promise<string> =>
    readBytes(path, 16 * MIB).then(
      (bytes) => Buffer.from(bytes).toString(),
      () => '',
    );
  const bundles = await Promise.all((SSL_CERT_FILE ? [SSL_CERT_FILE] : BUNDLES).map(read));
  return [bundles.find(Boolean) ?? rootCertificates.join('\n'), await read(NODE_EXTRA_CA_CERTS)].join('\n');
}
