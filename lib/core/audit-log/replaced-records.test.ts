import { expect, it } from 'vitest';
import { clusterNamed } from '@/lib/core/catalogue/cluster';
import { foreignOwner } from './replaced-records';

const spec = { ...clusterNamed('ours'), aliases: ['alias'] };
// Oldest first; `cmd:` marks a full deploy's record.
const records = (names) =>
  names.map((name, at) => ({
    at,
    scope: name.startsWith('cmd:') ? 'cmd' : 'module',
    cluster: name.replace('cmd:', ''),
  }));

it.each([
  ['its own', ['ours'], null],
  ['under an alias', ['alias', 'alias', 'ours', 'theirs'], null],
  ['with a stray record last', ['ours', 'ours', 'theirs'], null],
  ["with a neighbour's misfiled starts", ['ours', 'cmd:theirs', 'cmd:theirs'], null],
  ['mostly under a former name', ['former', 'former', 'ours'], null],
  ['that names no cluster', [''], null],
  ["a neighbour's", ['theirs'], 'theirs'],
  ["a neighbour's that holds our misfiled starts", ['theirs', 'cmd:ours', 'cmd:ours'], 'theirs'],
  ["a neighbour's with a stray of ours last", ['theirs', 'theirs', 'ours'], 'theirs'],
  ["a stranger's", ['ours', 'stranger', 'stranger'], 'stranger'],
  ["a neighbour's with no module yet", ['cmd:theirs'], 'theirs'],
])('a dump: %s', (_, names, owner) => {
  expect(foreignOwner(records(names), spec, (name) => name === 'theirs')).toBe(owner);
});
