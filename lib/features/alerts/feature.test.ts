import { createHmac } from 'node:crypto';
import { mkdtempSync, readdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { afterEach, beforeEach, expect, onTestFinished, test, vi } from 'vitest';
import { startReceiver } from '@/e2e/harness/receiver';
import { openArchive } from '@/lib/adapters/archive/archive';
import { settingsSchema } from '@/lib/server/config/settings';
import { alertsFeature } from './feature';
import { START, step, testFleet } from './fleet.fixture';

const until = (read) => expect.poll(read, { timeout: 45_000 });

let dir: string;
beforeEach(() => void (dir = mkdtempSync(join(tmpdir(), 'alerts-'))));
afterEach(() => {
  vi.unstubAllEnvs();
  rmSync(dir, { recursive: true, force: true, maxRetries: 3 });
});

async function receiver() {
  const started = await startReceiver();
  onTestFinished(started.stop);
  return started;
}

async function serve(webhooks, { history = [], now = START, sleep = undefined } = {}) {
  const archive = openArchive(dir);
  const fleet = testFleet({ settings: { webhooks }, archive, now });
  fleet.write([], 'staging');
  fleet.write(history);
  const alerts = alertsFeature({ ...fleet.dashboard, sleep });
  let stopping;
  const stop = () => {
    fleet.dashboard.feed.close();
    return (stopping ??= alerts.close().then(() => archive.close()));
  };
  onTestFinished(stop);
  return { ...fleet, archive, alerts, stop, warnings: () => fleet.dashboard.warnings.all.join('\n') };
}

test('a failure reaches the receiver signed, with its link and id', async () => {
  const hook = await receiver();
  writeFileSync(join(dir, 'url'), `\ufeff${hook.url}\r\n`);
  vi.stubEnv('HOOK_FILE', join(dir, 'url'));
  vi.stubEnv('KEY', 'signing key');
  const { write } = await serve([{ name: 'ops', urlEnv: 'HOOK', secretEnv: 'KEY' }]);
  write(step('arc', START + 10, true));
  await until(() => hook.requests).toHaveLength(1);
  const [{ headers, body, json }] = hook.requests;
  expect(json).toMatchObject({ event: 'failed', cluster: 'prod', step: 'arc', commit: 'aaaaaaa', resolves: [] });
  expect(json.url).toBe('http://127.0.0.1:3000/runs/prod_arc_20260821T120012Z');
  expect(headers).toMatchObject({
    'x-deploy-audit-delivery': json.id,
    'x-deploy-audit-event': 'failed',
    'x-deploy-audit-signature-256': `sha256=${createHmac('sha256', 'signing key').update(body).digest('hex')}`,
  });
});

test('what a dead receiver missed arrives after a restart, in order and once', async () => {
  const hook = await receiver();
  const webhooks = [{ name: 'ops', url: hook.url }];
  hook.status = 503;
  const first = await serve(webhooks);
  first.write([...step('arc', START + 10, true), ...step('arc', START + 2000)]);
  await until(first.warnings).toMatch(/webhook ops: the receiver answered 503\. 2 alerts will be sent/);
  await until(() => hook.requests.length).toBeGreaterThan(1);
  await first.stop();
  for (const file of readdirSync(dir)) expect(readFileSync(join(dir, file), 'latin1')).not.toContain('s3cret');

  hook.status = 200;
  const second = await serve(webhooks, { now: START + 3000 });
  await until(() => second.alerts.waiting().get('ops')).toBe(0);
  expect(second.warnings()).toBe('');
  await second.stop();

  const third = await serve(webhooks, { now: START + 4000, history: step('logging', START + 3100, true) });
  await until(() => third.alerts.waiting().get('ops')).toBe(0);
  expect(hook.accepted().map(({ event, step }) => `${event} ${step}`)).toEqual([
    'failed arc',
    'recovered arc',
    'failed logging',
  ]);
  expect(hook.requests[0].body).toBe(hook.requests.find(({ status }) => status === 200).body);
});

test('a renamed webhook gets what waited for it, and the end of what it was told', async () => {
  const [hook, other] = [await receiver(), await receiver()];
  const named = (name: string) => [
    { name: 'chat', url: other.url },
    { name, url: hook.url },
  ];
  hook.status = 503;
  const first = await serve(named('ops'));
  first.write(step('arc', START + 10, true));
  await until(other.accepted).toHaveLength(1);
  first.configuration.settings = settingsSchema.parse({ webhooks: named('oncall') });
  first.dashboard.store.changed();
  await until(() => first.alerts.waiting().get('oncall')).toBe(1);
  await first.stop();

  hook.status = 200;
  await serve(named('pager'), { now: START + 3000, history: step('arc', START + 2000) });
  for (const each of [hook, other])
    await until(() => each.accepted().map(({ event }) => event)).toEqual(['failed', 'recovered']);
});

test('a receiver that hangs holds up no other, and keeps its alert through a shutdown', async () => {
  const [hanging, healthy] = [await receiver(), await receiver()];
  hanging.status = null;
  const { write, stop, alerts } = await serve([
    { name: 'hanging', url: hanging.url },
    { name: 'chat', url: healthy.url, format: 'slack', environments: 'prod' },
  ]);
  write(step('arc', START + 10, true, 'staging'), 'staging');
  write(step('arc', START + 20, true));
  await until(healthy.accepted).toMatchObject([{ text: expect.stringContaining('arc failed on prod') }]);
  await stop();
  expect(Object.fromEntries(alerts.waiting())).toEqual({ hanging: 2, chat: 0 });
});

test('alerts go out while the archive refuses writes', async () => {
  const hook = await receiver();
  const { write, archive, warnings } = await serve([{ name: 'ops', url: hook.url }]);
  archive.database.exec('PRAGMA query_only = ON');
  write(step('arc', START + 10, true));
  await until(hook.accepted).toHaveLength(1);
  expect(warnings()).toContain('a restart may repeat some');
  archive.database.exec('PRAGMA query_only = OFF');
  write([]);
  await until(warnings).toBe('');
});

test('a webhook that is added while serving hears of no history', async () => {
  const hook = await receiver();
  const { write, dashboard, configuration, alerts } = await serve([]);
  write(step('arc', START + 10, true));
  configuration.settings = settingsSchema.parse({ webhooks: [{ name: 'ops', url: hook.url }] });
  dashboard.store.changed();
  await until(() => alerts.waiting().has('ops')).toBe(true);
  write(step('logging', START + 2000, true));
  await until(hook.accepted).toMatchObject([{ step: 'logging' }]);
});

test('an alert that is given up stays on the page after later ones have passed', async () => {
  const hook = await receiver();
  hook.status = 400;
  const { write, warnings } = await serve([{ name: 'ops', url: hook.url }], { sleep: async () => {} });
  write(step('arc', START + 10, true));
  await until(warnings).toContain('refused the alert "arc failed on prod"');
  hook.status = 200;
  write(step('arc', START + 2000));
  await until(hook.accepted).toMatchObject([{ event: 'recovered' }]);
  expect(warnings()).toContain('refused the alert');
});

test('a missing file stops being a warning once it is there', async () => {
  vi.stubEnv('HOOK_FILE', join(dir, 'url'));
  const { write, warnings } = await serve([{ name: 'ops', urlEnv: 'HOOK' }]);
  await until(warnings).toContain("the file that HOOK_FILE names can't be read");
  writeFileSync(join(dir, 'url'), (await receiver()).url);
  write([]);
  await until(warnings).toBe('');
});

test('mistakes in the settings show before any alert is due', async () => {
  vi.stubEnv('NO_URL', 'hooks.example.org/s3cret');
  const { warnings } = await serve([
    { name: 'a', urlEnv: 'UNSET_HOOK' },
    { name: 'b', urlEnv: 'NO_URL', environments: ['production'] },
  ]);
  await until(warnings).toContain('no cluster is in production. The environments are staging and prod.');
  expect(warnings()).toContain('neither UNSET_HOOK nor UNSET_HOOK_FILE is set');
  expect(warnings()).toContain('NO_URL holds no URL');
  expect(warnings()).not.toContain('s3cret');
});

test.each([
  [[{ name: 'a' }], 'give either urlEnv or url'],
  [[{ name: 'a', urlEnv: 'https://example.org/s3cret' }], 'and not its value'],
  [[{ name: 'a', url: 'file:///s3cret' }], 'write a whole URL'],
  [[{ name: 'a', urlEnv: 'A', events: ['failure'] }], 'write one of failed, stale'],
  [
    [
      { name: 'a', urlEnv: 'A' },
      { name: 'a', urlEnv: 'B' },
    ],
    'a name of its own',
  ],
  [['https://example.org/s3cret'], 'a webhook holds name'],
])('%j is refused with a fix', (webhooks, fix) => {
  const { message } = settingsSchema.safeParse({ webhooks }).error.issues[0];
  expect(message).toContain(fix);
  expect(message).not.toContain('s3cret');
});
