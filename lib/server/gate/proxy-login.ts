import { MINUTE } from '@/lib/core/time/time';
import { refuse } from '@/lib/server/http/exchange';
import { inRanges } from './addresses';
import { endAfter, type Login } from './login';
import type { ProxySettings } from './settings';

/** Only the proxy knows when its session ends, so a stream must pass through it again this often. */
const STREAM_LIFETIME = 15 * MINUTE;

/** A reverse proxy has signed the user in, and names them in a header. */
export function proxyLogin({ header, trustedAddresses, signOutUrl }: ProxySettings): Login {
  const isTrusted = inRanges(trustedAddresses);
  return {
    admit(exchange) {
      const { socket, headersDistinct } = exchange.request;
      // Two values mean that the proxy added to a header that the client sent.
      const [value, another] = headersDistinct[header.toLowerCase()] ?? [];
      if (!isTrusted(socket.remoteAddress ?? '') || !value || another !== undefined) return Promise.resolve(null);
      endAfter(exchange, STREAM_LIFETIME * 1000);
      const name = Buffer.from(value, 'latin1').toString('utf8');
      return Promise.resolve({ name, signOut: signOutUrl ? { url: signOutUrl } : null });
    },
    challenge(exchange) {
      const address = exchange.request.socket.remoteAddress ?? '';
      const message = isTrusted(address)
        ? `The proxy must name the user in exactly one ${header} header. A script sends a bearer token instead.`
        : `Come through the proxy that signs you in, or send a bearer token. ${address} is not a trusted proxy.`;
      refuse(exchange, { status: 401, code: 'unauthenticated', title: 'Not signed in', message });
    },
  };
}
