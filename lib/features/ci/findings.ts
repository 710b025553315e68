import { drainInForce, drainSentence, drainsOf, endsDrain } from '@/lib/core/ci/drains';
import type { CiCheck, CiJob, DeployJob } from '@/lib/core/ci/job';
import { hasFailed, latestChecks, outcomeOf } from '@/lib/core/ci/outcomes';
import { heldBackSentence } from '@/lib/core/ci/run-words';
import type { FindingRule } from '@/lib/core/fleet/finding-rule';
import { shortCommit } from '@/lib/core/git/commit';
import { listed } from '@/lib/core/text/words';
import { formatUtc } from '@/lib/core/time/time';

const isVerdict = (check: CiCheck): boolean => hasFailed(check) || check.conclusion === 'success';

/** While a test is run again, or if that try was cancelled, its earlier result stands. */
function verdictsOf(job: DeployJob): CiCheck[] {
  return latestChecks(job).map(
    (last) => job.checks.findLast((one) => one.name === last.name && isVerdict(one)) ?? last,
  );
}

function isTested(job: CiJob): job is DeployJob {
  if (job.kind !== 'deploy' || !job.checks.length || outcomeOf(job).status !== 'completed') return false;
  const verdicts = verdictsOf(job);
  return verdicts.some(hasFailed) || verdicts.every(isVerdict);
}

/** Failed tests after a completed deploy, until a later deploy's tests pass there. */
export const checksFailedRule: FindingRule = {
  kind: 'checks-failed',
  witness: 'ci',
  check({ id }, fleet) {
    const jobs = fleet.jobs(id);
    const job = jobs?.findLast(isTested);
    const failed = job ? verdictsOf(job).filter(hasFailed) : [];
    if (!job || !failed.length) return jobs && { finding: null };
    const at = Math.max(...failed.map(({ finishedAt }) => finishedAt ?? job.createdAt));
    const names = listed(failed.map(({ name }) => name));
    const told = `${names} failed at ${formatUtc(at)}, after ${job.actor} deployed ${shortCommit(job.commit)}.`;
    const message = [told, heldBackSentence(job)].filter(Boolean).join(' ');
    const runId = fleet.history(id)?.index.runs.findLast(({ ci }) => ci?.id === job.id)?.id ?? null;
    return { finding: { kind: 'checks-failed', cluster: id, message, urgent: true, modules: [], at, runId } };
  },
};

/** By the workflows alone. Where the runner sets have been read since the last of them, those decide. */
export const drainedByCiRule: FindingRule = {
  kind: 'drained',
  witness: 'ci',
  check({ id }, fleet) {
    const jobs = fleet.jobs(id);
    if (!jobs) return null;
    const drains = drainsOf(id, jobs);
    const last = drains.findLast((each) => each.action === 'drain' || endsDrain(each));
    const [drain, asOf] = [drainInForce(drains), last?.at ?? 0];
    if (!drain) return { finding: null, asOf };
    const message = `${drainSentence(drain)} It takes no jobs until undrained; a resume by hand can't be seen.`;
    return {
      finding: { kind: 'drained', cluster: id, message, urgent: true, modules: [], at: drain.at, runId: null },
      asOf,
    };
  },
};
