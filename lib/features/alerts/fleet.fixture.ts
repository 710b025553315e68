import type { Archive } from '@/lib/adapters/archive/archive';
import { AuditLog } from '@/lib/adapters/demo/audit-log';
import { randomFor } from '@/lib/adapters/demo/random';
import { deployAll, deployStep, fromCi } from '@/lib/adapters/demo/recipes';
import type { DeployEvent } from '@/lib/core/audit-log/event';
import { clusterNamed } from '@/lib/core/catalogue/cluster';
import { settingsSchema } from '@/lib/server/config/settings';
import { testStore } from '@/lib/server/store.fixture';

export const START = Date.parse('2026-08-21T12:00:00Z') / 1000;
const MODULES = ['arc', 'monitoring', 'logging'];

export function step(module: string, at: number, failed = false, cluster = 'prod', sha = 'aaaaaaa') {
  return deployStep(fromCi(cluster, sha), module, at, randomFor(at), failed);
}

export function full(at: number, failAt?: string, cluster = 'prod') {
  return deployAll(fromCi(cluster, 'bbbbbbb'), MODULES, at, randomFor(at), failAt);
}

/** A real dashboard over the clusters `staging` and `prod`, whose clock and sources are in the test's hands. */
export function testFleet({ settings = {}, archive = null as Archive | null, now = START } = {}) {
  const clusters = ['staging', 'prod'].map((id) => ({ ...clusterNamed(id), modules: MODULES }));
  const configuration = { settings: settingsSchema.parse(settings) };
  const dashboard = testStore({ now: () => now, settings: () => configuration.settings, archive });
  dashboard.collector.configure(clusters);
  const logs = { staging: new AuditLog(), prod: new AuditLog() };
  const sink = (id = 'prod') => dashboard.collector.sinkFor(id, 'live');
  return {
    dashboard,
    configuration,
    sink,
    /** Writes the events, moves the clock on to the last of them, and lists the cluster. */
    write(events: DeployEvent[], id = 'prod') {
      events.forEach((event) => logs[id].write(event));
      now = Math.max(now, ...events.map(({ at }) => at));
      sink(id).listed(logs[id].readAll());
    },
    wait(seconds: number) {
      now += seconds;
      dashboard.store.changed();
    },
  };
}
