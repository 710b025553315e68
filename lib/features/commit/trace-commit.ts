import { NO_REF, readRef } from '@/lib/core/api/pasted-ref';
import { type Attempt, timeOf } from '@/lib/core/audit-log/run';
import { cataloguedModules } from '@/lib/core/catalogue/catalogue';
import { arrivalOf, audienceOf } from '@/lib/core/fleet/arrival';
import { cellSince } from '@/lib/core/fleet/cell-since';
import type { Cell, ClusterState } from '@/lib/core/fleet/fleet';
import type { FleetMoment } from '@/lib/core/fleet/fleet-moment';
import { type Answer, known, PENDING, unknown } from '@/lib/core/git/answer';
import { isKnownCommit, isSameCommit } from '@/lib/core/git/commit';
import type { CommitNode } from '@/lib/core/git/commit-graph';
import { clustersIn, listsCluster } from '@/lib/core/git/config-keys';
import { isHeld, isMissing } from '@/lib/core/git/fix-presence';
import { type FixTracer, tracerOf } from '@/lib/core/git/fix-tracer';
import type { GitFacts } from '@/lib/core/git/git-facts';
import { refName, resolveRef } from '@/lib/core/git/git-ref';
import type { Difference } from '@/lib/core/git/module-inputs';
import type { Repository } from '@/lib/core/git/repository';
import { originOf } from '@/lib/core/git/side-branch';
import type { CommitTrace, Presence, Reach, ReachCell } from './commit-trace';

const RUNS_SHOWN = 20;

/** Where a commit or a pull request runs, and which clusters hold its change. */
export function traceCommit(repository: Repository, moment: FleetMoment, asked: string): CommitTrace {
  const { facts } = repository;
  const ref = readRef(asked, moment, repository);
  const found = ref ? resolveRef(repository, ref, moment.past ? moment.asOf : null) : unknown(NO_REF);
  const node = found.state === 'known' ? found.value : null;
  const hash = node?.sha ?? (ref?.kind === 'hash' ? ref.hash : null);
  const { runs, next } = hash ? moment.runs({ commit: hash, limit: RUNS_SHOWN }) : { runs: [], next: null };
  const onMain = facts && node && facts.isOnMain(node, moment.past ? moment.asOf : null);
  return {
    commit: hash ?? (ref ? refName(ref) : asked.slice(0, 80)),
    info: facts && node && facts.info(node),
    onMain,
    unmerged: runs.some((run) => originOf(run, repository) === 'unmerged'),
    running: hash ? moment.fleet().clusters.flatMap((cluster) => presenceOf(moment, cluster, hash)) : [],
    unread: moment.fleet().clusters.flatMap(({ id, observedAt }) => (observedAt === null ? [id] : [])),
    runs,
    hasMoreRuns: next !== null,
    reach: found.state !== 'known' ? found : facts ? reachOf(facts, moment, found.value) : PENDING,
  };
}

/** From the records alone. */
function presenceOf(moment: FleetMoment, { id, cells }: ClusterState, hash: string): Presence[] {
  const inUse = cells.filter(({ state }) => state !== 'removed');
  const modules = inUse.flatMap((cell) => {
    if (cell.state === 'unknown') return [];
    const holds = (commit: string): boolean | null => (isKnownCommit(commit) ? isSameCommit(commit, hash) : null);
    const since = cellSince(moment, cell, holds);
    if (!since) return [];
    const { attempt, orEarlier } = since;
    return [{ module: cell.module, since: timeOf(attempt), orEarlier, runId: attempt.runId }];
  });
  const others = inUse.map(({ module }) => module).filter((name) => !modules.some(({ module }) => module === name));
  return modules.length > 0 ? [{ cluster: id, modules, others }] : [];
}

function reachOf(facts: GitFacts, moment: FleetMoment, fix: CommitNode): Answer<Reach> {
  const [answer, config] = [tracerOf(facts, fix.sha), facts.config(fix.sha)];
  if (answer.state !== 'known') return answer;
  const tracer = answer.value;
  const { change } = tracer;
  if (change.config && 'problem' in change.config) return unknown(change.config.problem);
  if (config.state === 'pending') return config;
  const columns = moment.fleet().clusters;
  const { clusters: audience, existed } = audienceOf(moment, tracer, config.state === 'known' ? config.value : null);
  const clusters = audience.flatMap(({ cluster, cells, doubt }) =>
    cells.length > 0 ? { cluster, cells: cells.map((cell) => reachCell(moment, tracer, cell, doubt)) } : [],
  );
  const modules = [...new Set(clusters.flatMap(({ cells }) => cells.map(({ module }) => module)))];
  const unused = cataloguedModules(facts.inputs.settings.overrides).filter(
    (module) => !modules.includes(module) && existed(module) && facts.inputs.files(change, module).length > 0,
  );
  const switches = columns.flatMap(({ id }) =>
    facts.inputs.switches(change, facts.namesOf(id)).map((one) => ({ ...one, cluster: id })),
  );
  const tooling = facts.inputs.tooling(change, [...modules, ...unused]);
  return known({
    modules,
    unused,
    added: addedClusters(facts, moment, change),
    switches,
    tooling,
    files: change.files,
    clusters,
  });
}

/** A cluster under a new name is not new. One with no deploy on record is not known to be built. */
function addedClusters(facts: GitFacts, moment: FleetMoment, { config }: Difference): Reach['added'] {
  if (!config || 'problem' in config || config.before === null) return [];
  const [before, after] = [clustersIn(config.before), clustersIn(config.after)];
  const isRenaming = before.some((id) => !after.includes(id));
  return after.flatMap((id) => {
    const spec = moment.spec(id);
    const isBuilt = moment.state(id)?.cells.some(({ latest }) => latest) ?? false;
    const isOld = listsCluster(config.before, facts.namesOf(spec?.id ?? id)) || (isRenaming && isBuilt);
    return isOld ? [] : { cluster: id, isBuilt };
  });
}

function reachCell(moment: FleetMoment, tracer: FixTracer, cell: Cell, doubt: string | null): ReachCell {
  const { cluster, module, good, latest } = cell;
  const presenceAt = ({ commit }: Attempt): ReturnType<FixTracer['verdict']> => tracer.verdict(cluster, module, commit);
  const answer = cell.state === 'unknown' ? unknown(cell.why ?? '') : good ? presenceAt(good) : known('lacks' as const);
  const verdict = answer.state === 'known' ? answer.value : answer.state;
  const first = isHeld(verdict) || verdict === 'edited' ? arrivalOf(moment, tracer, cell) : null;
  const tried = latest && latest.status !== 'completed' ? presenceAt(latest) : null;
  const changesIt =
    answer.state === 'known' && tried?.state === 'known' && isMissing(tried.value) !== isMissing(verdict);
  const told: ReachCell = {
    module,
    verdict,
    missing: isMissing(verdict),
    why: answer.state === 'unknown' ? answer.why : null,
    commit: good?.commit ?? null,
    since: first && timeOf(first.attempt),
    orEarlier: first?.orEarlier ?? false,
    runId: (first?.attempt ?? good)?.runId ?? null,
    attempt: latest && changesIt ? { status: latest.status, runId: latest.runId } : null,
  };
  return told.missing && doubt ? { ...told, verdict: 'unknown', missing: false, why: doubt } : told;
}
