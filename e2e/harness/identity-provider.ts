import { generateKeyPairSync, randomBytes } from 'node:crypto';
import { once } from 'node:events';
import { createServer, type IncomingMessage, type ServerResponse } from 'node:http';
import type { AddressInfo } from 'node:net';
import { text } from 'node:stream/consumers';
import type { Page } from '@playwright/test';
import Provider from 'oidc-provider';

const ACCOUNTS = {
  oncall: { email: 'oncall@example.org', email_verified: true, groups: [] },
  contractor: { email: 'contractor@example.net', email_verified: true, groups: ['ci-infra'] },
  outsider: { email: 'outsider@example.net', email_verified: true, groups: ['docs'] },
  unverified: { email: 'unverified@example.org', email_verified: false, groups: [] },
};

const CLIENT_ID = 'deploy-audit';
const FORM =
  '<!doctype html><form method="post"><label>Account <input name="account"></label><button>Continue</button>';

function createProvider(issuer: string, origin: string, clientSecret: string) {
  const key = generateKeyPairSync('rsa', { modulusLength: 2048 }).privateKey.export({ format: 'jwk' });
  return new Provider(issuer, {
    clients: [{ client_id: CLIENT_ID, client_secret: clientSecret, redirect_uris: [`${origin}/auth/callback`] }],
    jwks: { keys: [key] },
    cookies: { keys: [randomBytes(32).toString('hex')] },
    pkce: { required: () => true },
    claims: { email: ['email', 'email_verified'], profile: ['groups'] },
    features: { devInteractions: { enabled: false } },
    ttl: { AccessToken: 600, Grant: 600, IdToken: 600, Interaction: 600, Session: 600 },
    findAccount: (_, sub) => ({ accountId: sub, claims: () => ({ sub, ...ACCOUNTS[sub] }) }),
  });
}

async function askForAccount(provider, request: IncomingMessage, response: ServerResponse) {
  if (request.method === 'GET') return response.setHeader('content-type', 'text/html').end(FORM);
  const accountId = new URLSearchParams(await text(request)).get('account');
  const grant = new provider.Grant({ accountId, clientId: CLIENT_ID });
  grant.addOIDCScope('openid email profile');
  await provider.interactionFinished(request, response, {
    login: { accountId },
    consent: { grantId: await grant.save() },
  });
}

/** A real OpenID provider. It is down until `register` tells it where the dashboard is. */
export async function startIdentityProvider() {
  let provider;
  const server = createServer((request, response) => {
    if (!provider) response.writeHead(503).end();
    else if (request.url!.startsWith('/interaction/')) void askForAccount(provider, request, response);
    else provider.callback()(request, response);
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  // Another site than the dashboard's 127.0.0.1, as it is in real use, so that SameSite cookies are put to the test.
  const issuer = `http://localhost:${(server.address() as AddressInfo).port}`;
  const clientSecret = randomBytes(16).toString('hex');
  return {
    settings: { issuer, clientId: CLIENT_ID, allowedDomains: ['example.org'], allowedGroups: ['ci-infra'] },
    env: {
      DEPLOY_AUDIT_OIDC_CLIENT_SECRET: clientSecret,
      DEPLOY_AUDIT_SESSION_SECRET: randomBytes(32).toString('hex'),
    },
    register: (origin: string) => void (provider = createProvider(issuer, origin, clientSecret)),
    stop: () => server.close().closeAllConnections(),
  };
}

export async function signInAs(page: Page, account: keyof typeof ACCOUNTS): Promise<void> {
  await page.getByLabel('Account').fill(account);
  await page.getByRole('button', { name: 'Continue' }).click();
}
