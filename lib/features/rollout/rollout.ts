import { BASE } from '@/lib/core/audit-log/event';
import { type Attempt, isInFlight, type Run, stepOf } from '@/lib/core/audit-log/run';
import { hasFailed, latestChecks } from '@/lib/core/ci/outcomes';
import { failedVerb } from '@/lib/core/ci/run-words';
import { waitingWords } from '@/lib/core/ci/waiting';
import type { Cell, ClusterState } from '@/lib/core/fleet/fleet';
import { isSameCommit } from '@/lib/core/git/commit';
import { longestSpellings } from '@/lib/core/git/deployed-commits';
import type { RepoFacts } from '@/lib/core/git/repo-facts';
import { isSideBranch, originOf } from '@/lib/core/git/side-branch';
import { counted, listed } from '@/lib/core/text/words';
import type { Seconds } from '@/lib/core/time/time';

/** In the order in which they call for a look. */
export const ROLLOUT_STATES = [
  'failed',
  'stale',
  'running',
  'partial',
  'not-yet',
  'unknown',
  'done',
  'covered',
  'skipped',
] as const;
export type RolloutState = (typeof ROLLOUT_STATES)[number];

export interface RolloutStop {
  cluster: string;
  state: RolloutState;
  /** The step, or the modules. */
  detail: string | null;
  runId: string | null;
  at: Seconds | null;
}

export interface Rollout {
  commit: string;
  branch: string;
  origin: ReturnType<typeof originOf>;
  /** From main, and the subject of a full deploy somewhere. */
  isRelease: boolean;
  firstDeployedAt: Seconds;
  /** In promotion order. */
  stops: RolloutStop[];
}

export interface RolloutCluster {
  state: ClusterState;
  /** By their commit as recorded, oldest first. */
  runs: ReadonlyMap<string, readonly Run[]>;
  settle: (run: Run) => Run;
  /** Its newest full deploy. */
  release: Run | null;
  /** The end of the last stretch whose full deploys it dropped before we read them. */
  lostUntil: Seconds;
}

/** The commits that were first deployed most recently, and how far each has come. */
export function rolloutsOf(
  clusters: readonly RolloutCluster[],
  limit: number,
  repo: RepoFacts | null,
  pastAt: Seconds | null,
): Rollout[] {
  const firstByHash = new Map<string, Run>();
  const keepFirst = (firsts: Map<string, Run>, key: string, run: Run | undefined): void => {
    if (run && run.startedAt < (firsts.get(key)?.startedAt ?? Infinity)) firsts.set(key, run);
  };
  for (const { runs } of clusters) for (const [hash, [first]] of runs) keepFirst(firstByHash, hash, first);
  const spellings = longestSpellings(firstByHash.keys());
  const firsts = new Map<string, Run>();
  for (const [hash, commit] of spellings) keepFirst(firsts, commit, firstByHash.get(hash));

  // Someone's twenty tries from a branch would push every release off the page.
  const branches = new Set<string>();
  const isNewestOfBranch = (branch: string): boolean => !branches.has(branch) && Boolean(branches.add(branch));
  const newest = [...firsts]
    .sort(([, a], [, b]) => b.startedAt - a.startedAt)
    .filter(([, { branch, kind }]) => kind === 'deploy' || !isSideBranch(branch) || isNewestOfBranch(branch))
    .slice(0, limit);
  return newest.map(([commit, first]) => {
    const hashes = [...spellings].filter(([, longest]) => longest === commit).map(([hash]) => hash);
    const isOvertakenBy = ({ commit: other }: Run): boolean =>
      repo?.isAncestor(other, commit) !== true &&
      (firsts.get(spellings.get(other) ?? '')?.startedAt ?? 0) > first.startedAt;
    const stops = clusters.map((cluster): RolloutStop => {
      const { state, release, lostUntil } = cluster;
      const runs = hashes.flatMap((hash) => cluster.runs.get(hash) ?? []).sort((a, b) => a.startedAt - b.startedAt);
      if (runs.length > 0) return stopOf(state, runs.map(cluster.settle));
      const absent = (why: RolloutState, detail: string | null = null): RolloutStop => {
        return { cluster: state.id, state: why, detail, runId: null, at: null };
      };
      const job = state.waiting.find((one) => isSameCommit(one.commit, commit));
      if (job) return absent('not-yet', waitingWords(job));
      if ((state.observedAt ?? -Infinity) < first.startedAt) return absent('unknown');
      if (isCovered(state, commit, repo)) return absent('covered');
      if (release && isOvertakenBy(release)) return absent(lostUntil > first.startedAt ? 'unknown' : 'skipped');
      return absent(isUntold(state) ? 'unknown' : 'not-yet');
    });
    const origin = originOf({ branch: first.branch, commit }, repo, pastAt);
    const isWhole = clusters.some(({ runs }) =>
      hashes.some((hash) => runs.get(hash)?.some(({ kind }) => kind === 'deploy')),
    );
    const isRelease = isWhole && (origin === 'main' || !isSideBranch(first.branch));
    return { commit, branch: first.branch, origin, isRelease, firstDeployedAt: first.startedAt, stops };
  });
}

