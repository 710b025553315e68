import { readdirSync } from 'node:fs';
import { resolve } from 'node:path';
import { afterAll, expect, test } from 'vitest';
import { openDashboard } from '@/lib/server/dashboard';
import { routesOf } from '@/lib/server/features';
import { publish } from '@/lib/server/published';
import { Api } from './api';

const dashboard = await openDashboard({ demo: true, now: '2026-08-21T23:00:00Z' }, { serving: false });
afterAll(() => dashboard.close());
const api = new Api(routesOf(dashboard.features), dashboard.store);
publish({ ...dashboard.features, api });

/** Calls the handler in app/FOLDER/route.ts as Next does. */
async function call(folder: string, url: string, { method = 'GET', params = {} } = {}) {
  const handlers = await import(resolve(`app${folder}/route.ts`));
  return handlers[method](new Request(`http://localhost${url}`, { method }), { params: Promise.resolve(params) });
}

const folderOf = (path: string) =>
  path
    .replace(/^(\/api\/v1\/export)\/.*/, '$1/[...file]')
    .replace(/^(\/api\/view)\/.*/, '$1/[name]')
    .replace(/\{(\w+)\}/g, '[$1]');

test('every route has its file under app/, and every file there its route', () => {
  const files = readdirSync('app', { recursive: true }).filter((file) => file.endsWith('/route.ts'));
  const folders = [...api.routes.map(({ path }) => folderOf(path)), '/api/[...unknown]'];
  expect(new Set(files.map((file) => `/${file}`))).toEqual(new Set(folders.map((folder) => `${folder}/route.ts`)));
});

test("each file reaches its own route, and refuses a wrong method in the API's form", async () => {
  for (const { path, method = 'GET' } of api.routes) {
    const response = await call(folderOf(path), path.replace(/\{\w+\}/g, 'x'), { method: 'PUT' });
    expect([response.status, response.headers.get('allow')], path).toEqual([405, expect.stringContaining(method)]);
    expect((await response.json()).error.code).toBe('bad-method');
  }
});

test("a handler passes on its path's parameters", async () => {
  const [{ runId: id }] = (await (await call('/api/v1/fleet', '/api/v1/fleet')).json()).failures;
  expect(await (await call('/api/v1/runs/[id]', `/api/v1/runs/${id}`, { params: { id } })).json()).toMatchObject({
    id,
    ci: { conclusion: 'failure' },
  });
});

// A body is checked against its schema as it is written, so a field that doesn't fit is an error.
test('every JSON route answers for the demo', async () => {
  const [{ runId, commit }] = (await (await call('/api/v1/fleet', '/api/v1/fleet')).json()).failures;
  const queries = {
    compare: 'from=ci-prod-use1&to=ci-prod-use2',
    search: 'q=prod',
    changes: 'hours=168',
    blame: 'q=arc',
  };
  const routes = api.routes.filter(({ method, operation }) => !method && typeof operation?.body === 'object');
  for (const { path } of routes.filter(({ path }) => !path.endsWith('diagnosis'))) {
    const url = `${path}?${queries[path.split('/').at(-1)] ?? ''}`;
    const params = Object.fromEntries(
      Object.entries({ id: runId, commit, command: 'status' }).filter(([name]) => path.includes(`{${name}}`)),
    );
    expect((await call(folderOf(path), url, { params })).status, path).toBe(200);
  }
});

test.each([
  ['/api/[...unknown]', '/api/v1/nothing'],
  ['/api/view/[name]', '/api/view/nothing'],
  ['/api/v1/export/[...file]', '/api/v1/export/a/b/c.png'],
])('%s answers an unknown path with a JSON error', async (folder, url) => {
  const response = await call(folder, url);
  expect([response.status, (await response.json()).error.code]).toEqual([404, 'not-found']);
});
