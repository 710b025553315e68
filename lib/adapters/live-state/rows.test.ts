import { expect, it } from 'vitest';
import { Rows } from './rows';

const custom = (name: string, path: string) => ({
  name,
  description: `Custom resource definition column (in JSONPath format): ${path}`,
});
const tableOf = (columnDefinitions, ...rows) => ({ columnDefinitions, rows: rows.map((cells) => ({ cells })) });
const DAEMON_SETS = ['Name', 'Desired', 'Current', 'Up-to-date', 'Available', 'Age'].map((name) => ({
  name,
  description: '',
}));
const daemonSet = (name, desired, available, updated = desired, age = '1d') => [
  name,
  desired,
  desired,
  updated,
  available,
  age,
];

it("passes over a runner set's new counts, and over nothing else", () => {
  const columns = [{ name: 'Name', description: '' }, custom('Max', '.spec.maxRunners'), custom('Now', '.status.now')];
  const rows = new Rows('autoscalingrunnersets.actions.github.com', tableOf(columns, ['a', 5, 1]));
  const changes = [
    ['a', 5, 2],
    ['a', 0, 2],
    ['a', 0, 2],
    ['a', 0, 0],
  ];
  expect(changes.map((cells) => rows.isNews('MODIFIED', cells))).toEqual([false, true, true, false]);
  expect([rows.isNews('DELETED', ['a', 0, 1]), rows.isNews('ADDED', ['a', 0, 3])]).toEqual([true, true]);
});

it("reads a DaemonSet when its counts cross a line, and always when its name isn't its own", () => {
  const first = [daemonSet('a', 200, 200), daemonSet('twin', 9, 9), daemonSet('twin', 8, 8)];
  const rows = new Rows('daemonsets.apps', tableOf(DAEMON_SETS, ...first));
  const changes = [
    daemonSet('a', 210, 203),
    daemonSet('a', 210, 203, 210, '2d'),
    daemonSet('a', 210, 100),
    daemonSet('a', 210, 90),
    daemonSet('a', 210, 0),
    daemonSet('twin', 9, 9),
  ];
  expect(changes.map((cells) => rows.isNews('MODIFIED', cells))).toEqual([false, true, true, false, true, true]);
});

it("reads a DaemonSet at each step of a rollout, and not for a new node's pod meanwhile", () => {
  const rows = new Rows('daemonsets.apps', tableOf(DAEMON_SETS, daemonSet('a', 200, 200)));
  const changes = [daemonSet('a', 200, 199, 20), daemonSet('a', 201, 199, 21), daemonSet('a', 201, 199, 22)];
  expect(changes.map((cells) => rows.isNews('MODIFIED', cells))).toEqual([true, false, true]);
});
