import { Validator } from '@seriousme/openapi-schema-validator';
import { readFileSync } from 'node:fs';
import { afterAll, expect, test } from 'vitest';
import { openDashboard } from '@/lib/server/dashboard';
import { routesOf } from '@/lib/server/features';

const dashboard = await openDashboard({ demo: true, now: '2026-08-21T23:00:00Z' }, { serving: false });
afterAll(() => dashboard.close());

const routes = routesOf(dashboard.features);
const described = routes.filter(({ operation }) => operation);
const ask = (path: string, query = {}) =>
  routes.find((route) => route.path === path).answer(new URLSearchParams(query), {});
const document = JSON.parse(JSON.stringify(ask('/api/v1/openapi.json')));

test('it is valid OpenAPI 3.1', async () => {
  const validator = new Validator();
  expect(await validator.validate(structuredClone(document))).toEqual({ valid: true });
  expect(validator.version).toBe('3.1');
});

test('it has every route under /api/v1, and no other', () => {
  const served = routes
    .map(({ path }) => path)
    .filter((path) => path.startsWith('/api/v1/') && !path.endsWith('{file}'));
  expect(Object.keys(document.paths)).toEqual([...new Set(served)]);
});

test('docs/api.md lists the same routes, and the exports as one', () => {
  const listed = [...readFileSync('docs/api.md', 'utf8').matchAll(/^\| `(?:GET|POST|DELETE) (\S+)`/gm)].map(
    ([, path]) => path,
  );
  const kinds = (paths: string[]) => new Set(paths.map((path) => path.replace(/^\/export\/.*/, '/export')));
  expect(kinds(listed)).toEqual(kinds(described.map(({ path }) => path.replace('/api/v1', ''))));
});

test('parameters and bodies come from the schemas', () => {
  expect(document.paths['/api/v1/runs/{id}'].get.parameters).toMatchObject([
    { name: 'id', in: 'path', required: true },
    { name: 'at', in: 'query', required: false },
  ]);
  const { Run } = document.components.schemas;
  expect(Run.properties.attempts.items).toEqual({ $ref: '#/components/schemas/Attempt' });
  expect(Run.required).toContain('finishedAt');
  expect(JSON.stringify(document)).not.toContain('"additionalProperties":false');
});

const [{ run, step, commit }] = dashboard.store
  .moment()
  .fleet()
  .clusters.flatMap(({ failures }) => failures);
const EXAMPLES = {
  id: run.id,
  commit,
  cluster: run.cluster,
  module: step,
  from: run.cluster,
  to: 'ci-staging-use1',
  q: 'arc',
  command: 'status',
};

test.each(described.filter(({ operation, method }) => operation.body.schema && !method))(
  '$path answers with the fields that are described, and no others',
  async ({ path, operation }) => {
    const required = document.paths[path].get.parameters.filter(({ name, required }) => required || name === 'q');
    const body = await ask(path, Object.fromEntries(required.map(({ name }) => [name, EXAMPLES[name]])));
    const { properties } = document.components.schemas[operation.body.name];
    expect(Object.keys(body)).toEqual(Object.keys(properties));
    expect(operation.body.schema.safeParse(JSON.parse(JSON.stringify(body))).error).toBeUndefined();
  },
);
