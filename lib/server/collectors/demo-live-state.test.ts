import { expect, it, onTestFinished, vi } from 'vitest';
import { CAST } from '@/lib/adapters/demo/clusters';
import { DAY } from '@/lib/core/time/time';
import { openDashboard } from '@/lib/server/dashboard';

const STEP = 60;

it("raises nothing in a day of the demo's ordinary deploys", async () => {
  vi.useFakeTimers({ toFake: ['Date', 'setInterval', 'clearInterval', 'setTimeout', 'clearTimeout'] });
  vi.setSystemTime('2026-08-21T23:00:00Z');
  const dashboard = await openDashboard({ demo: true }, { serving: true });
  onTestFinished(async () => (await dashboard.close(), void vi.useRealTimers()));
  const { store } = dashboard;
  const began = store.now();
  const findings = () => store.moment().known.flatMap(({ memory }) => store.moment().liveFindings(memory.spec.id, 0));
  const told = () => findings().map(({ cluster, fact }) => `${cluster} ${fact.kind}`);
  await vi.advanceTimersByTimeAsync(5000);
  const story = [`${CAST.failed} changed-by-hand`, `${CAST.rolledBack} unhealthy`, `${CAST.rolledBack} version-skew`];
  expect(told().sort()).toEqual(story);

  const healths = new Set<string>();
  while (store.now() < began + DAY) {
    vi.setSystemTime(Date.now() + (STEP - 1) * 1000);
    await vi.advanceTimersByTimeAsync(1000);
    for (const { health } of store.moment().state(CAST.deploying).cells) healths.add(health);
  }
  expect(store.moment().runs({ cluster: CAST.deploying, from: began, limit: 100 }).runs.length).toBeGreaterThan(30);
  expect(told().sort()).toEqual(story);
  expect(healths).toEqual(new Set(['healthy', 'unknown']));
}, 240_000);
