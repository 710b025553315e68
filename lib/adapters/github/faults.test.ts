import { mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { startHttpProxy } from '@/e2e/harness/corporate-proxy';
import { startGitHub } from '@/e2e/harness/github-stand-in';
import { faultNotice, LOG_LIMIT_MIB, wasRead } from '@/lib/core/ci/job-source';
import { DAY, formatUtc, HOUR, MINUTE } from '@/lib/core/time/time';
import { githubStage, SHA, UW1 } from './github.fixture';

const json = (status, message, headers = {}) => ({ status, headers, body: JSON.stringify({ message }) });
const TIMEOUT = 'Error: UPGRADE FAILED: context deadline exceeded';

async function withFailedDeploy(age = 10 * MINUTE, error = TIMEOUT) {
  const stage = await githubStage();
  const at = stage.now - age;
  stage.github.dispatch({ commit: SHA, at }).deploy(UW1, at, { at: at + 60, modules: ['arc'], failAt: 'arc', error });
  return stage;
}

test.each([
  ['bad-token', json(401, 'Bad credentials'), 'STAND_IN_TOKEN is wrong, expired or revoked'],
  ['forbidden', json(403, 'Resource protected by organization SAML enforcement'), 'SAML enforcement'],
  ['server', { status: 502, body: '<html>' }, 'answered 502'],
  ['reply', { status: 200, headers: { 'content-type': 'text/html' }, body: '<html>Sign in' }, 'no proxy answers'],
  ['reply', { status: 200 }, 'no proxy answers'],
  ['server', json(409, 'Conflict'), 'answered 409'],
  ['repository', json(404, 'Not Found'), 'no repository example/ci-infra'],
  ['quota', json(429, 'Slow down', { 'retry-after': '90' }), 'rate limit is spent until'],
  ['quota', json(403, 'You have exceeded a secondary rate limit', { 'retry-after': '90' }), 'rate limit is spent'],
])('%s is named, what we had stays with its date, and reading resumes', async (kind, answer, words) => {
  const { github, open, follow } = await withFailedDeploy();
  const source = await follow(open());
  const { jobs, status } = source;
  github.interfere = () => answer;
  github.requests = [];
  await follow(source, 80);
  expect(github.requests.length).toBeLessThanOrEqual(kind === 'quota' ? 1 : 4);
  expect(source.status).toMatchObject({
    state: 'failing',
    faults: [{ kind }],
    readAt: status.readAt,
    read: status.read,
  });
  expect(faultNotice(source.status)).toContain(words);
  expect(faultNotice(source.status)).toContain(`as of ${formatUtc(status.readAt)}`);
  expect(source.jobs).toBe(jobs);
  github.interfere = () => null;
  expect((await follow(source)).status).toMatchObject({ state: 'live', faults: [] });
});

test('a spent quota is waited out without a request', async () => {
  const { github, open, follow } = await withFailedDeploy();
  const source = await follow(open());
  Object.assign(github, { used: 5000, requests: [] });
  await follow(source, 50 * MINUTE);
  expect([github.requests.length, source.status.faults[0].kind]).toEqual([1, 'quota']);
  expect((await follow(source)).status.state).toBe('live');
});

test('with no token it stays within 60 requests an hour, and a token later brings the logs', async () => {
  const stage = await withFailedDeploy();
  const { github, open, follow } = stage;
  for (let day = 1; day < 40; day++)
    github.dispatch({ commit: SHA, at: stage.now - day * DAY }).other('x', 'success', stage.now - day * DAY);
  const source = await follow(open({ env: {} }), 3 * HOUR);
  expect(github.requests.filter(({ status }) => status === 403)).toEqual([]);
  expect(source.status).toMatchObject({ state: 'live', faults: [{ kind: 'no-token' }] });
  expect(source.jobs).toMatchObject([{ logMissing: 'no-token', error: null }]);
  await source.close();
  expect((await follow(open())).jobs).toMatchObject([{ logMissing: null, error: { kind: 'helm-timeout' } }]);
});

test('a renamed workflow is named with the likely new one, and no deploy is taken for one by hand', async () => {
  const stage = await withFailedDeploy();
  const source = await stage.follow(stage.open());
  stage.github.workflows[0] = 'osdc-production.yml';
  await stage.follow(source, 2 * MINUTE);
  expect(faultNotice(source.status)).toMatch(/no workflow osdc-deploy-prod.yml.*also has osdc-production.yml/);
  expect([source.jobs.length, wasRead(source.status, stage.now - MINUTE)]).toEqual([1, false]);
});

test.each([
  ['expired', 410, []],
  ['expired', 404, []],
  ['forbidden', 403, ['forbidden']],
])('a log that is %s (%i) is asked for once', async (logMissing, status, faults) => {
  const { github, open, follow } = await withFailedDeploy(DAY);
  github.interfere = (path) => path.endsWith('/logs') && json(status, 'No');
  const source = await follow(open(), MINUTE);
  expect(source.jobs).toMatchObject([{ logMissing }]);
  expect(source.status.faults.map(({ kind }) => kind)).toEqual(faults);
  expect(github.requests.filter(({ path }) => path.endsWith('/logs'))).toHaveLength(1);
});

test.each([404, 503])("a new log's %i holds nothing back, and it is read later", async (status) => {
  const { github, open, follow } = await withFailedDeploy();
  github.interfere = (path) => path.startsWith('/logs/') && { status };
  const source = await follow(open(), MINUTE);
  expect(source.jobs).toMatchObject([{ conclusion: 'failure', log: null, logMissing: null }]);
  expect(JSON.stringify(source.status)).not.toContain('signed');
  expect(source.status.faults.map(({ kind }) => kind)).toEqual(status === 503 ? ['log'] : []);
  github.interfere = () => null;
  await follow(source, 2 * MINUTE);
  expect([source.jobs[0].error.kind, source.status.faults]).toEqual(['helm-timeout', []]);
});

test('of an enormous log, the plan at its start and the cause at its end are read', async () => {
  const noise = `${'pulling a layer '.repeat(60)}\n`.repeat(LOG_LIMIT_MIB * 1500);
  const { github, open, follow } = await withFailedDeploy(DAY, noise + TIMEOUT);
  const source = await follow(open());
  expect(source.jobs).toMatchObject([{ log: { plan: ['arc'], truncated: true }, error: { lines: [TIMEOUT] } }]);
  expect(github.logBytes).toBeLessThan(noise.length);
});

test('it goes by the proxy, and says so when that refuses', async () => {
  const { github, open, follow } = await withFailedDeploy();
  const port = Number(new URL(github.url).port);
  const proxies = [await startHttpProxy(port), await startHttpProxy(port, { refuseWith: 403 })];
  onTestFinished(() => Promise.all(proxies.map((proxy) => proxy.close())));
  const [through, refused] = proxies.map(({ url }) =>
    open({ apiUrl: 'https://github.example/api/v3', env: { ...github.env, HTTPS_PROXY: url } }),
  );
  await follow(through);
  expect(proxies[0].tunnels).toEqual(['github.example:443']);
  expect(faultNotice((await follow(refused)).status)).toMatch(
    /Can't reach github.example.*proxy answered 403.*Nothing is known/,
  );
});

test('a redirect to another host is not followed with the token', async () => {
  const { github, open, follow } = await withFailedDeploy();
  const other = await startGitHub();
  onTestFinished(() => other.close());
  github.interfere = (path) => ({ status: 301, headers: { location: other.url + path } });
  expect([(await follow(open())).status.state, other.requests]).toEqual(['failing', []]);
});

test('a token with a line break is refused without being quoted', async () => {
  const { github, open, follow } = await withFailedDeploy();
  const { status } = await follow(open({ env: { STAND_IN_TOKEN: `${github.token}\nsecond` } }));
  expect(status.faults).toMatchObject([{ kind: 'bad-token' }]);
  expect(JSON.stringify(status)).not.toContain(github.token);
});

test("a token's file is followed as it appears, is rewritten, and expires", async () => {
  const { github, open, follow } = await withFailedDeploy();
  const dir = mkdtempSync(join(tmpdir(), 'deploy-audit-token-'));
  onTestFinished(() => rmSync(dir, { recursive: true }));
  const file = join(dir, 'token');
  const source = await follow(open({ env: { STAND_IN_TOKEN_FILE: file } }));
  expect(source.status.faults).toMatchObject([{ kind: 'no-token', fix: expect.stringContaining('TOKEN_FILE names') }]);

  for (const [text, token, encoding] of [
    [`${github.token}\n`, github.token, 'utf8'],
    ['', github.token, 'utf8'],
    ['\uFEFFghs_second\r\n', 'ghs_second', 'utf16le'],
  ] as const) {
    writeFileSync(file, text, encoding);
    github.token = token;
    expect((await follow(source, MINUTE)).status).toMatchObject({ state: 'live', faults: [] });
  }
  expect(github.requests.map(({ status }) => status)).not.toContain(401);
  expect(source.jobs).toMatchObject([{ logMissing: null }]);

  github.token = 'ghs_third';
  const { faults } = (await follow(source)).status;
  expect(faults).toMatchObject([{ kind: 'bad-token', fix: expect.stringContaining('read again by itself') }]);
  writeFileSync(file, github.token);
  expect((await follow(source)).status).toMatchObject({ state: 'live', faults: [] });
});
