import { isInFlight, type Run, type RunStatus, subjectOf } from '@/lib/core/audit-log/run';
import { firstWhere } from '@/lib/core/collections/lists';
import type { FleetMoment } from '@/lib/core/fleet/fleet-moment';
import type { Seconds } from '@/lib/core/time/time';

export interface TimeStep {
  at: Seconds;
  /** `The end of monitoring on meta-prod-aws-ue2.` */
  remark: string;
}

export type TimeSteps = Record<'previous' | 'next', TimeStep | null>;

/** How many runs on one cluster may overlap a moment. */
const OVERLAP = 8;

const OUTCOMES: Record<RunStatus, string> = {
  completed: '',
  failed: ', which failed',
  running: ', which is still running',
  stale: ', which then went silent',
  abandoned: ', which never recorded a finish',
  unrecorded: ', which recorded no finish',
};

function remarkOn(run: Run): string {
  const isOver = run.finishedAt !== null && !isInFlight(run.status);
  return `The ${isOver ? 'end' : 'last record'} of ${subjectOf(run)} on ${run.cluster}${OUTCOMES[run.status]}.`;
}

/** The last records of the runs just before and just after `time`, anywhere in the fleet. */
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
    run ? { at: run.lastActivityAt, remark: remarkOn(present.history(run.cluster)?.settle(run) ?? run) } : null;
  return { previous: stepTo(previous), next: stepTo(next) };
}
