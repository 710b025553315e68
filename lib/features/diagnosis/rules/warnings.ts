import { groupBy, sumOf } from '@/lib/core/collections/lists';
import type { Tally } from '@/lib/core/workloads/diagnosis';
import type { Warning } from '@/lib/core/workloads/objects';
import { greatest } from './groups';

/** Any rollout on a busy cluster raises these, and none of them stops one. */
const NOISE = new Set([
  'FailedToUpdateEndpoint',
  'FailedToUpdateEndpointSlices',
  'FailedToCreateEndpoint',
  'FailedKillPod',
  'FailedPreStopHook',
  'FailedDaemonPod',
  'ExceededGracePeriod',
  'NodeNotReady',
  'NetworkNotReady',
  'DNSConfigForming',
  'TopologyAwareHintsDisabled',
  'FailedGetResourceMetric',
  'FailedComputeMetricsReplicas',
]);

const MOST_SHOWN = 6;

export function isNoise({ reason }: Warning): boolean {
  return NOISE.has(reason);
}

/** One line for each reason, in the words of its newest event. */
export function summariseWarnings(warnings: readonly Warning[]): Tally[] {
  const lines = [...groupBy(warnings, ({ reason }) => reason).values()]
    .map((group) => {
      const { reason, about, message } = greatest(group, ({ at }) => at);
      return {
        what: `${reason} on ${about.kind}/${about.name}: ${message}`,
        count: sumOf(group, ({ count }) => count),
      };
    })
    .sort((a, b) => b.count - a.count);
  const rest = lines.splice(MOST_SHOWN);
  return rest.length > 0 ? [...lines, { what: 'other warnings', count: sumOf(rest, ({ count }) => count) }] : lines;
}
