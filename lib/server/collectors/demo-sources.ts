import { defaultDataDir } from '@/lib/adapters/archive/fleet-folder';
import { CAST } from '@/lib/adapters/demo/clusters';
import { createDemoFleet } from '@/lib/adapters/demo/demo-fleet';
import { demoGitSource } from '@/lib/adapters/demo/git-source';
import { storyStart } from '@/lib/adapters/demo/story-start';
import { demoSnapshot } from '@/lib/adapters/demo/workloads';
import { openRepository } from '@/lib/adapters/git/open-repository';
import { usualContext } from '@/lib/core/fleet/cluster-access';
import { LiveJournal } from '@/lib/core/fleet/live-journal';
import type { Configuration } from '@/lib/server/config/configuration';
import type { SourceNeeds, Sources } from '@/lib/server/sources';
import { Collector } from './collector';

const STEP_MS = 1000;

/** The simulated fleet, behind the same interfaces as a real one. It has no archive, and so sends no alert. */
export function demoSources({ flags, serving, now, onChange }: SourceNeeds, given: Configuration): Sources {
  const moving = serving && flags.now === undefined;
  const began = moving ? storyStart(flags.data ?? defaultDataDir(), now(), flags.demoSize) : now();
  const demo = createDemoFleet({ now: began, size: flags.demoSize });
  const configuration: Configuration = { ...given, valueFor: (id, key) => demo.document.clusters[id]?.[key] };
  const collector = new Collector({ archive: null, now, onChange });
  const repository = openRepository({
    configuration: () => configuration,
    findSource: () => Promise.resolve({ source: demoGitSource(demo.repository) }),
    onChange,
  });
  let timer: NodeJS.Timeout | undefined;
  const advance = (): void => {
    const { version } = demo.ci;
    demo.advance(now());
    if (demo.ci.version !== version) onChange();
  };
  return {
    demo: true,
    configuration,
    archive: null,
    collector,
    repository,
    ci: demo.ci,
    access: { contextOf: usualContext, lastChecks: () => [], check: () => Promise.resolve([]) },
    workloads: {
      reaches: (id) => id !== CAST.lost && id !== CAST.foreign,
      snapshot: (target, options) => Promise.resolve(demoSnapshot(target, options.now)),
      snapshotAt: demoSnapshot,
    },
    liveState: demo.liveState,
    journal: new LiveJournal(),
    importRefusal: 'The demo takes no dumps, so that real and simulated deploys never mix.',
    start() {
      collector.configure(demo.clusters);
      demo.replay((id) => collector.sinkFor(id, 'demo', () => demo.lastSeen(id) ?? now()));
      if (moving) {
        advance();
        timer = setInterval(advance, STEP_MS);
      }
      return Promise.resolve();
    },
    read: () => Promise.resolve(),
    close() {
      clearInterval(timer);
      repository.close();
    },
  };
}
