import { cataloguedModules } from '@/lib/domain/catalogue/catalogue';
import { isKnownCommit, isSameCommit } from '@/lib/domain/commit';
import type { Cell, ClusterState } from '@/lib/domain/fleet';
import type { FleetMoment } from '@/lib/domain/fleet-moment';
import { type Answer, known, PENDING, unknown } from '@/lib/domain/repo/answer';
import type { CommitNode } from '@/lib/domain/repo/commit-graph';
import type { CommitTrace, Presence, Reach, ReachCell } from '@/lib/domain/repo/commit-trace';
import { goodSince } from '@/lib/domain/repo/deployed-commits';
import { isHeld, isMissing } from '@/lib/domain/repo/holding';
import { type Attempt, timeOf } from '@/lib/domain/run';
import { FixTracer } from './fix-tracer';
import type { History } from './history';
import type { Repository } from './repository';

export const NOT_TRACEABLE =
  "That is neither a commit's hash nor a pull request's number. Write it like d746ff3 or 812.";

const RUNS_SHOWN = 20;
/** Git's short hashes have at least seven digits, and pull requests have fewer. */
const PULL_REQUEST = /^(?:#(\d{1,9})|(\d{1,6}))$/;

export function isTraceable(asked: string): boolean {
  return PULL_REQUEST.test(asked) || isKnownCommit(asked);
}

/** Where a commit or a pull request runs, and which clusters hold its change. */
export function traceCommit(repository: Repository, moment: FleetMoment, asked: string): CommitTrace {
  const digits = PULL_REQUEST.exec(asked)?.slice(1).find(Boolean);
  const pullRequest = digits === undefined ? null : Number(digits);
  const { history } = repository;
  const found = find(repository, asked, pullRequest);
  const node = found.state === 'known' ? found.value : null;
  const hash = node?.sha ?? (pullRequest === null && isKnownCommit(asked) ? asked.toLowerCase() : null);
  const { runs, next } = hash ? moment.runs({ commit: hash, limit: RUNS_SHOWN }) : { runs: [], next: null };
  return {
    commit: hash ?? (pullRequest === null ? asked.slice(0, 80) : `#${pullRequest}`),
    info: history && node && history.info(node),
    onMain: history && node && history.isOnMain(node),
    running: hash ? moment.fleet().clusters.flatMap((cluster) => presenceOf(moment, cluster, hash)) : [],
    unread: moment.fleet().clusters.flatMap(({ id, observedAt }) => (observedAt === null ? [id] : [])),
    runs,
    hasMoreRuns: next !== null,
    reach: found.state !== 'known' ? found : history ? reachOf(history, moment, found.value) : PENDING,
  };
}

function find({ history, status }: Repository, asked: string, pullRequest: number | null): Answer<CommitNode> {
  if (!isTraceable(asked)) return unknown(NOT_TRACEABLE);
  if (status.state === 'opening') return PENDING;
  if (!history) {
    const need = pullRequest === null ? '' : `Only the repository knows the commit of pull request #${pullRequest}. `;
    return unknown(`${need}${status.note}`);
  }
  if (pullRequest === null) return history.commit(asked);
  const [merged] = history.graph
    .ofPullRequest(pullRequest)
    .toSorted((a, b) => Number(b.onMain) - Number(a.onMain) || b.time - a.time);
  if (merged) return known(merged);
  return unknown(
    `No commit in the clone names pull request #${pullRequest}. If it is merged, run \`git fetch\` in the clone, or ask by its commit's hash.`,
  );
}

function attemptsOf(moment: FleetMoment, { cluster, module }: Cell): readonly Attempt[] {
  return moment.history(cluster)?.recorded(module) ?? [];
}

/** From the records alone. */
function presenceOf(moment: FleetMoment, { id, cells }: ClusterState, hash: string): Presence[] {
  const inUse = cells.filter(({ state }) => state !== 'removed');
  const modules = inUse.flatMap((cell) => {
    if (cell.state === 'unknown') return [];
    const first = goodSince(attemptsOf(moment, cell), (commit) => isSameCommit(commit, hash));
    return first ? [{ module: cell.module, since: timeOf(first), runId: first.runId }] : [];
  });
  const others = inUse.map(({ module }) => module).filter((name) => !modules.some(({ module }) => module === name));
  return modules.length > 0 ? [{ cluster: id, modules, others }] : [];
}

function reachOf(history: History, moment: FleetMoment, fix: CommitNode): Answer<Reach> {
  const answer = history.change(fix.sha);
  if (answer.state !== 'known') return answer;
  const [change = { files: [], config: null }] = answer.value.differences;
  if (change.config && 'problem' in change.config) return unknown(change.config.problem);
  const tracer = new FixTracer(history, fix, change);
  const clusters = moment.fleet().clusters.flatMap(({ id, cells }) => {
    const touched = cells.filter(({ module, state }) => state !== 'removed' && tracer.touches(id, module));
    const traced = touched.map((cell) => reachCell(history, tracer, cell, attemptsOf(moment, cell)));
    return traced.length > 0 ? [{ cluster: id, cells: traced }] : [];
  });
  const modules = [...new Set(clusters.flatMap(({ cells }) => cells.map(({ module }) => module)))];
  const unused = cataloguedModules(history.inputs.settings.overrides).filter(
    (module) => !modules.includes(module) && history.inputs.files(change, module).length > 0,
  );
  return known({ modules, unused, tooling: history.inputs.tooling(change), files: change.files, clusters });
}

function reachCell(history: History, tracer: FixTracer, cell: Cell, attempts: readonly Attempt[]): ReachCell {
  const { cluster, module, good, latest } = cell;
  const holdingAt = ({ commit }: Attempt): ReturnType<FixTracer['holding']> => tracer.holding(cluster, module, commit);
  const answer = cell.state === 'unknown' ? unknown(cell.why ?? '') : good ? holdingAt(good) : known('lacks' as const);
  const verdict = answer.state === 'known' ? answer.value : answer.state;
  // Asked in one go: the walk back would otherwise wait for git at every step.
  if (isHeld(verdict)) for (const { commit } of attempts) history.commit(commit);
  const first = isHeld(verdict) ? goodSince(attempts, (commit) => tracer.held(cluster, module, commit)) : null;
  const tried = latest && latest.status !== 'completed' ? holdingAt(latest) : null;
  const changesIt =
    answer.state === 'known' && tried?.state === 'known' && isMissing(tried.value) !== isMissing(verdict);
  return {
    module,
    verdict,
    why: answer.state === 'unknown' ? answer.why : null,
    commit: good?.commit ?? null,
    since: first && timeOf(first),
    orEarlier: first !== null && first === attempts.find(({ status }) => status === 'completed'),
    runId: (first ?? good)?.runId ?? null,
    attempt: latest && changesIt ? { status: latest.status, runId: latest.runId } : null,
  };
}
