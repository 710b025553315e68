import type { DeployEvent } from '@/lib/core/audit-log/event';
import type { SourceSink, Trouble } from '@/lib/core/audit-log/source';
import type { ClusterSpec } from '@/lib/core/catalogue/cluster';
import type { CiSource } from '@/lib/core/ci/job-source';
import type { LiveStateSource } from '@/lib/core/live-state/source';
import { DAY, HOUR, type Seconds } from '@/lib/core/time/time';
import { DemoCi } from './actions/demo-ci';
import type { SimulatedRun } from './actions/simulated-run';
import { runsBehind, withUnrecorded } from './actions/story';
import { AuditLog, type Write } from './audit-log';
import { CAST, clustersSection, DEFAULT_DEMO_SIZE, demoClusters, LARGE_DEMO_SIZE } from './clusters';
import { DemoLiveState } from './live-state';
import { pastOf, type World } from './past';
import { playSlot, slotStart } from './present';
import { createDemoRepository, type DemoDocument, type DemoRepository, mainAt } from './repository';
import { runnerLock } from './runner-lock';

export interface DemoOptions {
  now: Seconds;
  /** The number of clusters. */
  size?: number;
  seed?: number;
  /** How far back the history goes: six weeks, or less for a large fleet so that it starts quickly. */
  days?: number;
  /** Added to each cluster. By default, a large fleet has enough to make forty. */
  extraModules?: number;
}

export interface DemoFleet {
  clusters: ClusterSpec[];
  /** Their clusters.yaml at the start. */
  document: DemoDocument;
  repository: DemoRepository;
  ci: CiSource;
  liveState: LiveStateSource;
  /** Reports on every cluster up to the start. Call it once, before `advance`. */
  replay(sinkFor: (clusterId: string) => SourceSink): void;
  /** Reports what has happened since. */
  advance(now: Seconds): void;
  /** When a cluster that the story has lost was last read; null for the others. */
  lastSeen(clusterId: string): Seconds | null;
}

const LOST_FOR = 26 * HOUR;
const EXPIRED: Trouble = {
  access: 'unauthorized',
  reason: 'The AWS SSO session has expired. Run `aws sso login --profile ci-eu`.',
};
const FOREIGN: Trouble = {
  access: 'no-access',
  reason: 'Another organisation runs this cluster. Ask them for a dump of its audit log.',
};

/** Lists the cluster whenever a history is about to drop a line that was never read, and at the end. */
function replayCluster(writes: Write[], repository: DemoRepository, sink: SourceSink): AuditLog {
  const log = new AuditLog();
  writes.forEach((write, index) => {
    const goesUnwatched = !write.unwatched && writes[index + 1]?.unwatched;
    if (goesUnwatched || (!write.unwatched && log.isAboutToDrop(write))) sink.listed(log.readAll());
    log.write(write);
  });
  sink.listed([...log.readAll(), runnerLock(writes, repository)]);
  return log;
}

function reportChanges({ log, sink }: { log: AuditLog; sink: SourceSink }): void {
  for (const configMap of log.readUnread()) sink.changed(configMap);
}

/** A simulated fleet. The same options give the same fleet, and its story is told relative to `now`. */
export function createDemoFleet(options: DemoOptions): DemoFleet {
  const { size = DEFAULT_DEMO_SIZE, seed = 1, days = size < LARGE_DEMO_SIZE ? 42 : 15 } = options;
  const origin = Math.floor(options.now);
  const clusters = demoClusters(size, options.extraModules);
  const repository = createDemoRepository({ seed, origin, days, clusters: clustersSection(clusters) });
  const world: World = { seed, origin, days, clusters, repository };
  const watched = new Map<string, { log: AuditLog; sink: SourceSink; live: DemoLiveState }>();
  const ci = new DemoCi(origin - (days + 1) * DAY);
  let planned: DeployEvent[] = [];
  let nextSlot = 0;

  function takeDue(now: Seconds): DeployEvent[] {
    for (; slotStart(world, nextSlot) <= now; nextSlot++) {
      const events = playSlot(world, nextSlot);
      for (const cluster of clusters) {
        const own = events.filter((event) => event.cluster === cluster.id);
        ci.add(runsBehind(world, cluster, own, slotStart(world, nextSlot)));
      }
      planned = planned.concat(events);
    }
    const due = planned.filter(({ at }) => at <= now);
    planned = planned.filter(({ at }) => at > now);
    return due.sort((a, b) => a.at - b.at);
  }

  return {
    clusters,
    document: mainAt(repository, origin).document,
    repository,
    ci,
    liveState: { readerOf: (id) => watched.get(id)?.live ?? null },
    lastSeen: (id) => (id === CAST.lost ? origin - LOST_FOR : null),

    replay(sinkFor) {
      const underWay = takeDue(origin);
      const runs: SimulatedRun[] = [];
      for (const cluster of clusters) {
        const sink = sinkFor(cluster.id);
        const past = pastOf(world, cluster);
        runs.push(...runsBehind(world, cluster, past));
        if (cluster.id === CAST.foreign) {
          sink.lost(FOREIGN);
          continue;
        }
        const writes = [...past, ...underWay.filter((event) => event.cluster === cluster.id)];
        const log = replayCluster(writes, repository, sink);
        const live = new DemoLiveState(world, cluster);
        for (const write of writes) live.recorded(write);
        if (cluster.id === CAST.lost) sink.lost(EXPIRED, origin - LOST_FOR + 1);
        else watched.set(cluster.id, { log, sink, live });
      }
      ci.add(withUnrecorded(world, runs));
      ci.advance(origin);
    },

    advance(now) {
      // After a restart days are due at once, so a record is read no more often than it must be.
      for (const event of takeDue(now)) {
        const cluster = watched.get(event.cluster);
        if (cluster?.log.isAboutToDrop(event)) reportChanges(cluster);
        cluster?.log.write(event);
        cluster?.live.recorded(event);
      }
      for (const cluster of watched.values()) {
        reportChanges(cluster);
        cluster.sink.confirmed();
      }
      ci.advance(now);
    },
  };
}
