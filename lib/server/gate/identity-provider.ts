import * as client from 'openid-client';
import { proxiedFetch } from '@/lib/adapters/net/proxied-fetch';
import { messageOf } from '@/lib/core/errors/errors';
import { type Claims, isAllowed } from './admission';
import type { OidcSettings } from './settings';

const TIMEOUT_SECONDS = 10;

/** What ties the provider's answer to the browser that asked. */
export type Checks = { state: string; nonce: string; verifier: string };

export function newChecks(): Checks {
  return { state: client.randomState(), nonce: client.randomNonce(), verifier: client.randomPKCECodeVerifier() };
}

/** Names the cause, and never the bodies that the library attaches, since they can hold tokens. */
export function describeFailure(error: unknown): string {
  if (error instanceof client.ResponseBodyError || error instanceof client.AuthorizationResponseError) {
    return [error.error, error.error_description].filter(Boolean).join(': ');
  }
  if (error instanceof client.WWWAuthenticateChallengeError) return 'it refused the client id or secret';
  if (error instanceof Error && error.cause instanceof Response) return `${error.message} (HTTP ${error.cause.status})`;
  return error instanceof Error && error.cause instanceof Error
    ? `${error.message}: ${error.cause.message}`
    : messageOf(error);
}

function clientAuthentication(secret: string | undefined): client.ClientAuth {
  if (secret === undefined) return client.None();
  return (server, ...rest) => {
    const posts = server.token_endpoint_auth_methods_supported?.includes('client_secret_post');
    return (posts ? client.ClientSecretPost(secret) : client.ClientSecretBasic(secret))(server, ...rest);
  };
}

/** The OpenID provider, by the code flow with PKCE. */
export class IdentityProvider {
  private readonly settings: OidcSettings;
  private readonly clientSecret: string | undefined;
  private readonly redirectUri: string;
  private discovery: Promise<client.Configuration> | undefined;

  constructor(settings: OidcSettings, clientSecret: string | undefined, redirectUri: string) {
    this.settings = settings;
    this.clientSecret = clientSecret;
    this.redirectUri = redirectUri;
  }

  /** A failure isn't remembered: the next login asks again. */
  discover(): Promise<client.Configuration> {
    const issuer = new URL(this.settings.issuer);
    // The settings allow plain HTTP on loopback alone.
    const execute = issuer.protocol === 'http:' ? [client.allowInsecureRequests] : [];
    return (this.discovery ??= client
      .discovery(issuer, this.settings.clientId, undefined, clientAuthentication(this.clientSecret), {
        execute,
        [client.customFetch]: proxiedFetch,
        timeout: TIMEOUT_SECONDS,
      })
      .catch((error: unknown) => {
        this.discovery = undefined;
        throw error;
      }));
  }

  async loginUrl({ state, nonce, verifier }: Checks, askAgain: boolean): Promise<URL> {
    return client.buildAuthorizationUrl(await this.discover(), {
      redirect_uri: this.redirectUri,
      scope: [...new Set(['openid', ...this.settings.scopes])].join(' '),
      state,
      nonce,
      code_challenge: await client.calculatePKCECodeChallenge(verifier),
      code_challenge_method: 'S256',
      ...(askAgain && { prompt: 'login' }),
    });
  }

  /** Trades the code in the callback's query for what the provider says about the user. */
  async claims(query: URLSearchParams, { state, nonce, verifier }: Checks): Promise<Claims> {
    const configuration = await this.discover();
    const tokens = await client.authorizationCodeGrant(configuration, new URL(`?${query}`, this.redirectUri), {
      expectedState: state,
      expectedNonce: nonce,
      pkceCodeVerifier: verifier,
    });
    const claims = tokens.claims();
    if (!claims) throw new Error('it sent no ID token');
    const complete = claims.email !== undefined && isAllowed(claims, this.settings);
    if (complete || !configuration.serverMetadata().userinfo_endpoint) return claims;
    // Many providers keep addresses and groups out of the ID token.
    const info = await client.fetchUserInfo(configuration, tokens.access_token, claims.sub);
    const sameAddress = info.email === undefined || info.email === claims.email;
    return { ...claims, ...(!sameAddress && { email_verified: undefined, xms_edov: undefined }), ...info };
  }
}