/** No module is known to be at another commit, and some could be at this one. */
function isUntold({ cells }: ClusterState): boolean {
  const isAtAnother = ({ state, good }: Cell): boolean => good !== null && state !== 'unknown' && state !== 'removed';
  return cells.some(({ state }) => state === 'unknown') && !cells.some(isAtAnother);
}

/** Every module there is as the commit would leave it, or newer. */
function isCovered({ id, cells }: ClusterState, commit: string, repo: RepoFacts | null): boolean {
  return cells.every(({ module, state, good }) => {
    if (state === 'removed') return true;
    if (!good || state === 'unknown') return false;
    if (isSameCommit(good.commit, commit)) return true;
    return ['same', 'equivalent', 'ahead'].includes(repo?.drift(id, module, good.commit, commit)?.drift ?? '');
  });
}

function stopOf({ id, spec }: ClusterState, runs: Run[]): RolloutStop {
  const last = runs.at(-1) as Run;
  const stop = (state: RolloutState, run: Run, detail: string | null = null): RolloutStop => {
    return { cluster: id, state, detail, runId: run.id, at: run.finishedAt ?? run.lastActivityAt };
  };
  const newest = new Map<string, Attempt>(runs.flatMap(({ attempts }) => attempts.map((one) => [one.module, one])));
  const done = [...newest.values()].filter(({ status }) => status === 'completed').map(({ module }) => module);
  const full = runs.findLast(({ kind, extent }) => kind === 'deploy' && (!extent || extent === 'unknown'));
  const stillStands = (run: Run): boolean => {
    const attempt = newest.get(stepOf(run));
    return attempt ? attempt.runId === run.id : run === full;
  };

  const running = runs.findLast(({ status }) => status === 'running');
  if (running) return stop('running', running, stepOf(running));
  const stopped = runs.findLast((run) => (run.status === 'failed' || isInFlight(run.status)) && stillStands(run));
  if (stopped?.extent === 'nothing') return stop('failed', stopped, 'before it deployed');
  if (stopped) return stop(stopped.status === 'failed' ? 'failed' : 'stale', stopped, stepOf(stopped));
  const whole = runs.find(({ kind, status }) => kind === 'deploy' && status === 'completed');
  if (whole) return stop('done', whole, full?.ci && latestChecks(full.ci).some(hasFailed) ? 'tests failed' : null);
  if (spec.modules && [BASE, ...spec.modules].every((module) => done.includes(module))) return stop('done', last);
  if (!done.length && last.extent === 'nothing')
    return stop('not-yet', last, `its job ${failedVerb(last)} before deploying`);
  if (!done.length && last.extent === 'unconfirmed') return stop('not-yet', last, 'no record of its job');
  if (done.length === 0) return stop('not-yet', last, 'begun, and given up');
  return stop('partial', last, done.length > 2 ? counted(done.length, 'module') : listed(done));
}
