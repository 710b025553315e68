import { countsAsDeploy, deployerOf, type Run } from '@/lib/core/audit-log/run';
import type { FleetMoment } from '@/lib/core/fleet/fleet-moment';
import { followUpOf } from '@/lib/core/fleet/follow-up';
import type { Diagnosis, NextStep } from '@/lib/core/workloads/diagnosis';
import type { Target } from '@/lib/core/workloads/target';
import { withKnownDepartures } from './rules/departures';
import { whatNext } from './rules/what-next';

/** What to do depends on what has been deployed since, so it is worked out anew and never archived. */
export type Advised = Diagnosis & { next: NextStep };

export const NOTHING_NEXT: NextStep = { advice: null, recipes: [] };

export function nextFor(diagnosis: Diagnosis | null, target: Target, moment: FleetMoment): NextStep {
  const { cluster, run } = target;
  const isLater = (other: Run): boolean => countsAsDeploy(other) && other.startedAt > (run?.startedAt ?? Infinity);
  const deployedSince = moment.history(cluster.id)?.index.runs.some(isLater);
  const next = whatNext(diagnosis, target, { deployedSince });
  const followUp = run && followUpOf(run, moment);
  if (followUp?.kind === 'removed') return NOTHING_NEXT;
  const busy = moment.state(cluster.id)?.inFlight.find(({ state }) => state === 'running')?.run;
  if (!busy || next.recipes.length === 0) return next;
  const wait = `${deployerOf(busy)} is deploying to ${cluster.id} now: let that end before you run anything.`;
  const retrying = followUp?.kind === 'open' && followUp.retry;
  return retrying ? { advice: wait, recipes: [] } : { ...next, advice: [next.advice, wait].filter(Boolean).join(' ') };
}

function headingOf({ verdict, headline, module }: Diagnosis, { attempt }: Target): string {
  if (verdict === 'altered') return `${module} isn't as it was deployed.`;
  if (verdict !== 'broken' && verdict !== 'degraded') return headline;
  return attempt?.status === 'completed' ? `${module} completed, but it isn't healthy.` : `${module} isn't healthy.`;
}

/** A look at the present, with the `heading` of its own page. */
export type Health = Advised & { heading: string };

export function healthOf(seen: Diagnosis, target: Target, moment: FleetMoment): Health {
  const diagnosis = withKnownDepartures(seen, moment.state(target.cluster.id)?.findings ?? []);
  return { ...diagnosis, heading: headingOf(diagnosis, target), next: nextFor(diagnosis, target, moment) };
}
