import type { LiveJournal } from '@/lib/core/fleet/live-journal';
import type { Reading } from '@/lib/core/live-state/reading';
import type { SignKind } from '@/lib/core/live-state/sign';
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
import { sawAllOf, type Scene, type Sighting } from './scene';

const NEEDS: [SignKind, Resource[]][] = [
  ['drained', [RUNNER_SETS]],
  ['unhealthy', [...WORKLOADS, ...POOLS, ...RUNNERS]],
  ['changed-by-hand', DEPLOYED],
  ['stale-listeners', ['deployments.apps', LISTENERS]],
  ['left-behind', DEPLOYED],
];

/** The versions' own rule finds it, at any moment. Here it only gets its beginning and its end. */
function versionSkew({ cluster }: Scene): Sighting[] {
  return cluster.findings
    .filter(({ kind }) => kind === 'version-skew')
    .map(({ message, modules, at }) => ({
      subject: '',
      sign: { kind: 'version-skew', module: modules[0] ?? null, message, since: at, restsOn: [RUNNER_SETS] },
      tentative: false,
    }));
}

function brokenModules(journal: LiveJournal, { cluster }: Scene): (string | null)[] {
  return journal.signsAt(cluster.spec, null).flatMap(({ fact }) => (fact.kind === 'unhealthy' ? fact.module : []));
}

export interface Review {
  /** Something that a page shows has changed. */
  changed: boolean;
  /** Time alone may change the outcome. */
  waiting: boolean;
}

/** Holds one cluster's objects against its log, and writes what comes of it into the journal. */
export function review(journal: LiveJournal, scene: Scene, outages: Outages, serverVersion: string | null): Review {
  const { now, cluster } = scene;
  const missing = missingWorkloads(journal, scene);
  const wasBroken = brokenModules(journal, scene);
  const healths = healthOf(scene, outages).map((each) => withMissing(each, missing, wasBroken, scene));
  const sightings = [
    ...[drained, changedByHand, leftBehind, staleListeners, versionSkew].flatMap((rule) => rule(scene)),
    ...healths.flatMap(({ sighting }) => sighting ?? []),
  ];
  const { changed, notSeen } = reconcile(journal, {
    ...{ cluster: cluster.spec, now, sightings },
    fateOf: (open) => fateOf(open.fact, journal.lastSeen(cluster.spec, open, now), scene, healths),
  });
  const broken = brokenModules(journal, scene);
  const reading: Reading = {
    health: healths.flatMap(({ module, health, sighting, isDown }): Reading['health'] => {
      // A module is never healthy while its finding stands.
      if (broken.includes(module)) return sighting ? [[module, isDown ? 'broken' : 'degraded']] : [];
      return health === 'unknown' ? [] : [[module, health]];
    }),
    read: [...new Set(scene.listings.map(({ resource }) => resource))].filter((each) => wasRead(scene, each)),
    notSeen,
    versions: runningVersions(scene, serverVersion),
    checked: NEEDS.flatMap(([kind, resources]) => (sawAllOf(scene, resources) ? [kind] : [])),
    notChecked: gapsInWords(scene.listings),
  };
  return {
    changed: journal.note(cluster.id, reading, now) || changed,
    waiting: !outages.isEmpty || sightings.some(({ tentative }) => tentative),
  };
}
