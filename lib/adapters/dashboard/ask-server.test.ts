import { createServer } from 'node:http';
import { expect, onTestFinished, test, vi } from 'vitest';
import { startHttpProxy } from '@/e2e/harness/corporate-proxy';
import { listen } from '@/e2e/harness/listen';
import { ServerDown, serverAt } from './ask-server';

const REPLY = { output: 'Fine.', warnings: [], complaint: '', exitCode: 0 };
const question = { command: 'status', given: { cluster: 'a b' }, form: 'short' } as const;

async function answering(status: number, body: unknown, headers = {}) {
  const seen = [];
  const { port, close } = await listen(
    createServer(({ url, headers: { authorization } }, response) => {
      seen.push({ url, authorization });
      response.writeHead(status, headers).end(typeof body === 'string' ? body : JSON.stringify(body));
    }),
  );
  onTestFinished(close);
  return { url: `http://127.0.0.1:${port}`, port, seen, close };
}

test("it sends the token, and takes any of the dashboard's links for its address", async () => {
  const { url, seen } = await answering(200, REPLY);
  expect(await serverAt(`${url}/timeline?user=me`, 'secret\n')(question)).toEqual(REPLY);
  expect(seen).toEqual([{ url: '/api/v1/commands/status?cluster=a+b&form=short', authorization: 'Bearer secret' }]);
});

test('a redirect is not followed', async () => {
  const other = await answering(200, REPLY);
  const { url } = await answering(302, '', { location: `${other.url}/login?state=private` });
  await expect(serverAt(url, 'secret')(question)).rejects.toThrow(`redirects to ${other.url}, and`);
  expect(other.seen).toEqual([]);
});

test.each([
  [401, {}, /refused the token/, false],
  [404, { error: { code: 'not-found', message: 'There is no such route.' } }, /too old for --server/, false],
  [404, { error: { code: 'unknown-command', message: 'It has no --newer.' } }, /too old.*no --newer/, false],
  [200, '<html>Sign in</html>', /didn't answer as a dashboard/, false],
  [200, {}, /didn't answer as a dashboard/, false],
  [200, '', /didn't answer as a dashboard/, false],
  [502, 'Bad Gateway', /can't answer now \(502\)/, true],
])('%i with %j is an error, and never an empty answer', async (status, body, words, mayPass) => {
  const error = await serverAt((await answering(status, body)).url, 'secret')(question).catch((thrown) => thrown);
  expect([error.name, error instanceof ServerDown]).toEqual(['UsageError', mayPass]);
  expect(error.message).toMatch(words);
  expect(error.message).not.toContain('secret');
});

test('a server that is down is named, and so is a missing token', async () => {
  const { url, close } = await answering(401, {});
  await expect(serverAt(url, undefined)(question)).rejects.toThrow(/wants a login.*Set DEPLOY_AUDIT_TOKEN/);
  await close();
  await expect(serverAt(url, undefined)(question)).rejects.toThrow(/Can't reach 127.0.0.1.*refused/);
});

test('it goes through the proxy that the environment names', async () => {
  const { port, seen } = await answering(200, REPLY);
  const proxy = await startHttpProxy(port);
  onTestFinished(proxy.close);
  vi.stubEnv('HTTP_PROXY', proxy.url).stubEnv('NO_PROXY', '').stubEnv('no_proxy', '');
  expect(await serverAt('http://deploys.invalid', 'secret')(question)).toEqual(REPLY);
  expect([proxy.tunnels, seen.length]).toEqual([['deploys.invalid:80'], 1]);
});

test('a bad address or token is refused without being repeated', () => {
  expect(() => serverAt('deploys.example.org', undefined)).toThrow(/like https:/);
  expect(() => serverAt('https://me:secret@deploys.example.org', undefined)).toThrow(/^(?!.*secret).*holds a login/);
  expect(() => serverAt('https://deploys.example.org', 'secret\nother')).toThrow(/^(?!.*secret).*one token/);
});
