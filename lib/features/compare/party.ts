import { readRef } from '@/lib/core/api/pasted-ref';
import { requireCluster } from '@/lib/core/api/query';
import { messageOf, notFound } from '@/lib/core/errors/errors';
import type { ClusterState } from '@/lib/core/fleet/fleet';
import type { FleetMoment } from '@/lib/core/fleet/fleet-moment';
import { shortCommit } from '@/lib/core/git/commit';
import { refName, resolveRef } from '@/lib/core/git/git-ref';
import type { CommitInfo } from '@/lib/core/git/repo-facts';
import type { Repository } from '@/lib/core/git/repository';

/** One side of a comparison: a cluster, or a commit. It is neither while git is looking for the commit, or can't find it. */
export interface Party {
  /** As a link gives it. */
  id: string;
  /** As a sentence gives it. */
  name: string;
  cluster: ClusterState | null;
  commit: CommitInfo | null;
  /** Why its commit can't be found, and the fix. */
  missing: string | null;
}

/** A cluster's name goes before a ref's. */
export function partyOf(repository: Repository, moment: FleetMoment, asked: string): Party {
  const ref = moment.cluster(asked) ? null : readRef(asked, moment, repository);
  if (!ref) {
    const { id } = clusterOrRefusal(moment, asked);
    return { id, name: id, cluster: moment.state(id), commit: null, missing: null };
  }
  const { facts } = repository;
  const at = moment.past ? moment.asOf : null;
  const found = resolveRef(repository, ref, at);
  const id = refName(ref);
  const commit = facts && found.state === 'known' ? facts.info(found.value) : null;
  const missing = found.state === 'unknown' ? found.why : null;
  return { id, name: ref.kind === 'hash' ? shortCommit(id) : id, cluster: null, commit, missing };
}

function clusterOrRefusal(moment: FleetMoment, asked: string): { id: string } {
  try {
    return requireCluster(moment, asked).memory.spec;
  } catch (error) {
    throw notFound(`${messageOf(error)} It may also be main, a hash or a pull request's number.`);
  }
}

export function wereRead(...parties: Party[]): boolean {
  return parties.every(({ cluster }) => cluster?.observedAt !== null);
}

/** A page waits for a fetch to bring the commit. Whoever asks only once gets an error. */
export function requireFound(...parties: Pick<Party, 'missing'>[]): void {
  for (const { missing } of parties) if (missing !== null) throw notFound(missing);
}
