import { mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { afterAll, expect, test } from 'vitest';
import { takeGateSecrets } from './secrets';

const dir = mkdtempSync(join(tmpdir(), 'deploy-audit-secrets-'));
afterAll(() => rmSync(dir, { recursive: true }));
const [first, second] = ['a'.repeat(32), 'b'.repeat(40)];

test.each(['utf8', 'utf16le'] as const)(
  'reads a tokens file with comments, saved as %s on Windows',
  async (encoding) => {
    const file = join(dir, encoding);
    writeFileSync(file, `\uFEFF# Prometheus\r\n${first}\r\n\r\n  ${second} # the release script\r\n`, encoding);
    expect((await takeGateSecrets({ DEPLOY_AUDIT_TOKENS_FILE: file })).tokens).toEqual([first, second]);
  },
);

test('leaves no secret for a child process to inherit', async () => {
  const env = { DEPLOY_AUDIT_TOKENS: `${first},${second}`, DEPLOY_AUDIT_OIDC_CLIENT_SECRET: 'secret\n', PATH: '/bin' };
  expect(await takeGateSecrets(env)).toEqual({ tokens: [first, second], clientSecret: 'secret' });
  expect(env).toEqual({ PATH: '/bin' });
});

test.each([
  [{ DEPLOY_AUDIT_TOKENS: `${first} guessable` }, /^Token 2 of DEPLOY_AUDIT_TOKENS is too short(?!.*guessable)/],
  [{ DEPLOY_AUDIT_SESSION_SECRET: 'guessable' }, /too short/],
  [{ DEPLOY_AUDIT_TOKENS: first, DEPLOY_AUDIT_TOKENS_FILE: dir }, /Keep one/],
  [{ DEPLOY_AUDIT_TOKENS_FILE: join(dir, 'absent') }, /DEPLOY_AUDIT_TOKENS_FILE: .*absent doesn't exist/],
])('refuses bad secrets (%#)', async (env, message) => {
  await expect(takeGateSecrets(env)).rejects.toMatchObject({
    name: 'UsageError',
    message: expect.stringMatching(message),
  });
});
