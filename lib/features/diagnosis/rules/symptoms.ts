import { DAY, HOUR, MINUTE, type Seconds } from '@/lib/core/time/time';
import { arcRoleOf } from '@/lib/core/workloads/arc';
import type { CauseKind } from '@/lib/core/workloads/diagnosis';
import type { Container, Exit, Node, Pod, Warning } from '@/lib/core/workloads/objects';
import { NODE_WAIT, NOMINATED, PULL_FAILURES } from '@/lib/core/workloads/plan';
import { karpenterWordIn } from './karpenter-events';
import { refusalOf } from './unschedulable';

export type PodCauseKind = Extract<
  CauseKind,
  | 'image-pull'
  | 'container-config'
  | 'out-of-memory'
  | 'crash-loop'
  | 'evicted'
  | 'listener-down'
  | 'unschedulable'
  | 'stuck-starting'
  | 'not-ready'
>;

export interface Symptom {
  kind: PodCauseKind;
  pod: Pod;
  container: Container | null;
}

export interface Surroundings {
  now: Seconds;
  /** When the newest deploy began. */
  since: Seconds | null;
  /** Null when the nodes weren't read whole. */
  nodes: ReadonlyMap<string, Node> | null;
  /** Its warnings, and Karpenter's nominations. */
  eventsOf(pod: Pod): Warning[];
}

const CONFIG_FAILURES = ['CreateContainerConfigError', 'CreateContainerError', 'RunContainerError'];
export const START_FAILURES = ['FailedMount', 'FailedAttachVolume', 'FailedCreatePodSandBox'];

/** A pod may take this long to start or to turn ready before that alone counts against it. */
const PATIENCE = 5 * MINUTE;
/** The kubelet's longest back-off is five minutes, so a container that lasted this long has left its loop. */
const LOOP_WINDOW = 10 * MINUTE;

export function memoryKillOf({ exit, lastExit }: Container): Exit | null {
  return [exit, lastExit].find((each) => each?.reason === 'OOMKilled') ?? null;
}

/** Karpenter is making a node for it, and still has time. */
export function awaitsNode(pod: Pod, around: Surroundings): boolean {
  if (pod.node !== null || pod.phase !== 'Pending' || around.now - pod.startedAt >= NODE_WAIT) return false;
  return karpenterWordIn(around.eventsOf(pod))?.reason === NOMINATED;
}

/** A container that was killed once or twice, and has been ready for an hour since, is at work. */
function hasOutlivedKill(container: Container, now: Seconds): boolean {
  return container.ready && container.restarts < 3 && now - (memoryKillOf(container)?.at ?? now) >= HOUR;
}

function containerTrouble(pod: Pod, container: Container, { now, since }: Surroundings): PodCauseKind | null {
  const { waiting, exit, lastExit, ready, restarts } = container;
  const reason = waiting?.reason ?? '';
  if (PULL_FAILURES.includes(reason)) return 'image-pull';
  if (CONFIG_FAILURES.includes(reason)) return 'container-config';
  if (exit?.code === 0 && exit.reason !== 'OOMKilled' && ready) return null;
  if (hasOutlivedKill(container, now)) return null;
  const kill = memoryKillOf(container);
  const longAgo = kill?.at != null && kill.at < Math.min(now - DAY, since ?? now);
  if (kill && !(longAgo && (ready || pod.phase === 'Failed'))) return 'out-of-memory';
  if (reason === 'CrashLoopBackOff') return 'crash-loop';
  // Between two back-offs a looping container is running or terminated, and says nothing of a loop.
  const latest = exit ?? lastExit;
  const justDied =
    latest !== null && latest.code !== 0 && (latest.at === null ? !ready : now - latest.at < LOOP_WINDOW);
  return justDied && restarts >= (ready ? 3 : 1) ? 'crash-loop' : null;
}

/** A DaemonSet always has a few pods on nodes that are joining or leaving. */
function isOnPassingNode(pod: Pod, { nodes, now }: Surroundings): boolean {
  const name = pod.node ?? pod.meantFor;
  if (pod.owner?.kind !== 'DaemonSet' || !nodes || name === null) return false;
  const node = nodes.get(name);
  if (!node || node.deleting || node.cordoned || node.ready === false) return true;
  return now - node.createdAt < PATIENCE && node.ready !== true;
}

function waitingTrouble(pod: Pod, around: Surroundings): PodCauseKind | null {
  const waited = around.now - (pod.readySince ?? pod.startedAt);
  if (pod.ready || pod.gated) return null;
  if (pod.node === null && pod.phase === 'Pending') {
    const events = around.eventsOf(pod);
    return refusalOf(pod, events) !== null || karpenterWordIn(events) || waited > PATIENCE ? 'unschedulable' : null;
  }
  const warned = (reasons: string[]): boolean =>
    waited > MINUTE && around.eventsOf(pod).some(({ reason }) => reasons.includes(reason));
  if (pod.phase === 'Pending') return waited > PATIENCE || warned(START_FAILURES) ? 'stuck-starting' : null;
  // A Job's pod is never "ready" in any sense that matters.
  if (pod.owner?.kind === 'Job') return null;
  return waited > PATIENCE || warned(['Unhealthy']) ? 'not-ready' : null;
}

/** What is wrong with a pod; or, as text, why what looks wrong is noise. */
export function symptomOf(pod: Pod, around: Surroundings): Symptom | string | null {
  if (pod.deleting || pod.phase === 'Succeeded') return null;
  const [troubled] = pod.containers.flatMap((container) => {
    const kind = containerTrouble(pod, container, around);
    return kind ? [{ kind, pod, container }] : [];
  });
  const role = arcRoleOf(pod);
  if (role === 'job' && (troubled || !pod.ready)) return 'pods of CI jobs that are waiting or have failed';
  if (pod.reason === 'Evicted' && role !== 'listener') return 'evicted pods';
  if (troubled) return troubled;
  // The controller makes a listener's pod anew, so it never restarts and never crash-loops.
  const ended = pod.containers.find(({ exit }) => exit !== null && exit.code !== 0);
  if (role === 'listener' && (ended || pod.phase === 'Failed')) {
    return { kind: 'listener-down', pod, container: ended ?? null };
  }
  if (pod.phase === 'Failed') return 'pods that have ended in failure';

  const kind = waitingTrouble(pod, around);
  if (!kind) {
    const wasKilled = pod.containers.some((container) => hasOutlivedKill(container, around.now));
    return wasKilled ? 'pods that were killed for memory over an hour ago, and have been ready since' : null;
  }
  if (role === 'placeholder') return 'placeholder pods, which wait by design';
  if (role === 'runner' && around.now - pod.startedAt < NODE_WAIT) return 'runner pods waiting for a new node';
  if (isOnPassingNode(pod, around)) return 'DaemonSet pods on nodes that are joining or leaving';
  return {
    kind,
    pod,
    container: kind === 'unschedulable' ? null : (pod.containers.find(({ ready }) => !ready) ?? null),
  };
}
