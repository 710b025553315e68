import { expect, it } from 'vitest';
import { momentOf, pair, step, T0 } from '@/lib/core/audit-log/story.fixture';

// The worked example of docs/rules.md, with 10:00:00 at second 1000.
const clusters = [{ id: 'prod', modules: ['karpenter', 'arc', 'logging'] }];
const [old, typed] = ['a1b3d5e', 'b2c4e6f'].map((commit) => ({ cluster: 'prod', user: 'dev-a', commit }));
const events = [
  ...['base', ...clusters[0].modules].flatMap((module, n) => step(module, -9000 + n * 1000, 'completed', old)),
  ...pair('cmd', 'deploy', 1000, 616, 'failed', typed),
  ...pair('cmd', 'deploy-base', 1005, 240, 'completed', typed),
  ...pair('module', 'karpenter', 1250, 60, 'completed', typed).slice(1),
  ...pair('module', 'arc', 1315, 300, 'failed', typed),
];

it("gives the manual's run, failure and cells", () => {
  const [{ failures, cells }] = momentOf(events, { clusters }).fleet().clusters;
  expect(failures).toMatchObject([{ step: 'arc', notReached: ['logging'], run: { kind: 'deploy', status: 'failed' } }]);
  expect(failures[0].run.attempts.map(({ startedAt }) => startedAt - T0)).toEqual([1005, 1250, 1315]);
  expect(cells.map(({ module, state, good }) => `${module} ${state} ${good.commit}`)).toEqual([
    'base ok b2c4e6f',
    'karpenter ok b2c4e6f',
    'arc failed a1b3d5e',
    'logging ok a1b3d5e',
  ]);
});

it('closes the failure after the retry, and finds what was not reached', () => {
  const [prod] = momentOf([...events, ...step('arc', 3000, 'completed', typed)], { clusters }).fleet().clusters;
  expect(prod).toMatchObject({ failures: [], findings: [{ kind: 'not-reached', modules: ['logging'] }] });
});
