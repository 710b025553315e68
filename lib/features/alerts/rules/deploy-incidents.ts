import { BASE, DEPLOY } from '@/lib/core/audit-log/event';
import { type Attempt, attemptInQuestion, isFailure, type Run, timeOf, writtenTime } from '@/lib/core/audit-log/run';
import { firstWhere, groupBy } from '@/lib/core/collections/lists';
import { failureOf } from '@/lib/core/fleet/attention';
import type { Failure } from '@/lib/core/fleet/fleet';
import { DAY, MINUTE, type Seconds } from '@/lib/core/time/time';
import type { Alert } from './alert';
import { completedAlert, deployRecoveredAlert, failedAlert, staleAlert } from './compose';
import type { AlertMemory, ClusterNow, Incident } from './incident';

/** The records of one failure are written within this of each other. */
const SAME_FAILURE = MINUTE;

/** A failure is on record a little before its job ends and its log can be read. */
const WAIT_FOR_CAUSE = 2 * MINUTE;

/** A full deploy whose start isn't on record looks like one of `base` alone, until its first module begins. */
const MAY_GO_ON = 5 * MINUTE;

function awaitsCause({ ci, now }: ClusterNow, { run: { ci: job }, at }: Failure): boolean {
  return ci === 'live' && job !== null && !job.error && !job.log && !job.logMissing && now - at < WAIT_FOR_CAUSE;
}

function runOf({ history }: ClusterNow, { run }: Incident): Run | null {
  return run && history.runByAnyId(run.id);
}

/** The open ones, and those that came and went since the memory began: we may have been down meanwhile. */
function failuresOf({ cluster, history }: ClusterNow, { since, jobsSince = since }: AlertMemory): Failure[] {
  const { runs } = history.index;
  const closed = runs
    .slice(firstWhere(runs, ({ startedAt }) => startedAt > since - DAY))
    .filter((run) => isFailure(run) && !cluster.failures.some((open) => open.run.id === run.id))
    .map((run) => failureOf(history.settle(run), cluster.spec.modules))
    .filter(({ at, run }) => at > since && (!run.ci || at > jobsSince));
  return [...closed, ...cluster.failures].sort((a, b) => a.at - b.at);
}

/** Notes the problem, and tells whether it is new. */
function note(current: ClusterNow, memory: AlertMemory, kind: 'failed' | 'stale', { id, at, deploy }: Alert): boolean {
  if (!deploy) return false;
  const run = { id: deploy.runId, step: deploy.step, user: deploy.user };
  const ofKind = memory.incidents.filter((incident) => incident.kind === kind);
  const known =
    ofKind.find((incident) => incident.run?.id === run.id) ??
    ofKind.find((incident) => {
      const now = runOf(current, incident);
      return now ? now.id === run.id : incident.run?.user === run.user && Math.abs(incident.at - at) <= SAME_FAILURE;
    });
  if (known) {
    Object.assign(known, { run, at });
    return false;
  }
  memory.incidents.push({ id, kind, at, run, state: 'open', toldTo: [] });
  return true;
}

function recoveryOf({ cluster, history }: ClusterNow, step: string): Attempt | Run | null {
  if (cluster.failures.some((failure) => failure.step === step)) return null;
  if (cluster.inFlight.some((run) => run.step === step && run.state === 'stale')) return null;
  if (step !== DEPLOY) return history.good(step);
  return history.fullDeploys.findLast(({ status }) => status === 'completed') ?? null;
}

/** By the order of writing, or a wrong clock would announce a recovery, or hold one back. */
function writtenTimeOf(current: ClusterNow, incident: Incident): Seconds {
  const run = runOf(current, incident);
  return (run && (attemptInQuestion(run) ?? run).writtenAt) ?? incident.at;
}

/** Nothing will ever fix it, or a `failed` has taken its place. */
function hasLapsed(current: ClusterNow, incident: Incident, step: string): boolean {
  const { modules } = current.cluster.spec;
  if (modules && step !== BASE && step !== DEPLOY && !modules.includes(step)) return true;
  return incident.kind === 'stale' && runOf(current, incident)?.status === 'failed';
}

/** One alert per step, however many tries at it had failed. */
function recoveries(current: ClusterNow, memory: AlertMemory): Alert[] {
  const open = memory.incidents.filter(({ state, run }) => state === 'open' && run);
  return [...groupBy(open, ({ run }) => run?.step ?? DEPLOY)].flatMap(([step, incidents]) => {
    const good = recoveryOf(current, step);
    const fixed = incidents.filter((incident) => good && writtenTime(good) >= writtenTimeOf(current, incident));
    for (const incident of incidents) {
      if (fixed.includes(incident) || hasLapsed(current, incident, step)) incident.state = 'over';
    }
    return good && fixed.length ? [deployRecoveredAlert(current, step, good, fixed)] : [];
  });
}

/** Alerts for runs that failed, went stale or recovered. It updates `memory`. */
export function reviewDeploys(current: ClusterNow, memory: AlertMemory): Alert[] {
  const failed = failuresOf(current, memory)
    .filter((failure) => !awaitsCause(current, failure))
    .map((failure) => failedAlert(current, failure));
  // Until GitHub has been read, a silent deploy's job may yet turn out to be in progress.
  const silent = current.ci === 'connecting' ? [] : current.cluster.inFlight.filter(({ state }) => state === 'stale');
  const stale = silent.map((run) => staleAlert(current, run));
  const alerts = [
    ...failed.filter((alert) => note(current, memory, 'failed', alert)),
    ...stale.filter((alert) => note(current, memory, 'stale', alert)),
    ...recoveries(current, memory),
  ];
  const showing = new Set([...failed, ...stale].map(({ deploy }) => deploy?.runId));
  memory.incidents = memory.incidents.filter(
    ({ state, at, run }) => state !== 'over' || at > memory.since || showing.has(run?.id),
  );
  return alerts;
}

/** An alert for each run that has completed since a webhook began to list that event. It updates `memory`. */
export function reviewCompletions(current: ClusterNow, memory: AlertMemory, isWanted: boolean): Alert[] {
  if (!isWanted) {
    delete memory.completions;
    return [];
  }
  const { history, now } = current;
  const { since: listedAt, told } = memory.completions ?? { since: now, told: [] };
  const since = Math.max(listedAt, memory.since);
  // Late records can change a run's id, or make it a step of a full deploy, which is news again.
  const known = new Set(told.map(({ id, kind }) => `${kind} ${history.runByAnyId(id)?.id}`));
  const { runs } = history.index;
  const news = runs
    .slice(firstWhere(runs, ({ startedAt }) => startedAt > since - DAY))
    .map((run) => history.settle(run))
    .filter((run) => run.kind !== 'base' || now - timeOf(run) >= MAY_GO_ON)
    .filter((run) => run.status === 'completed' && timeOf(run) > since && !known.has(`${run.kind} ${run.id}`));
  const all = [...told, ...news.map((run) => ({ id: run.id, kind: run.kind, at: timeOf(run) }))];
  memory.completions = { since: listedAt, told: all.filter(({ at }) => at > since - DAY) };
  return news.map((run) => completedAlert(current, run));
}
