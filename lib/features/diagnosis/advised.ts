import type { FleetMoment } from '@/lib/core/fleet/fleet-moment';
import { followUpOf } from '@/lib/core/fleet/follow-up';
import { planningAt, type PlanSources } from '@/lib/core/plan/changes';
import type { Diagnosis, NextStep } from '@/lib/core/workloads/diagnosis';
import type { Target } from '@/lib/core/workloads/target';
import { withKnownDepartures } from './rules/departures';
import { whatNext } from './rules/what-next';

/** What to do depends on what has been deployed since, so it is worked out anew and never archived. */
export type Advised = Diagnosis & { next: NextStep };

export function nextFor(
  sources: PlanSources,
  diagnosis: Diagnosis | null,
  target: Target,
  moment: FleetMoment,
): NextStep {
  const [{ run }, cluster] = [target, moment.state(target.cluster.id)];
  if (!cluster || (run && followUpOf(run, moment)?.kind === 'removed')) return { advice: null, steps: [] };
  return whatNext(planningAt(sources, moment), cluster, diagnosis, target);
}

function headingOf({ verdict, headline, module }: Diagnosis, { attempt }: Target): string {
  if (verdict === 'altered') return `${module} isn't as it was deployed.`;
  if (verdict !== 'broken' && verdict !== 'degraded') return headline;
  return attempt?.status === 'completed' ? `${module} completed, but it isn't healthy.` : `${module} isn't healthy.`;
}

/** A look at the present, with the `heading` of its own page. */
export type Health = Advised & { heading: string };

export function healthOf(sources: PlanSources, seen: Diagnosis, target: Target, moment: FleetMoment): Health {
  const diagnosis = withKnownDepartures(seen, moment.state(target.cluster.id)?.findings ?? []);
  return { ...diagnosis, heading: headingOf(diagnosis, target), next: nextFor(sources, diagnosis, target, moment) };
}
