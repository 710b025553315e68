import { type Group, sumOf } from '@/lib/core/collections/lists';
import { counted, listed } from '@/lib/core/text/words';
import { formatUtc } from '@/lib/core/time/time';
import type { Cause } from '@/lib/core/workloads/diagnosis';
import type { Exit, Warning } from '@/lib/core/workloads/objects';
import type { WorkloadSnapshot } from '@/lib/core/workloads/snapshot';
import { evictedAt } from './evictions';
import { greatest, newestOf } from './groups';
import { pullAdvice } from './pull-advice';
import { memoryKillOf, START_FAILURES, type Symptom } from './symptoms';
import { explainUnschedulable } from './unschedulable';

function sayExit({ code, reason, at }: Exit): string {
  const how = code === null ? reason : `code ${code}${['', 'Error'].includes(reason) ? '' : ` (${reason})`}`;
  return `${how}${at === null ? '' : ` at ${formatUtc(at)}`}`;
}

function newest(warnings: Warning[], wanted: (warning: Warning) => boolean): string | null {
  return newestOf(warnings.filter(wanted))?.message ?? null;
}

/** `says` follows the pods' name in the summary. */
export function explainSymptom(
  group: Group<Symptom>,
  shown: Symptom,
  snapshot: WorkloadSnapshot,
  warnings: Warning[],
): Partial<Cause> & { says: string } {
  const { kind, pod, container } = shown;
  const [is, was, keeps] = group.length === 1 ? ['is', 'was', 'keeps'] : ['are', 'were', 'keep'];
  const name = `Container ${container?.name ?? ''}`;
  const restarts = sumOf(group, (each) => each.container?.restarts ?? 0);
  const restarted = restarts > 0 ? [`${counted(restarts, 'restart')}${group.length > 1 ? ' in all' : ''}.`] : [];
  switch (kind) {
    case 'unschedulable': {
      const { why, ...rest } = explainUnschedulable(pod, warnings, snapshot);
      return { says: `can't be scheduled: ${why}`, ...rest };
    }
    case 'image-pull': {
      const images = [...new Set(group.map((each) => each.container?.image ?? ''))];
      // The back-off's own message says nothing; the event of the failed pull does.
      const message =
        newest(warnings, (each) => each.message.startsWith('Failed to pull')) ?? container?.waiting?.message ?? '';
      const evidence = [`${name} is in ${container?.waiting?.reason}.`];
      return {
        says: `can't pull ${listed(images, 2)}`,
        evidence,
        message: message || null,
        advice: pullAdvice(message, images),
      };
    }
    case 'container-config':
      return {
        says: `can't start the container ${container?.name}`,
        evidence: [`${name} is in ${container?.waiting?.reason}.`],
        message: container?.waiting?.message || null,
      };
    case 'out-of-memory': {
      const at = container && memoryKillOf(container)?.at;
      const limit = container?.memoryLimit;
      return {
        says: `${was} killed for running out of memory${limit ? ` (limit ${limit})` : ''}`,
        evidence: [`${name} was OOMKilled${at ? ` at ${formatUtc(at)}` : ''}.`, ...restarted],
        advice: limit
          ? 'Raise the memory limit, or find what made it grow.'
          : "It has no memory limit of its own: look at its node's memory.",
      };
    }
    case 'crash-loop': {
      const exit = container?.exit ?? container?.lastExit;
      return {
        says: `${keeps} crashing`,
        evidence: [
          exit ? `${name} last exited with ${sayExit(exit)}.` : `${name} is in CrashLoopBackOff.`,
          ...restarted,
        ],
        message: newest(warnings, ({ reason, message }) => reason === 'Unhealthy' && !message.startsWith('Readiness')),
        advice: 'Its log from before the last restart should say why.',
      };
    }
    case 'evicted': {
      const last = greatest(group, (each) => evictedAt(each.pod)).pod;
      const first = Math.min(...group.map((each) => evictedAt(each.pod)));
      return {
        says: `were evicted${last.message ? `: ${last.message.replace(/\.(?:\s.*)?$/s, '').slice(0, 200)}` : ''}`,
        evidence: [`The first was evicted at ${formatUtc(first)}, the last at ${formatUtc(evictedAt(last))}.`],
        message: last.message || null,
        advice: "A new pod is likely to go the same way: remove the eviction's reason first.",
      };
    }
    case 'listener-down':
      return {
        says: `${group.length === 1 ? 'has' : 'have'} failed, so ${group.length === 1 ? 'its runner set takes' : 'their runner sets take'} no jobs`,
        evidence: [
          ...(container?.exit ? [`${name} exited with ${sayExit(container.exit)}.`] : []),
          ...(group.length > 1
            ? [
                `Failed: ${listed(
                  group.map((each) => each.pod.name),
                  3,
                )}.`,
              ]
            : []),
        ],
        message: pod.message || null,
      };
    case 'stuck-starting':
    case 'not-ready': {
      const reasons = kind === 'not-ready' ? ['Unhealthy'] : START_FAILURES;
      const node = snapshot.nodes.find((each) => each.name === pod.node);
      return {
        says: kind === 'not-ready' ? `${is} running but not ready` : `${is} stuck starting`,
        evidence: [
          `Waiting since ${formatUtc(pod.readySince ?? pod.startedAt)}.`,
          ...(node?.ready === false ? [`Its node ${node.name} is not ready.`] : []),
        ],
        message: newest(warnings, ({ reason }) => reasons.includes(reason)),
      };
    }
  }
}
