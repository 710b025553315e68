import type { CiCheck, DeployJob } from '@/lib/core/audit-log/deploy-job';
import type { Run } from '@/lib/core/audit-log/run';
import type { RunIndex } from '@/lib/core/audit-log/run-index';
import { ARC_CONTROLLER } from '@/lib/core/catalogue/components';
import { type Drain, drainInForce, drainSentence, drainsOf, endsDrain } from '@/lib/core/ci/drains';
import { hasEnded, hasFailed, latestChecks, outcomeOf } from '@/lib/core/ci/outcomes';
import { failedChecksWords, heldBackSentence } from '@/lib/core/ci/run-words';
import { groupBy } from '@/lib/core/collections/lists';
import { remember } from '@/lib/core/collections/remember';
import type { Check, FindingRule } from '@/lib/core/fleet/finding-rule';
import type { Finding } from '@/lib/core/fleet/fleet';
import { shortCommit } from '@/lib/core/git/commit';
import { formatUtc, type Seconds } from '@/lib/core/time/time';
import type { Remedy } from '@/lib/core/workloads/remedy';

type JobRun = Run & { ci: DeployJob };
type Found = Pick<Finding, 'message' | 'at' | 'runId'> & Partial<Finding>;
type Judge = (runs: JobRun[], index: RunIndex) => (Omit<Check, 'finding'> & { found: Found | null }) | null;

/** A rule that judges a cluster's runs that have a job, oldest first. It is asked again only when they change. */
function ruleOfRuns(kind: Finding['kind'], judge: Judge): FindingRule {
  const judged = new WeakMap<RunIndex, ReturnType<Judge>>();
  const hasJob = (run: Run): run is JobRun => run.ci !== null;
  return {
    kind,
    witness: 'ci',
    check({ id }, fleet) {
      const index = fleet.jobs(id) && fleet.history(id)?.index;
      const verdict = index && remember(judged, index, () => judge(index.runs.filter(hasJob), index));
      if (!verdict) return null;
      const { found, ...rest } = verdict;
      return { ...rest, finding: found && { kind, cluster: id, urgent: true, modules: [], ...found } };
    },
  };
}

const isUnconfirmed = ({ extent }: Run): boolean => extent === 'unconfirmed';
const hasPassed = ({ conclusion }: CiCheck): boolean => conclusion === 'success';
const endOf = (checks: CiCheck[], job: DeployJob): Seconds =>
  Math.max(...checks.map(({ finishedAt }) => finishedAt ?? job.createdAt));

/** After this many deploys that passed their tests without it, a test has left the workflow. */
const DEPLOYS_TO_RETIRE = 3;

/** Each test whose newest result is a failure. A try that goes on, was cancelled or was lost has no result. */
function standingFailures(runs: JobRun[]): { run: JobRun; check: CiCheck }[] {
  const standing = new Map<string, { run: JobRun; check: CiCheck; missed: number }>();
  for (const run of runs.filter(({ ci }) => outcomeOf(ci).status === 'completed')) {
    for (const check of run.ci.checks) {
      if (hasFailed(check)) standing.set(check.name, { run, check, missed: 0 });
      else if (hasPassed(check) && !isUnconfirmed(run)) standing.delete(check.name);
    }
    for (const [name, failure] of isUnconfirmed(run) ? [] : standing) {
      const alike = latestChecks(run.ci).filter(({ slow }) => slow === failure.check.slow);
      if (alike.length > 0 && alike.every(hasPassed) && ++failure.missed >= DEPLOYS_TO_RETIRE) standing.delete(name);
    }
  }
  return [...standing.values()];
}

/** Tests that failed or ran out of time after a completed deploy, each until it passes there again. */
const checksFailedRule = ruleOfRuns('checks-failed', (runs) => {
  const failures = [...groupBy(standingFailures(runs), ({ run }) => run)]
    .map(([run, group]) => ({ run, checks: group.map(({ check }) => check) }))
    .map((failure) => ({ ...failure, at: endOf(failure.checks, failure.run.ci) }))
    .sort((a, b) => b.at - a.at);
  const [newest] = failures;
  if (!newest) return { found: null };
  const sentences = failures.flatMap(({ run: { ci }, checks, at }) => [
    `${failedChecksWords(checks)} at ${formatUtc(at)}, after ${ci.actor} deployed ${shortCommit(ci.commit)}.`,
    checks.every(({ slow }) => slow) ? 'Slow tests hold no merge back.' : heldBackSentence(ci),
  ]);
  return { found: { message: [...new Set(sentences)].filter(Boolean).join(' '), at: newest.at, runId: newest.run.id } };
});

