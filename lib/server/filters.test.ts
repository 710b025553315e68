import { afterAll, expect, test } from 'vitest';
import { openDashboard } from './dashboard';
import { routesOf } from './features';

const dashboard = await openDashboard({ demo: true, now: '2026-08-21T23:00:00Z' }, { serving: false });
afterAll(() => dashboard.close());

const routes = routesOf(dashboard.features).filter(({ method }) => !method);
const taking = (name) => routes.filter(({ operation }) => operation?.parameters?.shape[name]);
const ask = async (route, query) => route.answer(new URLSearchParams(query), { pause: async () => {} });

test.each([
  ['environment', 'production', 'prod'],
  ['cluster', 'ci-prod-uws2', 'ci-prod-usw2'],
  ['module', 'monitorng', 'monitoring'],
  ['user', 'on-call', 'oncall'],
  ['branch', 'mian', 'main'],
])('every route and export that takes %s refuses %s with a 404, and suggests %s', async (kind, typo, meant) => {
  expect(taking(kind).length).toBeGreaterThan(3);
  for (const route of taking(kind)) {
    const needed = {
      ...(/compare/.test(route.path) && { from: 'ci-prod-usw2', to: 'main' }),
      ...(/diagnosis|health/.test(route.path) && { id: 'ci-prod-usw2', cluster: 'ci-prod-usw2', module: 'arc' }),
      name: 'arc',
    };
    await expect.soft(ask(route, { ...needed, [kind]: typo }), route.path).rejects.toMatchObject({
      status: 404,
      message: expect.stringContaining(`Did you mean ${meant}?`),
    });
  }
});

test('every route and export that takes a range refuses one that runs backwards', async () => {
  expect(taking('range').map(({ path }) => path)).toEqual(expect.arrayContaining(['/api/v1/runs', '/api/v1/changes']));
  for (const route of taking('range')) {
    const refusal = { status: 400, message: expect.stringContaining('after its end at 2026-08-19 23:59:59 UTC') };
    await expect(ask(route, { from: '2026-08-20', to: '2026-08-19' }), route.path).rejects.toMatchObject(refusal);
  }
});
