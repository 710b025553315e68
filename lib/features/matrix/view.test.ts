import { expect, test } from 'vitest';
import { fullDeploy, momentOf, step } from '@/lib/core/audit-log/story.fixture';
import { HOUR } from '@/lib/core/time/time';
import { gridOf } from './grid';
import { orderRows } from './view';

const inProd = { cluster: 'prod', commit: 'bbbbbbb' };
const calm = [...fullDeploy(0), ...fullDeploy(0, { cluster: 'prod' })];
const troubled = [...calm, ...step('arc', HOUR, 'completed', inProd), ...step('logging', 2 * HOUR, 'failed', inProd)];

function order(events, worstFirst) {
  const { rows, needingLook } = orderRows(gridOf(momentOf(events).fleet().clusters, {}), worstFirst);
  const modules = rows.map(({ module }) => module);
  return [modules.slice(0, needingLook), modules.slice(needingLook)];
}

test('rows that need a look come first, and both parts keep the order of a deploy', () => {
  const [none, all] = order(calm, false);
  expect(none).toEqual([]);
  expect(order(troubled, false)).toEqual([
    ['arc', 'logging'],
    all.filter((name) => !['arc', 'logging'].includes(name)),
  ]);
});

test("a large fleet's failed rows come before those that only differ", () => {
  expect(order(troubled, true)[0]).toEqual(['logging', 'arc']);
});
