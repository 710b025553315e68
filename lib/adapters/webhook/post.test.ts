import { expect, onTestFinished, test } from 'vitest';
import { startReceiver } from '@/e2e/harness/receiver';
import { post } from './post';

const send = (url: string) =>
  post(
    { url: new URL(url), secret: null },
    { id: 'id', event: 'failed', body: '{"a":"é"}' },
    new AbortController().signal,
  );

async function receiver(status = 200, headers = {}) {
  const started = Object.assign(await startReceiver(), { status, headers });
  onTestFinished(started.stop);
  return started;
}

test('a login in the URL is sent, and with no secret there is no signature', async () => {
  const hook = await receiver(204);
  expect(await send(hook.url.replace('//', '//ops:pass@'))).toBeNull();
  expect(hook.requests[0].headers).toMatchObject({
    authorization: `Basic ${btoa('ops:pass')}`,
    'content-length': '10',
  });
  expect(hook.requests[0].headers).not.toHaveProperty('x-deploy-audit-signature-256');
});

test('a redirect is not followed', async () => {
  const elsewhere = await receiver();
  const hook = await receiver(307, { location: elsewhere.url });
  expect(await send(hook.url)).toMatchObject({ reason: expect.stringContaining('307, a redirect') });
  expect(elsewhere.requests).toEqual([]);
});

test('a busy receiver is told from one that objects', async () => {
  const [busy, objecting] = [await receiver(429, { 'retry-after': '30' }), await receiver(400)];
  expect(await send(busy.url)).toMatchObject({ refused: false, retryAfterSeconds: 30 });
  expect(await send(objecting.url)).toMatchObject({ refused: true });
});

test('a network error names no part of the URL', async () => {
  const hook = await receiver();
  expect(await send(hook.url.replace('http:', 'https:'))).toEqual({ reason: "the receiver can't be reached (EPROTO)" });
});
