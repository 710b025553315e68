import { expect, test } from 'vitest';
import { isAllowed, nameOf, whyNotAllowed } from './admission';

const rules = { allowedDomains: ['example.org'], allowedGroups: ['ci-infra'], groupsClaim: 'groups' };

test.each([
  [{ email: 'oncall@example.org', email_verified: true }, true],
  [{ email: 'OnCall@Example.ORG', email_verified: 'true' }, true],
  [{ email: 'oncall@example.org', email_verified: false }, false],
  [{ email: 'oncall@example.org', email_verified: 'false' }, false],
  [{ email: 'oncall@example.org' }, false],
  [{ email: 'oncall@notexample.org', email_verified: true }, false],
  [{ email: 'oncall@sub.example.org', email_verified: true }, false],
  [{ email: 'oncall@example.org.example.net', email_verified: true }, false],
  [{ email: 'oncall@example.org@example.net', email_verified: true }, false],
  [{ email: ['oncall@example.org'], email_verified: true }, false],
  [{ groups: ['docs', 'ci-infra'] }, true],
  [{ groups: 'ci-infra' }, true],
  [{ groups: 'ci-infra-alumni' }, false],
  [{ roles: ['ci-infra'] }, false],
  [{}, false],
])('%j gets in: %s', (claims, allowed) => {
  expect(isAllowed(claims, rules)).toBe(allowed);
});

test('groups may come in a claim of another name', () => {
  expect(isAllowed({ 'cognito:groups': ['ci-infra'] }, { ...rules, groupsClaim: 'cognito:groups' })).toBe(true);
});

test('a refusal says which rule was missed', () => {
  expect(whyNotAllowed({ email: 'dev-a@example.org' }, rules)).toContain('is verified');
  expect(whyNotAllowed({ email: 'dev-a@example.net' }, rules)).toContain('no "groups" claim');
  expect(whyNotAllowed({ email: 'dev-a@example.net', groups: [] }, rules)).toContain('none of the allowed');
});

test('someone with no address is named by what there is', () => {
  expect(nameOf({ sub: '17', email: '', preferred_username: 'oncall' })).toBe('oncall');
  expect(nameOf({ sub: '17' })).toBe('17');
});
