import { createHash, timingSafeEqual } from 'node:crypto';
import type { IncomingMessage } from 'node:http';
import { encodeViewer, VIEWER_HEADER } from '@/lib/core/pages/viewer';
import { type Exchange, refuse } from '@/lib/server/http/exchange';
import { parseUrl } from './addresses';
import type { Login } from './login';

const digest = (token: string): Buffer => createHash('sha256').update(token).digest();

/** Compares digests, so that the time it takes says nothing about a token. */
export function bearsOneOf(tokens: string[]): (request: IncomingMessage) => boolean {
  const digests = tokens.map(digest);
  return (request) => {
    const token = /^Bearer +(\S+)$/i.exec(request.headers.authorization ?? '')?.[1];
    if (!token) return false;
    const given = digest(token);
    return digests.some((known) => timingSafeEqual(known, given));
  };
}

export interface GateRules {
  /** Null where everyone gets in. */
  login: Login | null;
  tokens: string[];
  publicUrl: string | undefined;
  answersTo(hostname: string): boolean;
}

/** Each check answers a request that it stops, and says whether the request may go on. */
export interface Gate {
  /** That no other site is using the browser to get at the dashboard. */
  checkSite(exchange: Exchange): boolean;
  checkLogin(exchange: Exchange): Promise<boolean>;
}

/** A script sends neither header, and carries no cookie that it could be tricked into using. */
function isCrossSiteWrite({ method, headers }: IncomingMessage, publicUrl: string | undefined): boolean {
  if (method === 'GET' || method === 'HEAD') return false;
  const { origin, host, 'sec-fetch-site': site } = headers;
  if (site !== undefined) return site !== 'same-origin' && site !== 'none';
  return origin !== undefined && origin !== publicUrl && parseUrl(origin)?.host !== host;
}

export function createGate(rules: GateRules): Gate {
  const { login, publicUrl } = rules;
  const bearsToken = bearsOneOf(rules.tokens);
  return {
    checkSite(exchange) {
      const { host = '' } = exchange.request.headers;
      if (!rules.answersTo(parseUrl(`http://${host}`)?.hostname ?? '')) {
        const message = `This server doesn't answer to "${host}". Open it at localhost. To serve it through a proxy, set --public-url and choose --auth.`;
        refuse(exchange, { status: 403, code: 'foreign-host', title: 'Unknown host name', message });
        return false;
      }
      if (isCrossSiteWrite(exchange.request, publicUrl)) {
        const message = "Only the dashboard's own pages may send this request.";
        refuse(exchange, { status: 403, code: 'cross-site', title: 'Request from another site', message });
        return false;
      }
      return true;
    },

    async checkLogin(exchange) {
      const { request } = exchange;
      delete request.headers[VIEWER_HEADER];
      if (!login) return true;
      if (await login.handleFlow?.(exchange)) return false;
      if (bearsToken(request)) return true;
      const viewer = await login.admit(exchange);
      if (viewer) request.headers[VIEWER_HEADER] = encodeViewer(viewer);
      else login.challenge(exchange);
      return viewer !== null;
    },
  };
}
