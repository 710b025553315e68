import { hkdfSync } from 'node:crypto';
import { parseCookie, stringifySetCookie } from 'cookie';
import { EncryptJWT, jwtDecrypt, type JWTPayload } from 'jose';
import type { Exchange } from '@/lib/server/http/exchange';

export interface Cookie {
  name: string;
  path: string;
}

/** Cookies that only a holder of the secret can read or make, and that expire whatever the browser does. */
export class SealedCookies {
  private readonly key: Uint8Array;
  private readonly secure: boolean;

  constructor(secret: string, secure: boolean) {
    this.key = new Uint8Array(hkdfSync('sha256', secret, '', 'deploy-audit cookies', 32));
    this.secure = secure;
  }

  async write(exchange: Exchange, cookie: Cookie, content: JWTPayload, seconds: number): Promise<void> {
    const sealed = await new EncryptJWT(content)
      .setProtectedHeader({ alg: 'dir', enc: 'A256GCM' })
      .setAudience(cookie.name)
      .setExpirationTime(`${seconds}s`)
      .encrypt(this.key);
    this.set(exchange, cookie, sealed, seconds);
  }

  async read<Content>({ request }: Exchange, cookie: Cookie): Promise<(Content & { exp: number }) | null> {
    const sealed = parseCookie(request.headers.cookie ?? '')[this.fullName(cookie)];
    if (!sealed) return null;
    const options = { audience: cookie.name, keyManagementAlgorithms: ['dir'] };
    return jwtDecrypt<Content & { exp: number }>(sealed, this.key, options).then(
      ({ payload }) => payload,
      () => null,
    );
  }

  clear(exchange: Exchange, cookie: Cookie): void {
    this.set(exchange, cookie, '', 0);
  }

  private set({ response }: Exchange, cookie: Cookie, value: string, maxAge: number): void {
    // Lax, since people arrive by a link in a chat and come back from the provider.
    const options = { path: cookie.path, maxAge, httpOnly: true, secure: this.secure, sameSite: 'lax' } as const;
    response.appendHeader('set-cookie', stringifySetCookie(this.fullName(cookie), value, options));
  }

  /** Browsers let no plain-HTTP page set a name with either prefix, and no sibling host one with `__Host-`. */
  private fullName({ name, path }: Cookie): string {
    return this.secure ? `${path === '/' ? '__Host' : '__Secure'}-${name}` : name;
  }
}
