import type { DeployHistory } from '@/lib/core/audit-log/deploy-history';
import type { CiJob } from '@/lib/core/audit-log/deploy-job';
import { BASE, type DeployEvent, eventTime, moduleOf } from '@/lib/core/audit-log/event';
import type { Stray } from '@/lib/core/audit-log/fleet-log';
import { type Attempt, timeOf, writtenTime } from '@/lib/core/audit-log/run';
import type { Freshness } from '@/lib/core/catalogue/cluster';
import { whyUncertain } from '@/lib/core/ci/uncertain-cells';
import { compareText } from '@/lib/core/collections/lists';
import { isKnownCommit, isSameCommit } from '@/lib/core/git/commit';
import type { RepoFacts } from '@/lib/core/git/repo-facts';
import { originOf } from '@/lib/core/git/side-branch';
import type { Seconds } from '@/lib/core/time/time';
import { againstMain } from './drift';
import type { Cell, CellFlag, CellState } from './fleet';
import { isOverdue } from './overdue';

/** Shared by nearly every cell, and never changed. */
const NO_FLAGS: CellFlag[] = [];

/** All that the rules need to know of one cluster at one moment. */
export interface ClusterFacts {
  id: string;
  history: DeployHistory;
  strays: readonly Stray[];
  /** Its records whose time can't be right. */
  misdated: readonly DeployEvent[];
  wasRead: boolean;
  jobs: readonly CiJob[];
  fromCi: Freshness['fromCi'];
  /** In deploy order; null when there is no list. */
  modules: readonly string[] | null;
  /** False for a past moment whose own list we don't have: `modules` is then today's, and proves nothing. */
  modulesCertain: boolean;
  /** Whether the cluster may have dropped a module's records before we read them. */
  mayHaveDropped(module: string): boolean;
  /** The hash of main's tip. */
  main: string | null;
  /** Null in the present. */
  pastAt: Seconds | null;
}

export function isConfigured({ modules, modulesCertain }: ClusterFacts, module: string): boolean {
  return module === BASE || !modules || !modulesCertain || modules.includes(module);
}

/** What a full deploy would have run. Of today's list, only a module with a record is known to have been in it. */
export function plannedModules({ modules, modulesCertain, history }: ClusterFacts): readonly string[] | null {
  return modulesCertain || !modules ? modules : modules.filter((module) => history.recorded(module).length > 0);
}

/** Per module, the newest record of another cluster's deploy that no record of its own has followed. */
export function doubtsOf({ strays, history }: ClusterFacts): Map<string, DeployEvent> {
  const doubts = new Map<string, DeployEvent>();
  for (const { kind, event } of strays) {
    const module = kind === 'wrong-cluster' && moduleOf(event);
    const doubt = module && doubts.get(module);
    if (!module || (doubt && eventTime(event) < eventTime(doubt))) continue;
    const own = history.latest(module);
    if (!own || writtenTime(own) <= eventTime(event)) doubts.set(module, event);
  }
  return doubts;
}

/** The cluster's cells, as yet with no drift. */
export function cellsOf(facts: ClusterFacts, repo: RepoFacts | null): Cell[] {
  const { history } = facts;
  const doubts = doubtsOf(facts);
  const listed = new Set([BASE, ...(facts.modules ?? [])]);
  const others = new Set([...history.modules, ...doubts.keys()].filter((module) => !listed.has(module)));
  return [...listed, ...[...others].sort(compareText)].map((module, place) => {
    const latest = history.latest(module);
    const good = latest?.status === 'completed' ? latest : history.good(module);
    const why = whyUnknown(facts, module, latest, doubts.get(module));
    const inUse = place < listed.size || (isConfigured(facts, module) && !hadBeenDropped(facts, latest, repo));
    const state = why ? 'unknown' : inUse ? stateOf(latest) : 'removed';
    return {
      cluster: facts.id,
      module,
      state,
      good,
      latest,
      flags: good ? flagsOf(good, facts, repo) : NO_FLAGS,
      overdue: isOverdue(latest, history),
      health: 'unknown',
      drift: null,
      baseline: null,
      behind: 0,
      ahead: 0,
      why,
      main: good && repo && facts.main && state !== 'removed' ? againstMain(facts.id, good, facts.main, repo) : null,
      unstaged: false,
    };
  });
}

/** For a past moment whose own list we don't have: today's lacks the module, and so did main's at that time. */
function hadBeenDropped(
  { id, modules, main, pastAt }: ClusterFacts,
  latest: Attempt | null,
  repo: RepoFacts | null,
): boolean {
  if (!modules || !main || latest?.status !== 'completed' || originOf(latest, repo, pastAt) === 'off-main')
    return false;
  return repo?.isListed(id, latest.module, main) === false;
}

function whyUnknown(
  facts: ClusterFacts,
  module: string,
  latest: Attempt | null,
  doubt: DeployEvent | undefined,
): string | null {
  if (!facts.wasRead && !facts.fromCi) return 'The cluster has never been read.';
  if (doubt) return `Its newest record here names ${doubt.cluster}.`;
  const uncertain = facts.fromCi && whyUncertain(facts.history.index, latest, facts.wasRead);
  if (uncertain) return uncertain;
  if (latest) return null;
  return facts.modulesCertain && !facts.mayHaveDropped(module) ? null : 'There is no record from before this moment.';
}

function stateOf(latest: Attempt | null): CellState {
  if (!latest) return 'never';
  // The latest attempt is never abandoned, since that takes a later one.
  return latest.status === 'completed' ? 'ok' : latest.status === 'abandoned' ? 'stale' : latest.status;
}

/** Flags describe the last good version. */
function flagsOf(good: Attempt, { history, pastAt }: ClusterFacts, repo: RepoFacts | null): CellFlag[] {
  const known = isKnownCommit(good.commit);
  const flags: CellFlag[] = [];
  if (known && isRollback(good, history, repo)) flags.push('rollback');
  if (originOf(good, repo, pastAt) === 'off-main') flags.push('off-main');
  if (!known) flags.push('unknown-commit');
  return flags.length ? flags : NO_FLAGS;
}

/** The newest good version before it with another, known commit. */
export function replacedBy(good: Attempt, history: DeployHistory): Attempt | undefined {
  return history.lastBefore(good, (attempt) => isOtherVersion(attempt, good));
}

function isOtherVersion({ status, commit }: Attempt, good: Attempt): boolean {
  return status === 'completed' && !isSameCommit(commit, good.commit) && isKnownCommit(commit);
}

/** A release that replaces a hotfix is held against the release before that hotfix. */
function versionBefore(good: Attempt, history: DeployHistory, repo: RepoFacts | null): Attempt | undefined {
  const isHotfix = (attempt: Attempt): boolean => originOf(attempt, repo, good.startedAt) === 'off-main';
  if (isHotfix(good)) return replacedBy(good, history);
  return history.lastBefore(good, (attempt) => isOtherVersion(attempt, good) && !isHotfix(attempt));
}

export function isRollback(good: Attempt, history: DeployHistory, repo: RepoFacts | null): boolean {
  const replaced = versionBefore(good, history, repo);
  if (!replaced) return false;
  const byAncestry = repo?.isAncestor(good.commit, replaced.commit) ?? null;
  if (byAncestry !== null) return byAncestry;
  if (history.index.notTriedBefore(good.commit) > timeOf(replaced)) return false;
  const first = history
    .recorded(good.module)
    .find(
      ({ status, commit }) =>
        status === 'completed' && (isSameCommit(commit, good.commit) || isSameCommit(commit, replaced.commit)),
    );
  return first !== undefined && isSameCommit(first.commit, good.commit);
}
