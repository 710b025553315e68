import type { Cause, Diagnosis } from '@/lib/core/workloads/diagnosis';
import type { ModuleVerdict } from '@/lib/core/workloads/module-health';
import type { WorkloadSnapshot } from '@/lib/core/workloads/snapshot';
import type { Target } from '@/lib/core/workloads/target';
import { DEPARTURES } from './departures';
import { isNotAwaited, mayHaveTimedOut } from './waits';

export const SEE_CI_LOGS =
  'Read the log of the CI job or the terminal that ran the deploy: tofu and tooling failures leave no trace in the cluster.';

export interface Outcome {
  causes: Cause[];
  underWay: string[];
  judged: ModuleVerdict;
  /** Why nothing shows that it works. */
  unproven: string | null;
}

/**
 * The cell's verdict holds where every fault lies in an object that it judged. Pods and helm show more than a watch
 * does: a deploy that they failed is broken before any ten minutes are up.
 */
function stillServes({ health, parts, isDown }: ModuleVerdict, faults: Cause[], { attempt }: Target): boolean {
  const judged = new Set(parts.map(({ object }) => `${object.kind}/${object.name}`));
  const areJudged = faults.every(({ kind, object }) => kind === 'helm-failed' || judged.has(object));
  return areJudged && !isDown && (health === 'degraded' || attempt?.status === 'completed');
}

export function verdictOn(
  snapshot: WorkloadSnapshot,
  target: Target,
  { causes, underWay, judged, unproven }: Outcome,
): Pick<Diagnosis, 'verdict' | 'headline' | 'advice'> {
  const { module, facts, attempt } = target;
  const whole = snapshot.listings.every(({ gap }) => gap === null);
  const unexplained = attempt?.status === 'failed' || attempt?.status === 'stale' ? SEE_CI_LOGS : null;
  const [first] = causes;
  const faults = causes.filter(({ kind }) => !DEPARTURES.includes(kind));

  if (first && faults.length === 0) return { verdict: 'altered', headline: first.summary, advice: unexplained };
  if (first?.kind === 'slow-rollout' && faults.every(({ kind }) => kind === 'slow-rollout' || kind === 'helm-failed')) {
    const sawPods = snapshot.listings.every(({ resource, gap }) => resource !== 'pods' || gap === null);
    const waits = [...facts.helm.map((release) => ({ ...release, fatal: true })), ...facts.waits];
    const timedOut = waits.some(({ timeoutSeconds, fatal }) =>
      mayHaveTimedOut(target, { seconds: timeoutSeconds, fatal }),
    );
    const what = timedOut ? 'A timeout' : 'A slow rollout';
    const headline = sawPods
      ? `${what}, with nothing broken.`
      : `${what}; whether its pods are healthy couldn't be checked.`;
    return { verdict: 'slow', headline, advice: timedOut ? null : unexplained };
  }
  if (first) {
    // A failed release says that helm gave up, not why.
    const explains = first.kind !== 'helm-failed' && !isNotAwaited(target, first.object);
    return {
      verdict: stillServes(judged, faults, target) ? 'degraded' : 'broken',
      headline: first.summary,
      advice: explains ? null : unexplained,
    };
  }
  if (!whole) {
    const headline = `Only part of ${module} could be checked, so its health is unknown.`;
    return { verdict: 'unknown', headline, advice: unexplained };
  }
  if (underWay.length > 0) {
    return {
      verdict: 'under-way',
      headline: `${module} is still changing, and nothing is broken so far.`,
      advice: unexplained,
    };
  }
  if (unproven) return { verdict: 'unknown', headline: unproven, advice: unexplained };
  return { verdict: 'clear', headline: `What was checked of ${module} shows nothing wrong.`, advice: unexplained };
}
