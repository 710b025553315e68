import { DEPLOY } from '@/lib/core/audit-log/event';
import { goodBefore } from '@/lib/core/audit-log/progress';
import { type Attempt, attemptInQuestion, deployerOf, type Run, timeOf } from '@/lib/core/audit-log/run';
import { runId } from '@/lib/core/audit-log/run-id';
import { causeOf } from '@/lib/core/ci/cause';
import { failedVerb, failureTitle } from '@/lib/core/ci/run-words';
import { findingLabel, findingPredicate, isUrgentKind, type UrgentKind } from '@/lib/core/fleet/finding-kinds';
import type { Failure, FindingPart, InFlight } from '@/lib/core/fleet/fleet';
import { isKnownCommit, shortCommit } from '@/lib/core/git/commit';
import { listed } from '@/lib/core/text/words';
import { formatDuration, formatUtc, type Seconds } from '@/lib/core/time/time';
import type { Alert, AlertKind } from './alert';
import type { Incident, ClusterNow } from './incident';

type Recorded = Pick<Attempt, 'commit' | 'branch' | 'user' | 'actor'>;

function alertOf(
  { cluster }: ClusterNow,
  kind: AlertKind,
  what: string,
  at: Seconds,
  title: string,
  detail: string,
): Alert {
  return {
    id: `${kind}_${runId({ cluster: cluster.id, what, startedAt: at })}`,
    kind,
    cluster: cluster.id,
    environment: cluster.environment,
    at,
    title,
    detail,
    deploy: null,
    lastGoodCommit: null,
    notReached: [],
    resolves: [],
  };
}

function nameOf(step: string): string {
  return step === DEPLOY ? 'The full deploy' : step;
}

function origin(deployed: Recorded): string {
  return `Commit ${shortCommit(deployed.commit)} (${deployed.branch}), deployed by ${deployerOf(deployed)}.`;
}

function deployOf(id: string, step: string, { commit, branch, user }: Recorded): Alert['deploy'] {
  return { runId: id, step, commit, branch, user };
}

function jobOf({ ci }: Run): Pick<Alert, 'job'> {
  return ci ? { job: { url: ci.url, actor: ci.actor, errorKind: ci.error?.kind ?? null } } : {};
}

function lastGoodCommitOf({ history }: ClusterNow, run: Run): string | null {
  const attempt = attemptInQuestion(run);
  const good = attempt && goodBefore(history, attempt);
  return good && isKnownCommit(good.commit) ? good.commit : null;
}

export function failedAlert(current: ClusterNow, { run, step, at, notReached }: Failure): Alert {
  const recorded = attemptInQuestion(run) ?? run;
  const lastGoodCommit = lastGoodCommitOf(current, run);
  const cause = causeOf(run);
  const detail = [
    `It ${failedVerb(run)} at ${formatUtc(at)}.`,
    ...(cause ? [cause] : []),
    origin(recorded),
    ...(lastGoodCommit ? [`Last good version: ${shortCommit(lastGoodCommit)}.`] : []),
    ...(notReached.length ? [`Never reached: ${listed(notReached, 6)}.`] : []),
  ].join(' ');
  return {
    ...alertOf(current, 'failed', step, at, failureTitle(run, nameOf(DEPLOY)), detail),
    ...jobOf(run),
    deploy: deployOf(run.id, step, recorded),
    lastGoodCommit,
    notReached,
  };
}

export function completedAlert(current: ClusterNow, run: Run): Alert {
  const step = run.kind === 'deploy' ? DEPLOY : (run.attempts[0]?.module ?? DEPLOY);
  const at = timeOf(run);
  const title = `${nameOf(step)} has completed on ${current.cluster.id}`;
  return {
    ...alertOf(current, 'completed', step, at, title, `It completed at ${formatUtc(at)}. ${origin(run)}`),
    ...jobOf(run),
    deploy: deployOf(run.id, step, run),
  };
}

export function staleAlert(current: ClusterNow, { run, step }: InFlight): Alert {
  const at = run.lastActivityAt;
  const recorded = attemptInQuestion(run) ?? run;
  const detail = `No sign of life since ${formatUtc(at)}. ${origin(recorded)} A finish or a new deploy clears it.`;
  return {
    ...alertOf(current, 'stale', step, at, `${nameOf(step)} has gone stale on ${current.cluster.id}`, detail),
    ...jobOf(run),
    deploy: deployOf(run.id, step, recorded),
    lastGoodCommit: lastGoodCommitOf(current, run),
  };
}

/** What follows a title that is about one module. */
const ofModule = (module: string | null | undefined): string => (module ? ` (${module})` : '');

export function findingAlert(
  current: ClusterNow,
  kind: UrgentKind,
  { module, message }: FindingPart,
  at: Seconds,
): Alert {
  const title = `${current.cluster.id} ${findingPredicate(kind)}${ofModule(module)}`;
  return { ...alertOf(current, kind, module ?? 'cluster', at, title, message), ...(module && { module }) };
}

export function unreadableAlert(current: ClusterNow, lostAt: Seconds): Alert {
  const { id, reason, access, observedAt } = current.cluster;
  const seen = observedAt === null ? 'It has never been read.' : `Its data is from ${formatUtc(observedAt)}.`;
  const title = `${id} has been unreadable for ${formatDuration(current.now - lostAt)}`;
  return alertOf(current, 'unreadable', 'cluster', lostAt, title, `${seen} ${reason ?? `It is ${access}.`}`);
}

function ending(incidents: Incident[]): Alert['resolves'] {
  return incidents.map(({ id, kind }) => ({ id, kind }));
}

export function deployRecoveredAlert(
  current: ClusterNow,
  step: string,
  good: Attempt | Run,
  incidents: Incident[],
): Alert {
  const at = timeOf(good);
  const title = `${nameOf(step)} has recovered on ${current.cluster.id}`;
  // A step whose finish was lost has no time of completion.
  const when = good.finishedAt === null ? 'It completed.' : `It completed at ${formatUtc(at)}.`;
  return {
    ...alertOf(current, 'recovered', step, at, title, `${when} ${origin(good)}`),
    id: `recovered_${incidents.at(-1)?.id}`,
    deploy: deployOf('runId' in good ? good.runId : good.id, step, good),
    resolves: ending(incidents),
  };
}

/** That warning ends also when it comes true. */
const OVERWRITE_ENDED = ' The deploy has stopped or passed that step: check what runs there now.';

/** The incidents are of one kind and one module, oldest first. */
export function clusterRecoveredAlert(current: ClusterNow, incidents: [Incident, ...Incident[]]): Alert {
  const { id } = current.cluster;
  const incident = incidents.at(-1) ?? incidents[0];
  const { module } = incident;
  const [title, detail] = isUrgentKind(incident.kind)
    ? [
        `Resolved on ${id}: ${findingLabel(incident.kind).toLowerCase()}${ofModule(module)}`,
        `It ${findingPredicate(incident.kind, 1, true)} at ${formatUtc(incident.at)}.${incident.kind === 'will-overwrite' ? OVERWRITE_ENDED : ''}`,
      ]
    : [`${id} can be read again`, `It had been unreadable since ${formatUtc(incident.at)}.`];
  return {
    ...alertOf(current, 'recovered', 'cluster', current.now, title, detail),
    id: `recovered_${incident.id}`,
    ...(module && { module }),
    resolves: ending(incidents),
  };
}
