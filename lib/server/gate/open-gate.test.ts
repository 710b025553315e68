import { createServer, request } from 'node:http';
import { once } from 'node:events';
import type { AddressInfo } from 'node:net';
import { expect, onTestFinished, test } from 'vitest';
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

test('with none chosen, a server on another address answers to any name', async () => {
  expect(await statusFor('deploy-audit.deploy-audit.svc', '0.0.0.0', { mode: 'none' })).toBe(200);
});

test('on loopback, a choice admits the public name and no other', async () => {
  const publicUrl = 'https://deploys.example.org';
  expect(await statusFor('deploys.example.org', '127.0.0.1', {}, publicUrl)).toBe(403);
  expect(await statusFor('deploys.example.org', '127.0.0.1', { mode: 'none' }, publicUrl)).toBe(200);
  expect(await statusFor('example.net', '127.0.0.1', { mode: 'none' }, publicUrl)).toBe(403);
});
