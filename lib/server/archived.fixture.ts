import { onTestFinished } from 'vitest';
import { openArchive } from '@/lib/adapters/archive/archive';
import { AuditLog } from '@/lib/adapters/demo/audit-log';
import { scratchFolder } from '@/lib/adapters/files/scratch.fixture';
import type { DeployEvent } from '@/lib/core/audit-log/event';
import { MODULES, runsIn, T0 } from '@/lib/core/audit-log/story.fixture';
import { clusterNamed } from '@/lib/core/catalogue/cluster';
import { DAY } from '@/lib/core/time/time';
import { newAlertMemory, review } from '@/lib/features/alerts/rules/review';
import { importUpload } from '@/lib/features/import/importer';
import { retractionFeature } from '@/lib/features/retraction/feature';
import { settingsSchema } from './config/settings';
import { testStore } from './store.fixture';

const NO_ACCESS = { access: 'no-access', reason: 'It has no context.' } as const;
export const EXPIRED = { access: 'unauthorized', reason: 'The session has expired.' } as const;

/** The ConfigMaps that a cluster holds after these events were written, in this order. */
export function written(events: DeployEvent[]) {
  const cluster = new AuditLog();
  for (const event of events) cluster.write(event);
  return cluster.readAll();
}

/** What kubectl prints of them. */
export function dumpOf(events: DeployEvent[]): string {
  const items = written(events).map(({ name, data }) => ({ kind: 'ConfigMap', metadata: { name }, data }));
  return JSON.stringify({ items, kind: 'List' }, null, 2);
}

/** One start of a server on an archive, over `staging`, `prod` and `partner`. Times are story seconds. */
export function startOn(
  dir: string | null = scratchFolder(),
  { now = DAY, wall = null, specs = {}, ci = undefined } = {},
) {
  const archive = openArchive(dir);
  const settings = () => settingsSchema.parse({});
  const wallClock = () => T0 + (wall ?? now);
  const dashboard = testStore({ now: () => T0 + now, wallClock, settings, archive, ci });
  const { collector, store, feed } = dashboard;
  const { corrections } = archive;
  collector.configure(
    Object.entries({ staging: {}, prod: {}, partner: {}, ...specs }).flatMap(([id, spec]) =>
      spec ? [{ ...clusterNamed(id), modules: MODULES, ...spec }] : [],
    ),
  );
  const sink = (id = 'staging', access: 'live' | 'dump' = 'live') =>
    collector.sinkFor(id, access, undefined, () => `${access === 'live' ? 'context' : 'file'}:${id}`);
  sink('partner').lost(NO_ACCESS);
  const logs = new Map<string, AuditLog>();
  const alertMemory = new Map();
  const stop = () => {
    feed.close();
    collector.saveAll();
    archive.close();
  };
  onTestFinished(stop);
  const retraction = retractionFeature({ ...dashboard, corrections });
  return {
    ...dashboard,
    dir,
    sink,
    stop,
    setNow(time: number) {
      now = time;
      collector.keepUp();
      feed.changed();
    },
    /** Each write reaches us through a watch, at the clock as it stands. */
    watch(events: DeployEvent[], id = 'staging') {
      const cluster = logs.get(id) ?? logs.set(id, new AuditLog()).get(id);
      for (const event of events) {
        cluster.write(event);
        for (const configMap of cluster.readChanged(event)) sink(id).changed(configMap);
      }
    },
    state: (id = 'staging', at?: number) => store.moment(at === undefined ? null : T0 + at).state(id),
    /** All that the pages are made of. */
    picture(at?: number) {
      const moment = store.moment(at === undefined ? null : T0 + at);
      const images = moment.known.map(({ memory }) => memory.runnerImages);
      return { fleet: moment.fleet(), runs: runsIn(moment), gaps: moment.gaps(), images };
    },
    /** The kinds of the alerts since the last call. */
    alerts(id = 'staging') {
      const moment = store.moment();
      const context = { cluster: moment.state(id), history: moment.history(id), now: T0 + now };
      const before = alertMemory.get(id) ?? newAlertMemory(T0);
      const webhooks = [{ name: 'ops', events: null, environments: null }];
      const { deliveries, memory } = review(context, before, { webhooks, unreadableAfter: 900, ready: true });
      alertMemory.set(id, memory);
      return deliveries.map(({ alert }) => alert.kind);
    },
    paste(text: string, query = {}, id = 'partner') {
      const needs = { ...dashboard, corrections, access: { contextOf: () => id }, refusal: null };
      return importUpload(needs, new URLSearchParams({ id, ...query }), [Buffer.from(text)]);
    },
    undo: (importId: number, id = 'partner') =>
      retraction.routes[0].answer(new URLSearchParams({ id, import: String(importId) }), null),
    /** What the cluster's page lists of its imports and retractions, as JSON. */
    corrections: (id = 'staging') => JSON.stringify(retraction.sections(store.moment().cluster(id), store.moment())),
  };
}

export const kindsOf = ({ findings }) => findings.map(({ kind }) => kind);
export const cellOf = ({ cells }, module = 'arc') => cells.find((cell) => cell.module === module);
