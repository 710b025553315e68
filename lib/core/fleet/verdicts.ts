import type { ClusterMemory } from '@/lib/core/audit-log/cluster-memory';
import type { ClusterLog } from '@/lib/core/audit-log/fleet-log';
import { waitingOf } from '@/lib/core/ci/waiting';
import { isSameList } from '@/lib/core/collections/same-list';
import type { RepoFacts } from '@/lib/core/git/repo-facts';
import { inFlightOf, openFailuresOf } from './attention';
import { cellsOf, type ClusterFacts } from './cells';
import { findingsOf, SEEN_IN_THE_LOG } from './findings';
import type { ClusterState } from './fleet';

export type Verdicts = Pick<ClusterState, 'cells' | 'failures' | 'inFlight' | 'waiting' | 'findings' | 'notSeen'>;

/** What was last decided for each cluster, so that an event on one costs nothing on the others. */
const decided = new WeakMap<ClusterLog, { inputs: unknown[]; verdicts: Verdicts }>();

export function decide(facts: ClusterFacts, problems: readonly string[], repo: RepoFacts | null): Verdicts {
  const [failures, inFlight] = [openFailuresOf(facts), inFlightOf(facts)];
  const findings = findingsOf(facts, problems, [...failures, ...inFlight]);
  return {
    cells: cellsOf(facts, repo),
    failures,
    inFlight,
    waiting: waitingOf(facts.jobs),
    findings,
    notSeen: facts.wasRead ? SEEN_IN_THE_LOG : {},
  };
}

/** Time alone ends `running`, and word from CI can bring it back. */
function dependsOnClock({ cells, inFlight }: Verdicts): boolean {
  return (
    inFlight.some(({ state, run }) => state === 'running' || run.ci) ||
    cells.some(({ latest }) => latest?.status === 'running')
  );
}

/** For the present: the last verdicts, where nothing that they rest on has changed. */
export function decideAgain(
  { log, memory }: { log: ClusterLog; memory: ClusterMemory },
  facts: ClusterFacts,
  { repo, staleAfter }: { repo: (RepoFacts & { version: number }) | null; staleAfter: number },
): Verdicts {
  const { problems } = memory;
  const inputs: unknown[] = [log.history.version, log.strays.length, facts.wasRead, memory.spec, problems, staleAfter];
  inputs.push(repo?.version, facts.history.index, facts.jobs, facts.fromCi);
  const before = decided.get(log);
  if (before && !dependsOnClock(before.verdicts) && isSameList(inputs, before.inputs)) {
    return before.verdicts;
  }
  const verdicts = decide(facts, problems, repo);
  decided.set(log, { inputs, verdicts });
  return verdicts;
}
