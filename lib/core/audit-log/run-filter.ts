import { compareText, firstWhere } from '@/lib/core/collections/lists';
import { DAY, type Seconds } from '@/lib/core/time/time';
import type { DeployHistory } from './deploy-history';
import { type Run, type RunStatus, stepOf } from './run';

/** No recorded duration is longer. */
const LONGEST_RUN = 7 * DAY;

export type RunPosition = Pick<Run, 'startedAt' | 'id'>;

export interface RunFilter {
  cluster?: string;
  environment?: string;
  /** Runs that hold an attempt at it. */
  module?: string;
  /** Runs whose step in question is this one. */
  failedAt?: string;
  /** The account on record, or who began the CI job. */
  user?: string;
  branch?: string;
  /** A hash of any length. */
  commit?: string;
  status?: RunStatus;
  where?: (run: Run) => boolean;
  /** The runs that were under way between the two, inclusively. */
  from?: Seconds;
  to?: Seconds;
  /** With `began`, only the runs that started between `from` and `to`. */
  range?: 'active' | 'began';
  /** Only runs that come after this one, newest first. */
  after?: RunPosition;
  limit: number;
}

export interface RunPage {
  runs: Run[];
  /** Where the next page begins, if there is one. */
  next: RunPosition | null;
}

export function newestFirst(a: RunPosition, b: RunPosition): number {
  return b.startedAt - a.startedAt || compareText(b.id, a.id);
}

function matcher({ module, failedAt, user, branch, commit, where, after }: RunFilter): (run: Run) => boolean {
  const hash = commit?.toLowerCase() ?? '';
  const atCommit = (deployed: { commit: string }): boolean =>
    deployed.commit.startsWith(hash) || hash.startsWith(deployed.commit);
  return (run) =>
    (!user || run.user === user || run.actor === user) &&
    (!branch || run.branch === branch) &&
    (!module || run.attempts.some((attempt) => attempt.module === module)) &&
    (!failedAt || stepOf(run) === failedAt) &&
    (!hash || atCommit(run) || run.attempts.some(atCommit)) &&
    (!after || newestFirst(after, run) < 0) &&
    (!where || where(run));
}

/** The newest runs that match, across clusters. */
export function findRuns(histories: Iterable<DeployHistory>, filter: RunFilter): RunPage {
  const { limit, status, from = -Infinity, range } = filter;
  const matches = matcher(filter);
  const newest = Math.min(filter.to ?? Infinity, filter.after?.startedAt ?? Infinity);
  let oldest = from - (range === 'began' ? 0 : LONGEST_RUN);
  const found: Run[] = [];
  const keepNewest = (): void => {
    found.sort(newestFirst).splice(limit + 1);
    // With a page in hand, nothing older than its last run can matter.
    oldest = found[limit]?.startedAt ?? oldest;
  };
  for (const history of histories) {
    const { runs } = history.index;
    for (let index = firstWhere(runs, ({ startedAt }) => startedAt > newest) - 1; index >= 0; index--) {
      const recorded = runs[index] as Run;
      if (recorded.startedAt < oldest) break;
      const run = history.settle(recorded);
      const wasOver = run.startedAt < from && run.lastActivityAt < from && run.status !== 'running';
      if (wasOver || (status && run.status !== status) || !matches(run)) continue;
      if (found.push(run) > 2 * limit) keepNewest();
    }
  }
  keepNewest();
  const runs = found.slice(0, limit);
  const last = runs.at(-1);
  return { runs, next: last && found.length > limit ? { startedAt: last.startedAt, id: last.id } : null };
}
