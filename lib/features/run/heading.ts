import type { DeployHistory } from '@/lib/core/audit-log/deploy-history';
import { DEPLOY } from '@/lib/core/audit-log/event';
import { lengthOf, stepsOf, usualDuration } from '@/lib/core/audit-log/progress';
import { attemptInQuestion, deployerOf, isFailure, type Run, stepOf } from '@/lib/core/audit-log/run';
import { hasFailed, latestChecks } from '@/lib/core/ci/outcomes';
import { failedVerb, failureTitle, lostEndSentence, whyNoStep } from '@/lib/core/ci/run-words';
import type { RichText } from '@/lib/core/document/rich-text';
import { failureOf } from '@/lib/core/fleet/attention';
import type { FleetMoment } from '@/lib/core/fleet/fleet-moment';
import { isOverdue, overdueOutlook } from '@/lib/core/fleet/overdue';
import { shortCommit } from '@/lib/core/git/commit';
import { formatDuration, formatShortUtc, type Seconds } from '@/lib/core/time/time';

export function runHeading(run: Run, overdue: boolean): string {
  const step = stepOf(run);
  const { cluster, status } = run;
  if (status === 'failed') return `${failureTitle(run)}.`;
  if (status === 'running' && run.extent === 'nothing') return `A CI job is getting ready to deploy to ${cluster}.`;
  if (run.extent === 'unconfirmed') return `CI reports a deploy that ${cluster} has no record of.`;
  const subject = run.kind === 'deploy' ? `A full deploy to ${cluster}` : `A deploy of ${step} to ${cluster}`;
  const at = run.kind === 'deploy' && step !== DEPLOY ? ` at ${step}` : '';
  const endings = {
    completed: run.ci && latestChecks(run.ci).some(hasFailed) ? 'completed, and its tests failed' : 'completed',
    running: overdue ? `is overdue${at}` : at ? `is${at}` : 'is running',
    stale: `has gone silent${at}`,
    abandoned: `was abandoned${at}`,
    unrecorded: 'left no record of its end',
  };
  return `${subject} ${endings[status]}.`;
}

function timing(run: Run, history: DeployHistory, moment: FleetMoment): string {
  const time = (at: Seconds): string => formatShortUtc(at, moment.asOf);
  const attempt = attemptInQuestion(run);
  const [length, usual] = [lengthOf(attempt ?? run, history), attempt && usualDuration(history, attempt)];
  const usually = usual === null ? '' : ` (it usually takes ${formatDuration(usual)})`;
  const took = length === null ? '' : `, after ${formatDuration(length)}${usually}`;
  const steps = stepsOf(run, moment.modules(run.cluster));
  const number = steps.findIndex((step) => step.attempt === (attempt ?? run.attempts.at(-1))) + 1;
  const place = run.kind === 'deploy' && number ? `Step ${number} of ${steps.length}` : 'It';
  if (run.extent === 'unconfirmed') return `Its job succeeded at ${time(run.lastActivityAt)}.`;
  switch (run.status) {
    case 'failed':
      return `${attempt ? place : 'It'} ${failedVerb(run)} at ${time(failureOf(run, null).at)}${took}.`;
    case 'completed':
      return `It finished at ${time(run.lastActivityAt)}${took}.`;
    case 'running':
      return `${attempt ? place : 'It'} has run for ${formatDuration(length ?? 0)}${usually}.`;
    default:
      return `No sign of life since ${time(run.lastActivityAt)}.`;
  }
}

/** The sentences under the heading: which commit, who, and when. */
export function runSummary(run: Run, history: DeployHistory, moment: FleetMoment): RichText {
  const attempt = attemptInQuestion(run);
  const rest = [
    timing(run, history, moment),
    attempt && isOverdue(attempt, history) && overdueOutlook(attempt, history, moment.asOf),
    lostEndSentence(run),
    isFailure(run) && stepOf(run) === DEPLOY && whyNoStep(run),
  ];
  const commit = shortCommit((attempt ?? run).commit);
  return [
    'Commit ',
    { commit },
    `, ${run.extent === 'nothing' || run.extent === 'unconfirmed' ? 'begun' : 'deployed'} by ${deployerOf(run)}. ${rest.filter(Boolean).join(' ')}`,
  ];
}
