import { createServer, request } from 'node:http';
import { once } from 'node:events';
import type { AddressInfo } from 'node:net';
import { expect, onTestFinished, test } from 'vitest';
import { settingsSchema } from '@/lib/server/config/settings';
import { createFront } from '@/lib/server/http/front';
import { openGate } from './open-gate';
import type { AuthSettings } from './settings';

const secrets = { tokens: [] };
const boundTo = (address: string) => ({ address, family: 'IPv4', port: 3000 });

/** The answer of a gate that believes itself bound to `address`. */
async function statusFor(host: string, address: string, auth: AuthSettings, publicUrl?: string) {
  const gate = await openGate({ address: boundTo(address), publicUrl, auth, secrets });
  const server = createServer(createFront(gate, async (_, response) => void response.end()));
  await once(server.listen(0, '127.0.0.1'), 'listening');
  onTestFinished(() => void server.close());
  const { port } = server.address() as AddressInfo;
  const [response] = await once(
    request({ host: '127.0.0.1', port, headers: { host }, agent: false }).end(),
    'response',
  );
  return response.resume().statusCode;
}

test.each(['0.0.0.0', '::', '10.0.4.9'])('on %s, there must be a choice', async (address) => {
  await expect(statusFor('localhost', address, {})).rejects.toThrow('Choose who gets in');
});

test('a login that is described and not turned on, or that could not send people back, is refused', async () => {
  const proxy = { header: 'X-Forwarded-Email', trustedAddresses: ['127.0.0.1'] };
  const oidc = { issuer: 'http://127.0.0.1:1', clientId: 'audit', allowedGroups: ['ci-infra'] };
  const opening = (address: string, auth: object) =>
    statusFor('localhost', address, settingsSchema.parse({ auth }).auth);
  await expect(opening('127.0.0.1', { proxy })).rejects.toThrow('no mode turns it on');
  await expect(opening('0.0.0.0', { mode: 'oidc', oidc })).rejects.toThrow('needs --public-url');
});

test('with none chosen, a server on another address answers to any name', async () => {
  expect(await statusFor('deploy-audit.deploy-audit.svc', '0.0.0.0', { mode: 'none' })).toBe(200);
});

test('on loopback, a choice admits the public name and no other', async () => {
  const publicUrl = 'https://deploys.example.org';
  expect(await statusFor('deploys.example.org', '127.0.0.1', {}, publicUrl)).toBe(403);
  expect(await statusFor('deploys.example.org', '127.0.0.1', { mode: 'none' }, publicUrl)).toBe(200);
  expect(await statusFor('example.net', '127.0.0.1', { mode: 'none' }, publicUrl)).toBe(403);
});
