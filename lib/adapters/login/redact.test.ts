import { expect, it } from 'vitest';
import { quotable } from './redact';

it.each([
  ['sent Authorization: Bearer abc', 'sent Authorization: Bearer [hidden]'],
  ['proxy http://oncall:pw@proxy.test failed', 'proxy http://[hidden]@proxy.test failed'],
  ['GET /cb?code=xyz&state=1', 'GET /cb?code=[hidden]&state=1'],
  ['got {"refresh_token": "abc", "n": 1}', 'got {"refresh_token": [hidden], "n": 1}'],
  ['bad k8s-aws-v1.aHR0cHM6Ly9zdHMudXMtZWFzdC0x here', 'bad [hidden] here'],
  ['-----BEGIN KEY-----\nabc\ndef\n-----END KEY-----', '[hidden]'],
  ['first\n\n\u001b[31msecond\u001b[0m\r\nthird.\n', 'second third'],
])('quotes %j as %j', (text, quoted) => {
  expect(quotable(text)).toBe(quoted);
});

it.each([
  'User "arn:aws:sts::111122223333:assumed-role/deploy-audit/osdc-deploy-audit" cannot list resource "configmaps"',
  'Error loading SSO Token: Token for corp does not exist',
  'cannot open /home/oncall/.config/meta-prod-aws-ue2/settings.json',
])('leaves %j as it is', (text) => {
  expect(quotable(text)).toBe(text);
});
