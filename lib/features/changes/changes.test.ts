import { expect, it } from 'vitest';
import { ClusterHistory } from '@/lib/core/audit-log/cluster-history';
import { DeployHistory } from '@/lib/core/audit-log/deploy-history';
import { goodBefore } from '@/lib/core/audit-log/progress';
import { cellsOf } from '@/lib/core/fleet/cells';
import { HOUR } from '@/lib/core/time/time';
import { changedCells } from './cells';
import { runsIn } from './period';

const history = new ClusterHistory({
  cluster: 'prod',
  isNextStep: (previous, module) => previous === 'base' && module === 'arc',
});
for (const [hour, name, commit, status] of [
  [1, 'arc', 'aaaaaaa', 'completed'],
  [2, 'keda', 'unknown', 'completed'],
  [3, 'arc', 'aaaaaaa1', 'completed'],
  [4, 'arc', 'bbbbbbb', 'failed'],
  [5, 'arc', 'ccccccc', 'failed'],
  [6, 'keda', 'unknown', 'completed'],
  [7, 'arc', 'ddddddd', 'completed'],
]) {
  const fields = { scope: 'module', name, commit, branch: 'main', user: 'runner', cluster: 'prod' };
  history.add([
    { ...fields, at: hour * HOUR, status: 'started', duration: null },
    { ...fields, at: hour * HOUR + 1800, status, duration: 1800 },
  ]);
}
const viewAt = (hour) => new DeployHistory(history.until(hour * HOUR), { seenUntil: hour * HOUR, staleAfter: HOUR });

it.each([
  [3.25, 4.75, ['bbbbbbb failed', 'aaaaaaa1 completed']],
  [3.75, 4.25, ['bbbbbbb running']],
  [4.2, 4.25, ['bbbbbbb running']],
  [4.6, 4.9, []],
])('lists the runs from hour %d to %d as they stood then', (from, to, expected) => {
  const runs = runsIn({ moment: { history: () => viewAt(to) }, clusters: ['prod'], from: from * HOUR, to: to * HOUR });
  expect(runs.map(({ commit, status }) => `${commit} ${status}`)).toEqual(expected);
});

it('finds the good version before each attempt, past any that failed', () => {
  const view = viewAt(9);
  const before = view.attempts('arc').map((attempt) => goodBefore(view, attempt)?.commit);
  expect(before).toEqual([undefined, 'aaaaaaa', 'aaaaaaa1', 'aaaaaaa1', 'aaaaaaa1']);
});

it.each([
  ['a first deploy', 0, 1.9, ['arc none ok']],
  ['not the same commit again', 2.9, 3.9, []],
  ['a failure', 3.9, 4.9, ['arc ok failed']],
  ['another commit failing', 4.9, 5.9, ['arc failed failed']],
  ['one unknown commit over another', 5.9, 6.9, ['keda ok ok']],
])('counts as a difference: %s', (_, from, to, expected) => {
  const cellsAt = (hour) => {
    const facts = { id: 'prod', strays: [], wasRead: true, modules: ['arc', 'keda'], modulesCertain: hour > 1 };
    return cellsOf({ ...facts, mayHaveDropped: () => false, history: viewAt(hour) }, null);
  };
  const changes = changedCells(cellsAt(from), cellsAt(to));
  expect(changes.map(({ module, before, after }) => `${module} ${before?.state ?? 'none'} ${after.state}`)).toEqual(
    expected,
  );
});
