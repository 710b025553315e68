import { lengthOf } from '@/lib/core/audit-log/progress';
import { type Attempt, attemptInQuestion, deployerOf, type Run, subjectOf } from '@/lib/core/audit-log/run';
import { ciDetail } from '@/lib/core/ci/run-words';
import type { FleetMoment } from '@/lib/core/fleet/fleet-moment';
import { type FollowUp, followUpOf } from '@/lib/core/fleet/follow-up';
import type { CommitInfo } from '@/lib/core/git/repo-facts';
import type { Repository } from '@/lib/core/git/repository';
import { shippedBy, shippedStep } from '@/lib/core/shipped/shipment';
import { shippedLine, type ShippedLine } from '@/lib/core/shipped/summary';
import type { RichText } from '@/lib/core/document/rich-text';
import { counted } from '@/lib/core/text/words';

/** One line in a list of runs. */
export interface RunRow extends Pick<
  Run,
  'id' | 'cluster' | 'kind' | 'status' | 'commit' | 'branch' | 'user' | 'startedAt'
> {
  subject: string;
  /** `at monitoring`, `13 steps` */
  detail: string | null;
  lastActivityAt: Run['lastActivityAt'];
  length: number | null;
  info: CommitInfo | null;
  shipped: ShippedLine | null;
  /** For a failed run. */
  followUp: FollowUp | null;
}

/** The earlier tries that a list folds under the newest. */
export interface RunFold {
  id: string;
  earlier: string[];
  /** `23 earlier tries, 3 failed` */
  words: string;
}

export function runRow(run: Run, moment: FleetMoment, repo: Repository): RunRow {
  const { id, cluster, kind, status, commit, branch, startedAt, lastActivityAt } = run;
  const history = moment.history(cluster);
  const attempt = attemptInQuestion(run);
  const steps = run.attempts.length ? counted(run.attempts.length, 'step') : 'with no step on record';
  const progress = attempt ? `at ${attempt.module}` : !run.extent && steps;
  const details = [progress, run.inferred && 'start inferred', ciDetail(run)];
  const shipped = shippedLine(shippedBy(run, moment, repo));
  return {
    ...{ id, cluster, kind, status, commit, branch, startedAt, lastActivityAt },
    user: deployerOf(run),
    subject: subjectOf(run),
    detail: run.kind === 'deploy' ? details.filter(Boolean).join(', ') : null,
    length: history && lengthOf(run, history),
    info: repo.describe(commit),
    shipped:
      status === 'running' && shipped?.modules === '' ? { ...shipped, about: `${shipped.about} so far` } : shipped,
    followUp: status === 'failed' ? followUpOf(run, moment) : null,
  };
}

/** The same line for one attempt, which may be a step of a full deploy. */
export function attemptRow(run: Run, attempt: Attempt, moment: FleetMoment, repo: Repository): RunRow {
  const { status, commit, branch, startedAt, module } = attempt;
  const history = moment.history(run.cluster);
  const row = runRow(run, moment, repo);
  return {
    ...row,
    ...{ status, commit, branch, startedAt },
    subject: module,
    detail: run.kind === 'deploy' ? 'in a full deploy' : null,
    length: history && lengthOf(attempt, history),
    info: repo.describe(commit),
    shipped: shippedLine([shippedStep(run.cluster, attempt, moment, repo)]),
    followUp: status === 'failed' ? row.followUp : null,
  };
}

/** What it shipped; where that isn't known, its commit's subject. */
export function aboutRun({ shipped, info, subject }: RunRow): RichText {
  if (!shipped) return info ? [info.subject] : [];
  const { modules, about } = shipped;
  return modules && modules !== subject ? [{ strong: modules }, `: ${about}`] : [about];
}
