import { createHash, timingSafeEqual } from 'node:crypto';
import type { IncomingMessage } from 'node:http';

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
