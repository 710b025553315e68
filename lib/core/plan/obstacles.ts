import { DEPLOY } from '@/lib/core/audit-log/event';
import { deployerOf, subjectOf } from '@/lib/core/audit-log/run';
import { isBeforeProd, isLost } from '@/lib/core/catalogue/cluster';
import { failureTitle } from '@/lib/core/ci/run-words';
import { groupBy } from '@/lib/core/collections/lists';
import { replacedBy } from '@/lib/core/fleet/cells';
import { findingLabel } from '@/lib/core/fleet/finding-kinds';
import type { Cell, ClusterState } from '@/lib/core/fleet/fleet';
import { shortCommit } from '@/lib/core/git/commit';
import { tracerOf } from '@/lib/core/git/fix-tracer';
import { MAIN } from '@/lib/core/git/git-ref';
import type { CommitInfo } from '@/lib/core/git/repo-facts';
import { clusterPath, runPath, withQuery } from '@/lib/core/pages/links';
import { listed } from '@/lib/core/text/words';
import type { Seconds } from '@/lib/core/time/time';
import { commitOn, distinctCommits, type ModuleChange, type Planning } from './changes';
import { lossOn } from './losses';
import { commitNames } from './steps';

/** Worst first. */
export const OBSTACLE_KINDS = [
  'failure',
  'hotfix',
  'rollback',
  'finding',
  'job-failed',
  'stale',
  'unreadable',
  'approval',
  'under-way',
] as const;

/** Something to settle, or to wait for, before the deploy. */
export interface Obstacle {
  kind: (typeof OBSTACLE_KINDS)[number];
  cluster: string;
  /** For a finding, its own name. */
  label?: string;
  /** For a finding: a module is down. */
  broken?: boolean;
  message: string;
  at: Seconds | null;
  /** Where to look next: a path of ours, or a page on GitHub. */
  href: string;
}

/** Lowest is worst. A module that is down comes straight after the failures. */
export function rankOf({ kind, broken }: Obstacle): number {
  return broken ? 0.5 : OBSTACLE_KINDS.indexOf(kind);
}

type Found = Omit<Obstacle, 'cluster'>;

function failures({ failures: open }: ClusterState, matters: (step: string) => boolean): Found[] {
  return open
    .filter(({ step }) => matters(step))
    .map(({ run, at, commit, notReached }) => {
      const left = notReached.length ? ` It never reached ${listed(notReached, 3)}.` : '';
      const message = `${failureTitle(run)}, at ${shortCommit(commit)}.${left}`;
      return { kind: 'failure', message, at, href: runPath(run.id) };
    });
}

function findings({ id, findings: all }: ClusterState, matters: (modules: string[]) => boolean): Found[] {
  // Hotfixes and rollbacks are listed whether or not a deploy is already heading for them.
  return all
    .filter(({ urgent, kind, modules }) => urgent && kind !== 'will-overwrite' && matters(modules))
    .map(({ kind, message, at, runId }) => ({
      label: findingLabel(kind),
      kind: 'finding',
      broken: kind === 'unhealthy',
      message,
      at,
      href: runId ? runPath(runId) : clusterPath(id),
    }));
}

/** What is being deployed. Its commit is null without a repository. */
interface Ref {
  name: string;
  commit: string | null;
}

function overwritten(planning: Planning, cell: Cell, { name, commit }: Ref): Found[] {
  const { cluster, module, state, good, flags } = cell;
  if (!good || state === 'removed' || state === 'unknown') return [];
  const href = commit
    ? withQuery('/compare', { from: cluster, to: name === MAIN ? MAIN : commit, module })
    : runPath(good.runId);
  const found = (kind: Found['kind'], message: string): Found[] => [{ kind, message, at: good.finishedAt, href }];
  const [hash, who] = [shortCommit(good.commit), deployerOf(good)];

  const loss = commit ? lossOn(planning, cell, commit) : null;
  if (loss?.state === 'pending') return [];
  if (loss?.state === 'known') {
    if (!loss.value) return [];
    const subjects = listed(
      loss.value.commits.map(({ subject }) => `“${subject}”`),
      2,
    );
    return loss.value.kind === 'hotfix'
      ? found('hotfix', `${module} runs a hotfix by ${who} that ${name} lacks: ${subjects}. A deploy would undo it.`)
      : found('rollback', `${module} was rolled back to ${hash} by ${who}. A deploy would bring back ${subjects}.`);
  }
  if (flags.includes('off-main') || flags.includes('unknown-commit')) {
    const source = flags.includes('off-main') ? `${hash} from ${good.branch}` : 'a version from outside git';
    return found('hotfix', `${module} runs ${source}, by ${who}. We can't tell whether ${name} has its change.`);
  }
  if (!flags.includes('rollback')) return [];
  return found('rollback', `${module} was rolled back to ${hash} by ${who}. A deploy would move it on.`);
}

