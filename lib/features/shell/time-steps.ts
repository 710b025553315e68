import { type Run, subjectOf } from '@/lib/core/audit-log/run';
import { firstWhere } from '@/lib/core/collections/lists';
import type { FleetMoment } from '@/lib/core/fleet/fleet-moment';
import type { Seconds } from '@/lib/core/time/time';

export interface TimeStep {
  at: Seconds;
  /** `monitoring on meta-prod-aws-ue2` */
  label: string;
}

export type TimeSteps = Record<'previous' | 'next', TimeStep | null>;

/** How many runs on one cluster may overlap a moment. */
const OVERLAP = 8;

/** The ends of the runs just before and just after `time`, anywhere in the fleet. */
export function stepsAround(present: FleetMoment, time: Seconds): TimeSteps {
  let previous: Run | undefined;
  let next: Run | undefined;
  for (const { memory } of present.known) {
    const runs = present.history(memory.spec.id)?.index.runs ?? [];
    const place = firstWhere(runs, ({ startedAt }) => startedAt > time);
    for (const run of runs.slice(Math.max(0, place - OVERLAP), place + OVERLAP)) {
      const end = run.lastActivityAt;
      if (end < time && end > (previous?.lastActivityAt ?? -Infinity)) previous = run;
      if (end > time && end <= present.asOf && end < (next?.lastActivityAt ?? Infinity)) next = run;
    }
  }
  const stepTo = (run: Run | undefined): TimeStep | null =>
    run ? { at: run.lastActivityAt, label: `${subjectOf(run)} on ${run.cluster}` } : null;
  return { previous: stepTo(previous), next: stepTo(next) };
}
