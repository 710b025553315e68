import type { CiErrorKind, DeployJob } from '@/lib/core/audit-log/deploy-job';
import type { Run } from '@/lib/core/audit-log/run';
import { listed } from '@/lib/core/text/words';
import { hasTimedOut } from './outcomes';

const CAUSES: Record<Exclude<CiErrorKind, 'other'>, string> = {
  'state-lock': "Tofu's state is locked",
  tofu: 'Tofu reported an error',
  credentials: "The job's AWS credentials were refused or had expired",
  'helm-timeout': 'Helm timed out waiting for the release',
  'helm-pending': 'Another helm operation is still pending on the release',
  'helm-rejected': "Kubernetes rejected helm's change to the release",
  harbor: "Harbor couldn't be reached",
  cancelled: 'The job was cancelled',
};

/** The kind of a failed run's error as a sentence; null where CI has none to give. */
export function causeOf({ ci, status, extent }: Run): string | null {
  if (!ci || status !== 'failed') return null;
  if (hasTimedOut(ci)) return 'The job ran out of time.';
  if (ci.startedAt === null && ci.rejectedBy.length) return `${listed(ci.rejectedBy)} rejected it.`;
  const { error, failedStep, log } = ci;
  if (error && error.kind !== 'other') {
    return `${CAUSES[error.kind].replace('the release', (words) => [words, error.release].filter(Boolean).join(' '))}.`;
  }
  if (log?.completedAt) return 'Every module completed, and the job failed after that.';
  return extent === 'nothing' && failedStep ? `Its step ${failedStep} failed.` : null;
}

/** The one line of a failed job's log that says most. */
export function errorLineOf({ error }: DeployJob): string | undefined {
  return error?.lines.find((line) => /error|failed/i.test(line)) ?? error?.lines[0];
}
