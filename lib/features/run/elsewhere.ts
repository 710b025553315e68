import type { DeployHistory } from '@/lib/core/audit-log/deploy-history';
import { type Attempt, type Run, type RunStatus, timeOf } from '@/lib/core/audit-log/run';
import { isSeen } from '@/lib/core/catalogue/cluster';
import { firstWhere, groupBy } from '@/lib/core/collections/lists';
import type { RunContext } from '@/lib/core/display/run-context';
import { type Item, list, paragraph, section, type Section } from '@/lib/core/document/document';
import type { ClusterState } from '@/lib/core/fleet/fleet';
import { isKnownCommit, isSameCommit, shortCommit } from '@/lib/core/git/commit';
import type { RepoFacts } from '@/lib/core/git/repo-facts';
import { clusterPath, runPath, withQuery } from '@/lib/core/pages/links';
import { counted } from '@/lib/core/text/words';
import type { Seconds } from '@/lib/core/time/time';

const MOST_RESULTS = 9;
/** How many of a cluster's deploys, before the run and after it, are searched for the same module. */
const NEARBY = 4;

/** Trouble first. */
const ORDER = [
  'failed',
  'stale',
  'running',
  'waiting',
  'abandoned',
  'unrecorded',
  'completed',
  'not-tried',
  'unknown',
] as const;

const WORDS: Partial<Record<Result['kind'], string>> = { waiting: 'on its way', 'not-tried': 'not tried' };

interface Result extends Item {
  kind: (typeof ORDER)[number];
}

function tried(status: RunStatus, runId: string, time: Seconds): Result {
  return { kind: status, text: [{ status, href: runPath(runId) }, ' ', { time }] };
}

/** A finished deploy there of another commit that holds the very same module, as one from the merge queue does. */
function twinOf(attempt: Attempt, cluster: string, history: DeployHistory, repo: RepoFacts): Attempt | undefined {
  const attempts = history.recorded(attempt.module);
  const place = firstWhere(attempts, (other) => timeOf(other) >= attempt.startedAt);
  return (
    attempts
      .slice(Math.max(0, place - NEARBY), place + NEARBY)
      .filter(({ status, commit }) => status !== 'running' && isKnownCommit(commit))
      // Not findLast alone: git is asked about all of them at once.
      .filter(({ commit }) => repo.drift(cluster, attempt.module, commit, attempt.commit)?.drift === 'equivalent')
      .at(-1)
  );
}

function resultOn(state: ClusterState, { run, attempt, moment, repository }: RunContext): Result | null {
  const history = moment.history(state.id);
  if (state.id === run.cluster || !history) return null;
  const atCommit = (other: Attempt | Run): boolean => isSameCommit(other.commit, (attempt ?? run).commit);
  const same = attempt && history.attempts(attempt.module).findLast(atCommit);
  if (same) return tried(same.status, same.runId, timeOf(same));
  const deploy = !attempt && history.fullDeploys.findLast(atCommit);
  if (deploy) return tried(history.settle(deploy).status, deploy.id, deploy.lastActivityAt);
  if (attempt && !state.cells.some((cell) => cell.module === attempt.module && cell.state !== 'removed')) return null;
  const coming = state.inFlight.find(({ run }) => run.status === 'running' && run.kind === 'deploy' && atCommit(run));
  if (coming) {
    return {
      kind: 'waiting',
      text: [{ status: 'running', words: 'on its way there now', href: runPath(coming.run.id) }],
    };
  }
  const blind = history.fullDeploys.findLast((other) => other.extent === 'unknown' && atCommit(other));
  if (blind) return { kind: 'unknown', text: [{ href: runPath(blind.id), label: "can't tell how far its job got" }] };
  const twin = attempt && twinOf(attempt, state.id, history, repository);
  if (twin) {
    return {
      ...tried(twin.status, twin.runId, timeOf(twin)),
      note: `as ${shortCommit(twin.commit)}, with the same module`,
    };
  }
  return isSeen(state, moment)
    ? { kind: 'not-tried', text: [{ muted: 'not tried' }] }
    : { kind: 'unknown', text: [{ muted: "can't be read" }] };
}

/** If the same commit went well everywhere else, the cause is more likely in this cluster. */
export function elsewhereSection(context: RunContext): Section | null {
  const { run, attempt, moment } = context;
  const { commit } = attempt ?? run;
  if (!isKnownCommit(commit)) return null;
  const results = moment
    .fleet()
    .clusters.flatMap((state) => {
      const result = resultOn(state, context);
      return result ? { ...result, name: { href: clusterPath(state.id), label: state.id } } : [];
    })
    .sort((a, b) => ORDER.indexOf(a.kind) - ORDER.indexOf(b.kind));
  const more = results.length - MOST_RESULTS;
  const all = {
    href: withQuery('/timeline', { commit, module: attempt?.module }),
    label: `And ${counted(more, 'more cluster')}`,
  };
  const tally = [...groupBy(results, ({ kind }) => kind)].map(
    ([kind, { length }]) => `${length} ${WORDS[kind] ?? kind}`,
  );
  return section(
    // A full deploy there may have failed at another step, so the tally names the module.
    {
      title: 'The same commit elsewhere',
      aside: [`${attempt ? `${attempt.module}: ` : ''}${tally.join(', ')}`],
      width: 'narrow',
    },
    list(results.slice(0, MOST_RESULTS)),
    more > 0 && paragraph([all]),
  );
}
