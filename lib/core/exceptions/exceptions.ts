import type { Run } from '@/lib/core/audit-log/run';
import { groupBy } from '@/lib/core/collections/lists';
import type { FleetMoment } from '@/lib/core/fleet/fleet-moment';
import { isKnownCommit } from '@/lib/core/git/commit';
import type { Repository } from '@/lib/core/git/repository';
import { originOf } from '@/lib/core/git/side-branch';
import { capitalized, counted, listed } from '@/lib/core/text/words';
import { EXCEPTION_KINDS, EXCEPTION_WORDS, type ExceptionFilter, type ExceptionKind } from './exception-kinds';
import { stagedBefore, STILL_READING } from './staged';

export interface Exception {
  kind: ExceptionKind;
  /** `never on staging: arc, keda` */
  text: string;
}

/** A check that couldn't be made. `why` is a clause. */
export interface Unchecked {
  kind: ExceptionKind;
  /** Null when it concerns the whole run. */
  module: string | null;
  why: string;
}

export interface RunAudit {
  exceptions: Exception[];
  unchecked: Unchecked[];
}

const CLEAR: RunAudit = { exceptions: [], unchecked: [] };
const found = (kind: ExceptionKind, detail = ''): RunAudit => ({
  exceptions: [{ kind, text: `${EXCEPTION_WORDS[kind]}${detail && `: ${detail}`}` }],
  unchecked: [],
});
const unchecked = (kind: ExceptionKind, why: string): RunAudit => ({
  exceptions: [],
  unchecked: [{ kind, module: null, why }],
});

function offMain(run: Run, repository: Repository): RunAudit {
  const versions = [
    run,
    ...run.attempts.filter(({ commit, branch }) => commit !== run.commit || branch !== run.branch),
  ];
  const onMain = versions.map(({ commit }) => (isKnownCommit(commit) ? repository.isOnMain(commit) : null));
  const { facts } = repository;
  const isPending = ({ commit }: { commit: string }): boolean => facts?.commit(commit).state === 'pending';
  if (versions.some(isPending)) return unchecked('off-main', STILL_READING);
  if (versions.some((version) => originOf(version, repository, version.startedAt) === 'off-main'))
    return found('off-main');
  if (!onMain.includes(null)) return CLEAR;
  const why = facts ? "the repository can't place the commit" : 'there is no repository';
  return unchecked('off-main', `${why}, so only the branch's name was looked at`);
}

function skippedStaging(run: Run, moment: FleetMoment, repository: Repository): RunAudit {
  if (!run.attempts.length) return unchecked('skipped-staging', 'no step is on record');
  const verdicts = run.attempts.map((attempt) => ({
    module: attempt.module,
    verdict: stagedBefore(run.cluster, attempt, moment, repository),
  }));
  const skipped = verdicts.flatMap(({ module, verdict }) => (verdict === 'skipped' ? module : []));
  return {
    exceptions: skipped.length
      ? found('skipped-staging', run.kind === 'deploy' ? listed(skipped, 4) : '').exceptions
      : [],
    unchecked: verdicts.flatMap(({ module, verdict }) =>
      typeof verdict === 'string' ? [] : { kind: 'skipped-staging', module, why: verdict.unchecked },
    ),
  };
}

/** That a run has no job proves nothing, unless GitHub was read for that time. */
function byJob(kind: ExceptionKind, holds: boolean, run: Run, { ci }: FleetMoment): RunAudit {
  if (run.ci ?? ci.wouldShowJobOf(run)) return holds ? found(kind) : CLEAR;
  if (ci.status.state === 'off') return unchecked(kind, 'that takes --github');
  return unchecked(
    kind,
    ci.wasRead(run.startedAt) ? 'GitHub may not list its job yet' : "GitHub wasn't read for that time",
  );
}

const CHECKS: Record<ExceptionKind, (run: Run, moment: FleetMoment, repository: Repository) => RunAudit> = {
  'off-main': (run, _, repository) => offMain(run, repository),
  'by-hand': (run, moment) => byJob('by-hand', !run.ci, run, moment),
  'preflight-skipped': (run, moment) => byJob('preflight-skipped', run.ci?.preflightSkipped === true, run, moment),
  'skipped-staging': skippedStaging,
};

/** Only prod has a usual path, and a job that touched nothing is no deploy. */
export function isAudited(run: Run, moment: FleetMoment): boolean {
  return moment.spec(run.cluster)?.environment === 'prod' && run.extent !== 'nothing';
}

/** Where a run left the usual path. */
export function auditOf(
  run: Run,
  moment: FleetMoment,
  repository: Repository,
  wanted: ExceptionFilter = 'any',
): RunAudit {
  if (!isAudited(run, moment)) return CLEAR;
  const audits = (wanted === 'any' ? EXCEPTION_KINDS : [wanted]).map((kind) => CHECKS[kind](run, moment, repository));
  return {
    exceptions: audits.flatMap(({ exceptions }) => exceptions),
    unchecked: audits.flatMap(({ unchecked }) => unchecked),
  };
}

export function exceptionsOf(run: Run, moment: FleetMoment, repository: Repository): ExceptionKind[] {
  return auditOf(run, moment, repository).exceptions.map(({ kind }) => kind);
}

/** One sentence for each cause. With several runs, each says how many it concerns. */
export function uncheckedNotes(audits: readonly RunAudit[], counting: boolean): string[] {
  const all = audits.flatMap((audit) => audit.unchecked.map((one) => ({ ...one, audit })));
  return [...groupBy(all, ({ why }) => why)].map(([why, alike]) => {
    const kinds = [...new Set(alike.map(({ kind }) => `"${EXCEPTION_WORDS[kind]}"`))];
    const modules = listed([...new Set(alike.flatMap(({ module }) => module ?? []))], 4);
    const runs = counting ? ` in ${counted(new Set(alike.map(({ audit }) => audit)).size, 'run')}` : '';
    return `${listed(kinds)} couldn't be checked${modules && ` for ${modules}`}${runs}: ${why}.`.replace(
      /\w/,
      capitalized,
    );
  });
}
