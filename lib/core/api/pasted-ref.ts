import type { CiJob } from '@/lib/core/audit-log/deploy-job';
import type { FleetMoment } from '@/lib/core/fleet/fleet-moment';
import { isKnownCommit } from '@/lib/core/git/commit';
import { type GitRef, MAIN } from '@/lib/core/git/git-ref';
import { type Pasted, readPasted } from '@/lib/core/git/pasted';
import type { Repository } from '@/lib/core/git/repository';
import { formatUtc } from '@/lib/core/time/time';

export const NO_REF = "That names no commit. Give a hash, a pull request's number, or a link to either or to a run.";

/** The jobs that have this id, or whose workflow run has, each with its cluster's id of today. */
export function jobsWithId(moment: FleetMoment, id: number): { cluster: string; job: CiJob }[] {
  return moment.known.flatMap((known) =>
    moment.ci
      .jobsOf(known)
      .filter(
        (job) =>
          job.id === id || job.runId === id || (job.kind === 'deploy' && job.checks.some((check) => check.id === id)),
      )
      .map((job) => ({ cluster: known.memory.spec.id, job })),
  );
}

/** Why what `named` holds can't be taken for our own; null if it can. Every repository has a pull request of that number. */
function whyNotOurs(named: string | null, moment: FleetMoment, { facts }: Repository): string | null {
  const forge = facts?.reader.source.forgeUrl;
  const ours = [moment.ci.status.repository, forge && new URL(forge).pathname.slice(1)].filter(Boolean);
  if (!named || ours.some((name) => name?.toLowerCase() === named.toLowerCase())) return null;
  if (ours.length > 0) return `That is in ${named}, and this fleet is deployed from ${ours[0]}.`;
  const fix = 'If it is, give the number alone, or set `repository.url`.';
  return facts && `That is in ${named}, and the clone doesn't say whether it is a clone of that. ${fix}`;
}

function refOf(pasted: Pasted, moment: FleetMoment, repository: Repository): GitRef | null {
  const { text, hash, pullRequest, ci, runId } = pasted;
  const deployed = (runId ? moment.run(runId) : null) ?? (ci && jobsWithId(moment, ci.id)[0]?.job);
  if (deployed && isKnownCommit(deployed.commit)) return { kind: 'hash', hash: deployed.commit };
  // A hash is the same commit in every fork, so the clone decides on it.
  const isHash = hash !== null && !pullRequest && isKnownCommit(hash);
  if (isHash && (!pasted.repository || repository.facts?.commit(hash).state !== 'unknown'))
    return { kind: 'hash', hash };
  const why = whyNotOurs(pasted.repository, moment, repository);
  if (why) return { kind: 'refused', name: `${pasted.repository}${pullRequest ? `#${pullRequest.number}` : ''}`, why };
  if (isHash) return { kind: 'hash', hash };
  if (pullRequest) return { kind: 'pull-request', number: pullRequest.number };
  if (text === MAIN) return { kind: 'main' };
  if (!ci?.certain) return null;
  const by = moment.past ? ` by ${formatUtc(moment.asOf)}` : '';
  const unread = `No deploy on record${by} is of GitHub's run or job ${ci.id}. Give its commit's hash instead.`;
  return {
    kind: 'refused',
    name: `run ${ci.id}`,
    why: moment.ci.status.state === 'off' ? `GitHub Actions isn't read here. ${unread}` : unread,
  };
}

/**
 * The one reader of a commit's name, as people type and paste it: `main`, a hash, `PR 812`, a line of `git log`, or a
 * link to a commit, a pull request, a run or a job. Null for what is none of these, such as a branch.
 */
export function readRef(typed: string, moment: FleetMoment, repository: Repository): GitRef | null {
  return refOf(readPasted(typed), moment, repository);
}
