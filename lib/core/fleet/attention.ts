import { DEPLOY } from '@/lib/core/audit-log/event';
import {
  attemptInQuestion,
  isInFlight,
  modulesNotReached,
  type Run,
  stepOf,
  writtenTime,
} from '@/lib/core/audit-log/run';
import { type ClusterFacts, isConfigured, plannedModules } from './cells';
import type { Failure, InFlight } from './fleet';

export function failureOf(run: Run, modules: readonly string[] | null): Failure {
  const attempt = attemptInQuestion(run);
  return {
    run,
    step: stepOf(run),
    commit: (attempt ?? run).commit,
    at: (attempt ?? run).finishedAt ?? run.lastActivityAt,
    notReached: modulesNotReached(run, modules),
  };
}

const hasEnded = ({ status }: { status: string }): boolean => status === 'completed' || status === 'failed';

/** The failures that are still their step's newest finished attempt, newest first. */
export function openFailuresOf(facts: ClusterFacts): Failure[] {
  const { history } = facts;
  const failed: Run[] = [];
  for (const module of history.modules) {
    const newest = history.recorded(module).findLast(hasEnded);
    const run = newest?.status === 'failed' && isConfigured(facts, module) && history.run(newest.runId);
    if (run) failed.push(run);
  }
  const deploy = history.fullDeploys.reduce<Run | null>(
    (newest, run) => (hasEnded(run) && writtenTime(run) >= (newest ? writtenTime(newest) : 0) ? run : newest),
    null,
  );
  if (deploy?.status === 'failed' && stepOf(deploy) === DEPLOY) failed.push(history.settle(deploy));
  return failed.map((run) => failureOf(run, plannedModules(facts))).sort((a, b) => b.at - a.at);
}

export function inFlightOf(facts: ClusterFacts): InFlight[] {
  return facts.history.index.openRuns.flatMap((open) => {
    const run = facts.history.settle(open);
    if (!isInFlight(run.status)) return [];
    const step = stepOf(run);
    // A removed module raises no warning, and nobody could clear this one.
    const unclearable = run.status === 'stale' && (run.kind !== 'deploy' || run.inferred) && !isConfigured(facts, step);
    return unclearable ? [] : [{ run, step, state: run.status }];
  });
}
