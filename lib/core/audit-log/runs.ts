import { compareText } from '@/lib/core/collections/lists';
import { isSameCommit } from '@/lib/core/git/commit';
import { MINUTE, type Seconds } from '@/lib/core/time/time';
import { attemptsOf } from './attempts';
import { BASE, DEPLOY, type DeployEvent, isFullDeploy } from './event';
import { type Attempt, type Run, timeOf } from './run';
import { runId } from './run-id';
import { START_TOLERANCE, triesOf, type Try } from './tries';

/** How soon after one step of a full deploy the next begins. */
const FOLLOW_ON = 2 * MINUTE;

export interface Place {
  cluster: string;
  /** Whether a full deploy at that time would run `module` straight after `previous`. Null with no list. */
  isNextStep: (previous: string, module: string, time: Seconds) => boolean | null;
}

/** The runs in sorted events, by their start. Whatever has no end yet is `running`; `DeployHistory` settles those. */
export function runsOf(events: readonly DeployEvent[], place: Place): Run[] {
  const free = new Set(attemptsOf(events));
  const take = (attempts: Attempt[]): Attempt[] => {
    for (const attempt of attempts) free.delete(attempt);
    return attempts;
  };
  const deploys = triesOf(events.filter(isFullDeploy)).sort((a, b) => a.startedAt - b.startedAt);
  const nextStartBy = (user: string, after: Seconds): Seconds =>
    deploys.find(({ record, startedAt }) => record.user === user && startedAt > after)?.startedAt ?? Infinity;
  const runs: Run[] = [];

  // Newest first: of two that overlap, the later one has the better claim to what began after it.
  for (const deploy of deploys.toReversed()) {
    if (deploy.finish) runs.push(fullDeploy(place, deploy, take(withinSpan(free, deploy, deploy.finish))));
  }
  for (const deploy of deploys) {
    if (deploy.finish) continue;
    const { user } = deploy.record;
    const held = followingOn(place, free, [], user, deploy.startedAt, nextStartBy(user, deploy.startedAt));
    runs.push(fullDeploy(place, deploy, take(held)));
  }
  for (const base of free) {
    if (base.module !== BASE || base.status !== 'completed') continue;
    const held = followingOn(place, free, [base], base.user, timeOf(base), nextStartBy(base.user, base.startedAt));
    const first = held[1]?.module;
    if (first && place.isNextStep(BASE, first, base.startedAt) !== false)
      runs.push(inferredDeploy(place, base, take(held)));
  }
  for (const attempt of free) runs.push(loneRun(place, attempt));
  return named(runs.sort((a, b) => a.startedAt - b.startedAt || compareText(a.user, b.user)));
}

/** Only `base` begins so soon that a start worked out from a duration may come out later than its own. */
function beganSince({ module, startedAt }: Attempt, start: Seconds): boolean {
  return startedAt >= start - (module === BASE ? START_TOLERANCE : 0);
}

function withinSpan(free: Set<Attempt>, { startedAt }: Try, finish: DeployEvent): Attempt[] {
  const inside = [...free].filter(
    (attempt) =>
      attempt.user === finish.user &&
      beganSince(attempt, startedAt) &&
      (attempt.finishedAt === null ? attempt.startedAt < finish.at : attempt.finishedAt <= finish.at) &&
      (attempt.finishedAt === null || attempt.finishedAt >= startedAt),
  );
  // A deploy stops at its first failure and runs each module once, so the rest came from another terminal.
  const fatal = finish.status === 'failed' ? inside.findLast(({ status }) => status === 'failed') : undefined;
  return inside.filter((attempt) => {
    if (attempt.status === 'failed') return attempt === fatal;
    if (attempt.finishedAt !== null) return true;
    if (fatal && attempt.startedAt > fatal.startedAt) return false;
    return !inside.some((other) => other.module === attempt.module && other.finishedAt !== null);
  });
}

/** A step with no finish may have been killed. Only the next step of the list, at the same commit, shows that it wasn't. */
function goesOnFrom(unfinished: Attempt, { module, commit, startedAt }: Attempt, place: Place): boolean {
  const isSame = unfinished.commit === commit || isSameCommit(unfinished.commit, commit);
  return isSame && place.isNextStep(unfinished.module, module, startedAt) === true;
}

