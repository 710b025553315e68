import type { CiCheck, DeployJob, LostEnd } from '@/lib/core/audit-log/deploy-job';
import { DEPLOY } from '@/lib/core/audit-log/event';
import { type Run, stepOf } from '@/lib/core/audit-log/run';
import { listed } from '@/lib/core/text/words';
import { hasFailed, hasTimedOut, latestChecks, lostEndOf } from './outcomes';

/** For a failed run: `failed`, `was cancelled`, `timed out` or `was rejected`. */
export function failedVerb({ ci }: Pick<Run, 'ci'>): string {
  if (ci && hasTimedOut(ci)) return 'timed out';
  if (ci?.conclusion === 'cancelled') return 'was cancelled';
  return ci?.startedAt === null && ci.rejectedBy.length > 0 ? 'was rejected' : 'failed';
}

/** `monitoring failed on prod`, for a heading, a card and an alert alike. `whole` names a full deploy. */
export function failureTitle(run: Run, whole = 'A full deploy'): string {
  if (run.extent === 'nothing') return `A CI job ${failedVerb(run)} before it deployed to ${run.cluster}`;
  const step = stepOf(run);
  return `${step === DEPLOY ? whole : step} ${failedVerb(run)} on ${run.cluster}`;
}

/** What only CI knows of a run, for a line in a list. */
export function ciDetail(run: Run): string | null {
  const { ci, status, extent } = run;
  if (!ci) return null;
  const failedTests = latestChecks(ci).some(hasFailed);
  const how = status === 'failed' && failedVerb(run) !== 'failed' && failedVerb(run).replace('was ', '');
  const untouched =
    status === 'failed' ? `${ci.failedStep ? `at ${ci.failedStep}, ` : ''}touched nothing` : 'pre-flight';
  const isCiAlone = !extent && run.attempts.length > 0 && run.attempts.every(({ source }) => source === 'ci');
  const parts = [how, extent === 'nothing' && untouched, failedTests && 'tests failed'];
  return (
    [...parts, (isCiAlone || extent === 'unknown' || extent === 'unconfirmed') && 'from CI']
      .filter(Boolean)
      .join(', ') || null
  );
}

/** `passed`, `failed`, `waiting for approval`; a word that we don't know stands as it is. */
export function checkWord(check: CiCheck): string {
  if (hasTimedOut(check)) return 'timed out';
  if (check.lost) return 'no result';
  const word = check.conclusion ?? check.status;
  const words: Record<string, string> = {
    success: 'passed',
    failure: 'failed',
    in_progress: 'running',
    waiting: 'waiting for approval',
  };
  return Object.hasOwn(words, word) ? (words[word] ?? word) : word.replaceAll('_', ' ');
}

const MOST_TESTS_NAMED = 3;

/** `Smoke tests failed (test_dns and 4 more) and Load tests timed out`. A test is named without its file. */
export function failedChecksWords(checks: CiCheck[]): string {
  const words = checks.map((check) => {
    const { name, failedTests = [], moreFailedTests = 0 } = check;
    const named = failedTests.slice(0, MOST_TESTS_NAMED).map((id) => id.split('::').at(-1) ?? id);
    const more = failedTests.length - named.length + moreFailedTests;
    const which = named.length ? ` (${listed(more ? [...named, `${more} more`] : named)})` : '';
    return `${name} ${checkWord(check)}${which}`;
  });
  return listed(words);
}

const LOST_ENDS: Record<LostEnd['why'], string> = {
  'run-ended': 'Its workflow run is over, and GitHub never said how the job ended.',
  deleted: 'Its workflow run was deleted before we saw the job end.',
  overdue: 'GitHub still shows its job as in progress, past the three hours that one may run.',
  unread: "GitHub can't be read, so we don't know how its job ended.",
};

/** Why a run's job no longer counts as a sign of life; null unless its end is lost. */
export function lostEndSentence({ ci }: Pick<Run, 'ci'>): string | null {
  const lost = lostEndOf(ci);
  return lost && LOST_ENDS[lost.why];
}

/** A dispatch's inputs can't be read, so a run that deployed one cluster may never have been meant for the others. */
export function heldBackSentence({ heldBack, partOfRollout }: DeployJob): string | null {
  if (!heldBack.length) return null;
  return partOfRollout ? `That held back ${listed(heldBack)}.` : `The workflow did not go on to ${listed(heldBack)}.`;
}

/** For a failed full deploy with no step to blame. */
export function whyNoStep({ ci, extent }: Run): string {
  if (extent === 'unknown') return "Without the job's whole log, we can't tell how far it got.";
  return ci?.log?.completedAt ? 'Every module had completed.' : 'No step recorded a failure.';
}
