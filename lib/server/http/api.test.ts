import { expect, test } from 'vitest';
import { z } from 'zod';
import { jsonRoute } from '@/lib/core/api/route';
import { timeSchema } from '@/lib/core/api/schemas';
import { RequestError } from '@/lib/core/errors/errors';
import { Api } from './api';

function serve(routes, store = { version: 1, ready: true }) {
  const api = new Api(routes, store);
  return (path: string, init?) => api.answerByUrl(new Request(`http://localhost${path}`, init));
}

test('a route gets its path parameters decoded, and its body has what the schema names and no more', async () => {
  const schema = z.object({ id: z.string(), steps: z.array(z.object({ at: timeSchema }).nullable()) });
  const answer = (params) => ({ secret: 1, steps: [{ at: 86_400, secret: 2 }, null], id: params.get('id') });
  const ask = serve([jsonRoute({ id: 'x', path: '/api/v1/x/{id}', summary: '', body: { name: 'X', schema }, answer })]);
  const response = await ask('/api/v1/x/a%2Fb?id=other');
  expect(await response.text()).toBe('{"id":"a/b","steps":[{"at":"1970-01-02T00:00:00Z"},null]}');
  expect((await ask('/api/v1/x/a', { method: 'HEAD' })).status).toBe(200);
});

test('a view is worked out once per change', async () => {
  const store = { version: 1, ready: true };
  let count = 0;
  const ask = serve([{ path: '/api/view/x', keptUntilChange: true, answer: () => ++count }], store);
  const read = async () => (await ask('/api/view/x')).json();
  expect([await read(), await read()]).toEqual([1, 1]);
  store.version++;
  expect(await read()).toBe(2);
});

test('a busy route says when to try again, and a fault of our own shows none of its text', async () => {
  const ask = serve([
    { path: '/busy', answer: () => Promise.reject(new RequestError(503, 'busy', 'Too many.')) },
    { path: '/broken', answer: () => Promise.reject(new Error('a secret')) },
  ]);
  const [busy, broken] = [await ask('/busy'), await ask('/broken')];
  expect([busy.status, busy.headers.get('retry-after')]).toEqual([503, '5']);
  expect([broken.status, await broken.text()]).toEqual([500, expect.not.stringContaining('secret')]);
});

test('the server is healthy at once, and ready once every cluster has been tried', async () => {
  const store = { version: 1, ready: false };
  const ask = serve([], store);
  expect([(await ask('/healthz')).status, (await ask('/readyz')).status]).toEqual([200, 503]);
  store.ready = true;
  expect(await (await ask('/readyz')).json()).toEqual({ status: 'ready' });
});
