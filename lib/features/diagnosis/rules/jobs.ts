import { groupBy } from '@/lib/core/collections/lists';
import { formatUtc } from '@/lib/core/time/time';
import { type Cause, cause } from '@/lib/core/workloads/diagnosis';
import { type Job, keyOf } from '@/lib/core/workloads/objects';
import { greatest } from './groups';

/** Failed tries say nothing once their Job has completed, nor a CronJob's old Jobs once a later one has finished. */
export function supersededJobs(jobs: readonly Job[]): Set<string> {
  const series = groupBy(jobs, (job) => keyOf(job.namespace, job.owner ?? { kind: 'Job', name: job.name }));
  const superseded = [...series.values()].flatMap((group) => {
    const last = greatest(group, ({ outcome, createdAt }) => (outcome === 'active' ? 0 : createdAt));
    return group.filter((job) => job.outcome === 'complete' || (job !== last && job.outcome === 'failed'));
  });
  return new Set(superseded.map(({ namespace, name }) => keyOf(namespace, { kind: 'Job', name })));
}

export function jobCause({ name, namespace, owner, createdAt, message }: Job): Cause {
  return cause({
    kind: 'job-failed',
    object: `Job/${name}`,
    namespace,
    summary: owner?.kind === 'CronJob' ? `The last run of ${owner.name} failed.` : `The Job ${name} failed.`,
    evidence: [`It began at ${formatUtc(createdAt)}.`],
    message: message || null,
  });
}
