import type { DeployJob, LogMissing } from '@/lib/core/audit-log/deploy-job';
import { causeOf, errorLineOf } from '@/lib/core/ci/cause';
import { LOG_LIMIT_MIB } from '@/lib/core/ci/job-source';
import { hasEnded, outcomeOf } from '@/lib/core/ci/outcomes';
import type { Reason, RunContext } from '@/lib/core/display/run-context';

const LONGEST_LINE = 160;

const NO_LOG: Record<LogMissing, string> = {
  'no-token': "GitHub gives a job's log only with a token. Set GITHUB_TOKEN to see the lines that say why.",
  forbidden: "The token may not read this job's log. Give it read access to Actions.",
  expired: "GitHub no longer held this job's log when we asked.",
};

function whyNoLines(job: DeployJob): string | null {
  if ((job.error?.lines.length && !job.log?.endsEarly) || job.startedAt === null || job.error?.kind === 'cancelled')
    return null;
  if (job.logMissing) return NO_LOG[job.logMissing];
  if (job.log?.truncated) return `The job's log is over ${LOG_LIMIT_MIB} MiB, and its end wasn't read.`;
  if (job.log?.endsEarly) return "The job's log stops before its end, as when its runner is lost.";
  return job.log
    ? "No line of the job's log is an error that is safe to quote."
    : "The job's log hasn't been read yet.";
}

/** Why a run failed, as its CI job tells it. */
export function jobReason({ run }: RunContext): Reason | null {
  const { ci } = run;
  if (!ci || run.status !== 'failed' || outcomeOf(ci).status === 'completed') return null;
  const { error, failedStep, url } = ci;
  const where = failedStep ? `The job failed in its step “${failedStep}”.` : 'The job failed.';
  const cause = causeOf(run) ?? (hasEnded(ci) ? where : "The job hasn't ended yet.");
  const noLines = whyNoLines(ci);
  // A job that touched a cluster gets its advice under the diagnosis.
  const isRefused = run.extent === 'nothing' && error?.kind === 'credentials';
  // Where we know no such error, the log's own words are the reason.
  const logged = error?.kind === 'other' && errorLineOf(ci)?.slice(0, LONGEST_LINE);
  const rest = [noLines, isRefused && 'Check the role that the workflow assumes, then re-run the job.'];
  return {
    sentence: [
      { strong: cause },
      ...(logged ? [' ', { code: logged }] : []),
      ...rest.flatMap((text) => (text ? ` ${text}` : [])),
    ],
    evidence: error?.lines.length ? [{ kind: 'quote', text: error.lines.join('\n') }] : [],
    link: { href: url, label: "The job's log" },
  };
}
