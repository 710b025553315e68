import { whatClears } from '@/lib/core/audit-log/progress';
import type { ClusterState } from '@/lib/core/fleet/fleet';
import type { Planning } from '@/lib/core/plan/changes';
import { remedySteps } from '@/lib/core/plan/remedies';
import { recoverySteps } from '@/lib/core/plan/retry';
import { checked, eitherOf } from '@/lib/core/plan/steps';
import { wayBack } from '@/lib/core/plan/undo';
import type { Cause, CauseKind, Diagnosis, NextStep } from '@/lib/core/workloads/diagnosis';
import type { PlanStep, Remedy } from '@/lib/core/workloads/remedy';
import type { Target } from '@/lib/core/workloads/target';
import { adviceFromLog, leadInLog } from './ci-next';
import { DEPARTURES } from './departures';
import { SEE_CI_LOGS } from './verdict';

/** For a cause whose message gives no ground for more. */
const WHERE_TO_START: Partial<Record<CauseKind, string>> = {
  'node-not-ready': 'Bring those nodes back, or replace them, before deploying again.',
  'image-pull': "Start from the pull's own error, in the pod's events.",
  'container-config': 'Put right what the container is refused for; the pod then starts by itself.',
  unschedulable: "Start from the scheduler's reason; the pod is placed by itself once a node fits.",
  'cannot-create': 'Put right what its pods are refused for; the controller then tries again by itself.',
  'stuck-starting': "The pod's events should say what it waits for.",
  'not-ready': "The pod's log and its readiness probe should say why.",
  'node-pool': "Start from Karpenter's conditions on it.",
  'job-failed': "The Job's log should say why.",
  'stalled-rollout': 'Clear what it waits for; it then goes on by itself.',
  unavailable: "The workload's events should say why it has no pods.",
};

/** What completed with one of these was not undone by its commit, so going back a version doesn't help. */
const NOT_THE_COMMIT: CauseKind[] = [
  'harbor-down',
  'helm-pending',
  'node-not-ready',
  'slow-rollout',
  'helm-failed',
  'missing',
  ...DEPARTURES,
];
const DEPLOY_AGAIN: CauseKind[] = ['helm-pending', 'helm-failed', 'missing'];

function adviceOn(diagnosis: Diagnosis | null, first: Cause | undefined): string | null {
  // A stuck release refuses every deploy, so that comes first whatever else is said.
  if (first?.kind === 'helm-pending') return first.advice;
  return diagnosis?.advice ?? (first && (first.advice ?? WHERE_TO_START[first.kind])) ?? null;
}

/** Where a finding tells of the same thing, its remedies count, so that its card and this never disagree. */
function remediesOf({ kind, remedy }: Cause, module: string, { findings }: ClusterState): Remedy[] {
  const finding = DEPARTURES.includes(kind) && findings.find((one) => one.kind === kind);
  if (!finding) return remedy ? [remedy] : [];
  return (finding.remedies ?? []).filter((one) => !('module' in one) || one.module === module);
}

/** For the target's newest attempt. `diagnosis` is null where the cluster wasn't looked at. */
export function whatNext(
  planning: Planning,
  cluster: ClusterState,
  diagnosis: Diagnosis | null,
  target: Target,
): NextStep {
  const { attempt, run, module } = target;
  const status = (attempt ?? run)?.status;
  const causes = diagnosis?.causes ?? [];
  const [first] = causes;
  const advice = adviceOn(diagnosis, first);
  const next = (words: string | null, remedies: Remedy[], then: PlanStep[]): NextStep => ({
    advice: words,
    steps: checked(planning, cluster, [...remedySteps(planning, cluster, remedies), ...then]),
  });
  if (status === 'running') return { advice, steps: [] };

  const leading = causes.find(({ kind }) => kind === 'helm-pending') ?? first;
  const fixes = leading ? remediesOf(leading, module, cluster) : [];
  if (!run || (status !== 'failed' && status !== 'stale')) {
    const again: Remedy[] =
      first && DEPLOY_AGAIN.includes(first.kind) ? [{ kind: 'redeploy', module, force: true }] : [];
    const mayBeTheCommit = attempt && first && fixes.length === 0 && !NOT_THE_COMMIT.includes(first.kind);
    const back = mayBeTheCommit ? wayBack(planning, cluster, [attempt]) : null;
    return next(advice, [...fixes, ...again], back ? eitherOf(back.byWorkflow, back.byLaptop) : []);
  }

  const isStuck = leading?.kind === 'helm-pending' && run.ci?.error?.kind === 'helm-pending';
  const logged = status === 'failed' && !isStuck ? adviceFromLog(target) : null;
  const unexplained = advice === null || advice === SEE_CI_LOGS;
  const fallback = status === 'stale' ? whatClears(run, module) : (leadInLog(target) ?? SEE_CI_LOGS);
  return next(
    logged?.advice ?? (unexplained ? fallback : advice),
    [...(logged?.remedy ? [logged.remedy] : []), ...(diagnosis?.verdict === 'altered' ? [] : fixes)],
    recoverySteps(planning, cluster, run, { orBack: diagnosis?.verdict !== 'slow' }),
  );
}
