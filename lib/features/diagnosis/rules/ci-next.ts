import { DEPLOY } from '@/lib/core/audit-log/event';
import { justCommand } from '@/lib/core/text/shell';
import type { Remedy } from '@/lib/core/workloads/remedy';
import { helmNamespaceOf, type Target } from '@/lib/core/workloads/target';

export interface CiAdvice {
  advice: string;
  /** It goes before a retry. */
  remedy?: Remedy;
}

/** Where the job's log says more than the cluster can. */
export function adviceFromLog(target: Target): CiAdvice | null {
  const { cluster, module, run, context, foreign } = target;
  const error = run?.ci?.error;
  const namespace = helmNamespaceOf(target);
  switch (error?.kind) {
    case 'state-lock': {
      // With no step known, neither is whose state it is.
      const lock = module !== DEPLOY && error.lock?.id;
      return {
        advice: `tofu's state is locked${error.lock?.who ? ` by ${error.lock.who}` : ''}. Make sure that the holder is dead before you unlock it: unlocking a live apply corrupts the state.`,
        remedy: lock ? { kind: 'unlock-state', module, lock } : undefined,
      };
    }
    case 'tofu': {
      const plan = !foreign && justCommand('plan', cluster.id);
      return {
        advice: `Fix tofu's error before a retry${plan ? `; \`${plan}\` shows whether the plan now passes` : ''}.`,
      };
    }
    case 'credentials':
      return {
        advice: 'Run it again for a new AWS session: a job may run for three hours, and its session lasts two.',
      };
    case 'helm-pending':
      return {
        advice:
          'Another helm operation holds the release. Unless it is still at work, a retry is refused until the release is rolled back.',
        remedy:
          error.release && namespace ? { kind: 'free-release', context, namespace, release: error.release } : undefined,
      };
    case 'helm-rejected':
      return {
        advice:
          "The API server refused helm's change, and will refuse it again: fix what the log quotes, or roll back.",
      };
    default:
      return null;
  }
}

/** Where the cluster shows no cause. Null for a run with no job, or whose log is there to be read. */
export function leadInLog({ run }: Target): string | null {
  const error = run?.ci?.error;
  switch (error?.kind) {
    case 'helm-timeout':
      return "Find what helm was waiting for among the release's pods; a retry passes only once they come up in time.";
    case 'harbor':
      return 'Harbor is part of base: diagnose base on this cluster first.';
    case 'cancelled':
      return "It was stopped midway, which can leave tofu's state locked or a release pending. Check both, then retry.";
    default:
      if (run?.ci?.logMissing === 'expired')
        return "The job's log is gone. A retry shows whether it still fails, and why.";
      return error?.lines.length ? "Start from the lines of the job's log." : null;
  }
}
