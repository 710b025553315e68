import type { AddressInfo } from 'node:net';
import { log } from '@/lib/adapters/log/log';
import { UsageError } from '@/lib/core/errors/errors';
import { localUrl } from '@/lib/server/http/listen';
import { isLoopback } from './addresses';
import { createGate, type Gate } from './gate';
import type { Login } from './login';
import { proxyLogin } from './proxy-login';
import type { GateSecrets } from './secrets';
import type { SignOuts } from './sessions';
import type { AuthSettings } from './settings';

export interface GateOptions {
  address: AddressInfo;
  publicUrl: string | undefined;
  auth: AuthSettings;
  secrets: GateSecrets;
  /** The demo has no archive to keep them in. */
  signOuts?: SignOuts;
}

function mustChoose(reason: string): UsageError {
  return new UsageError(
    [
      `${reason} Choose who gets in, with --auth or dashboard.auth.mode:`,
      '  oidc    people sign in at your OpenID provider',
      '  proxy   a reverse proxy signs people in, and names them in a header',
      '  none    everyone who can reach the port',
      'docs/hosting.md has an example of each.',
    ].join('\n'),
  );
}

function missingSection(mode: string, keys: string): UsageError {
  return new UsageError(
    `Auth mode ${mode} needs dashboard.auth.${mode} in a clusters file, with ${keys}. See docs/hosting.md.`,
  );
}

async function openOidcLogin({ address, publicUrl, auth, secrets, signOuts }: GateOptions): Promise<Login> {
  if (!auth.oidc) throw missingSection('oidc', 'issuer, clientId, and allowedDomains or allowedGroups');
  if (!publicUrl && !isLoopback(address.address)) {
    throw new UsageError(
      'Auth mode oidc needs --public-url or dashboard.publicUrl, for the provider to send people back to.',
    );
  }
  if (!secrets.sessionSecret) log.warn('DEPLOY_AUDIT_SESSION_SECRET is not set, so a restart signs everyone out.');
  const { OidcLogin } = await import('./oidc-login');
  return new OidcLogin(auth.oidc, secrets, publicUrl ?? localUrl(address), signOuts);
}

async function openLogin(options: GateOptions): Promise<Login | null> {
  const { address, auth, secrets } = options;
  const exposed = !isLoopback(address.address);
  switch (auth.mode) {
    case 'oidc':
      return openOidcLogin(options);
    case 'proxy':
      if (!auth.proxy) throw missingSection('proxy', 'header and trustedAddresses');
      return proxyLogin(auth.proxy);
    case 'none':
      if (exposed) log.warn('There is no login: everyone who can reach the port sees everything.');
      break;
    case undefined:
      if (exposed)
        throw mustChoose(`Other machines can reach ${address.address}, and the data names people and weak spots.`);
      if (auth.oidc ?? auth.proxy) throw mustChoose('dashboard.auth describes a login, but no mode turns it on.');
  }
  if (secrets.tokens.length > 0) log.warn('DEPLOY_AUDIT_TOKENS has no effect, since there is no login.');
  return null;
}

/** Decides who gets in, and refuses to guess where a wrong guess would publish the data. */
export async function openGate(options: GateOptions): Promise<Gate> {
  const { address, publicUrl, auth, secrets } = options;
  // A public URL alone only shapes links; a proxy's visitors get in once someone has chosen how.
  const publicHost = publicUrl && auth.mode ? new URL(publicUrl).hostname : undefined;
  const exposed = !isLoopback(address.address);
  return createGate({
    login: await openLogin(options),
    tokens: secrets.tokens,
    publicUrl,
    // Another site can point its own name at 127.0.0.1, and a browser would then let it read us.
    answersTo: (hostname) => exposed || isLoopback(hostname) || hostname === publicHost,
  });
}
