import type { LiveJournal } from '@/lib/core/fleet/live-journal';
import type { LiveFindingKind } from '@/lib/core/live-state/live-finding';
import type { LiveSummary } from '@/lib/core/live-state/summary';
import type { Outages } from '@/lib/core/workloads/outages';
import type { Resource } from '@/lib/core/workloads/resource';
import { changedByHand } from './changed-by-hand';
import { fateOf, wasRead } from './endings';
import { healthOf } from './health';
import { leftBehind } from './left-behind';
import { DEPLOYED, gapsInWords, LISTENERS, POOLS, RUNNER_SETS, RUNNERS, WORKLOADS } from './lists';
import { missingWorkloads, withMissing } from './missing';
import { reconcile } from './reconcile';
import { drained, staleListeners } from './runners';
import { runningVersions } from './running-versions';
import { type Candidate, sawAllOf, type WatchedCluster } from './watched-cluster';

const NEEDS: [LiveFindingKind, Resource[]][] = [
  ['drained', [RUNNER_SETS]],
  ['unhealthy', [...WORKLOADS, ...POOLS, ...RUNNERS]],
  ['changed-by-hand', DEPLOYED],
  ['stale-listeners', ['deployments.apps', LISTENERS]],
  ['left-behind', DEPLOYED],
];

/** The versions' own rule finds it, at any moment. Here it only gets its beginning and its end. */
function versionSkew({ cluster }: WatchedCluster): Candidate[] {
  return cluster.findings
    .filter(({ kind }) => kind === 'version-skew')
    .map(({ message, modules, at }) => ({
      subject: '',
      finding: { kind: 'version-skew', module: modules[0] ?? null, message, since: at, restsOn: [RUNNER_SETS] },
      tentative: false,
    }));
}

function brokenModules(journal: LiveJournal, { cluster }: WatchedCluster): (string | null)[] {
  return journal.findingsAt(cluster.spec, null).flatMap(({ fact }) => (fact.kind === 'unhealthy' ? fact.module : []));
}

export interface Review {
  /** Something that a page shows has changed. */
  changed: boolean;
  /** Time alone may change the outcome. */
  waiting: boolean;
}

/** Holds one cluster's objects against its log, and writes what comes of it into the journal. */
export function review(
  journal: LiveJournal,
  watched: WatchedCluster,
  outages: Outages,
  serverVersion: string | null,
): Review {
  const { now, cluster } = watched;
  const missing = missingWorkloads(journal, watched);
  const wasBroken = brokenModules(journal, watched);
  const healths = healthOf(watched, outages).map((each) => withMissing(each, missing, wasBroken, watched));
  const candidates = [
    ...[drained, changedByHand, leftBehind, staleListeners, versionSkew].flatMap((rule) => rule(watched)),
    ...healths.flatMap(({ candidate }) => candidate ?? []),
  ];
  const { changed, notSeen } = reconcile(journal, {
    ...{ cluster: cluster.spec, now, candidates },
    fateOf: (open) => fateOf(open.fact, journal.lastSeen(cluster.spec, open, now), watched, healths),
  });
  const broken = brokenModules(journal, watched);
  const summary: LiveSummary = {
    health: healths.flatMap(({ module, health, candidate, isDown }): LiveSummary['health'] => {
      // A module is never healthy while its finding stands.
      if (broken.includes(module)) return candidate ? [[module, isDown ? 'broken' : 'degraded']] : [];
      return health === 'unknown' ? [] : [[module, health]];
    }),
    read: [...new Set(watched.listings.map(({ resource }) => resource))].filter((each) => wasRead(watched, each)),
    notSeen,
    versions: runningVersions(watched, serverVersion),
    checked: NEEDS.flatMap(([kind, resources]) => (sawAllOf(watched, resources) ? [kind] : [])),
    notChecked: gapsInWords(watched.listings),
  };
  return {
    changed: journal.note(cluster.id, summary, now) || changed,
    waiting: !outages.isEmpty || candidates.some(({ tentative }) => tentative),
  };
}
