import { DEPLOY } from '@/lib/core/audit-log/event';
import { deployerOf, subjectOf } from '@/lib/core/audit-log/run';
import { failureTitle } from '@/lib/core/ci/run-words';
import { isLost } from '@/lib/core/fleet/cluster';
import { findingLabel } from '@/lib/core/fleet/finding-kinds';
import type { Cell, ClusterState } from '@/lib/core/fleet/fleet';
import type { FleetMoment } from '@/lib/core/fleet/fleet-moment';
import { shortCommit } from '@/lib/core/git/commit';
import { MAIN } from '@/lib/core/git/git-ref';
import { lostHotfixes } from '@/lib/core/git/lost-hotfixes';
import { clusterPath, runPath, withQuery } from '@/lib/core/pages/links';
import { listed } from '@/lib/core/text/words';
import type { Seconds } from '@/lib/core/time/time';
import type { Git } from './shipment';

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

/** Something to settle, or to wait for, before the next prod deploy. */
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

function overwritten(cell: Cell, git: Git | null): Found[] {
  const { cluster, module, state, good, flags, main } = cell;
  if (!good || state === 'removed' || state === 'unknown') return [];
  if (main && ['same', 'equivalent', 'different'].includes(main.drift)) return [];
  const href = git ? withQuery('/compare', { from: cluster, to: MAIN, module }) : runPath(good.runId);
  const found = (kind: Found['kind'], message: string): Found[] => [{ kind, message, at: good.finishedAt, href }];
  const [hash, who] = [shortCommit(good.commit), deployerOf(good)];

  const lost = git && main?.drift !== 'unknown' ? lostHotfixes(git.facts, cell, good.commit, git.main) : null;
  if (lost?.state === 'known' && lost.value.length > 0) {
    const subjects = lost.value.map(({ subject }) => `“${subject}”`);
    return found(
      'hotfix',
      `${module} runs a hotfix by ${who} that main lacks: ${listed(subjects, 2)}. A deploy would undo it.`,
    );
  }
  if (lost?.state !== 'known' && (flags.includes('off-main') || flags.includes('unknown-commit'))) {
    const source = flags.includes('off-main') ? `${hash} from ${good.branch}` : 'a version from outside git';
    return found(
      'hotfix',
      `${module} runs ${source}, by ${who}. A deploy would replace it, and we can't tell whether main has its change.`,
    );
  }
  if (!flags.includes('rollback')) return [];
  return found(
    'rollback',
    `${module} was rolled back to ${hash} by ${who}. A deploy would move it on to main's version.`,
  );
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
function stoppedJob({ id }: ClusterState, moment: FleetMoment): Found[] {
  const run = moment.history(id)?.index.runs.findLast(({ kind }) => kind === 'deploy');
  if (run?.status !== 'failed' || run.extent !== 'nothing') return [];
  const step = run.ci?.failedStep ? `, at ${run.ci.failedStep}` : '';
  return [{ kind: 'job-failed', message: `${failureTitle(run)}${step}.`, at: run.finishedAt, href: runPath(run.id) }];
}

function unreadable({ id, access, observedAt }: ClusterState): Found[] {
  const message = `It can't be read (${access}), so we can't tell what it runs now.`;
  return isLost(access) ? [{ kind: 'unreadable', message, at: observedAt, href: clusterPath(id) }] : [];
}

export function obstaclesOn(cluster: ClusterState, moment: FleetMoment, git: Git | null): Obstacle[] {
  return [
    ...failures(cluster, () => true),
    ...cluster.cells.flatMap((cell) => overwritten(cell, git)),
    ...findings(cluster, () => true),
    ...stoppedJob(cluster, moment),
    ...unreadable(cluster),
    ...deploysInFlight(cluster),
  ].map((found) => ({ ...found, cluster: cluster.id }));
}

/** Staging is where people try things, so only trouble with what is about to ship counts. */
export function obstaclesOnStaging(cluster: ClusterState, shipping: ReadonlySet<string>): Obstacle[] {
  const ships = (module: string): boolean => shipping.has(module) || (module === DEPLOY && shipping.size > 0);
  return [
    ...failures(cluster, ships),
    ...findings(cluster, (modules) => (modules.length ? modules : [DEPLOY]).some(ships)),
  ].map((found) => ({ ...found, cluster: cluster.id }));
}
