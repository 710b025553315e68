import fc from 'fast-check';
import { expect, test } from 'vitest';
import { deployLogText } from '@/lib/adapters/demo/actions/log-text';
import { DeployLogReader } from './deploy-log';

const steps = ['base', 'arc', 'arc-runners'].map((name, index) => ({
  name,
  from: 1e9 + index * 60,
  to: 1e9 + index * 60 + 50,
}));
const logWith = (error?: string) =>
  deployLogText({ cluster: 'prod', modules: ['arc', 'arc-runners', 'keda'], steps, error });

function read(text: string, chunk = Infinity, conclusion = 'failure') {
  const reader = new DeployLogReader({ conclusion, failedStep: 'Deploy prod', deployStep: { conclusion } } as never);
  const bytes = Buffer.from(text);
  for (let at = 0; at < bytes.length; at += chunk) reader.write(bytes.subarray(at, at + chunk));
  return reader.finish(['our-own-token']);
}

test('the plan and the times of the steps are read, however the stream is cut and its lines end', () => {
  const text = logWith('Error: UPGRADE FAILED: timed out waiting for the condition');
  const whole = read(text);
  expect(whole.log).toEqual({
    plan: ['arc', 'arc-runners', 'keda'],
    steps: steps.map(({ name, from, to }, index) => ({ name, startedAt: from, finishedAt: index < 2 ? to : null })),
    completedAt: null,
    staleListeners: false,
    truncated: false,
    endsEarly: false,
  });
  const alike = (chunk, ending) => void expect(read(text.replaceAll('\n', ending), chunk)).toEqual(whole);
  fc.assert(fc.property(fc.integer({ min: 1, max: 200 }), fc.constantFrom('\n', '\r\n'), alike), {
    seed: 1,
    numRuns: 30,
  });
});

test('a deploy that completed has no error, and may leave stale listeners', () => {
  const text = logWith().replace('  Module arc deployed.', '#  WARNING: STALE LISTENER IMAGE DETECTED\n$&');
  expect(read(text, Infinity, 'success')).toMatchObject({
    error: null,
    log: { staleListeners: true, completedAt: 1e9 + 170 },
  });
});

test.each([
  ['credentials', '│ Error: reading the state\n│ api error ExpiredToken: The token has expired\nTofu plan failed.'],
  ['harbor', 'ERROR: Harbor port-forward not ready after 30s'],
  ['other', 'error: timed out waiting for the condition on pods/harbor-core'],
  ['other', 'Error: context deadline exceeded'],
])('%s is told from %j', (kind, printed) => {
  expect(read(logWith(printed)).error.kind).toBe(kind);
});

test('of failed runners, each name and error is kept', () => {
  const runner = (name) =>
    `  ✗ ${name}\n    Changes detected — upgrading 'arc-${name}'...\n    Error: UPGRADE FAILED: context deadline exceeded`;
  expect(
    read(logWith(`  → a\nERROR: 2 runner(s) failed to deploy:\n${runner('a')}\n${runner('b')}`)).error,
  ).toMatchObject({
    kind: 'helm-timeout',
    release: 'arc-a',
    lines: { length: 5, 3: '  ✗ b' },
  });
});

test.each([
  'password=SECRET',
  'adminPassword: SECRET',
  '"api_key": "SECRET"',
  'Authorization: Bearer SECRET',
  'https://user:SECRET@harbor.example/v2',
  'https://bucket.example/state?X-Amz-Signature=SECRET',
  'EnvVar{Name:"DB", Value:"SECRET"}',
  '-----BEGIN PRIVATE KEY-----\nSECRET\n-----END PRIVATE KEY-----',
  `cannot patch: {"env":[${'{"name":"A","value":"SECRET"},'.repeat(4000)}]}: field is immutable`,
])('no value reaches the excerpt, case %#', (printed) => {
  const text = read(logWith(`${printed.replaceAll('SECRET', 'hunter')}\nError: with our-own-token`)).error.lines.join(
    '\n',
  );
  expect(text).not.toMatch(/hunter|our-own-token/);
  expect(text).toMatch(/^(… field is immutable\n)?Error: with …$/);
});
