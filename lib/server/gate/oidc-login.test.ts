import fc from 'fast-check';
import { expect, test } from 'vitest';
import { destination } from './oidc-login';

const origin = 'https://deploys.example.org';

test.each([
  ['/runs/a%2Fb?at=2026-08-21T23%3A00%3A00Z&module=arc', '/runs/a%2Fb?at=2026-08-21T23%3A00%3A00Z&module=arc'],
  [null, '/'],
  ['https://example.net/', '/'],
  ['//example.net/', '/'],
  ['/\\example.net', '/'],
  ['javascript:void(0)', '/'],
  [`blob:${origin}/x`, '/'],
  ['/auth/login', '/'],
])('after a login for %s comes %s', (next, link) => {
  expect(destination(next, origin)).toBe(link);
});

test('a link too long for a cookie keeps its page', () => {
  expect(destination(`/timeline?user=${'a'.repeat(3000)}`, origin)).toBe('/timeline');
});

test('no link leads off the dashboard', () => {
  const pieces = fc.constantFrom('/', '\\', '.', '..', '@', ':', '\t', '%2f', 'example.net', 'https:', origin);
  fc.assert(
    fc.property(fc.array(pieces), (parts) => new URL(origin + destination(parts.join(''), origin)).origin === origin),
    { seed: 1, numRuns: 2000 },
  );
});
