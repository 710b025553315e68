import { SCOPE_TOLERANCE } from '@/lib/core/audit-log/attempts';
import type { CiJob } from '@/lib/core/audit-log/deploy-job';
import { type DeployEvent, isFullDeploy, moduleOf } from '@/lib/core/audit-log/event';
import type { Provenance } from '@/lib/core/audit-log/provenance';
import { type Attempt, type Run, timeOf } from '@/lib/core/audit-log/run';
import type { RunIndex } from '@/lib/core/audit-log/run-index';
import { formatUtc, type Seconds } from '@/lib/core/time/time';

/** Which records to take back. Each part that is given narrows it. */
export interface Choice {
  run?: Run;
  source?: string;
  readFrom?: Seconds;
  readTo?: Seconds;
}

export function choiceInWords({ run, source, readFrom, readTo }: Choice): string {
  return [
    ...(run ? [`of the run ${run.id}`] : []),
    ...(source === undefined ? [] : [`from ${source}`]),
    ...(readFrom === undefined ? [] : [`read from ${formatUtc(readFrom)}`]),
    ...(readTo === undefined ? [] : [`read up to ${formatUtc(readTo)}`]),
  ].join(', ');
}

export function isChosen({ source, readAt }: Provenance, choice: Choice): boolean {
  const { readFrom = -Infinity, readTo = Infinity } = choice;
  const isInTime = readAt === null ? !isFinite(readFrom) && !isFinite(readTo) : readFrom <= readAt && readAt <= readTo;
  return isInTime && (choice.source ?? source) === source;
}

/** The source of every job of CI's. */
export const GITHUB = 'github';

export function sourceOfJob({ runId }: CiJob): string {
  return `${GITHUB}:${runId}`;
}

/** A read time alone chooses no job: it is for putting right a context or a file, and GitHub was read meanwhile too. */
export function isJobChosen(job: CiJob, readAt: Seconds | null, choice: Choice): boolean {
  const { run, source } = choice;
  if (run ? run.ci?.id !== job.id : source === undefined) return false;
  return isChosen({ source: source === GITHUB ? GITHUB : sourceOfJob(job), readAt }, choice);
}

type Span = Attempt | Run;

/** How far a record lies from being that attempt's or deploy's start or finish; null where it can't be. */
function distance(event: DeployEvent, span: Span): number | null {
  const isStart = event.status === 'started';
  if (event.user !== span.user || (!isStart && span.finishedAt === null)) return null;
  const apart = Math.abs(event.at - (isStart ? span.startedAt : timeOf(span)));
  // A command's finish comes after its module's, by however long the command still took.
  const began = Math.abs(event.at - (event.duration ?? Infinity) - span.startedAt);
  if (Math.min(apart, began) > SCOPE_TOLERANCE) return null;
  // The command wraps the module, so its records lie outside the attempt.
  const isInside = isStart ? event.at > span.startedAt : event.at < timeOf(span);
  return Math.min(apart, began) + (isInside ? SCOPE_TOLERANCE : 0);
}

/** The records behind a run, of all that count for its cluster. A retry may lie seconds away, so the nearest wins. */
export function eventsOfRun(run: Run, index: RunIndex, events: readonly DeployEvent[]): DeployEvent[] {
  // A job can join several of the log's runs into one.
  const isPart = (part: Run): boolean =>
    part.attempts.some(({ module, startedAt }) =>
      run.attempts.some((own) => own.source !== 'ci' && own.module === module && own.startedAt === startedAt),
    );
  const ids = new Set([run.id, ...(run.ci ? index.runs.filter(isPart).map(({ id }) => id) : [])]);
  const runOf = (event: DeployEvent): string | undefined => {
    const spans: readonly Span[] = isFullDeploy(event)
      ? index.fullDeploys
      : (index.attempts.get(moduleOf(event) ?? '') ?? []);
    const [nearest] = spans
      .flatMap((span) => {
        const apart = distance(event, span);
        return apart === null ? [] : [{ id: 'id' in span ? span.id : span.runId, apart }];
      })
      .sort((a, b) => a.apart - b.apart);
    return nearest?.id;
  };
  return events.filter((event) => event.at >= run.startedAt - 2 * SCOPE_TOLERANCE && ids.has(runOf(event) ?? ''));
}
