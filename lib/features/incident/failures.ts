import { attemptInQuestion, deployerOf, type Run, stepOf, timeOf } from '@/lib/core/audit-log/run';
import { causeOf } from '@/lib/core/ci/cause';
import type { CiCheck } from '@/lib/core/ci/job';
import { hasFailed, latestChecks } from '@/lib/core/ci/outcomes';
import { failedChecksWords, failureTitle } from '@/lib/core/ci/run-words';
import { acknowledgedWords } from '@/lib/core/display/acknowledged-notes';
import type { RichText } from '@/lib/core/document/rich-text';
import { fieldOf, type StoryField } from '@/lib/core/display/story-table';
import { problemOfRun } from '@/lib/core/fleet/acknowledged';
import type { FleetMoment } from '@/lib/core/fleet/fleet-moment';
import { followUpOf, followUpWords } from '@/lib/core/fleet/follow-up';
import { runPath } from '@/lib/core/pages/links';
import { capitalized } from '@/lib/core/text/words';
import type { Seconds } from '@/lib/core/time/time';
import type { Diagnosis } from '@/lib/core/workloads/diagnosis';

/** What was seen in the cluster soon after the run failed. It asks no cluster. */
export type KeptDiagnosis = (run: Run) => Diagnosis | null;

export const FAILURE_COLUMNS = ['When', 'What', 'Why', 'Since then'];

export function failedTests({ status, ci }: Run): CiCheck[] {
  return status === 'completed' && ci ? latestChecks(ci).filter(hasFailed) : [];
}

/** When it went wrong. Tests fail some time after their deploy has ended. */
export function endOf(run: Run): Seconds {
  const attempt = attemptInQuestion(run);
  if (attempt && run.status === 'failed') return timeOf(attempt);
  return Math.max(run.lastActivityAt, ...failedTests(run).map(({ finishedAt }) => finishedAt ?? 0));
}

function whyField(run: Run, kept: Diagnosis | null): StoryField {
  const logged = run.ci?.error?.lines.find((line) => /error|failed/i.test(line)) ?? run.ci?.error?.lines[0];
  const seen: RichText | null = kept?.takenAt
    ? [kept.causes[0]?.summary ?? kept.headline, { muted: ' Seen at ' }, { time: kept.takenAt }, { muted: '.' }]
    : null;
  const field = fieldOf(causeOf(run), seen, logged && ['Its log: ', logged]);
  return field.lines.length ? field : fieldOf([{ muted: 'Not on record: no log or diagnosis of it was kept.' }]);
}

function sinceField(run: Run, moment: FleetMoment): StoryField {
  const cluster = moment.state(run.cluster);
  const tests = cluster?.findings.find(({ kind, runId }) => kind === 'checks-failed' && runId === run.id);
  const acknowledged = (tests ?? problemOfRun(run, cluster ?? null))?.acknowledged;
  const note = acknowledged && acknowledgedWords(acknowledged, moment.asOf);
  if (tests) return fieldOf([{ strong: 'Still open' }], note);
  const followUp = followUpOf(run, moment);
  if (!followUp)
    return fieldOf(run.extent === 'nothing' ? 'It touched nothing' : run.status === 'stale' && 'Still silent', note);
  const label = capitalized(followUpWords(followUp));
  if (!('runId' in followUp)) return fieldOf(followUp.kind === 'open' ? [{ strong: label }] : label, note);
  return fieldOf(
    [{ href: runPath(followUp.runId), label }, ' at ', { commit: followUp.commit }],
    [{ time: followUp.at, whole: true }],
    note,
  );
}

/** A run that failed, fell silent, or failed its tests; null for any other. */
export function failureRow(run: Run, moment: FleetMoment, keptFor: KeptDiagnosis): StoryField[] | null {
  const { id, cluster, status } = run;
  const row = (label: string, mark: StoryField['mark'], why: StoryField): StoryField[] => [
    fieldOf([{ time: endOf(run), whole: true }]),
    {
      ...fieldOf(
        [{ href: runPath(id), label }],
        [{ commit: (attemptInQuestion(run) ?? run).commit }, ` by ${deployerOf(run)}`],
      ),
      mark,
    },
    why,
    sinceField(run, moment),
  ];
  if (status === 'failed') {
    const kept = keptFor(run);
    return row(failureTitle(run), 'failed', whyField(run, kept && (kept.takenAt ?? 0) <= moment.asOf ? kept : null));
  }
  if (status === 'stale' || status === 'abandoned') {
    return row(`${stepOf(run)} never finished on ${cluster}`, 'stale', fieldOf('It left no record of its end.'));
  }
  const tests = failedTests(run);
  const why = fieldOf(`The deploy completed, and then ${failedChecksWords(tests)}.`);
  return tests.length > 0 ? row(`Tests failed on ${cluster}`, 'failed', why) : null;
}
