import { expect, test } from 'vitest';
import { hostSettings } from './settings';

const oidc = { issuer: 'https://login.example.org', clientId: 'audit', allowedDomains: ['@Example.org'] };

test('OIDC needs little', () => {
  expect(hostSettings.auth.parse({ mode: 'oidc', oidc })?.oidc).toMatchObject({
    allowedDomains: ['example.org'],
    sessionLength: 12 * 3600,
  });
});

test.each([
  [{ oidc: { ...oidc, allowedDomains: [] } }, /allowedDomains or allowedGroups/],
  [{ oidc: { ...oidc, allowedDomains: ['*.example.org'] } }, /follows the @/],
  [{ oidc: { ...oidc, issuer: 'http://login.example.org' } }, /https/],
  [{ oidc: { ...oidc, sessionLength: '30d' } }, /at most 14d/],
  [{ oidc: { ...oidc, clientSecret: 'secret' } }, /DEPLOY_AUDIT_OIDC_CLIENT_SECRET/],
  [{ proxy: { header: 'X-User', trustedAddresses: [] } }, /addresses that the proxy connects from/],
  [{ proxy: { header: 'X-User', trustedAddresses: ['nginx'] } }, /IP address or a range/],
  [{ proxy: { header: 'X-User', trustedAddresses: ['::1'], signOutUrl: 'javascript:void(0)' } }, /URL or a path/],
])('refuses unsafe settings (%#)', (auth, message) => {
  expect(hostSettings.auth.safeParse(auth).error?.issues[0]?.message).toMatch(message);
});
