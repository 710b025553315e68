import { isLost, isReadable } from '@/lib/core/fleet/cluster';
import type { UrgentKind } from '@/lib/core/fleet/finding-kinds';
import { presenceOf } from '@/lib/core/fleet/finding-rule';
import { HOUR } from '@/lib/core/time/time';
import type { Alert } from './alert';
import { clusterRecoveredAlert, findingAlert, unreadableAlert } from './compose';
import type { AlertMemory, Incident, Scene } from './incident';

/** One deploy can renew a finding every few minutes; after this long, it is another one. */
const SAME_DEPLOY = HOUR / 2;

function forget(memory: AlertMemory, incident: Incident): void {
  memory.incidents = memory.incidents.filter((other) => other !== incident);
}

/** It updates `memory`. A finding that can't be looked for just now hasn't ended. */
export function reviewFinding(scene: Scene, memory: AlertMemory, kind: UrgentKind): Alert[] {
  const finding = scene.cluster.findings.find((one) => one.kind === kind && one.urgent);
  const known = memory.incidents.find((incident) => incident.kind === kind);
  if (!finding) {
    if (!known || presenceOf(scene.cluster, kind) !== 'absent') return [];
    forget(memory, known);
    return [clusterRecoveredAlert(scene, known)];
  }
  const at = finding.at ?? known?.at ?? scene.now;
  if (known && at - known.at <= SAME_DEPLOY) {
    known.at = at;
    return [];
  }
  if (known) forget(memory, known);
  const alert = findingAlert(scene, { ...finding, kind, at });
  memory.incidents.push({ id: alert.id, kind, at, run: null, state: 'open' });
  return [alert];
}

/** It updates `memory`. The wait counts from when we found the cluster lost, so our own downtime raises nothing. */
export function reviewAccess(scene: Scene, memory: AlertMemory, unreadableAfter: number): Alert[] {
  const { access } = scene.cluster;
  let known = memory.incidents.find(({ kind }) => kind === 'unreadable');
  if (access === 'connecting') return [];
  if (!isLost(access)) {
    if (known) forget(memory, known);
    return known?.state === 'open' && isReadable(access) ? [clusterRecoveredAlert(scene, known)] : [];
  }
  const alert = unreadableAlert(scene, known?.at ?? scene.now);
  if (!known) {
    known = { id: alert.id, kind: 'unreadable', at: scene.now, run: null, state: 'waiting' };
    memory.incidents.push(known);
  }
  if (known.state !== 'waiting' || scene.now - known.at < unreadableAfter) return [];
  known.state = 'open';
  return [alert];
}