/** `held`, and the attempts that follow on from `since`, one after another, before `until`. */
function followingOn(
  place: Place,
  free: Set<Attempt>,
  held: Attempt[],
  user: string,
  since: Seconds,
  until: Seconds,
): Attempt[] {
  let end = since;
  for (const attempt of free) {
    if (attempt.startedAt > end + FOLLOW_ON || attempt.startedAt >= until) break;
    const last = held.at(-1);
    if (attempt.user !== user || held.includes(attempt)) continue;
    if (last?.finishedAt ? attempt.startedAt < end - START_TOLERANCE : !beganSince(attempt, end)) continue;
    // A step that is run again is a new try.
    if (held.some(({ module }) => module === attempt.module)) break;
    if (last?.finishedAt === null && !goesOnFrom(last, attempt, place)) break;
    held.push(attempt);
    end = timeOf(attempt);
    if (attempt.status === 'failed') break;
  }
  return held;
}

function deployOf(place: Place, origin: DeployEvent | Attempt, startedAt: Seconds, attempts: Attempt[]): Run {
  // Where the deploy went on to the very next step, the step before had completed.
  attempts.forEach((attempt, n) => {
    const next = attempt.status === 'running' && attempts[n + 1];
    if (next && place.isNextStep(attempt.module, next.module, next.startedAt) !== false) attempt.status = 'completed';
  });
  const fatal = attempts.find(({ status }) => status === 'failed');
  return {
    id: '',
    cluster: place.cluster,
    kind: 'deploy',
    status: fatal ? 'failed' : 'running',
    inferred: false,
    commit: origin.commit,
    branch: origin.branch,
    user: origin.user,
    startedAt,
    finishedAt: fatal?.finishedAt ?? null,
    lastActivityAt: attempts.reduce((latest, attempt) => Math.max(latest, timeOf(attempt)), startedAt),
    attempts,
    ci: null,
  };
}

function fullDeploy(place: Place, { record, startedAt, finish }: Try, attempts: Attempt[]): Run {
  const run = deployOf(place, record, startedAt, attempts);
  if (!finish) return writtenWith(run, attempts.at(-1) ?? record);
  run.status = finish.status === 'failed' ? 'failed' : 'completed';
  run.finishedAt = run.lastActivityAt = finish.at;
  if (run.status === 'completed') for (const attempt of attempts) attempt.status = 'completed';
  return writtenWith(run, finish);
}

function inferredDeploy(place: Place, base: Attempt, attempts: Attempt[]): Run {
  const run = deployOf(place, base, base.startedAt, attempts);
  run.inferred = true;
  return writtenWith(run, attempts.at(-1) ?? base);
}

function loneRun(place: Place, attempt: Attempt): Run {
  const { status, commit, branch, user, startedAt, finishedAt } = attempt;
  const run: Run = {
    id: '',
    cluster: place.cluster,
    kind: attempt.module === BASE ? 'base' : 'module',
    status,
    inferred: false,
    commit,
    branch,
    user,
    startedAt,
    finishedAt,
    lastActivityAt: timeOf(attempt),
    attempts: [attempt],
    ci: null,
  };
  return writtenWith(run, attempt);
}

/** A run was written when its last record was. */
function writtenWith(run: Run, { writtenAt }: Pick<Attempt, 'writtenAt'>): Run {
  if (writtenAt !== undefined) run.writtenAt = writtenAt;
  return run;
}

function named(runs: Run[]): Run[] {
  const uses = new Map<string, number>();
  for (const run of runs) {
    const what = run.kind === 'deploy' ? DEPLOY : (run.attempts[0]?.module ?? DEPLOY);
    const id = runId({ cluster: run.cluster, what, startedAt: run.startedAt });
    const use = (uses.get(id) ?? 0) + 1;
    uses.set(id, use);
    run.id = use === 1 ? id : `${id}_${use}`;
    for (const attempt of run.attempts) attempt.runId = run.id;
  }
  return runs;
}
