import { DEPLOY } from '@/lib/core/audit-log/event';
import type { Run } from '@/lib/core/audit-log/run';
import { clusterRuns } from '@/lib/core/fleet/cluster-runs';
import type { FleetMoment } from '@/lib/core/fleet/fleet-moment';
import { isKnownCommit } from '@/lib/core/git/commit';
import { type CommitNode, divergence } from '@/lib/core/git/commit-graph';
import type { GitFacts } from '@/lib/core/git/git-facts';
import type { CommitInfo } from '@/lib/core/git/repo-facts';
import type { Repository } from '@/lib/core/git/repository';
import { type Rollout, type RolloutCluster, rolloutsOf } from './rollout';

/** Of main's commits since the last deploy, no more than this many are looked into. */
const MOST_UNDEPLOYED = 200;

export function findRollouts(
  repository: Repository,
  moment: FleetMoment,
  { environment, limit }: { environment?: string; limit: number },
): Rollout[] {
  const { clusters } = moment.fleet();
  const inputs = clusters.flatMap((state): RolloutCluster[] => {
    const [known, history] = [moment.cluster(state.id), moment.history(state.id)];
    if (!known || !history) return [];
    const release = history.fullDeploys.at(-1) ?? null;
    const lost = moment.gaps({ cluster: state.id }).find(({ kind, step }) => kind === 'dropped' && step === DEPLOY);
    const settle = (run: Run): Run => history.settle(run);
    return [{ state, runs: clusterRuns(moment, known).byCommit, settle, release, lostUntil: lost?.to ?? -Infinity }];
  });
  // The commits are the whole fleet's, so that prod alone still shows what staging has and it hasn't.
  const shown = new Set(clusters.filter((one) => !environment || one.environment === environment).map(({ id }) => id));
  return rolloutsOf(inputs, limit, repository, moment.past ? moment.asOf : null).map((rollout) => ({
    ...rollout,
    stops: rollout.stops.filter(({ cluster }) => shown.has(cluster)),
  }));
}

/** Main's commits that change a deployed module and that no cluster's version of it reaches, newest first. */
export function undeployedCommits({ facts }: Repository, moment: FleetMoment): CommitInfo[] {
  const tip = moment.main && facts?.graph.get(moment.main.sha);
  if (!facts || !tip) return [];
  const cells = moment.fleet().clusters.flatMap((cluster) => cluster.cells.filter(({ state }) => state !== 'removed'));
  const hashes = new Set(cells.flatMap(({ good, latest }) => [good?.commit ?? '', latest?.commit ?? '']));
  const answers = [...hashes].filter(isKnownCommit).map((hash) => facts.commit(hash));
  const deployed = answers.flatMap((answer) => (answer.state === 'known' ? [answer.value] : []));
  if (deployed.length === 0 || answers.some(({ state }) => state === 'pending')) return [];

  return beyond(facts, tip, deployed)
    .slice(0, MOST_UNDEPLOYED)
    .filter((commit) => {
      const answer = facts.change(commit.sha);
      const [change] = answer.state === 'known' ? answer.value.differences : [];
      if (!change?.files.length) return false;
      return cells.some(({ cluster, module }) => facts.inputs.names(change, module, facts.namesOf(cluster)).length);
    })
    .map((commit) => facts.info(commit));
}

/** What `tip` reaches and none of `deployed` does. A merge queue's commit stands for the one that was merged. */
function beyond(facts: GitFacts, tip: CommitNode, deployed: CommitNode[]): CommitNode[] {
  const everything = { ...tip, sha: '', parentNodes: deployed };
  everything.generation = 1 + Math.max(...deployed.map(({ generation }) => generation));
  const { onlyFrom, onlyTo } = divergence(everything, tip);
  const tried = new Set(onlyFrom.slice(1).map((commit) => facts.info(commit).pullRequest));
  return onlyTo.filter((commit) => {
    const { pullRequest } = facts.info(commit);
    return commit.parents.length === 1 && (pullRequest === null || !tried.has(pullRequest));
  });
}
