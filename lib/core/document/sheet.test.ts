import { expect, test } from 'vitest';
import { inert } from './sheet';

test.each([
  ['=1+1', "'=1+1"],
  ['+1', "'+1"],
  ['-x', "'-x"],
  ['@SUM(A1)', "'@SUM(A1)"],
  ['＝1', "'＝1"],
  ['  =1', "'  =1"],
  ['"=1', '\'"=1'],
  ['fix;=1+1', "fix;'=1+1"],
  ['a\n=1', "a\n'=1"],
  ['a\t@b', "a\t'@b"],
])('%j is no formula', (text, safe) => expect(inert(text)).toBe(safe));

test.each(['dev-a', 'a=b', 'dev-a@example.com', '2026-08-21T23:00:00Z', '', 12, null])('%j is left alone', (value) =>
  expect(inert(value)).toBe(value),
);
