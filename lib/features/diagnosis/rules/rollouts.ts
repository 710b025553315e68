import { formatDuration, formatUtc, HOUR, type Seconds } from '@/lib/core/time/time';
import { type Cause, cause } from '@/lib/core/workloads/diagnosis';
import type { Part } from '@/lib/core/workloads/module-health';
import type { Node, Pod, Warning, Workload } from '@/lib/core/workloads/objects';
import type { Target } from '@/lib/core/workloads/target';
import { roughly } from './roughly';
import { holdupOf } from './stalled';
import { mayHaveTimedOut, type Patience, patienceFor } from './waits';

interface Pace {
  secondsPerPod: number;
  /** When the newest updated pod started; null when the pace is reckoned from the deploy's start. */
  lastStepAt: Seconds | null;
}

/** Updated pods are the newest ones, and their start times are the rollout's steps. */
function paceOf({ updated, batch }: Workload, pods: Pod[], { attempt }: Target, now: Seconds): Pace | null {
  if (updated === 0) return null;
  const starts = pods.map(({ startedAt }) => startedAt).sort((a, b) => b - a);
  const steps = pods.length >= updated ? starts.slice(0, Math.min(updated, Math.max(30, 3 * batch))) : [];
  const [last = 0, first = 0] = [steps[0], steps.at(-1)];
  if (steps.length > batch && last - first >= steps.length / batch) {
    return { secondsPerPod: (last - first) / (steps.length - batch), lastStepAt: last };
  }
  // A deploy of long ago says nothing about a rollout that is moving now.
  const elapsed = attempt && attempt.status !== 'completed' ? now - attempt.startedAt : 0;
  if (elapsed <= 0 || elapsed > 6 * HOUR) return null;
  return { secondsPerPod: elapsed / updated, lastStepAt: steps[0] ?? null };
}

export function newestStartOf(pods: readonly Pod[] | null): Seconds | null {
  return pods?.length ? Math.max(...pods.map(({ startedAt }) => startedAt)) : null;
}

export function progressOf({ updated, desired, available }: Workload): string {
  return `${updated} of ${desired} updated, ${available} available`;
}

function sayPatience(patience: Patience | null): string {
  return patience ? `, and ${patience.who} waits ${roughly(patience.seconds)}` : '';
}

export interface RolloutContext {
  target: Target;
  now: Seconds;
  /** The workload's own, and null when they couldn't be read. */
  pods: Pod[] | null;
  nodes: ReadonlyMap<string, Node> | null;
  /** When it was last given something to roll out; 0 if unknown. */
  changedAt: Seconds;
  warnings: Warning[];
}

function rollingState(
  workload: Workload,
  { outage }: Part,
  { target, now, pods, nodes, changedAt }: RolloutContext,
): Cause | string {
  const { kind, name, namespace, desired, updated, batch } = workload;
  const subject = { object: `${kind}/${name}`, namespace };
  const patience = patienceFor(target, workload);
  const pace = paceOf(workload, pods ?? [], target, now);
  const { attempt } = target;

  if (outage?.overdue) {
    const newestPod = newestStartOf(pods);
    const { waitsFor, example } = holdupOf(workload, pods, nodes);
    return cause({
      kind: 'stalled-rollout',
      ...subject,
      summary: `The rollout of ${name} has stopped at ${progressOf(workload)}. ${waitsFor}`,
      example,
      evidence: [
        ...(newestPod === null ? [] : [`Its newest pod started at ${formatUtc(newestPod)}.`]),
        ...(workload.deadlineExceeded ? ['Its controller reports ProgressDeadlineExceeded.'] : []),
      ],
    });
  }
  if (updated >= desired) return `${name} has ${progressOf(workload)}, and still has old pods.`;

  const remaining = pace && (desired - updated) * pace.secondsPerPod;
  const estimate = remaining === null ? 'too little to tell its pace' : `about ${roughly(remaining)} more`;
  const summary = `${name} has ${updated} of ${desired} updated, ${batch === 1 ? 'one' : batch} at a time: ${estimate}${sayPatience(patience)}.`;
  const begunAt = attempt?.status === 'running' ? attempt.startedAt : changedAt;
  const whole = pace ? desired * pace.secondsPerPod : now - begunAt;
  if (!patience || (whole <= patience.seconds && !mayHaveTimedOut(target, patience))) return summary;
  return cause({
    kind: 'slow-rollout',
    ...subject,
    summary,
    count: desired - updated,
    evidence: [
      ...(pace ? [`About ${formatDuration(pace.secondsPerPod)} a pod, so ${roughly(whole)} for all ${desired}.`] : []),
      ...(pace?.lastStepAt ? [`Its newest pod started at ${formatUtc(pace.lastStepAt)}.`] : []),
      ...(pace && !pace.lastStepAt ? ["The pace is reckoned from the deploy's start."] : []),
      ...(patience.fatal ? [] : ['The deploy is recorded as completed even when this wait runs out.']),
    ],
    advice:
      'It carries on by itself: deploy again once it is through. For next time, raise maxUnavailable or the timeout.',
  });
}

/** What is wrong with a workload whose pods show nothing; as text, what it is doing within its time. */
export function workloadState(workload: Workload, part: Part, context: RolloutContext): Cause | string | null {
  const { kind, name, namespace, desired, available, total } = workload;
  const subject = { object: `${kind}/${name}`, namespace };
  const refusal = workload.refusal ?? context.warnings.find(({ reason }) => reason === 'FailedCreate')?.message;
  if (refusal && (total < desired || part.state === 'rolling')) {
    const summary = `${name} can't create its pods.`;
    return cause({
      kind: 'cannot-create',
      ...subject,
      summary,
      evidence: [`${progressOf(workload)}.`],
      message: refusal,
    });
  }
  if (part.state === 'rolling') return rollingState(workload, part, context);
  if (part.state === 'paused')
    return cause({
      kind: 'paused',
      ...subject,
      summary: `The rollout of ${name} is paused at ${progressOf(workload)}, so old pods still serve.`,
      advice: 'Find out why it was paused: a deploy does not resume it.',
    });
  if (part.state !== 'down' && part.state !== 'short')
    return workload.observed ? null : `${name} has a change that its controller hasn't taken up yet.`;
  const summary = `${name} has ${available} of ${desired} pods available.`;
  const starting = context.pods?.some((pod) => !pod.ready && !pod.deleting && pod.phase !== 'Failed');
  return starting && !part.outage?.overdue
    ? `${summary} The others are starting.`
    : cause({ kind: 'unavailable', ...subject, summary, count: desired - available });
}