function deploysInFlight({ inFlight, waiting }: ClusterState): Found[] {
  return [
    ...inFlight.map(({ run, step, state }): Found => {
      const what = `A ${run.kind === 'deploy' ? subjectOf(run) : `deploy of ${step}`} at ${shortCommit(run.commit)}`;
      const where = run.kind === 'deploy' && step !== DEPLOY ? ` at ${step}` : '';
      const href = runPath(run.id);
      return state === 'stale'
        ? { kind: 'stale', message: `${what} has gone silent${where}.`, at: run.lastActivityAt, href }
        : { kind: 'under-way', message: `${what} is running${where && `, now${where}`}.`, at: run.startedAt, href };
    }),
    ...waiting.map(({ check, commit, actor, reason, since, url }): Found => {
      const what = `${actor}'s deploy of ${shortCommit(commit)}`;
      const message = `${check ? `${check}, after ${what},` : what} is ${reason === 'approval' ? 'waiting for approval' : 'queued'}.`;
      return { kind: reason === 'approval' ? 'approval' : 'under-way', message, at: since, href: url };
    }),
  ];
}

/** It touched nothing, so it is no failure of the cluster; but the rollout stopped there. */
function stoppedJob({ id }: ClusterState, { fleet }: Planning): Found[] {
  const run = fleet.history(id)?.index.runs.findLast(({ kind }) => kind === 'deploy');
  if (run?.status !== 'failed' || run.extent !== 'nothing') return [];
  const step = run.ci?.failedStep ? `, at ${run.ci.failedStep}` : '';
  return [{ kind: 'job-failed', message: `${failureTitle(run)}${step}.`, at: run.finishedAt, href: runPath(run.id) }];
}

function unreadable({ id, access, observedAt }: ClusterState): Found[] {
  const message = `It can't be read (${access}), so we can't tell what it runs now.`;
  return isLost(access) ? [{ kind: 'unreadable', message, at: observedAt, href: clusterPath(id) }] : [];
}

/** `concerns` tells the modules that would be deployed. */
export function obstaclesOn(
  planning: Planning,
  cluster: ClusterState,
  ref: Ref | null,
  concerns: (module: string) => boolean = () => true,
): Obstacle[] {
  return [
    ...failures(cluster, (step) => step === DEPLOY || concerns(step)),
    ...cluster.cells.flatMap((cell) => (ref && concerns(cell.module) ? overwritten(planning, cell, ref) : [])),
    ...findings(cluster, (modules) => modules.length === 0 || modules.some(concerns)),
    ...stoppedJob(cluster, planning),
    ...unreadable(cluster),
    ...deploysInFlight(cluster),
  ].map((found) => ({ ...found, cluster: cluster.id }));
}

/** A deploy of only some of prod must not pass over what the same commits have done to the rest of it. */
export function obstaclesOnPeers(
  planning: Planning,
  targets: { state: ClusterState; modules: ModuleChange[] }[],
): Obstacle[] {
  const { facts, fleet } = planning;
  const inProd = targets.filter(({ state }) => !isBeforeProd(state.environment));
  const peers = fleet.clusters.filter(
    (one) => !isBeforeProd(one.environment) && !targets.some(({ state }) => state.id === one.id),
  );
  const shipping = groupBy(
    inProd.flatMap(({ modules }) => modules.filter(({ ships }) => ships.length > 0)),
    ({ module }) => module,
  );
  if (!facts || shipping.size === 0) return [];
  return peers.flatMap((peer) => {
    const shipsIn = (module: string): CommitInfo[] =>
      distinctCommits(shipping.get(module)?.flatMap(({ ships }) => ships) ?? []);
    const heldIn = (module: string, commit: string | null): CommitInfo[] =>
      shipsIn(module).filter(({ sha }) => {
        const tracer = commit && tracerOf(facts, sha);
        return (
          tracer &&
          tracer.state === 'known' &&
          tracer.value.touches(peer.id, module) &&
          tracer.value.held(peer.id, module, commit)
        );
      });
    const hasSome = (module: string): boolean =>
      (module === DEPLOY ? [...shipping.keys()] : [module]).some((one) => heldIn(one, commitOn(peer, one)).length > 0);
    const rollbacks = peer.cells.flatMap(({ module, good, flags }): Found[] => {
      const history = flags.includes('rollback') && fleet.history(peer.id);
      if (!good || !history) return [];
      const kept = heldIn(module, good.commit);
      const left = heldIn(module, replacedBy(good, history)?.commit ?? null).filter((one) => !kept.includes(one));
      const message = `${module} was rolled back from ${commitNames(left)} there, by ${deployerOf(good)}.`;
      return left.length ? [{ kind: 'rollback', message, at: good.finishedAt, href: runPath(good.runId) }] : [];
    });
    const harms = peer.findings.filter(({ kind }) => kind === 'unhealthy' || kind === 'checks-failed');
    return [
      ...failures(peer, (step) => step !== DEPLOY && hasSome(step)),
      ...rollbacks,
      ...findings({ ...peer, findings: harms }, (modules) => (modules.length ? modules : [DEPLOY]).some(hasSome)),
    ].map((found) => ({ ...found, cluster: peer.id }));
  });
}

/** Staging is where people try things, so only trouble with what is about to ship counts. */
export function obstaclesOnStaging(cluster: ClusterState, shipping: ReadonlySet<string>): Obstacle[] {
  const ships = (module: string): boolean => shipping.has(module) || (module === DEPLOY && shipping.size > 0);
  return [
    ...failures(cluster, ships),
    ...findings(cluster, (modules) => (modules.length ? modules : [DEPLOY]).some(ships)),
  ].map((found) => ({ ...found, cluster: cluster.id }));
}
