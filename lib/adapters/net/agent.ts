import http from 'node:http';
import https from 'node:https';
import { HttpProxyAgent, HttpsProxyAgent } from 'hpagent';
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
