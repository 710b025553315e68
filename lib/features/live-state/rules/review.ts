import { presenceOf } from '@/lib/core/fleet/finding-rule';
import type { LiveJournal } from '@/lib/core/live-state/journal';
import type { Reading } from '@/lib/core/live-state/reading';
import type { Sign, SignKind } from '@/lib/core/live-state/sign';
import type { Outages } from '@/lib/core/workloads/outages';
import type { Resource } from '@/lib/core/workloads/resource';
import { DEPLOYED, gapsInWords, LISTENERS, POOLS, RUNNER_SETS, RUNNERS, WORKLOADS } from './lists';
import { changedByHand, mayBeDeploy } from './changed-by-hand';
import { healthOf } from './health';
import { leftBehind } from './left-behind';
import { type Absence, reconcile } from './reconcile';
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

function absenceOf(sign: Sign, scene: Scene): Absence {
  const gaps = scene.listings.filter(({ resource }) => sign.restsOn.some((each) => each === resource));
  if (gaps.some(({ gap }) => gap?.why === 'failed' || gap?.why === 'cut-short')) return 'unknown';
  if (sign.kind === 'version-skew') return presenceOf(scene.cluster, sign.kind) === 'absent' ? 'ended' : 'unknown';
  if (!sawAllOf(scene, sign.restsOn)) return 'unchecked';
  const { module, since } = sign;
  const isDated = sign.kind === 'changed-by-hand' && sign.fields.length === 0;
  return isDated && module && since && mayBeDeploy(scene, module, since) ? 'explained' : 'ended';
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
  const healths = healthOf(scene, outages);
  const sightings = [
    ...[drained, changedByHand, leftBehind, staleListeners, versionSkew].flatMap((rule) => rule(scene)),
    ...healths.flatMap(({ sighting }) => sighting ?? []),
  ];
  const look = { cluster: cluster.spec, now, sightings, absenceOf: (sign: Sign) => absenceOf(sign, scene) };
  const signsChanged = reconcile(journal, look);
  const open = journal.signsAt(cluster.spec, null).map(({ fact }) => fact);
  const isUnhealthy = (module: string): boolean =>
    open.some((sign) => sign.kind === 'unhealthy' && sign.module === module);
  const reading: Reading = {
    health: healths.flatMap(({ module, health, sighting, isDown }): Reading['health'] => {
      // A module is never healthy while its finding stands.
      if (sighting && isUnhealthy(module)) return [[module, isDown ? 'broken' : 'degraded']];
      return health === 'unknown' ? [] : [[module, health]];
    }),
    versions: runningVersions(scene, serverVersion),
    checked: NEEDS.flatMap(([kind, resources]) => (sawAllOf(scene, resources) ? [kind] : [])),
    notChecked: gapsInWords(scene.listings),
  };
  return {
    changed: journal.note(cluster.id, reading, now) || signsChanged,
    waiting: !outages.isEmpty || sightings.some(({ tentative }) => tentative),
  };
}
