import { messageOf } from '@/lib/core/errors/errors';
import { AccessError, unreachable } from '@/lib/core/fleet/access-check';
import type { Route } from './proxy';
import { PATIENCE_SECONDS } from './request';

export interface Peer {
  url: URL;
  route: Route;
  /** A sentence on what to do when its address or certificate authority may be out of date. */
  refresh: string;
}

const CAUSES = new Map([
  ['ECONNREFUSED', 'the connection was refused'],
  ['ECONNRESET', 'the connection was cut'],
  ['EPIPE', 'the connection was cut'],
  ['ENOTFOUND', "the name doesn't resolve"],
  ['EAI_AGAIN', 'the name server gave no answer'],
  ['EHOSTUNREACH', 'there is no route to the host'],
  ['ENETUNREACH', 'there is no route to the network'],
  ['ETIMEDOUT', `nothing came for ${PATIENCE_SECONDS} s`],
]);

/** Says what failed on the way to a server, and always whether a proxy was used. */
export function explainNetworkError(error: unknown, { url, route, refresh }: Peer): AccessError {
  if (error instanceof AccessError) return error;
  const code = (error as NodeJS.ErrnoException | null)?.code ?? '';
  const message = messageOf(error).trim().split('\n', 1)[0] ?? '';
  const failed = (cause: string): string => `Can't reach ${url.host} ${route.description}: ${cause}.`;
  const cause = CAUSES.get(code) ?? message;

  if (/CERT|TLS|SSL|UNABLE_TO|EPROTO|INVALID_CA/.test(code)) {
    const [why, fix] = explainTls(code, message, refresh);
    return unreachable('tls', failed(why), fix);
  }
  if (route.proxy) {
    const refusal = /^Bad response: (\d+)/.exec(message)?.[1];
    const exempt = `add ${url.hostname} to NO_PROXY`;
    if (refusal === '407') {
      return unreachable('proxy', failed('the proxy wants a login (407)'), `Put a valid user and password in its URL.`);
    }
    if (refusal) {
      return unreachable('proxy', failed(`the proxy answered ${refusal}`), `If the proxy blocks this host, ${exempt}.`);
    }
    // Through a tunnel, the proxy is the only host that we resolve and dial.
    if (!['ECONNRESET', 'EPIPE', 'ETIMEDOUT'].includes(code)) {
      return unreachable('proxy', failed(cause), `Check the proxy's address and your VPN, or ${exempt}.`);
    }
  }
  const check = code === 'ENOTFOUND' ? 'it still exists' : 'it is up';
  return unreachable('connection', failed(cause), `Check that ${check}, and your network or VPN. ${refresh}`);
}

function explainTls(code: string, message: string, refresh: string): [cause: string, fix: string] {
  if (code === 'ERR_TLS_CERT_ALTNAME_INVALID') {
    return ['its certificate is for another name', 'Correct the address, or set tls-server-name in the kubeconfig.'];
  }
  if (code === 'CERT_HAS_EXPIRED' || code === 'CERT_NOT_YET_VALID') {
    return ['its certificate is not valid at this time', "Check this machine's clock, then the server's certificate."];
  }
  if (/SSL|EPROTO/.test(code)) {
    const reason = /routines:[^:]*:([^:]+)/.exec(message)?.[1] ?? code;
    return [`the TLS handshake failed (${reason})`, 'Check the address, and any client certificate and key.'];
  }
  return [
    `its certificate is not signed by the expected authority (${code})`,
    `A proxy may be intercepting TLS. ${refresh}`,
  ];
}
