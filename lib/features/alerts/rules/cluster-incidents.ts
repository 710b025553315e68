import { isLost, isReadable } from '@/lib/core/catalogue/cluster';
import { groupBy } from '@/lib/core/collections/lists';
import type { UrgentKind } from '@/lib/core/fleet/finding-kinds';
import { presenceOf } from '@/lib/core/fleet/finding-rule';
import type { FindingPart } from '@/lib/core/fleet/fleet';
import { HOUR } from '@/lib/core/time/time';
import type { Alert } from './alert';
import { clusterRecoveredAlert, findingAlert, unreadableAlert } from './compose';
import type { AlertMemory, ClusterNow, Incident } from './incident';

/** These kinds tell of something that was done, so a later one is a new problem. The others are one until they end. */
const ACTS: readonly UrgentKind[] = ['changed-by-hand', 'wrong-cluster', 'checks-failed', 'will-overwrite'];
/** One deploy or one person can repeat an act every few minutes; after this long, it is another one. */
const SAME_ACT = HOUR / 2;

function forget(memory: AlertMemory, incidents: Incident[]): void {
  memory.incidents = memory.incidents.filter((other) => !incidents.includes(other));
}

/** An incident of the cluster as a whole is about every module whose finding had begun by then. */
function isAbout({ module, at }: Incident, part: FindingPart): boolean {
  return module ? module === part.module : part.module === null || (part.at ?? at) <= at;
}

/** It updates `memory`. Only a finding that is seen to be absent has ended. */
export function reviewFinding(current: ClusterNow, memory: AlertMemory, kind: UrgentKind): Alert[] {
  const { cluster, now } = current;
  const finding = cluster.findings.find((one) => one.kind === kind && one.urgent);
  const parts = finding?.parts ?? (finding ? [{ ...finding, module: null }] : []);
  const incidents = memory.incidents.filter((incident) => incident.kind === kind);
  const hasEnded = (incident: Incident): boolean =>
    !parts.some((part) => isAbout(incident, part)) &&
    (incident.module || !finding
      ? presenceOf(cluster, kind, incident.module) === 'absent'
      : cluster.notSeen[kind]?.length === 0);
  const ended = incidents.filter(hasEnded);
  forget(memory, ended);
  const raised = parts.flatMap((part) => {
    const known = incidents.findLast((incident) => isAbout(incident, part));
    const at = part.at ?? known?.at ?? now;
    if (known && !ACTS.includes(kind)) return [];
    if (known && at - known.at <= SAME_ACT) {
      known.at = Math.max(known.at, at);
      return [];
    }
    const alert = findingAlert(current, kind, part, at);
    memory.incidents.push({ id: alert.id, kind, module: alert.module, at, run: null, state: 'open', toldTo: [] });
    return [alert];
  });
  const byModule = [...groupBy(ended, ({ module }) => module).values()];
  return [...byModule.map((group) => clusterRecoveredAlert(current, group)), ...raised];
}

/** It updates `memory`. The wait counts from when we found the cluster lost, so our own downtime raises nothing. */
export function reviewAccess(current: ClusterNow, memory: AlertMemory, unreadableAfter: number): Alert[] {
  const { access } = current.cluster;
  let known = memory.incidents.find(({ kind }) => kind === 'unreadable');
  if (access === 'connecting') return [];
  if (!isLost(access)) {
    if (known) forget(memory, [known]);
    return known?.state === 'open' && isReadable(access) ? [clusterRecoveredAlert(current, [known])] : [];
  }
  const alert = unreadableAlert(current, known?.at ?? current.now);
  if (!known) {
    known = { id: alert.id, kind: 'unreadable', at: current.now, run: null, state: 'waiting', toldTo: [] };
    memory.incidents.push(known);
  }
  if (known.state !== 'waiting' || current.now - known.at < unreadableAfter) return [];
  known.state = 'open';
  return [alert];
}