/** A successful job of which its cluster holds no record, until a later full deploy has completed there. */
const unconfirmedDeployRule = ruleOfRuns('unconfirmed-deploy', (runs, { fullDeploys }) => {
  const run = runs.findLast(isUnconfirmed);
  const deployed = fullDeploys.findLast(({ status }) => status === 'completed');
  if (!run || (deployed && deployed.startedAt > run.startedAt)) return { found: null };
  const { id: runId, ci, lastActivityAt: at } = run;
  const message =
    `CI says that ${ci.actor} deployed ${shortCommit(ci.commit)} at ${formatUtc(at)}, but the cluster holds no ` +
    'record of it, so it counts for nothing here. Check which cluster the job reached, and which one we read.';
  return { found: { message, at, runId } };
});

/** By the banner in a job's log, until a later one deploys the controller without it. */
const staleListenersRule = ruleOfRuns('stale-listeners', (runs, { attempts }) => {
  const looks = runs.flatMap((run) => {
    const { log } = run.ci;
    const at = log?.steps.find(({ name }) => name === ARC_CONTROLLER)?.finishedAt;
    // The banner may be in the part of a log that wasn't read.
    const isTelling = log && (log.staleListeners || !log.truncated) && hasEnded(run.ci) && !isUnconfirmed(run);
    return at && isTelling ? [{ run, at, isStale: log.staleListeners }] : [];
  });
  const [first, last] = [looks[looks.findLastIndex(({ isStale }) => !isStale) + 1], looks.at(-1)];
  if (!last) return null;
  if (!first) return { found: null, asOf: last.at };
  const message =
    `The deploy of ${formatUtc(last.at)} left listeners on an older image than ARC's controller, says its log. ` +
    "A restart by hand can't be seen.";
  const isDeployedSince = attempts.get(ARC_CONTROLLER)?.at(-1)?.runId !== last.run.id;
  const remedies: Remedy[] = [{ kind: 'restart-listeners', force: false }];
  const found = { message, modules: [ARC_CONTROLLER], at: first.at, runId: last.run.id, remedies };
  return { found: isDeployedSince ? { ...found, lastSeenAt: last.at } : found, asOf: last.at };
});

/** A resume goes on after a runner set that it can't restore, so one that failed may have restored all the others. */
function drainedMessage(drain: Drain, drains: Drain[]): string {
  const resume = drains.findLast(({ action, at }) => action === 'resume' && at > drain.at);
  const drainedAgain = drains.some(({ action, at }) => action === 'drain' && at > (resume?.at ?? Infinity));
  if (!resume || drainedAgain)
    return `${drainSentence(drain)} It takes no jobs until undrained; a resume by hand can't be seen.`;
  const outlook =
    resume.status === 'running' ? 'may not take jobs yet' : "may still take no jobs; the job's log names them";
  return `${drainSentence(resume)} After the drain of ${formatUtc(drain.at)}, some runner sets ${outlook}.`;
}

/** By the workflows alone. Where the runner sets have been read since the last of them, those decide. */
const drainedRule: FindingRule = {
  kind: 'drained',
  witness: 'ci',
  check({ id }, fleet) {
    const jobs = fleet.jobs(id);
    if (!jobs) return null;
    const drains = drainsOf(id, jobs);
    const last = drains.findLast((each) => each.action === 'drain' || endsDrain(each));
    const [drain, asOf] = [drainInForce(drains), last?.at ?? 0];
    if (!drain) return { finding: null, asOf };
    const message = drainedMessage(drain, drains);
    const isResuming = drains.at(-1)?.action === 'resume' && drains.at(-1)?.status === 'running';
    const remedies: Remedy[] = isResuming ? [] : [{ kind: 'resume', href: drain.url }];
    return {
      finding: {
        kind: 'drained',
        cluster: id,
        message,
        urgent: true,
        modules: [],
        at: drain.at,
        runId: null,
        remedies,
      },
      asOf,
    };
  },
};

/** They come after live state's rules, which decide where both speak of the same time. */
export const CI_RULES: FindingRule[] = [checksFailedRule, unconfirmedDeployRule, staleListenersRule, drainedRule];
