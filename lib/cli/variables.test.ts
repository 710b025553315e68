import { delimiter } from 'node:path';
import { expect, test } from 'vitest';
import { createProgram } from './program';
import { applyVariables } from './variables';

function flagsOf(args: string[], env: Record<string, string>) {
  const serve = createProgram([], () => {}).commands.find((command) => command.name() === 'serve')!;
  serve.parseOptions(args);
  applyVariables(serve, env);
  return serve.opts();
}

test('a variable stands in for its flag', () => {
  const env = {
    DEPLOY_AUDIT_PORT: '8080',
    DEPLOY_AUDIT_ALL_CONTEXTS: 'True',
    DEPLOY_AUDIT_CLUSTERS: `a.yaml${delimiter}b.yaml`,
  };
  expect(flagsOf([], env)).toMatchObject({ port: 8080, allContexts: true, clusters: ['a.yaml', 'b.yaml'] });
});

test('a typed flag wins, and a repeated one replaces the whole list', () => {
  const env = { DEPLOY_AUDIT_PORT: 'nonsense', DEPLOY_AUDIT_CLUSTERS: 'a.yaml', DEPLOY_AUDIT_DEMO: '0' };
  const flags = flagsOf(['--port=1', '--clusters=b.yaml', '--clusters=c.yaml', '--demo'], env);
  expect(flags).toMatchObject({ port: 1, clusters: ['b.yaml', 'c.yaml'], demo: true });
});

test.each(['0', 'false', 'OFF', ''])('a switch set to "%s" is off', (value) => {
  expect(flagsOf([], { DEPLOY_AUDIT_DEMO: value }).demo).toBeFalsy();
});

test("Kubernetes' service link is not a port", () => {
  expect(flagsOf([], { DEPLOY_AUDIT_PORT: 'tcp://10.0.0.7:80' }).port).toBe(3000);
});

test.each([
  ['DEPLOY_AUDIT_DEMO', 'maybe', 'Use 1 or 0.'],
  ['DEPLOY_AUDIT_PORT', '70000', 'Use a number from 0 to 65535.'],
  ['DEPLOY_AUDIT_AUTH', 'basic', 'Allowed choices are oidc, proxy, none.'],
])('%s=%s is refused by name', (name, value, fix) => {
  expect(() => flagsOf([], { [name]: value })).toThrow(`${name} is "${value}". ${fix}`);
});
