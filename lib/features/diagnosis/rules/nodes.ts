import { BASE } from '@/lib/core/audit-log/event';
import { counted, listed } from '@/lib/core/text/words';
import { type Cause, cause } from '@/lib/core/workloads/diagnosis';
import type { WorkloadSnapshot } from '@/lib/core/workloads/snapshot';
import type { Target } from '@/lib/core/workloads/target';

/** `base` waits for the nodes that it makes itself; Karpenter's come and go. */
export function baseNodeCauses(snapshot: WorkloadSnapshot, { module }: Target): Cause[] {
  if (module !== BASE) return [];
  const own = snapshot.nodes.filter(({ labels, deleting }) => !labels.has('karpenter.sh/nodepool') && !deleting);
  const down = own.filter(({ ready }) => ready === false);
  const [first] = down;
  if (!first) return [];
  return [
    cause({
      kind: 'node-not-ready',
      object: `Node/${first.name}`,
      namespace: null,
      summary: `${down.length} of ${counted(own.length, 'base node')} ${down.length === 1 ? 'is' : 'are'} not ready.`,
      count: down.length,
      evidence: [
        `Not ready: ${listed(
          down.map(({ name }) => name),
          4,
        )}.`,
      ],
      message: first.message || null,
    }),
  ];
}
