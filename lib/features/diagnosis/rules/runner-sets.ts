import { isArcController } from '@/lib/core/live-state/arc-findings';
import { justCommand } from '@/lib/core/text/shell';
import { CONTROLLER_NAMESPACE } from '@/lib/core/workloads/arc';
import { type Cause, cause } from '@/lib/core/workloads/diagnosis';
import type { WorkloadSnapshot } from '@/lib/core/workloads/snapshot';
import type { Target } from '@/lib/core/workloads/target';

/** The operators' own check tells the cases apart, and their recipe fixes them. */
export function withListenerAdvice(found: Cause, { cluster }: Target): Cause {
  if (found.kind !== 'listener-down') return found;
  const check = justCommand('heal-arc-check', cluster.id) ?? 'just heal-arc-check';
  return {
    ...found,
    advice: `Run \`${check}\`, which only reads${found.example ? ", and see a listener's log for why it exits" : ''}.`,
    remedy: { kind: 'heal-listeners' },
  };
}

/** Listeners go on taking jobs without it, and nothing starts a runner for them. */
export function controllerCause({ workloads }: WorkloadSnapshot): Cause | null {
  const controller = workloads.find(isArcController);
  if (!controller || controller.available > 0) return null;
  return cause({
    kind: 'unavailable',
    object: `Deployment/${controller.name}`,
    namespace: CONTROLLER_NAMESPACE,
    summary: `ARC's controller has 0 of ${controller.desired} pods available, so no runner is started.`,
    advice: 'The controller is part of arc: diagnose that first.',
  });
}
