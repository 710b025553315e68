import { AuditLog } from '@/lib/adapters/demo/audit-log';
import { KeptList } from '@/lib/adapters/live-state/keep';
import { clusterNamed } from '@/lib/core/catalogue/cluster';
import { LiveJournal } from '@/lib/core/fleet/live-journal';
import { KINDS } from '@/lib/core/workloads/resource';
import { settingsSchema } from '@/lib/server/config/settings';
import { testStore } from '@/lib/server/store.fixture';
import { liveStateRules } from './findings';
import { Monitor } from './monitor';

export const T0 = 1_800_000_000;

/** One watched cluster whose objects, records and clock are in the test's hands. */
export function liveCluster(
  modules: string[],
  {
    archive = null,
    start = T0,
    environment = 'prod',
    ci = undefined,
    log = new AuditLog(),
    rules = (() => []) as (journal: LiveJournal) => object[],
    keepsRefusals = false,
  } = {},
) {
  let now = start;
  let [objects, gaps, watcher] = [[], {}, null];
  let settings = settingsSchema.parse({});
  const journal = new LiveJournal(archive);
  const needs = { now: () => now, settings: () => settings, journal };
  const { store, collector, warnings } = testStore({
    ...needs,
    ci,
    findingRules: [...liveStateRules(journal), ...rules(journal)],
  });
  collector.configure([{ ...clusterNamed('prod'), environment, modules }]);
  const sink = collector.sinkFor('prod', 'live');
  sink.listed(log.readAll());

  const report = () => {
    watcher?.sink.version('1.35');
    for (const list of watcher?.lists ?? []) {
      if (watcher.refused.has(list)) continue;
      const why = gaps[list.resource];
      // The real reader leaves a refused list alone until it is told to ask again.
      if (keepsRefusals && why && why !== 'failed') watcher.refused.add(list);
      const kept = new KeptList(list.resource).add(
        why ? [] : objects.filter(({ kind }) => kind === KINDS[list.resource]),
      );
      watcher.sink.listed(list, kept.objects, why ? { why, detail: 'It timed out.' } : kept.gap);
    }
  };
  const askAgain = (lists) => (lists.forEach((list) => watcher.refused.delete(list)), report());
  const reader = {
    watch: (lists, sink) => ((watcher = { lists, sink, refused: new Set() }), report(), { deployed() {}, askAgain }),
  };
  const monitor = new Monitor({
    ...needs,
    store,
    warnings,
    source: { readerOf: () => reader },
    valueFor: () => undefined,
  });
  const state = (at?: number) => store.moment(at).state('prod');
  const record = (
    module: string,
    status,
    at: number,
    duration = null,
    { seen = true, branch = 'main', storedAt = undefined } = {},
  ) => {
    const [scope, name] = { base: ['cmd', 'deploy-base'], deploy: ['cmd', 'deploy'] }[module] ?? ['module', module];
    log.write({
      scope,
      name,
      at,
      status,
      duration,
      commit: 'abc1234',
      branch,
      user: 'runner',
      cluster: 'prod',
    });
    const finish = `osdc-deploy-${scope}-finish-${name}`;
    if (seen) sink.listed(log.readAll().map((each) => (each.name === finish ? { ...each, storedAt } : each)));
  };

  return {
    store,
    monitor,
    warnings,
    state,
    record,
    now: () => now,
    deployed(module: string, from: number, to: number) {
      record(module, 'started', from);
      record(module, 'completed', to, to - from);
    },
    /** By resource, `unread` says why a list can't be read. */
    holds(all, unread = {}) {
      [objects, gaps] = [all, unread];
      report();
      monitor.round();
    },
    wait(seconds: number) {
      now += seconds;
      sink.confirmed();
      monitor.round();
    },
    lose() {
      sink.lost({ access: 'unreachable', reason: 'Gone.' });
      monitor.round();
    },
    regain() {
      sink.listed(log.readAll());
      monitor.round();
    },
    configure(listed: string[]) {
      collector.configure([{ ...clusterNamed('prod'), environment, modules: listed }]);
      monitor.round();
    },
    turnOff() {
      settings = { ...settings, liveState: false };
      monitor.round();
    },
    kinds: (at?: number) => state(at).findings.map(({ kind }) => kind),
    finding: (kind: string) => state().findings.find((each) => each.kind === kind),
    health: (module: string, at?: number) => state(at).cells.find((cell) => cell.module === module).health,
    spans: () =>
      store
        .moment()
        .liveFindings('prod', 0)
        .map(({ from, to }) => [from - T0, to && to - T0]),
  };
}
