import type { CiCheck } from '@/lib/core/audit-log/deploy-job';
import { attemptInQuestion, deployerOf, type Run, stepOf, timeOf } from '@/lib/core/audit-log/run';
import { causeOf, errorLineOf } from '@/lib/core/ci/cause';
import { hasFailed, latestChecks } from '@/lib/core/ci/outcomes';
import { failedChecksWords, failureTitle } from '@/lib/core/ci/run-words';
import { acknowledgedWords } from '@/lib/core/display/acknowledged-notes';
import { field, type Field, type Table } from '@/lib/core/document/document';
import type { RichText } from '@/lib/core/document/rich-text';
import { problemOfRun } from '@/lib/core/fleet/acknowledged';
import type { FleetMoment } from '@/lib/core/fleet/fleet-moment';
import { followUpOf, followUpWords } from '@/lib/core/fleet/follow-up';
import { runPath } from '@/lib/core/pages/links';
import { capitalized } from '@/lib/core/text/words';
import type { Seconds } from '@/lib/core/time/time';
import type { Diagnosis } from '@/lib/core/workloads/diagnosis';

/** What was seen in the cluster soon after the run failed. It asks no cluster. */
export type KeptDiagnosis = (run: Run) => Diagnosis | null;

export function failedTests({ status, ci }: Run): CiCheck[] {
  return status === 'completed' && ci ? latestChecks(ci).filter(hasFailed) : [];
}

/** When it went wrong. Tests fail some time after their deploy has ended. */
export function endOf(run: Run): Seconds {
  const attempt = attemptInQuestion(run);
  if (attempt && run.status === 'failed') return timeOf(attempt);
  return Math.max(run.lastActivityAt, ...failedTests(run).map(({ finishedAt }) => finishedAt ?? 0));
}

function whyField(run: Run, kept: Diagnosis | null): Field {
  const logged = run.ci && errorLineOf(run.ci);
  const seen: RichText | null = kept?.takenAt
    ? [kept.causes[0]?.summary ?? kept.headline, { muted: ' Seen at ' }, { time: kept.takenAt }, { muted: '.' }]
    : null;
  const why = field(causeOf(run), seen, logged && ['Its log: ', logged]);
  return why.lines.length ? why : field([{ muted: 'Not on record: no log or diagnosis of it was kept.' }]);
}

function sinceField(run: Run, moment: FleetMoment): Field {
  const cluster = moment.state(run.cluster);
  const tests = cluster?.findings.find(({ kind, runId }) => kind === 'checks-failed' && runId === run.id);
  const acknowledged = (tests ?? problemOfRun(run, cluster ?? null))?.acknowledged;
  const note = acknowledged && acknowledgedWords(acknowledged, moment.asOf);
  if (tests) return field([{ strong: 'Still open' }], note);
  const followUp = followUpOf(run, moment);
  if (!followUp)
    return field(run.extent === 'nothing' ? 'It touched nothing' : run.status === 'stale' && 'Still silent', note);
  const label = capitalized(followUpWords(followUp));
  if (!('runId' in followUp)) return field(followUp.kind === 'open' ? [{ strong: label }] : label, note);
  return field(
    [{ href: runPath(followUp.runId), label }, ' at ', { commit: followUp.commit }],
    [{ time: followUp.at, whole: true }],
    note,
  );
}

/** A run that failed, fell silent, or failed its tests; null for any other. */
function failureFields(run: Run, moment: FleetMoment, keptFor: KeptDiagnosis): Field[] | null {
  const { id, cluster, status } = run;
  const row = (label: string, mark: Field['mark'], why: Field): Field[] => [
    field([{ time: endOf(run), whole: true }]),
    {
      ...field(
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
    return row(`${stepOf(run)} never finished on ${cluster}`, 'stale', field('It left no record of its end.'));
  }
  const tests = failedTests(run);
  const why = field(`The deploy completed, and then ${failedChecksWords(tests)}.`);
  return tests.length > 0 ? row(`Tests failed on ${cluster}`, 'failed', why) : null;
}

export function failuresTable(runs: Run[], moment: FleetMoment, keptFor: KeptDiagnosis): Table {
  const rows = runs.flatMap((run) => {
    const fields = failureFields(run, moment, keptFor);
    return fields ? { fields } : [];
  });
  return { kind: 'table', columns: ['When', 'What', 'Why', 'Since then'], rows };
}
