import type { CiJob } from '@/lib/core/audit-log/deploy-job';
import type { CiSource, ReadSpan } from './job-source';
import { LONGEST_JOB } from './time-limits';

/** The ids of the jobs that someone has taken back. It is the same set until they change. */
interface RetractedJobs {
  readonly retractedJobs: ReadonlySet<number>;
}

/** A job's time no longer counts as read, or its records would look like a deploy by hand. */
function withoutTimeOf(read: ReadSpan[], { createdAt, startedAt, finishedAt }: CiJob): ReadSpan[] {
  const [before, after] = [(startedAt ?? createdAt) - 1, (finishedAt ?? (startedAt ?? createdAt) + LONGEST_JOB) + 1];
  const parts = read.flatMap(({ from, to }) => [
    { from, to: Math.min(to, before) },
    { from: Math.max(from, after), to },
  ]);
  return parts.filter(({ from, to }) => from <= to);
}

/** The source as if it had never told of those jobs, however often it reads them again. */
export function withoutRetracted(source: CiSource, taken: RetractedJobs): CiSource {
  let last: { all: readonly CiJob[]; ids: ReadonlySet<number>; kept: readonly CiJob[]; gone: CiJob[] } | undefined;
  let changes = 0;
  const sorted = (): NonNullable<typeof last> => {
    const [all, ids] = [source.jobs, taken.retractedJobs];
    if (last?.all === all && last.ids === ids) return last;
    if (last?.ids !== ids) changes++;
    return (last = { all, ids, kept: all.filter(({ id }) => !ids.has(id)), gone: all.filter(({ id }) => ids.has(id)) });
  };
  return {
    get version() {
      sorted();
      return source.version + changes;
    },
    get status() {
      const { status } = source;
      return { ...status, read: sorted().gone.reduce(withoutTimeOf, status.read) };
    },
    get jobs() {
      return sorted().kept;
    },
  };
}
