import type { DeployJob } from '@/lib/core/audit-log/deploy-job';
import { type CiSource, LOG_LIMIT_MIB } from '@/lib/core/ci/job-source';
import { counted } from '@/lib/core/text/words';

export interface CiExamination {
  title: string;
  /** Having no token, and a log that is gone or too large, limit what is known, and fail nothing. */
  checks: { outcome: 'ok' | 'failed' | 'limited'; detail: string; fix: string | null }[];
}

/** Null while CI is off. */
export function examineCi({ status, jobs }: CiSource): CiExamination | null {
  if (status.state === 'off') return null;
  const deploys = jobs.filter((job) => job.kind === 'deploy');
  const logs = counted(deploys.filter(({ log }) => log).length, 'log');
  const read = { outcome: 'ok', detail: `Read ${counted(jobs.length, 'job')} and ${logs}.`, fix: null } as const;
  const latest = new Map(deploys.filter(({ startedAt }) => startedAt !== null).map((job) => [job.cluster, job]));
  return {
    title: `GitHub ${status.repository}`,
    checks: [
      ...(status.state === 'live' ? [read] : []),
      ...status.faults.map(({ kind, detail, fix }) => ({
        outcome: kind === 'no-token' ? ('limited' as const) : ('failed' as const),
        detail,
        fix,
      })),
      ...[...latest.values()].flatMap(logLimits),
    ],
  };
}

function logLimits({ cluster, log, logMissing, url }: DeployJob): CiExamination['checks'] {
  const subject = `The log of the last deploy of ${cluster}`;
  if (logMissing === 'expired') {
    const fix = 'Keep `serve` running: it archives what each log says before GitHub drops it.';
    return [{ outcome: 'limited', detail: `${subject} has expired.`, fix }];
  }
  if (!log?.truncated) return [];
  const detail = `${subject} is over the limit of ${LOG_LIMIT_MIB} MiB, and only part of it was read.`;
  return [{ outcome: 'limited', detail, fix: `Read the rest at ${url}` }];
}
