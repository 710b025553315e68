import { groupBy } from '@/lib/core/collections/lists';
import { isSameCommit } from '@/lib/core/git/commit';
import { formatDuration, formatUtc } from '@/lib/core/time/time';
import { type Cause, cause } from '@/lib/core/workloads/diagnosis';
import type { Revision } from '@/lib/core/workloads/objects';
import { findRelease, moduleOfRelease } from '@/lib/core/workloads/ownership';
import type { WorkloadSnapshot } from '@/lib/core/workloads/snapshot';
import type { Target } from '@/lib/core/workloads/target';
import { greatest } from './groups';
import { roughly } from './roughly';

/** The newest revision of each of the module's releases. */
export function releasesOf(snapshot: WorkloadSnapshot, target: Target): Revision[] {
  return [...groupBy(snapshot.revisions, ({ release }) => release)]
    .filter(([release]) => moduleOfRelease(target.tenants, release) === target.module)
    .map(([, revisions]) => greatest(revisions, ({ number }) => number));
}

function failedCause(
  { release, number, changedAt: at }: Revision,
  { attempt, previous }: Target,
): Partial<Cause> & { summary: string } {
  const evidence = [`Revision ${number} failed at ${formatUtc(at)}, and nothing rolled it back.`];
  if (attempt?.status === 'failed' && at < attempt.startedAt) evidence.push('That was before this deploy began.');
  const advice = 'A plain retry sees no difference and skips the upgrade: deploy with force to make it run.';
  if (attempt?.status !== 'completed') return { summary: `The helm release ${release} failed.`, evidence, advice };
  const retried = previous?.status === 'failed' && isSameCommit(previous.commit, attempt.commit);
  const why = retried ? ': the retry saw no difference and skipped the upgrade' : ', though the deploy completed';
  return { summary: `The helm release ${release} is still failed${why}.`, evidence, advice };
}

/** What is wrong with a release; as text, what it is doing within its time. */
export function releaseState(revision: Revision, snapshot: WorkloadSnapshot, target: Target): Cause | string | null {
  const { release, namespace, number, status } = revision;
  const subject = { object: `release/${release}`, namespace };
  if (status === 'failed') return cause({ kind: 'helm-failed', ...subject, ...failedCause(revision, target) });
  if (!status.startsWith('pending-') && status !== 'uninstalling') return null;

  // An uninstall makes no revision of its own: it marks the newest, however old that is.
  const at = status === 'uninstalling' ? revision.changedAt : revision.at;
  const age = snapshot.takenAt - at;
  const timeout = findRelease(target.facts, release)?.timeoutSeconds ?? 0;
  const state = `The helm release ${release} has been ${status} for ${formatDuration(age)}`;
  if (age <= timeout) return `${state}, within its ${roughly(timeout)}.`;
  const earlier = snapshot.revisions.filter((each) => each.release === release && each.number < number);
  const newest = (revisions: Revision[]): number => Math.max(0, ...revisions.map((each) => each.number));
  const lastGood = newest(earlier.filter((each) => ['deployed', 'superseded'].includes(each.status)));
  // Helm keeps only a few revisions, and a rollback to a failed one frees the release as well.
  const back = status === 'uninstalling' ? 0 : lastGood || newest(earlier);
  return cause({
    kind: 'helm-pending',
    ...subject,
    summary: `${state}, and helm waits ${roughly(timeout)}: it is stuck.`,
    evidence: [
      `${status === 'uninstalling' ? 'The uninstall' : `Revision ${number}`} began at ${formatUtc(at)}.`,
      ...(lastGood ? [`Revision ${lastGood} is the last that was deployed.`] : []),
    ],
    advice: `Make sure that no helm is still at work on it, then ${back ? `roll the release back to revision ${back}` : 'uninstall the release'}: until then, every upgrade is refused.`,
    remedy: {
      kind: 'free-release',
      context: target.context,
      namespace,
      release,
      ...(back ? { revision: back } : { uninstall: true }),
    },
  });
}
